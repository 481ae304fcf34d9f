import pytest

from glyphsmith.outlines.outline import Outline
from tests.support.fonts import box

ARCH = Outline(((("moveTo", ((0, 0),)), ("qCurveTo", ((5, 10), (10, 0))), ("closePath", ())),))
# TrueType allows a contour with no point on the curve.
BLOB = Outline(((("qCurveTo", ((0, 0), (8, 0), (8, 8), (0, 8), None)), ("closePath", ())),))


@pytest.mark.parametrize(
    ("outline", "bounds"),
    [
        (Outline(), (0, 0, 0, 0)),
        (box(1, 2, 3, 4), (1, 2, 3, 4)),
        (ARCH, (0, 0, 10, 5)),
        (box(2, -3, 4, 1) + ARCH + BLOB.moved(20), (0, -3, 28, 8)),
        (BLOB.transformed((2, 0, 0, 1, 1, 3)), (1, 3, 17, 11)),
        (box(0, 0, 2, 10).transformed((1, 0, 0.5, 1, 0, 0)), (0, 0, 7, 10)),
    ],
)
def test_bounds_follow_the_curves(outline, bounds):
    assert outline.bounds == pytest.approx(bounds)
