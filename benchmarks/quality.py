"""Cuts glyphs out of real fonts, asks for them back, and compares with what the designer drew.

python benchmarks/quality.py hangul:A.ttf han:B.ttf:4 cyrillic:C.otf --sheet sheet.png

A case is TASK:FONT or TASK:FONT:KEPT. Hangul and Han fonts keep 1,000 common characters unless told
otherwise and are asked for 100 others. The sheet shows the first of those, never a selection.
"""

import argparse
import random
import tempfile
from pathlib import Path

import numpy as np
import uharfbuzz as hb
from PIL import Image, ImageDraw
from scipy.stats import spearmanr

import glyphsmith
from glyphsmith.charsets.catalog import charset, span
from glyphsmith.fonts.container import open_font
from glyphsmith.imaging.canvas import SIZE, Frame, Script
from glyphsmith.imaging.rasteriser import Rasteriser

ASCII = span(" ", "~")
SHOWN = 12


def split(task: str, drawn: frozenset[str], kept: int) -> tuple[list[str], list[str]]:
    """The characters that the cut font keeps, and those that it is asked for."""
    pool = {
        "hangul": charset("ksx1001"),
        "han": set(charset("gb2312")[:3755]) & set(charset("jis0208")),
        "cyrillic": set(span("А", "я")) - set("АВЕКМНОРСТХаеорсух"),
        "accents": set(charset("latin-core")) - set(span(" ", "ÿ")),
    }[task]
    chars = sorted(drawn.intersection(pool))
    random.Random(0).shuffle(chars)
    keep = {"cyrillic": ASCII, "accents": span(" ", "ÿ")}.get(task, chars[100 : 100 + kept])
    return list(keep), chars[:100]


def cut(data: bytes, keep: list[str]) -> bytes:
    plan = hb.SubsetInput()
    plan.unicode_set.update(set(map(ord, keep)))
    return hb.subset(hb.Face(data), plan).blob.data


def images(data: bytes, chars: list[str]) -> np.ndarray:
    """In one fixed em frame, centred on the advance, so that size and position count."""
    font = Rasteriser(data)
    return np.stack(
        [font.render(char, Script.HAN, Frame(1.12, 1.12, 0, 0, -0.06)) for char in chars]
    )


def run(case: str, tune: str) -> list[tuple[str, np.ndarray]]:
    task, path, *kept = case.split(":")
    face = open_font(Path(path).read_bytes()).faces[0]
    keep, wanted = split(task, face.chars, int(kept[0]) if kept else 1000)
    with tempfile.TemporaryDirectory() as folder:
        (partial := Path(folder, "partial")).write_bytes(cut(face.sfnt, keep))
        report = glyphsmith.complete(partial, out := Path(folder, "out"), chars=wanted, tune=tune)
        chars = [entry.char for entry in report.made]
        ours, truth = images(out.read_bytes(), chars), images(face.sfnt, chars)
    overlap = np.minimum(ours, truth).sum((1, 2)) / np.maximum(ours, truth).sum((1, 2))
    confidence = [entry.confidence for entry in report.made]
    self_test = " ".join(f"{test.overlap:.2f}" for test in report.self_tests)
    print(
        f"{task:9} {face.family:22} kept {len(keep):4}  overlap {overlap.mean():.3f}  "
        f"self-test {self_test}  confidence {np.mean(confidence):.2f}, "
        f"rank correlation {spearmanr(confidence, overlap).statistic:.2f}  {report.summary}",
        flush=True,
    )
    given = {"cyrillic": "ASCII", "accents": "Latin-1"}.get(task, f"{len(keep):,} glyphs")
    return [(f"Glyphsmith,\nfrom {given}", ours), (f"{face.family},\nas designed", truth)]


def save_sheet(rows: list[tuple[str, np.ndarray]], path: Path) -> None:
    margin, gap = 2 * SIZE, SIZE // 4
    sheet = Image.new("L", (margin + SHOWN * SIZE, len(rows) * (SIZE + gap // 2)), 255)
    for number, (label, glyphs) in enumerate(rows):
        top = number * SIZE + number // 2 * gap
        strip = (255 - 255 * np.hstack(glyphs[:SHOWN])).astype(np.uint8)
        sheet.paste(Image.fromarray(strip), (margin, top))
        ImageDraw.Draw(sheet).text((12, top + SIZE // 4), label, 90, font_size=24)
    sheet.save(path, optimize=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+")
    parser.add_argument("--tune", choices=["auto", "off"], default="auto")
    parser.add_argument("--sheet", type=Path)
    args = parser.parse_args()
    rows = [row for case in args.cases for row in run(case, args.tune)]
    if args.sheet:
        save_sheet(rows, args.sheet)


if __name__ == "__main__":
    main()
