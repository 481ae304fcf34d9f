import numpy as np
import torch

from glyphsmith.charsets.catalog import charset
from glyphsmith.imaging.canvas import Script
from glyphsmith.imaging.registration import FLOW_SIZE, warp
from glyphsmith.imaging.sources import Source
from glyphsmith.model.bundle import Bundle
from glyphsmith.model.learning import encode
from glyphsmith.model.recall import Recall, memorise
from glyphsmith.model.reconstruction import Lesson
from glyphsmith.model.threads import Threads


def test_han_learns_from_the_characters_that_share_its_radical():
    """In this font, characters with the water radical stand lower than those with the hand."""
    water, hand = (
        [char for char in charset("gb2312") if first <= char <= last][:80]
        for first, last in ("汁潭", "扎擅")
    )
    chars = [char for pair in zip(water, hand, strict=True) for char in pair]
    sources = torch.from_numpy(np.stack([*map(Source(Script.HAN).render, chars)]))[:, None]
    flow = torch.zeros(len(chars), 2, FLOW_SIZE, FLOW_SIZE)
    flow[::2, 1], flow[1::2, 1] = -3, 3
    lesson = Lesson(sources, warp(sources, flow), flow, torch.ones(len(chars)))

    network, known, asked = Bundle.read().network(), slice(8, None), slice(8)
    layout = network.lay_out_sources(sources, encode(network, lesson.rows(slice(8, 16))))
    with Threads() as threads:
        memory, _ = memorise(chars[known], lesson.rows(known), layout.rows(known), False, threads)
        recalled = Recall(memory, threads)(chars[asked], sources[asked], layout.rows(asked))
    assert len(memory.lens)
    left = recalled.flow[:, 1, 8:24, 4:12].mean((1, 2))
    assert left[::2].mean() < -1.5 < 1.5 < left[1::2].mean()
