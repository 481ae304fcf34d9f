"""A typed client for `glyphsmith serve`. It needs neither Ray nor torch."""

from glyphsmith.client.calls import ServerError
from glyphsmith.client.client import Client, RemoteCompletion

__all__ = ["Client", "RemoteCompletion", "ServerError"]
