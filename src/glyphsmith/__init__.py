"""Glyphsmith draws the characters that a font lacks, in its own style."""
