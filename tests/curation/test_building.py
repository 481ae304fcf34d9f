import pytest

from glyphsmith.errors import InputError
from glyphsmith.storage import open_store
from glyphsmith_training.batches import Batches
from glyphsmith_training.curation.standing import records
from glyphsmith_training.datasets.builder import BuildConfig, build_dataset
from glyphsmith_training.datasets.selection import Criteria, Selection


def tag(sitting, name, text, holds=True):
    sitting.tag(sitting.find(name, -1), text, holds)


def chosen(library, **criteria):
    return {entry.file for entry in Selection(library, Criteria(**criteria)).wave()}


@pytest.fixture
def tagged(library, sitting):
    tag(sitting, "dogwood regular", "Serif")
    tag(sitting, "alder regular", "serif", False)
    tag(sitting, "birch italic", "italic")
    return library


def test_a_few_labels_spread_to_faces_whose_names_say_nothing(tagged):
    tags = {record["file"]: record.get("tags") for record in records(tagged)}
    assert tags["dogwood.ttf"] == {"serif": "ada"}
    assert tags["fir.ttf"] == {"serif": "pseudolabel"}
    assert tags["cedar-italic.ttf"] == {"italic": "pseudolabel"}
    assert tags["cedar.ttf"] == {}


def test_faces_are_filtered_by_tag(tagged):
    upright_serifs = chosen(tagged, tags=("serif",), without_tags=("italic",))
    assert upright_serifs == {"dogwood.ttf", "elm.ttf", "fir.ttf"}
    with pytest.raises(InputError, match="no face is tagged 'slab'"):
        chosen(tagged, tags=("slab",))


def test_a_label_outranks_the_classifier_and_tags_are_balanced(tagged, sitting):
    for name in ("birch regular", "birch italic", "cedar regular", "cedar italic"):
        tag(sitting, name, "house")
    for position in range(sitting.tagging(0).faces):
        if "house" not in sitting.tagging(position).tags:
            sitting.tag(position, "house", False)
    files = chosen(tagged, balance=("house", "serif"))
    assert sum(file.startswith(("birch", "cedar")) for file in files) == 4
    assert len(files) == 8


def test_a_face_that_fails_to_render_is_replaced(library):
    selection = Selection(library, Criteria(faces_per_family=1, diacritics_only=True))
    (failed,) = [entry for entry in selection.wave() if entry.file.startswith("dogwood")]
    (second,) = [entry for entry in selection.wave() if entry.file.startswith("dogwood")]
    assert second != failed


def test_small_capitals_are_kept_on_request(library):
    assert chosen(library, small_capitals=True) - chosen(library) == {"small-caps.ttf"}


def test_a_library_becomes_a_dataset_without_its_wrong_glyphs(tagged, sitting, folder, tmp_path):
    for position in range(sitting.tagging(0).faces):
        sitting.tag(
            position, "wanted", sitting.tagging(position).card.file in ("mixed-up.ttf", "elm.ttf")
        )
    config = BuildConfig(criteria=Criteria(tags=("wanted",)))
    manifest = build_dataset([folder], store := open_store(tmp_path / "dataset"), config)
    assert {shard.tags["wanted"] for shard in manifest.shards} == {"ada"}
    kept = "".join(shard.chars for shard in manifest.shards if shard.file == "mixed-up.ttf")
    assert set("abfhQS") <= set(kept)
    assert set(kept).isdisjoint("gkR")
    reasons = [each.reason for each in manifest.rejected if each.file == "mixed-up.ttf"]
    assert "latin: only 'R', which is a placeholder" in reasons
    assert sorted(shard.split for shard in manifest.shards) == ["test", "test", "train", "train"]
    assert Batches(store).font_count == 1
