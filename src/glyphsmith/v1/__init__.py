"""The gRPC stubs. `python protos/generate.py` writes every other file here."""
