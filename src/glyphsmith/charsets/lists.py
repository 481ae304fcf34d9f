"""Character lists as people type and save them."""

import unicodedata
from itertools import groupby
from pathlib import Path

from glyphsmith.errors import InputError, LimitError

# Every Unicode character on a line of its own takes less than this.
MAX_FILE_BYTES = 8 * 2**20
# Other spaces, such as U+00A0, are characters that a font can lack, so they count as asked for.
SEPARATORS = frozenset(" \t\n\r\v\f\x1a\x85\u2028\u2029\ufeff")


def _is_variation_selector(char: str) -> bool:
    return "\ufe00" <= char <= "\ufe0f" or "\U000e0100" <= char <= "\U000e01ef"


def _recomposed(text: str) -> str:
    """NFC, but sparing characters that it would swap for others, such as Ω (ohm) and 樂."""
    runs = groupby(text, lambda char: unicodedata.is_normalized("NFC", char))
    return "".join(
        unicodedata.normalize("NFC", "".join(run)) if stable else "".join(run)
        for stable, run in runs
    )


def listed_chars(text: str) -> str:
    """The characters that `text` names, once each and in order."""
    chars = [
        char
        for char in dict.fromkeys(_recomposed(text))
        if char not in SEPARATORS and not _is_variation_selector(char)
    ]
    for char in chars:
        if unicodedata.category(char) in ("Cc", "Cs"):
            raise InputError(
                f"the character list holds U+{ord(char):04X}, which is not text; use UTF-8"
            )
    return "".join(chars)


def read_chars_file(path: Path | str) -> str:
    """The file's text, for `Selection.chars`."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise LimitError(f"{path} is over {MAX_FILE_BYTES >> 20} MB, the limit for a list")
        text = data.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    if not listed_chars(text):
        raise InputError(f"{path} lists no characters")
    # The line ends keep a mark at either end from joining a letter of another list.
    return f"\n{text}\n"
