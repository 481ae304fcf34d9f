"""Does redrawn output, measured again, follow each requested attribute, and stay legible?

    python benchmarks/attributes.py DATASET FONTS

FONTS holds families that DATASET lacks. Needs tesseract.
"""

import argparse
import subprocess
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from fontTools.misc.transform import Transform
from PIL import Image
from scipy.stats import spearmanr

from glyphsmith.attributes.controls import Controls
from glyphsmith.attributes.measuring import measure_face
from glyphsmith.capture.origins import at_random
from glyphsmith.capture.redrawing import from_font, steered
from glyphsmith.capture.typesetting import set_line
from glyphsmith.errors import InputError
from glyphsmith.fonts.face import Face
from glyphsmith.fonts.permissions import Permissions
from glyphsmith.fonts.tables import parse
from glyphsmith.storage import open_store
from glyphsmith_training.capture.evaluation import unseen_faces
from glyphsmith_training.datasets.manifest import read_manifest

TEXT = "How quickly daft jumping zebras vex"
REQUESTS = {"weight": (100, 900), "width": (60, 150), "slant": (-10, 25), "contrast": (1, 5)}
SEEDS, FAMILIES = 5, 6


def redrawn(seed, controls):
    """The font with just the letters of TEXT, and how many of them could not bear the change."""
    glyphs = {char: glyph for char, glyph in seed.typeface.glyphs.items() if char in TEXT}
    seed = replace(seed, typeface=replace(seed.typeface, glyphs=glyphs))
    # A style that is refused stays as it is, and so counts against the figures.
    with suppress(InputError):
        seed = steered(seed, controls)
    return Face(seed.typeface.to_bytes()), len(seed.lost)


def page_of(faces):
    page = Image.new("L", (1700, 90 * len(faces)), 255)
    for row, face in enumerate(faces):
        ink = set_line(face, TEXT, Transform().scale(52))
        page.paste(Image.fromarray((255 - 255 * ink).astype(np.uint8)), (20, 90 * row + 15))
    return page


def legibility(faces):
    """The share of characters that tesseract reads."""
    with TemporaryDirectory() as folder:
        page_of(faces).save(f"{folder}/page.png")
        command = ["tesseract", f"{folder}/page.png", "-", "--psm", "6"]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    matches = (
        SequenceMatcher(None, TEXT, line).get_matching_blocks() for line in lines.split("\n")
    )
    return sum(block.size for blocks in matches for block in blocks) / len(TEXT) / len(faces)


def run(seed, real):
    random, results, shown = np.random.default_rng(seed), {}, []
    likes = [from_font(face, Permissions(True, True)) for face in real]
    for name, span in REQUESTS.items():
        asked = random.uniform(*span, len(likes))
        wishes = [Controls(**{name: float(value)}) for value in asked]
        chances = [at_random(int(random.integers(10**6)), wish) for wish in wishes]
        for origin, starts in (("like", likes), ("random", chances)):
            faces, lost = zip(*map(redrawn, starts, wishes), strict=True)
            found = np.array([getattr(measure_face(face), name) for face in faces], float)
            known = ~np.isnan(found)
            rank = spearmanr(asked[known], found[known]).statistic
            error = np.abs(found - asked)[known].mean()
            results[origin, name] = rank, error, legibility(faces), sum(lost), sum(~known)
            shown += faces
    return results, shown


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset")
    parser.add_argument("fonts", type=Path)
    parser.add_argument("--sheet", type=Path, help="A PNG of the first seed's fonts.")
    arguments = parser.parse_args()
    seen = {entry.family for entry in read_manifest(open_store(arguments.dataset)).shards}
    real = list(unseen_faces([arguments.fonts], seen, np.random.default_rng(0)))
    claims = [parse(face.tables, "OS/2")["OS/2"].usWeightClass for face in real]
    agreement = spearmanr(claims, [measure_face(face).weight for face in real]).statistic
    print(f"{len(real)} families; read {legibility(real):.3f}; weight against OS/2 {agreement:.2f}")

    with ProcessPoolExecutor(SEEDS) as pool:
        runs = list(pool.map(run, range(SEEDS), (real[i::SEEDS][:FAMILIES] for i in range(SEEDS))))
    print("origin, attribute, rank correlation, mean error, read, letters lost, not measurable")
    for key in sorted(runs[0][0]):
        rows = [results[key] for results, _ in runs]
        print(*key, *np.mean(rows, 0)[:3].round(3), *np.sum(rows, 0)[3:])
    if arguments.sheet:
        page_of(runs[0][1]).save(arguments.sheet)


if __name__ == "__main__":
    main()
