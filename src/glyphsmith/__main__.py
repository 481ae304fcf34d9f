from glyphsmith.cli.main import main

main()
