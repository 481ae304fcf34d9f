import pytest
import torch

from glyphsmith.engine import StyleRequest
from glyphsmith.errors import ModelError
from glyphsmith.glyph import NewGlyph
from glyphsmith.imaging.canvas import Script
from glyphsmith.imaging.registration import warp
from glyphsmith.model.bundle import Bundle
from glyphsmith.model.config import PublishedConfig
from glyphsmith.model.engine import LocalEngine
from glyphsmith.model.published import PublishedNetwork
from glyphsmith.model.style import Style
from glyphsmith.storage import open_store
from tests.support.fonts import noto

NARROW = PublishedConfig(experts=2, width=2)
REQUEST = StyleRequest(noto("sans", "abdehnos"), chars="ж")


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    torch.manual_seed(0)
    Bundle.of(PublishedNetwork(NARROW), 0).write(open_store(folder := tmp_path_factory.mktemp("m")))
    return LocalEngine(str(folder))


def test_it_has_the_published_sizes():
    with torch.device("meta"):
        network = PublishedNetwork()
    assert round(sum(p.numel() for p in network.parameters()) / 1e6, 1) == 22.8
    assert (network.gather_coarse.in_channels, network.gather_fine.in_channels) == (1536, 768)


def test_a_glyph_depends_on_its_references_and_not_on_its_batch():
    torch.manual_seed(0)
    network, images = PublishedNetwork(NARROW), torch.rand(3, 1, 128, 128)
    style, other = network.encode_style(images[:2]), network.encode_style(images[2:].round())
    alone = network(images[:1], style)
    assert torch.allclose(network(images, style)[:1], alone, atol=1e-4)
    assert not torch.allclose(network(images[:1], other), alone, atol=1e-3)


def test_a_sound_drawing_is_kept_and_noise_is_not(engine, monkeypatch):
    style = Style.from_bytes(engine.encode_style(REQUEST).to_bytes())
    assert style.description.scripts[Script.LOWER].references == 8
    (fallback,) = engine.generate(style, "ж")

    def lowered(self, sources, style_term):
        return warp(sources, torch.tensor([0.0, -3.0]).view(1, 2, 1, 1))

    monkeypatch.setattr(PublishedNetwork, "forward", lowered)
    (drawn,) = engine.generate(style, "ж")
    assert isinstance(fallback, NewGlyph) and isinstance(drawn, NewGlyph)
    assert fallback.outline.bounds.bottom == pytest.approx(0, abs=12)
    assert drawn.outline.bounds.bottom == pytest.approx(-3000 / 84, abs=12)
    assert drawn.confidence > 2 * fallback.confidence


def test_tuning_is_refused(engine):
    with pytest.raises(ModelError, match="cannot be tuned"):
        engine.encode_style(StyleRequest(REQUEST.font, chars="ж", tune=5))
