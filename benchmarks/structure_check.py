"""How often the structure check flags sound glyphs, and how often planted faults.

    python -m benchmarks.structure_check FONT...

Faults are planted in the model's own first drawings of withheld characters, which are then judged
as the product judges them: against the source under the model's layout, at the style's tolerance.

designer The font's real glyph, against the source registered onto it.
drawn    The model's drawing, unharmed. Some of these are faulty.
erased   One stroke, as Noto Sans CJK divides the character; of a letter, a 16-pixel piece.
added    What was erased from another glyph, laid mostly on white.
swapped  The source of a character that differs by a jamo, a half or a stroke, in the same layout.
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

from benchmarks.trials import trial
from glyphsmith.assembly.skeleton import source_strokes
from glyphsmith.charsets.components import decompositions
from glyphsmith.imaging.rasteriser import rasterise
from glyphsmith.imaging.registration import register, warp
from glyphsmith.outlines.outline import Outline
from glyphsmith.structure.check import check_structure

KINDS = ("designer", "drawn", "erased", "added", "swapped", "filled")
NEAR_LETTERS = "БВЬ ГПЦ ШЩ ЗЭ ЛД ЪЫ ЖК"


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


def piece_of(image, rng):
    rows, columns = np.nonzero(image > 0.5)
    at, (y, x) = rng.randrange(len(rows)), np.indices(image.shape)
    return np.maximum(abs(y - rows[at]), abs(x - columns[at])) <= 8


def cases(found):
    """Yields (kind, image, expected, tolerance)."""
    rng, spare = random.Random(0), None
    families = near_misses(c for c in found.face.reference_chars if "一" <= c <= "힣")
    for family in f"{NEAR_LETTERS} {NEAR_LETTERS.lower()}".split():
        families |= {char: [family] for char in family}
    for char, made in found.made.items():
        own, image, expected = made.own, made.drawn, made.expected
        source = own.source.render(char)[None]
        yield "designer", made.truth, warped(source, source, made.truth[None])[0], own.tolerance
        if image is None:
            continue
        images = {"drawn": image}
        if check_structure(image[None], expected[None], own.tolerance)[0].passed:
            images["added"] = None if spare is None else with_stroke(image, spare, rng)
            if own.source.script.is_square:
                mask = stroke_of(image, char, own.source.han_form, rng)
            else:
                mask = piece_of(image, rng)
            if mask is not None:
                images["erased"], spare = image * ~mask, image * mask
            counters, count = label(binary_fill_holes(image > 0.5) & (image <= 0.5))
            if count and (counter := counters == rng.randint(1, count)).sum() > 30:
                images["filled"] = np.maximum(image, binary_dilation(counter))
            if families[char]:
                other = rng.choice([c for c in rng.choice(families[char]) if c != char])
                if own.source.draws(other):
                    images["swapped"] = warped(own.source.render(other)[None], source, image[None])[
                        0
                    ]
        yield from ((k, x, expected, own.tolerance) for k, x in images.items() if x is not None)


def report(trials):
    flagged, seconds = defaultdict(lambda: defaultdict(list)), 0.0
    for found in trials:
        for kind, image, expected, tolerance in cases(found):
            start = time.process_time()
            (verdict,) = check_structure(image[None], expected[None], tolerance)
            seconds += time.process_time() - start
            for row in (found.name, f"all {found.kind}"):
                flagged[row][kind].append(not verdict.passed)
    print(f"{'share flagged, and cases':32}", *(f"{kind:>12}" for kind in KINDS))
    for name in sorted(flagged, key=lambda name: name.startswith("all ")):
        cells = (f"{np.mean(flagged[name][k] or 0):7.1%} {len(flagged[name][k]):4}" for k in KINDS)
        print(f"{name[:31]:32}", *cells)
    count = sum(len(cell) for row in flagged.values() for cell in row.values()) / 2
    print(f"{1000 * seconds / count:.2f} ms of CPU a glyph")


if __name__ == "__main__":
    torch.set_num_threads(1)
    report(trial(Path(argument)) for argument in sys.argv[1:])
