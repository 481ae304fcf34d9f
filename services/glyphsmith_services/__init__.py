"""Glyphsmith as a service: Ray Serve deployments and batch jobs."""
