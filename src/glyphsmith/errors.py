"""Every error that Glyphsmith raises on purpose. Each message is one line that names the cause."""


class GlyphsmithError(Exception):
    """The command exits with 1."""


class InputError(GlyphsmithError):
    """The caller can fix it. Nothing was written, and the command exits with 2."""


class FontError(InputError):
    """The font cannot be read or extended."""


class ModelError(InputError):
    """The model bundle or style is missing, damaged or made for something else."""


class LimitError(InputError):
    """The input is past a stated limit."""


class VerificationError(GlyphsmithError):
    """The written font did not keep what the original had, so it was discarded."""
