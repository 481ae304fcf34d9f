from string import ascii_letters, digits

import numpy as np
import pytest

from glyphsmith.errors import InputError
from glyphsmith.fonts.container import open_font
from glyphsmith.outlines.outline import Outline
from glyphsmith.storage import open_store
from glyphsmith_training.batches import Batches
from glyphsmith_training.datasets.builder import BuildConfig, build_dataset
from glyphsmith_training.datasets.manifest import read_manifest
from glyphsmith_training.datasets.provenance import family_of, split_of
from glyphsmith_training.datasets.shard import Shard
from tests.support.fonts import ASCII, build_font, noto, wrapped
from tests.support.models import glyphsmith


def test_the_manifest_describes_the_shards(dataset):
    store = open_store(dataset)
    manifest = read_manifest(store)
    (korean,) = [shard for shard in manifest.shards if shard.script == "hangul"]
    assert (korean.family, korean.licence, korean.split) == ("noto serif", "OFL-1.1", "train")
    assert all(len(manifest.components[char]) in (2, 3) for char in korean.chars)
    source, glyph = Shard(store.read(korean.key)).pair(3)
    assert np.minimum(source, glyph).sum() > 0.8 * np.maximum(source, glyph).sum()


def test_broken_and_repeated_faces_are_left_out_with_reasons(tmp_path):
    good = noto("serif", ASCII)
    letters = {char: open_font(good).faces[0].outline(char) for char in ascii_letters + digits}
    files = {
        "good.TTF": good,
        "again.woff2": wrapped(good, "woff2"),
        "blank.ttf": build_font(letters | {"q": Outline()}),
        "twins.ttf": build_font(letters | {"b": letters["a"]}),
        "junk.otf": b"junk",
    }
    (fonts := tmp_path / "fonts").mkdir()
    for name, data in files.items():
        (fonts / name).write_bytes(data)
    assert glyphsmith("dataset", "build", fonts, "-o", tmp_path / "out").returncode == 0
    manifest = read_manifest(open_store(tmp_path / "out"))
    (kept,) = {shard.file for shard in manifest.shards}
    reasons = {entry.file: entry.reason for entry in manifest.rejected}
    (copy,) = {"good.TTF", "again.woff2"} - {kept}
    assert f"a duplicate of {kept}" in reasons[copy]
    assert "'q' is blank" in reasons["blank.ttf"]
    assert "'a' and 'b' are identical" in reasons["twins.ttf"]
    assert "not a font" in reasons["junk.otf"]


def test_only_permissive_licences_are_kept_on_request(tmp_path):
    (tmp_path / "font.ttf").write_bytes(noto("sans", ASCII))
    (tmp_path / "LICENCE-ID").write_text("GPL-3.0\n")
    with pytest.raises(InputError, match=r"its licence is GPL-3\.0"):
        build_dataset([tmp_path], open_store(tmp_path / "out"), BuildConfig(permissive_only=True))


def test_a_dataset_is_never_overwritten(dataset, tmp_path):
    with pytest.raises(InputError, match="already holds"):
        build_dataset([tmp_path], open_store(dataset), BuildConfig())


def test_a_superfamily_stays_on_one_side_of_the_split():
    names = ["Fira Sans", "FiraSans Light", "Fira Sans Extra Condensed"]
    assert {family_of(open_font(build_font(family=n)).faces[0]) for n in names} == {"fira sans"}
    assert 150 < sum(split_of(f"family {n}", 0.2) == "test" for n in range(1000)) < 250


def test_workers_draw_from_separate_faces(dataset):
    first, second = (Batches(open_store(dataset), rank, 2).draw(0, 0, 12) for rank in range(2))
    assert set(first.fonts.tolist()).isdisjoint(second.fonts.tolist())
