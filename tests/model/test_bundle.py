import dataclasses
import json

import pytest
import safetensors.torch

from glyphsmith.errors import ModelError
from glyphsmith.model.bundle import BUNDLED, Bundle
from glyphsmith.model.config import compact
from glyphsmith.model.engine import LocalEngine
from glyphsmith.storage import checksum, open_store
from tests.support.models import tiny_bundle


def rewritten(folder, weights=None, **changes):
    """The tiny bundle with other contents, and checksums that match them."""
    bundle = Bundle.read(tiny_bundle(folder))
    weights = weights(bundle.weights) if weights else bundle.weights
    description = bundle.description.model_copy(update=changes | {"checksum": checksum(weights)})
    dataclasses.replace(bundle, description=description, weights=weights).write(open_store(folder))
    return str(folder)


def test_the_bundled_model_is_trained_and_small():
    bundle = Bundle.read()
    assert bundle.description.glyphs_seen > 10_000
    assert bundle.network().config == compact()
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) < 15e6


def test_a_missing_bundle_is_refused(tmp_path):
    with pytest.raises(ModelError, match="not a whole model bundle"):
        LocalEngine(str(tmp_path / "absent")).load()


def test_a_bundle_that_lacks_a_tensor_is_refused(tmp_path):
    def without_one(weights):
        tensors = safetensors.torch.load(weights)
        del tensors["layout.position"]
        return safetensors.torch.save(tensors)

    with pytest.raises(ModelError, match=r"layout\.position"):
        LocalEngine(rewritten(tmp_path, without_one)).load()


def test_a_bundle_for_another_size_is_refused(tmp_path):
    with pytest.raises(ModelError, match="do not fit"):
        LocalEngine(rewritten(tmp_path, network=compact())).load()


def test_changed_weights_are_refused(tmp_path):
    weights = tiny_bundle(tmp_path) / "weights.safetensors"
    weights.write_bytes(weights.read_bytes()[:-1] + b"\x01")
    with pytest.raises(ModelError, match="checksum"):
        Bundle.read(tmp_path)


def test_a_newer_format_is_refused(tmp_path):
    store = open_store(tiny_bundle(tmp_path))
    newer = json.loads(store.read("model.json")) | {"format_version": 2}
    store.write("model.json", json.dumps(newer).encode())
    with pytest.raises(ModelError, match="newer format"):
        Bundle.read(tmp_path)
