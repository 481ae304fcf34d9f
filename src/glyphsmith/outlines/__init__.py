"""Vector shapes, and tracing them from images."""
