version: v2
lint:
  use:
    - STANDARD
    - COMMENTS
  except:
    # Services are named for what they are: StyleEncoder, not StyleEncoderService.
    - SERVICE_SUFFIX
breaking:
  use:
    - FILE
