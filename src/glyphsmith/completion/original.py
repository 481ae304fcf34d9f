"""The font as the user names it, a file or a UFO folder, and the kind of file they want back."""

from dataclasses import dataclass
from pathlib import Path

from glyphsmith.errors import InputError
from glyphsmith.fonts import limits
from glyphsmith.fonts.container import Container, open_font, rewrapped
from glyphsmith.fonts.selection import map_symbols, parse_symbol_map, select_face, select_instance

_CONTAINERS = {
    ".ttf": Container.SFNT,
    ".otf": Container.SFNT,
    ".ttc": Container.COLLECTION,
    ".otc": Container.COLLECTION,
    ".woff": Container.WOFF,
    ".woff2": Container.WOFF2,
}


@dataclass(frozen=True)
class Original:
    path: Path
    face: int | None = None
    instance: str | None = None
    symbol_map: Path | None = None

    @property
    def is_ufo(self) -> bool:
        return (self.path / "metainfo.plist").is_file()

    def read(self, output: Path | None = None) -> bytes:
        """The font to complete, already in the container that `output`'s suffix names."""
        if output and self.is_ufo != (output.suffix.lower() == ".ufo"):
            raise InputError("a UFO comes out if and only if one goes in: check the output's name")
        if self.is_ufo:
            from glyphsmith.fonts.ufo import open_ufo

            data = open_ufo(self.path).data
        else:
            data = _read(self.path)
        if self.face is not None:
            data = select_face(open_font(data), self.face).data
        if self.instance is not None:
            data = select_instance(open_font(data), self.instance).data
        if self.symbol_map is not None:
            text = _read(self.symbol_map).decode("utf-8-sig", "replace")
            data = map_symbols(open_font(data), parse_symbol_map(text)).data
        suffix = output.suffix.lower() if output else ""
        # The same suffix asks for no change, even on a file that was misnamed.
        if suffix in _CONTAINERS and suffix != self.path.suffix.lower():
            data = rewrapped(data, _CONTAINERS[suffix])
        return data


def _read(path: Path) -> bytes:
    try:
        limits.check_size(str(path), path.stat().st_size, limits.MAX_FILE_BYTES)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
