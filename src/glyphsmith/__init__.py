"""Glyphsmith draws the characters that a font lacks, in its own style."""

from glyphsmith.api import complete, coverage
from glyphsmith.capture.api import create
from glyphsmith.errors import GlyphsmithError, InputError
from glyphsmith.similarity.api import similar

__all__ = ["GlyphsmithError", "InputError", "complete", "coverage", "create", "similar"]
