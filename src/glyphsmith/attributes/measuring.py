"""A face's weight, width, slant, contrast and serifs, measured from its letters.

These are the thesis's algorithmic experts (section 3.2). A level line through n or H crosses its
stems, and an upright one through o crosses its thin strokes, so the lengths of those crossings are
the strokes' thickness. Noto Sans, measured on the same letters, turns lengths into CSS's scales.
No font's own claims are read.
"""

import math
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glyphsmith.composition.ink import edges
from glyphsmith.fonts.face import Face
from glyphsmith.fonts.lettering import letters_are_symbols
from glyphsmith.imaging.canvas import SIZE, Images, Script, script_of
from glyphsmith.imaging.rasteriser import rasterise
from glyphsmith.imaging.sources import Source
from glyphsmith.outlines.outline import Outline

_WEIGHTS = (100, 300, 400, 600, 900)
_MOST_PROBES, _TALLEST = 8, 0.6 * SIZE
# Coverage below this is the fringe of an edge, not a stroke.
_FAINT = 0.1


@dataclass(frozen=True)
class Attributes:
    """Each is None where its measurement fails, as in dingbats, outlines and textures."""

    # Noto Sans's weight with stems as thick. Some faces lie outside 100 to 900.
    weight: float | None = None
    # As a percentage of Noto Sans at that weight.
    width: float | None = None
    # In degrees, positive to the right.
    slant: float | None = None
    # Thick strokes over thin ones: about 1.1 in a sans, and 4 or more in a Didone.
    contrast: float | None = None
    # How far the feet of H reach out, over its height: 0 in a sans, 0.05 to 0.2 in a serif.
    serifs: float | None = None


class Probes(NamedTuple):
    """The letters that show thick strokes, thin strokes and feet."""

    stemmed: str
    round: str
    footed: str = ""

    @property
    def chars(self) -> str:
        return "".join(dict.fromkeys("".join(self)))


class Proportions(NamedTuple):
    """`height` is that of the stemmed probes, in their units. The next three are shares of it."""

    height: float
    thick: float
    thin: float
    breadth: float
    # Strokes met by a typical level line, and the share of those that are about `thick`.
    crossings: float
    regularity: float


_PROBES = (
    Probes("nmu", "oec"),
    Probes("HU", "OEC"),
    Probes("пнц", "оес"),
    Probes("ПНЦ", "ОЕС"),
    Probes("ΗΠ", "ΟΕΘ"),
)
_TO_DRAW = {
    Script.LOWER: _PROBES[0].chars + "H",
    Script.UPPER: _PROBES[1].chars,
    Script.HAN: "日中田目口国",
    Script.HANGUL: "미마비리모이",
    Script.KANA: "コロけはほに",
    Script.THAI: "กนบมปอ",
}


def measure_face(face: Face) -> Attributes:
    probes = choose_probes(face.reference_chars)
    if probes is None or (probes.stemmed.isascii() and letters_are_symbols(face)):
        return Attributes()
    return measure({char: face.outline(char) for char in probes.chars}, probes)


def choose_probes(chars: Collection[str]) -> Probes | None:
    """The best that `chars` offers. None if it has no letters of a script that can be drawn."""
    footed = next((char for char in "HНΗ" if char in chars), "")
    for probes in _PROBES:
        if all(char in chars for char in probes.chars):
            return probes._replace(footed=footed)
    letters = sorted(char for char in chars if char.isalpha() and script_of(char))
    for script, _ in Counter(map(script_of, letters)).most_common(1):
        assert script
        own = [char for char in letters if script_of(char) is script]
        sample = own[:: max(1, len(own) // _MOST_PROBES)][:_MOST_PROBES]
        if drawn := "".join(filter(Source(script).draws, sample)):
            return Probes(drawn, drawn, footed)
    return None


def probes_for(scripts: Collection[Script]) -> str:
    """What to have drawn, to measure a style that can draw any character of these scripts."""
    return next((chars for script, chars in _TO_DRAW.items() if script in scripts), "")


def measure(outlines: Mapping[str, Outline], probes: Probes) -> Attributes:
    slant, agreement = lean(outlines, probes)
    own, plain = proportions(outlines, probes, slant), _plain(probes.stemmed, probes.round)
    degrees = round(math.degrees(math.atan(slant)), 1) + 0.0 if agreement > 0.3 else None
    if own.regularity < 0.4 or not 0.6 < own.crossings / plain[2].crossings < 1.4:
        return Attributes(slant=degrees)
    weight, width = rate(own, probes)
    contrast = round(own.thick / own.thin, 2)
    serifs = _serifs(outlines[probes.footed], slant) if probes.footed else None
    return Attributes(round(weight), round(width, 1), degrees, contrast, serifs)


def lean(outlines: Mapping[str, Outline], probes: Probes) -> tuple[float, float]:
    """The stems' run per unit of rise, and the share of steep edges that agree with it."""
    x0, y0, x1, y1 = np.vstack([edges(outlines[char]) for char in probes.stemmed]).T
    is_steep = np.abs(x1 - x0) < np.abs(y1 - y0)
    if not is_steep.any():
        return 0, 0
    slants, rises = (x1 - x0)[is_steep] / (y1 - y0)[is_steep], np.abs(y1 - y0)[is_steep]
    slant = float(np.quantile(slants, 0.5, weights=rises, method="inverted_cdf"))
    return slant, float(np.average(np.abs(slants - slant) < 0.1, weights=rises))


def proportions(outlines: Mapping[str, Outline], probes: Probes, slant: float) -> Proportions:
    chars = probes.stemmed + probes.round
    upright = {char: outlines[char].transformed((1, 0, -slant, 1, 0, 0)) for char in chars}
    zoom = min(
        _TALLEST / max(outline.bounds.height for outline in upright.values()),
        (SIZE - 4) / max(outline.bounds.width for outline in upright.values()),
    )
    images = {char: _image(outline, zoom) for char, outline in upright.items()}
    found = _proportions(images, probes.stemmed, probes.round)
    return found._replace(height=found.height / zoom)


def rate(own: Proportions, probes: Probes) -> tuple[float, float]:
    """Weight and width."""
    plain = _plain(probes.stemmed, probes.round)
    thicks = [each.thick for each in plain]
    # Past Noto's range the scale goes on: down to nothing, and up at its mean rate.
    beyond = (2 * thicks[-1] - thicks[0], 2 * _WEIGHTS[-1] - _WEIGHTS[0])
    weight = np.interp(own.thick, [0, *thicks, beyond[0]], [0, *_WEIGHTS, beyond[1]])
    usual = np.interp(weight, _WEIGHTS, [each.breadth for each in plain])
    return float(weight), float(100 * own.breadth / usual)


def plain_proportions(weight: float, probes: Probes) -> Proportions:
    """Noto Sans's, at any weight from 100 to 900."""
    columns = zip(*_plain(probes.stemmed, probes.round), strict=True)
    return Proportions(*(float(np.interp(weight, _WEIGHTS, column)) for column in columns))


@lru_cache(maxsize=32)
def _plain(stemmed: str, rounds: str) -> list[Proportions]:
    sources = [Source(script_of(stemmed[0]) or Script.LOWER, weight=weight) for weight in _WEIGHTS]
    images = ({char: source.render(char) for char in stemmed + rounds} for source in sources)
    return [_proportions(each, stemmed, rounds) for each in images]


def _proportions(images: Mapping[str, Images], stemmed: str, rounds: str) -> Proportions:
    heights = [_extents(images[char].max(1)[None])[0] for char in stemmed]
    # The middle rows pass clear of serifs and arches.
    bands = [_rows(images[char], 0.25, 0.6) for char in stemmed]
    level = np.concatenate([_runs(band) for band in bands])
    upright = np.concatenate([_runs(images[char].T) for char in rounds])
    height, thick = float(np.median(heights)), float(np.median(level))
    breadth = np.mean([np.median(_extents(band)) for band in bands])
    return Proportions(
        height,
        thick / height,
        float(np.quantile(upright, 0.25)) / height,
        float(breadth) / height,
        len(level) / sum(map(len, bands)),
        float(np.mean(np.abs(np.log(level / thick)) < 0.35)),
    )


def _serifs(outline: Outline, slant: float) -> float:
    upright = outline.transformed((1, 0, -slant, 1, 0, 0))
    zoom = min(_TALLEST / upright.bounds.height, (SIZE - 4) / upright.bounds.width)
    image = _image(upright, zoom)
    feet, shins = _rows(image, 0, 0.08).max(0).sum(), np.median(_rows(image, 0.2, 0.3).sum(1))
    return round(max(0.0, float(feet - shins)) / 4 / zoom / upright.bounds.height, 3)


def _image(outline: Outline, zoom: float) -> Images:
    box = outline.bounds
    return rasterise(outline, (zoom, 0, 0, zoom, 2 - zoom * box.left, 2 - zoom * box.bottom))


def _rows(image: Images, low: float, high: float) -> Images:
    """The inked rows between two shares of the ink's height."""
    inked: Images = image[image.max(1) >= min(_FAINT, image.max())][::-1]
    return inked[int(low * len(inked)) : int(high * len(inked)) + 1]


def _runs(rows: Images) -> NDArray[np.float64]:
    """The length of every stretch of ink along the rows, to a fraction of a pixel."""
    line = np.pad(rows, ((0, 0), (1, 1))).ravel()
    starts = np.flatnonzero((line[1:] > _FAINT) & (line[:-1] <= _FAINT))
    return np.add.reduceat(line, starts, dtype=float) if len(starts) else np.array([_FAINT])


def _extents(rows: Images) -> NDArray[np.float64]:
    """From the first ink of each row to its last."""
    reach = np.minimum(
        np.maximum.accumulate(rows, 1), np.maximum.accumulate(rows[:, ::-1], 1)[:, ::-1]
    )
    return np.asarray(reach.sum(1) / np.maximum(rows.max(1), _FAINT), float)
