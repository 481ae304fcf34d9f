"""A folder of pictures, named for their characters (`A.png`, `U+0041.png`) or unlabelled."""

import re
import sys
import unicodedata
from pathlib import Path

from glyphsmith.capture.pictures import check_file_size
from glyphsmith.errors import InputError

# The others are named so that they are refused, not passed over like a note or a thumbnail cache.
_PICTURES = {".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".heic", ".svg"}


def picture_files(folder: Path) -> tuple[dict[str, Path], list[Path]]:
    """Those that are named for a character, and the others."""
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}") from error
    files: dict[str, Path] = {}
    others = []
    for path in paths:
        is_hidden = path.name.startswith(".") and path.stem != "."
        if path.suffix.lower() in _PICTURES and not is_hidden:
            if (char := _label(path)) is None:
                others.append(path)
            elif char in files:
                raise InputError(f"{files[char]} and {path} are both pictures of {char}")
            else:
                files[char] = path
    if not files and not others:
        raise InputError(f"{folder} holds no PNG or JPEG pictures")
    return files, others


def read_file(path: Path) -> bytes:
    try:
        check_file_size(str(path), path.stat().st_size)
        if not path.is_file():
            raise InputError(f"cannot read {path}: it is not a regular file")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def _label(path: Path) -> str | None:
    code = re.fullmatch(r"U\+([0-9A-F]{4,6})", path.stem, re.IGNORECASE)
    if code and int(code[1], 16) <= sys.maxunicode:
        return chr(int(code[1], 16))
    # macOS spells é as e and an accent.
    return name if len(name := unicodedata.normalize("NFC", path.stem)) == 1 else None
