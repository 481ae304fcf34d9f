"""Which characters a request means."""
