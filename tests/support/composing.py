"""Shorthand for tests of composition."""

from functools import cache

from glyphsmith.composition.plan import plan
from glyphsmith.fonts.face import Face
from tests.support.fonts import noto


@cache
def cut(name, chars, **axes):
    return Face(noto(name, chars, **axes))


def composed(face, chars, generated=None):
    return dict(zip(chars, plan(face, chars).build(generated or {}), strict=True))
