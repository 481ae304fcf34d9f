"""What the local pages share: their server, their look and their keys."""
