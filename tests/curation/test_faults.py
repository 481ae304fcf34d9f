import numpy as np

from glyphsmith.imaging.canvas import Script
from glyphsmith.imaging.sources import Source
from glyphsmith_training.curation import faults
from glyphsmith_training.curation.pictures import pictures_of

CHARS = "永山我高海風口ロ"


def drawn(chars, **style):
    return np.stack([Source(Script.HAN, **style).render(char) for char in chars])


def test_swapped_han_is_found_across_styles():
    own, plain = pictures_of(drawn("永山海高我風口ロ", weight=700)), pictures_of(drawn(CHARS))
    assert faults.swapped(CHARS, own, [plain]).keys() == {"我", "海"}


def test_a_box_is_a_placeholder_only_where_the_character_is_no_box():
    own = drawn(CHARS)
    own[[0, 6, 7]] = 0
    own[[0, 6, 7], 20:100, 20:100] = 1
    own[[0, 6, 7], 28:92, 28:92] = 0
    assert faults.placeholders(CHARS, own, drawn(CHARS), undefined=own[4]).keys() == {"永", "海"}
