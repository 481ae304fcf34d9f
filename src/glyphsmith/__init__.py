"""Glyphsmith draws the characters that a font lacks, in its own style."""

from glyphsmith.api import complete, coverage
from glyphsmith.capture.api import create
from glyphsmith.errors import GlyphsmithError, InputError

__all__ = ["GlyphsmithError", "InputError", "complete", "coverage", "create"]
