import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glyphsmith.errors import InputError
from glyphsmith_training.curation import pseudolabels, suggestions
from glyphsmith_training.curation.boltzmann import Machine
from glyphsmith_training.curation.labels import tag_name
from glyphsmith_training.curation.search import Search

TAGS = st.lists(st.integers(0, 30).map(str), unique=True)


def test_neighbours_count_by_the_logarithm_of_their_distance():
    # 1 / log 2 is 1.44, and 1 / log 3 + 1 / log 4 is 1.63.
    near = {
        9: {"near": True, "vetoed": False},
        12: {"twice": True, "vetoed": True},
        13: {"twice": True},
    }
    assert suggestions.local(10, near) == ["twice", "near"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 9), TAGS, TAGS, TAGS)
def test_suggestions_are_shared_fairly_and_never_repeat(position, learned, nearby, said):
    offered = suggestions.mixed(position, learned, nearby, said)
    assert len(offered) == len(set(offered)) == min(15, len({*learned, *nearby} - set(said)))
    assert set(offered).isdisjoint(said)
    for source in (learned, nearby):
        assert set([tag for tag in source if tag not in said][:7]) <= set(offered)


def test_completion_matches_any_part_of_a_tag():
    tags = ["sans serif", "slab", "serif display", "serif"]
    assert suggestions.completions("serif", tags) == ["serif", "serif display", "sans serif"]


def test_a_tag_has_one_spelling():
    assert tag_name("  Art\tDe\u0301co ") == "art déco"
    for text in (" ", "x" * 61):
        with pytest.raises(InputError):
            tag_name(text)


def test_search_reads_names_as_makers_write_them():
    search = Search(["PTSans-BoldItalic", "A sans-serif", "Noto Serif", "Courier10", "Sansita"])
    assert [search(tag) for tag in ("sans", "serif", "bold italic", "monospace", "?")] == [
        *([0, 1], [2], [0], [3], [])
    ]


def test_the_machine_learns_from_both_tags_and_features():
    random = np.random.default_rng(0)
    together, features = random.random(200) < 0.5, random.normal(size=(200, 1)).astype(np.float32)
    tags = np.stack([together, together, ~together, features[:, 0] > 0], 1).astype(np.int8)
    machine = Machine(tags, features)
    ticked = machine.chances(np.int8([1, 0, 0, 0]), np.float32([1]))
    crossed = machine.chances(np.int8([-1, 0, 0, 0]), np.float32([-1]))
    assert (ticked[1:] > 0.5).tolist() == [True, False, True]
    assert (crossed[1:] > 0.5).tolist() == [False, True, False]


def test_selection_follows_equation_3_4():
    beliefs = np.float32([[0.9], [0.8], [0.6], [0.2], [0.3], [0.5]])
    queried = np.int8([[1], [1], [1], [1], [-1], [0]])
    chances = pseudolabels.chances(np.log(beliefs / (1 - beliefs)), queried)[:, 0]
    # Three of the four are classified as queried, and so is the only one of the other class.
    assert chances == pytest.approx([*(0.25 * beliefs[:4, 0] / 2), 0, 0], abs=1e-6)


def test_a_noisy_search_improves_on_two_labels():
    random = np.random.default_rng(0)
    truth = np.where(np.arange(600) % 2, 1, -1).astype(np.int8)[:, None]
    features = (random.normal(size=(600, 20)) + 0.5 * truth * (np.arange(20) < 8)).astype(
        np.float32
    )
    labels = truth * (np.arange(600) < 2)[:, None]
    queried = (
        np.where(random.random((600, 1)) < 0.2, -truth, truth) * (np.arange(600) < 300)[:, None]
    )
    alone, helped = (
        np.mean(pseudolabels.train(features, labels, each).odds(features[300:]) * truth[300:] > 0)
        for each in (0 * queried, queried)
    )
    assert helped > max(0.85, alone + 0.05)
