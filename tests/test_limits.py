"""Past a limit, the command refuses within a little memory and a few seconds of processor time."""

import random
import resource
import struct
import subprocess
import sys

import brotli
import pytest
from PIL import Image

from glyphsmith.capture.seed import MOST_PICTURES
from glyphsmith.fonts import limits
from glyphsmith.fonts.tables import patched
from tests.support.extension import face_of, with_tables
from tests.support.fonts import build_font, nested, wrapped

MOST_BYTES, MOST_SECONDS = 700 * 2**20, 10
TTF = build_font()


def too_large(path):
    path.write_bytes(TTF)
    with path.open("r+b") as file:
        file.truncate(4 * limits.MAX_FILE_BYTES)


def full():
    tables, count = face_of(TTF).tables, limits.MAX_GLYPHS
    spare = count - face_of(TTF).glyph_count
    return with_tables(
        TTF,
        maxp=patched(tables["maxp"], 4, "H", count),
        loca=tables["loca"] + tables["loca"][-2:] * spare,
        hmtx=tables["hmtx"] + bytes(2 * spare),
    )


def woff_with_a_huge_table():
    """The table is stored large enough that fontTools finds its compression ratio believable."""
    woff = wrapped(with_tables(TTF, AAAA=random.Random(0).randbytes(3 * 2**20)), "woff")
    return patched(woff, 44 + 12, "L", 280 * 2**20)


def woff2_bomb():
    """It declares small tables, and its stream holds a gibibyte."""
    data, compressor = wrapped(TTF, "woff2"), brotli.Compressor(quality=0, lgwin=24)
    stream = b"".join(compressor.process(bytes(2**24)) for _ in range(64)) + compressor.finish()
    (length,) = struct.unpack_from(">L", data, 20)
    # The stream is last, but for padding.
    start = next(at for at in range(len(data) - length, 0, -1) if inflates(data[at:][:length]))
    bomb = patched(data[:start], 20, "L", len(stream)) + stream
    return patched(bomb, 8, "L", len(bomb))


def inflates(stream):
    try:
        return bool(brotli.decompress(stream))
    except brotli.error:
        return False


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))


def refusal(*arguments, output):
    command = [sys.executable, "-m", "glyphsmith", *arguments, "-o", output]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=capped, check=False)
    assert (done.returncode, output.exists()) == (2, False), done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (None, "the limit is 1,024 MiB"),
        (full, "room for 0 more glyphs"),
        (lambda: nested(limits.MAX_NESTING + 1), "nests components"),
        (lambda: nested(15, fan_out=8), "components; the limit"),
        (woff_with_a_huge_table, "the limit is 256 MiB"),
        (woff2_bomb, "damaged"),
    ],
    ids=["file size", "glyph count", "nesting", "components", "declared size", "undeclared size"],
)
def test_a_font_past_a_limit_is_refused_cheaply(tmp_path, make, cause):
    font = tmp_path / "font"
    font.write_bytes(make()) if make else too_large(font)
    assert cause in refusal("complete", font, "--chars", "永", output=tmp_path / "out")


def many_pixels(path):
    Image.new("1", (20_000, 20_000)).save(path, "PNG", compress_level=1)


def many_pictures(path):
    path.mkdir()
    for code in range(MOST_PICTURES + 1):
        (path / f"U+{ord('一') + code:X}.png").touch()


@pytest.mark.parametrize(
    ("option", "make", "cause"),
    [
        ("--line", many_pixels, "64,000,000 pixels"),
        ("--line", too_large, "64 MiB"),
        ("--images", many_pictures, "limit of 4,000"),
    ],
    ids=["pixels", "file size", "count"],
)
def test_pictures_past_a_limit_are_refused_cheaply(tmp_path, option, make, cause):
    make(given := tmp_path / "given")
    assert cause in refusal("create", option, given, output=tmp_path / "out.ttf")


def every_character(path):
    path.write_text("".join(map(chr, range(0xE000, 0x110000))), encoding="utf-8")


@pytest.mark.parametrize(
    ("make", "cause"),
    [(too_large, "the limit for a list"), (every_character, "room for")],
    ids=["file size", "characters"],
)
def test_a_list_past_a_limit_is_refused_cheaply(tmp_path, make, cause):
    (font := tmp_path / "font").write_bytes(TTF)
    make(chars := tmp_path / "chars")
    assert cause in refusal("complete", font, "--chars-file", chars, output=tmp_path / "out")
