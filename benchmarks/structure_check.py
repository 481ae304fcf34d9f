"""How often the structure check flags designers' own glyphs, and how often planted faults.

    python benchmarks/structure_check.py FONT_OR_FOLDER...

Each Han or Hangul glyph is judged against the fitted source, registered onto the sound glyph, as
the model's layout is settled before its strokes are drawn. Starred columns register the source onto
the damaged glyph instead, which lets the flow hide the fault. The tolerance is calibrated on other
glyphs of the same font. The faults:

erased   The ink of one stroke, as Noto Sans CJK divides the character into strokes.
added    A stroke of another glyph, laid mostly on white.
swapped  The font's glyph for a character that differs in one jamo, or in one of its two halves.
filled   One counter inked in.
"""

import random
import sys
import time
import unicodedata
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from fontTools.misc.transform import Identity
from scipy.ndimage import binary_dilation, binary_fill_holes, distance_transform_edt, label

from glyphsmith.assembly.skeleton import source_strokes
from glyphsmith.charsets.catalog import charset
from glyphsmith.charsets.components import decompositions
from glyphsmith.charsets.han_forms import han_form
from glyphsmith.fonts.container import open_font
from glyphsmith.imaging.canvas import Script, script_of
from glyphsmith.imaging.fitting import fit_source
from glyphsmith.imaging.rasteriser import Rasteriser, rasterise
from glyphsmith.imaging.registration import register, warp
from glyphsmith.outlines.outline import Outline
from glyphsmith.structure.check import calibrate, check_structure

GLYPHS = 60
FAULTS = ("erased", "added", "swapped", "filled")
KINDS = ("real", *FAULTS, *(f"{fault}*" for fault in FAULTS))
SUFFIXES = {".ttf", ".otf", ".ttc", ".woff", ".woff2"}


def warped(images, moving, fixed):
    """`images` under the flow that takes `moving` onto `fixed`."""
    images, moving, fixed = (torch.from_numpy(x)[:, None] for x in (images, moving, fixed))
    return warp(images, register(moving, fixed).expand(len(images), -1, -1, -1))[:, 0].numpy()


def stroke_of(image, char, form, rng):
    """The pixels of one stroke of `image`, without those of strokes that cross it; or None."""
    outline = source_strokes(char, form)
    whole = rasterise(outline, Identity)
    parts = [rasterise(Outline((contour,)), Identity) for contour in outline.contours]
    # A box is drawn as two contours, neither of which is a stroke.
    strokes = [part for part in parts if 20 < part.sum() < min(330, 0.7 * whole.sum())]
    strokes = [part for part in strokes if np.minimum(part, whole).sum() > 0.9 * part.sum()]
    ink = image > 0.5
    width = 4 * distance_transform_edt(ink)[ink].mean() - 2
    for stroke in rng.sample(strokes, len(strokes)):
        pair = np.stack([stroke, np.maximum(whole - stroke, 0)])
        own, others = (
            distance_transform_edt(x < 0.3) for x in warped(pair, whole[None], image[None])
        )
        mask = (own < others) & (others > width / 2 + 0.5)
        if (mask & ink).sum() > 1.5 * width**2:
            return mask
    return None


def with_stroke(image, stroke, rng):
    clear = distance_transform_edt(image < 0.5) > 1.5
    rows, columns = np.nonzero(stroke > 0.5)
    for _ in range(200):
        down = rng.randint(min(0, 14 - rows.min()), max(0, 114 - rows.max()))
        right = rng.randint(min(0, 14 - columns.min()), max(0, 114 - columns.max()))
        if clear[rows + down, columns + right].mean() > 0.6:
            return np.maximum(image, np.roll(stroke, (down, right), (0, 1)))
    return None


def near_misses(chars):
    """For each character, the others that differ from it in exactly one part."""
    families = defaultdict(list)
    for char in chars:
        arrangement, parts = decompositions().get(char, ("", unicodedata.normalize("NFD", char)))
        for i in range(len(parts) if len(parts) > 1 else 0):
            families[arrangement, i, *parts[:i], *parts[i + 1 :]].append(char)
    of = defaultdict(list)
    for family in families.values():
        for char in family if len(family) > 1 else ():
            of[char].append(family)
    return of


def cases(path):
    """Pairs of (drawn, expected) stacks, by kind; None for a font of neither script."""
    face, rng = open_font(path.read_bytes()).faces[0], random.Random(0)
    form = han_form((), face.chars)
    common = set(charset("ksx1001")) & face.reference_chars
    chars = sorted(c for c in common if script_of(c) is Script.HANGUL)
    if len(chars) < 2000:
        national = {"zh-Hans": "gb2312", "zh-Hant": "big5"}.get(form, "jis0208")
        common = set(charset(national)) & face.reference_chars
        chars = sorted(c for c in common if unicodedata.name(c, "").startswith("CJK UNIFIED"))
    if len(chars) < 2000:
        return None
    script, font = script_of(chars[0]), Rasteriser(face.sfnt, face.index)
    sample = rng.sample(chars, 2 * GLYPHS)
    fit, families = fit_source(font, script, sample[:16], form), near_misses(chars)

    def render(char):
        return font.render(char, script, fit.frame)

    drawings = defaultdict(list)
    drawings["references"] = [(char, render(char)) for char in sample[:GLYPHS]]
    spare = None
    for char in sample[GLYPHS:]:
        image = render(char)
        drawings["real"].append((char, image))
        if spare is not None and (added := with_stroke(image, spare, rng)) is not None:
            drawings["added"].append((char, added))
        if (mask := stroke_of(image, char, form, rng)) is not None:
            drawings["erased"].append((char, image * ~mask))
            spare = image * mask
        counters, count = label(binary_fill_holes(image > 0.5) & (image <= 0.5))
        if count and (counter := counters == rng.randint(1, count)).sum() > 30:
            drawings["filled"].append((char, np.maximum(image, binary_dilation(counter))))
        if families[char]:
            other = rng.choice([c for c in rng.choice(families[char]) if c != char])
            drawings["swapped"].append((char, render(other)))
    stacks = {}
    for kind, pairs in drawings.items():
        drawn = np.stack([image for _, image in pairs])
        sources = np.stack([fit.source.render(char) for char, _ in pairs])
        sound = np.stack([render(char) for char, _ in pairs])
        stacks[kind] = drawn, warped(sources, sources, sound)
        if kind in FAULTS:
            stacks[f"{kind}*"] = drawn, warped(sources, sources, drawn)
    return stacks


def main(arguments):
    torch.set_num_threads(1)
    paths = [p for a in map(Path, arguments) for p in (sorted(a.rglob("*")) if a.is_dir() else [a])]
    flagged, seconds = defaultdict(list), 0.0
    print(f"{'share flagged':44}tolerance", *(f"{kind:>8}" for kind in KINDS))
    for path in paths:
        if path.suffix.lower() not in SUFFIXES or (stacks := cases(path)) is None:
            continue
        tolerance = calibrate(*stacks["references"])
        start = time.process_time()
        row = {k: [not v.passed for v in check_structure(*stacks[k], tolerance)] for k in KINDS}
        seconds += time.process_time() - start
        print(f"{path.name[:43]:44}{tolerance:9.2f}", *(f"{np.mean(row[k]):8.1%}" for k in KINDS))
        for kind in KINDS:
            flagged[kind] += row[kind]
    print(f"{'all':53}", *(f"{np.mean(flagged[kind]):8.1%}" for kind in KINDS))
    print(f"{'glyphs':53}", *(f"{len(flagged[kind]):8}" for kind in KINDS))
    print(f"{1000 * seconds / sum(map(len, flagged.values())):.2f} ms of CPU a glyph")


if __name__ == "__main__":
    main(sys.argv[1:])
