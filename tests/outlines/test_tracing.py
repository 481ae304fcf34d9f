import json
from dataclasses import asdict
from itertools import pairwise

import numpy as np
import pathops
import pytest
from fontTools.pens.areaPen import AreaPen
from fontTools.pens.boundsPen import ControlBoundsPen
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from glyphsmith.imaging.canvas import script_of
from glyphsmith.imaging.rasteriser import rasterise
from glyphsmith.imaging.sources import Source
from glyphsmith.outlines.measuring import measure_rules
from glyphsmith.outlines.outline import Outline
from glyphsmith.outlines.rules import StrokeRules
from glyphsmith.outlines.tracing import trace
from tests.support.fonts import box
from tests.support.images import drawn, overlap, wobbled

RULED = StrokeRules(regularity=1, sharpness=1)
ROWS, COLUMNS = np.mgrid[:128, :128] + 0.5


def glyph(char, **style):
    return Source(script_of(char), **style).render(char)


def operators(outline):
    return [operator for contour in outline.contours for operator, _ in contour[1:-1]]


def areas(outline):
    pens = [AreaPen() for _ in outline.contours]
    for contour, pen in zip(outline.contours, pens, strict=True):
        Outline((contour,)).draw(pen)
    return sorted(pen.value for pen in pens)


def sharpest_turn(outline):
    """In degrees, between one segment and the next."""
    turns = []
    for contour in outline.contours:
        points = [[complex(*point) for point in points] for _, points in contour[:-1]]
        segments = [[a[-1], *b] for a, b in pairwise([*points, points[0]]) if a[-1] != b[-1]]
        for a, b in pairwise([*segments, segments[0]]):
            turns.append(abs(np.angle((b[1] - b[0]) / (a[-1] - a[-2]), deg=True)))
    return max(turns)


def disc(distance, radius):
    return np.clip(radius + 0.5 - distance, 0, 1).astype(np.float32)


def test_a_soft_wobbly_box_becomes_four_exact_sides():
    outline = trace(wobbled(drawn(box(20.3, 30.6, 90.5, 41.2))), RULED)
    corners = [points[0] for _, points in outline.contours[0][:-1]]
    assert operators(outline) == ["lineTo"] * 3
    assert len({x for x, _ in corners}) == len({y for _, y in corners}) == 2
    assert outline.bounds == pytest.approx((20.3, 30.6, 90.5, 41.2), abs=0.35)


def test_a_ripple_on_a_bowl_is_no_corner():
    place = (COLUMNS - 64.7) + 1j * (ROWS - 60.2)
    bump = 0.45 * np.exp(-np.square((np.angle(place) - 0.8) * 22 / 1.5))
    assert sharpest_turn(trace(disc(abs(place) - bump, 22), RULED)) < 0.5


def test_a_ring_is_smooth_with_points_at_its_extremes_and_a_clockwise_hole():
    distance = np.hypot(ROWS - 60.2, COLUMNS - 64.7)
    outline = trace(wobbled(disc(distance, 30) - disc(distance, 21)), RULED)
    assert areas(outline) == pytest.approx([-np.pi * 21**2, np.pi * 30**2], rel=0.02)
    assert sharpest_turn(outline) < 0.5
    assert len(operators(outline)) <= 12
    outline.draw(pen := ControlBoundsPen(None))
    assert pen.bounds == pytest.approx(outline.bounds, abs=1e-6)


def test_round_terminals_stay_round():
    image = disc(np.hypot(np.maximum(np.abs(COLUMNS - 64) - 30, 0), ROWS - 50.3), 4)
    outline = trace(wobbled(image), measure_rules([image, image.T]))
    assert sharpest_turn(outline) < 0.5
    assert operators(outline).count("lineTo") in (1, 2)


@pytest.mark.parametrize("width", [0.5, 0.8, 1.3])
@pytest.mark.parametrize("phase", [0, 0.3, 0.75])
def test_a_hairline_survives_at_its_own_width_and_stays_joined(width, phase):
    image = drawn(box(20, 30, 28, 90) + box(28, 60 + phase, 100, 60 + phase + width))
    [area] = areas(trace(image))
    assert (area - 8 * 60) / 72 == pytest.approx(width, abs=0.3)


def test_specks_and_pinholes_go_but_dots_stay():
    image = drawn(box(20, 20, 60, 60) + box(80, 80, 84, 84))
    image[10, 10:12], image[90, 40:42] = 1, 0
    assert areas(trace(image)) == pytest.approx([16, 1600], rel=0.1)


@pytest.mark.parametrize("value", [0, 0.3, np.nan])
def test_no_ink_gives_an_empty_outline(value):
    assert not trace(np.full((128, 128), value, np.float32))


def test_ink_may_reach_the_edge_of_the_image():
    assert trace(np.ones((128, 128), np.float32)).bounds == pytest.approx((0, 0, 128, 128), abs=0.1)


@pytest.mark.parametrize("serif", [False, True])
@pytest.mark.parametrize("chars", ["落鬱永書", "한뷁꽃흙", "RSQB", "agek"])
def test_real_glyphs_are_followed_closely(chars, serif):
    images = [glyph(char, serif=serif) for char in chars]
    rules = measure_rules(images)
    assert min(overlap(drawn(trace(image, rules)), image) for image in images) > 0.92


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 999), st.floats(0.6, 4), st.floats(0, 1), st.floats(0, 1))
def test_any_blots_trace_without_overlaps(seed, softness, regularity, sharpness):
    field = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(48, 48)), softness)
    image = np.clip(0.5 + field / field.std() * softness, 0, 1).astype(np.float32)
    outline = trace(image, StrokeRules(regularity=regularity, sharpness=sharpness))
    outline.draw((path := pathops.Path()).getPen())
    path.simplify()
    assert sum(areas(outline)) == pytest.approx(path.area, rel=0.002)
    assert overlap(rasterise(outline, (1, 0, 0, 1, 0, 0), 48), image) > 0.65


def test_rules_hold_the_stem_baseline_and_cap_height():
    references = [drawn(box(20 + n / 3, 36, 28.2 + n / 3, 96.4)) for n in range(5)]
    rules = measure_rules(references)
    assert rules.stems == pytest.approx([8.2], abs=0.1)
    assert sorted(rules.heights) == pytest.approx([36, 96.4], abs=0.1)
    assert (rules.regularity, rules.sharpness) == (1, 1)
    assert json.loads(json.dumps(asdict(rules)))["stems"] == list(rules.stems)

    bounds = trace(drawn(box(50, 36.3, 58.6, 96.1)), rules).bounds
    assert (bounds.bottom, bounds.top) == tuple(sorted(rules.heights))
    assert bounds.width == pytest.approx(rules.stems[0])


def test_the_halves_of_a_crossed_bar_line_up():
    cross = box(20, 60, 60, 68) + box(60, 20, 68, 110) + box(68, 60.3, 110, 68.3)
    heights = {points[0][1] for _, points in trace(drawn(cross), RULED).contours[0][:-1]}
    assert len(heights) == 4


def test_handwriting_is_not_straightened():
    hand = [wobbled(glyph(char), amount=1.5, seed=n) for n, char in enumerate("三書量日")]
    rules = measure_rules(hand)
    assert rules.regularity < 0.4
    assert min(overlap(drawn(trace(x, rules)) > 0.5, x > 0.5) for x in hand) > 0.94


def test_blank_references_give_the_default_rules():
    assert measure_rules([np.zeros((128, 128), np.float32)]) == StrokeRules()


def test_a_sharp_ruled_face_gets_back_the_corners_that_the_model_blunted():
    shape = drawn(box(40, 30, 46, 100) + box(46, 94, 90, 100))
    blunt = np.clip(4 * (ndimage.gaussian_filter(shape, 1.6) - 0.5) + 0.5, 0, 1)
    (sharp,) = trace(blunt, StrokeRules(regularity=1, sharpness=1)).contours
    (soft,) = trace(blunt, StrokeRules(regularity=1, sharpness=0.2)).contours
    assert [operator for operator, _ in sharp] == ["moveTo", *["lineTo"] * 5, "closePath"]
    assert "curveTo" in [operator for operator, _ in soft]
