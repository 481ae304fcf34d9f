"""Glyphs made from shapes that the font already has, with no model."""
