from functools import cache

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from glyphsmith.imaging.canvas import script_of
from glyphsmith.imaging.registration import register, warp
from glyphsmith.imaging.sources import Source
from glyphsmith.structure.check import LOOSEST_TOLERANCE, TOLERANCE, calibrate, check_structure
from tests.support.images import wobbled

DENSE = "落鬱贏己已巳"


def glyph(char, **style):
    return Source(script_of(char), **style).render(char)


@cache
def restyled_and_aligned_source(char):
    restyled = wobbled(glyph(char, serif=True, weight=500), amount=0.8)
    drawn, source = (torch.from_numpy(x)[None, None] for x in (restyled, glyph(char, serif=True)))
    return drawn[0, 0].numpy(), warp(source, register(source, drawn))[0, 0].numpy()


def verdict(drawn, expected, tolerance=TOLERANCE):
    return check_structure(drawn[None], expected[None], tolerance)[0]


def without_a_bar(image):
    """Erases 24 pixels from the middle of the longest horizontal stroke."""
    bars, _ = ndimage.label(ndimage.binary_opening(image > 0.4, np.ones((1, 30))))
    rows, columns = max(ndimage.find_objects(bars), key=lambda box: box[1].stop - box[1].start)
    middle, damaged = (columns.start + columns.stop) // 2, image.copy()
    damaged[rows.start - 2 : rows.stop + 2, middle - 12 : middle + 12] = 0
    return damaged


@pytest.mark.parametrize("victim", range(len(DENSE)))
def test_an_erased_stroke_in_a_dense_character_is_caught_and_scores_lowest(victim):
    drawn, expected = map(np.stack, zip(*map(restyled_and_aligned_source, DENSE), strict=True))
    drawn[victim] = without_a_bar(drawn[victim])
    verdicts = check_structure(drawn, expected)
    assert [v.passed for v in verdicts] == [i != victim for i in range(len(DENSE))]
    assert verdicts[victim].reason == "a stroke is missing"
    assert np.argmin([v.score for v in verdicts]) == victim


@pytest.mark.parametrize(
    ("drawn", "expected", "reason"),
    [
        ("己", "巳", "a stroke is missing"),
        ("日", "曰", "a part has the wrong shape"),
        ("太", "大", "has an extra stroke"),
        ("갼", "간", "a part has the wrong shape"),
        ("E", "F", "has an extra stroke"),
        ("ı", "i", "a stroke is missing"),
    ],
)
def test_a_look_alike_fails(drawn, expected, reason):
    assert verdict(glyph(drawn), glyph(expected))[::2] == (False, reason)


def test_a_filled_counter_is_named():
    image = glyph("量", weight=800)
    filled = np.maximum(image, ndimage.binary_fill_holes(image > 0.5))
    assert verdict(filled, image).reason == "strokes have run together"


@pytest.mark.parametrize("value", [0, 0.3, np.nan])
def test_an_image_without_ink_is_blank(value):
    assert verdict(np.full((128, 128), value, np.float32), glyph("一")) == (False, 0, "blank")


def test_a_stroke_too_faint_to_trace_is_missing():
    image = glyph("三", weight=700)
    faded = image.copy()
    faded[50:80] *= 0.4
    assert verdict(faded, image).reason == "a stroke is missing"


def test_hairlines_are_ink():
    image = glyph("書", weight=100)
    hairline = ndimage.grey_erosion(image, (2, 2)) * np.float32(0.45)
    assert verdict(hairline, image).passed


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.sampled_from("永書한뷁あg"), st.sampled_from([300, 400, 500]), st.integers(-1, 1))
def test_weight_and_small_shifts_are_style(char, weight, shift):
    assert verdict(np.roll(glyph(char, weight=weight), shift, 1), glyph(char)).passed


def test_a_verdict_does_not_depend_on_its_batch():
    drawn, expected = map(np.stack, zip(*map(restyled_and_aligned_source, DENSE), strict=True))
    assert check_structure(drawn, expected) == list(map(verdict, drawn, expected))


def test_calibration_loosens_only_for_a_font_that_strays_and_only_so_far():
    sources = np.stack([glyph(char) for char in DENSE])
    assert calibrate(sources, sources) == TOLERANCE
    assert calibrate(sources[:0], sources[:0]) == TOLERANCE
    assert calibrate(sources[::-1], sources) == LOOSEST_TOLERANCE
    assert not verdict(without_a_bar(sources[0]), sources[0], LOOSEST_TOLERANCE).passed
