"""Glyphs as images: rendering, source faces and registration."""
