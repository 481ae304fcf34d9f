import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glyphsmith_training.curation.audit import audit_of, interval
from glyphsmith_training.curation.labels import Label
from glyphsmith_training.curation.library import open_library
from glyphsmith_training.curation.rounds import questions
from glyphsmith_training.curation.scanning import scan
from glyphsmith_training.curation.usability import threshold_for
from tests.support.libraries import font_folder

quick = settings(derandomize=True, max_examples=40, deadline=None)


def test_a_round_asks_near_the_threshold_and_at_both_extremes():
    margins = np.linspace(-50, 50, 101, dtype=np.float32)
    asked = sorted(margins[questions(margins, list(map(str, range(101))))])
    assert asked == [-50, -49, -48, *range(-9, 9), 48, 49, 50]


def test_one_family_does_not_fill_a_round():
    families = ["crowd"] * 50 + list(map(str, range(50)))
    asked = questions(np.arange(100, dtype=np.float32), families)
    assert [families[index] for index in asked].count("crowd") == 2


@quick
@given(st.lists(st.tuples(st.integers(-9, 9), st.sampled_from("abc")), max_size=40))
def test_a_round_is_as_full_as_it_can_be_and_never_repeats(faces):
    asked = questions(np.array([m for m, _ in faces], np.float32), [f for _, f in faces])
    assert len(asked) == len(set(asked)) == min(24, len(faces))


@quick
@given(st.lists(st.integers(-20, 20), min_size=1), st.integers(-21, 21))
def test_the_threshold_moves_to_part_labels_that_can_be_parted(scores, cut):
    scores = np.array(scores, np.float32)
    assert ((scores >= threshold_for(scores, scores > cut, 3)) == (scores > cut)).all()


def test_the_interval_is_clopper_and_pearsons():
    assert interval(100, 100) == pytest.approx((0.025 ** (1 / 100), 1))
    assert interval(8, 10) == pytest.approx((0.4439, 0.9748), abs=1e-4)


def test_an_audit_counts_only_an_unbroken_run_of_its_sample(library, sitting):
    cards = sitting.sheet("audit", "latin").cards
    assert len(cards) == 13
    assert "symbols.ttf" not in [card.file for card in cards]
    sitting.judge("audit", cards[5].number, False)
    assert str(audit_of(library, "latin")) == "not audited"
    sitting.finish("audit", "latin", [card.number for card in cards])
    assert str(audit_of(library, "latin")) == (
        "12 of 13 audited are usable: precision 92.3%, 95% interval 64.0% to 99.8%"
    )
    assert [e.number for e, why in library.judged() if "ada" in why and e.number == e.original] == [
        cards[5].number
    ]


def test_a_round_teaches_the_classifier_and_undo_makes_it_forget(library, sitting):
    def margins():
        threshold = library.classifiers["latin"].threshold
        return {e.file: e.score - threshold for e in library.catalogue.entries("fault = ''")}

    first, cards = margins(), sitting.sheet("round", "latin").cards
    # This team wants no italics, and one of them is never shown.
    (unseen,) = [card for card in cards if card.file == "elm-italic.ttf"]
    cards.remove(unseen)
    for card in cards:
        if "italic" in card.file or card.file == "symbols.ttf":
            sitting.judge("round", card.number, False)
    sitting.finish("round", "latin", [card.number for card in cards])
    assert first["elm-italic.ttf"] > 0 > margins()["elm-italic.ttf"]
    assert margins()["elm.ttf"] > 0
    sheet = sitting.sheet("round", "latin")
    assert (sheet.title, sheet.cards) == ("Round 2", [unseen])
    sitting.undo()
    assert margins() == pytest.approx(first, abs=1e-3)
    assert list(sitting.sheet("round", "latin").verdicts.values()) == [False] * 6


def test_labels_outlive_the_catalogue(folder):
    with open_library(folder, change=True) as library:
        (entry,) = [e for e in library.catalogue.entries() if e.file == "symbols.ttf"]
        library.labels.record([Label(entry.identity.face, "round", "latin", False, "ada", 3)])
    (folder / "catalogue.sqlite").unlink()
    with open_library(folder, create=True) as library:
        scan([font_folder(folder / "fonts", ["symbols.ttf"])], library)
        assert library.rounds["latin"] == 3
        assert [why for _, why in library.judged()] == ["labelled unusable by ada"]
