"""The gRPC services, as one Ray Serve application.

    caller -> proxy -> Gateway -> Encoder    learns and tunes styles
                               -> Generator  draws glyphs and completes fonts
                                  Coordinator  grants leases and runs batch jobs

No replica holds anything that is not also in the store.
"""
