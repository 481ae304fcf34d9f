"""How many withheld syllables are assembled wholly from a font's other 1,000, and how truly.

    python benchmarks/assembly.py FONT...

The known syllables are from KS X 1001. `common` ones are withheld from the same set; `rare` ones
are from outside it, in fonts that draw them.
"""

import random
import sys
import time
from pathlib import Path

import numpy as np
from fontTools.misc.transform import Identity

from glyphsmith.assembly.assembling import assemble
from glyphsmith.assembly.collecting import collect
from glyphsmith.assembly.slots import is_syllable
from glyphsmith.charsets.catalog import charset
from glyphsmith.fonts.container import open_font
from glyphsmith.imaging.canvas import Script
from glyphsmith.imaging.fitting import fit_source
from glyphsmith.imaging.rasteriser import Rasteriser, rasterise

KNOWN, WITHHELD = 1000, 100


def measure(path):
    """Prints one line for each set, and returns the pairs of assembled and true images."""
    face, rng = open_font(path.read_bytes()).faces[0], random.Random(0)
    syllables, national = set(filter(is_syllable, face.reference_chars)), set(charset("ksx1001"))
    common, rare = sorted(syllables & national), sorted(syllables - national)
    rng.shuffle(common)
    rng.shuffle(rare)
    known = common[WITHHELD:][:KNOWN]
    frame = fit_source(Rasteriser(face.sfnt), Script.HANGUL, known[:16], "ko").frame

    def designed(char):
        place = frame.to_canvas(Script.HANGUL, face.upem, face.advance(char))
        return face.outline(char).transformed(place), face.advance(char) * place.xx

    start = time.process_time()
    library = collect(known, designed, "ko")
    print(f"{path.name}: library in {time.process_time() - start:.1f} s of CPU")
    # Once untimed, to load the kernels.
    assemble(library, known[0]).path.outline()
    images = []
    for name, chars in (("common", common[:WITHHELD]), ("rare", rare[:WITHHELD])):
        if len(chars) < WITHHELD:
            continue
        start = time.process_time()
        made = {char: whole.path.outline() for char in chars if (whole := assemble(library, char))}
        milliseconds = 1000 * (time.process_time() - start) / WITHHELD
        pairs = [[rasterise(o, Identity) for o in (made[c], designed(c)[0])] for c in made]
        overlap = np.mean([np.minimum(*pair).sum() / np.maximum(*pair).sum() for pair in pairs])
        print(
            f"  {name:8}whole {len(made) / WITHHELD:.0%}  IoU {overlap:.3f}  {milliseconds:.1f} ms"
        )
        images += pairs
    return images


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        measure(Path(argument))
