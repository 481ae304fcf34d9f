import json
import shutil
from string import ascii_letters, digits

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glyphsmith.errors import InputError
from glyphsmith.fonts.container import open_font
from glyphsmith.outlines.outline import Outline
from glyphsmith.storage import checksum, open_store
from glyphsmith_training.batches import Batches
from glyphsmith_training.datasets.builder import BuildConfig, build_dataset
from glyphsmith_training.datasets.manifest import read_manifest
from glyphsmith_training.datasets.provenance import family_of, held_out
from glyphsmith_training.datasets.selection import Criteria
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
        build_dataset(
            [tmp_path],
            open_store(tmp_path / "out"),
            BuildConfig(criteria=Criteria(permissive_only=True)),
        )


def test_a_dataset_is_never_overwritten(dataset, tmp_path):
    with pytest.raises(InputError, match="already holds"):
        build_dataset([tmp_path], open_store(dataset), BuildConfig())


def test_a_superfamily_stays_on_one_side_of_the_split():
    names = ["Fira Sans", "FiraSans Light", "Fira Sans Extra Condensed"]
    assert {family_of(open_font(build_font(family=n)).faces[0]) for n in names} == {"fira sans"}
    assert 150 < len(held_out([(f"family {n}", "upper") for n in range(1000)], 0.2)) < 250


@settings(derandomize=True, max_examples=50, deadline=None)
@given(
    st.lists(st.tuples(st.text("abcdef", min_size=1), st.sampled_from("xyz"))),
    st.floats(0.01, 0.99),
)
def test_every_script_has_a_family_on_each_side_if_it_can(faces, share):
    tested = held_out(faces, share)
    members = [{family for family, own in faces if own == script} for script in "xyz"]
    for families in filter(None, members):
        assert families - tested
        indispensable = {f for f in families if any(m - tested == {f} for m in members)}
        assert families & tested or families == indispensable


def test_a_dataset_from_before_tags_opens_with_the_same_fingerprint(dataset, tmp_path):
    store = open_store(shutil.copytree(dataset, tmp_path / "old"))
    manifest = json.loads(store.read("manifest.json"))
    for shard in manifest["shards"]:
        del shard["tags"]
    store.write("manifest.json", json.dumps(manifest).encode())
    assert manifest["format_version"] == 1
    checksums = "".join(shard["checksum"] for shard in manifest["shards"])
    assert Batches(store).fingerprint == checksum(checksums.encode())


def test_workers_draw_from_separate_faces(dataset):
    first, second = (Batches(open_store(dataset), rank, 2).draw(0, 0, 12) for rank in range(2))
    assert set(first.fonts.tolist()).isdisjoint(second.fonts.tolist())
