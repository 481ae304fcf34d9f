"""A folder of pictures, each named for its character: `A.png`, or `U+0041.png`."""

import re
import sys
import unicodedata
from pathlib import Path

from glyphsmith.capture.pictures import check_file_size
from glyphsmith.errors import InputError

# The others are named so that they are refused, not passed over like a note or a thumbnail cache.
_PICTURES = {".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".heic", ".svg"}


def labelled_files(folder: Path) -> dict[str, Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}") from error
    files: dict[str, Path] = {}
    for path in paths:
        is_hidden = path.name.startswith(".") and path.stem != "."
        if path.suffix.lower() in _PICTURES and not is_hidden:
            if (char := _label(path)) in files:
                raise InputError(f"{files[char]} and {path} are both pictures of {char}")
            files[char] = path
    if not files:
        raise InputError(f"{folder} holds no PNG or JPEG pictures")
    return files


def read_file(path: Path) -> bytes:
    try:
        check_file_size(str(path), path.stat().st_size)
        if not path.is_file():
            raise InputError(f"cannot read {path}: it is not a regular file")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def _label(path: Path) -> str:
    code = re.fullmatch(r"U\+([0-9A-F]{4,6})", path.stem, re.IGNORECASE)
    if code and int(code[1], 16) <= sys.maxunicode:
        return chr(int(code[1], 16))
    # macOS spells é as e and an accent.
    if len(name := unicodedata.normalize("NFC", path.stem)) == 1:
        return name
    raise InputError(
        f"{path} does not say which character it shows: name it as A.png or U+0041.png"
    )
