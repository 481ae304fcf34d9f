from hypothesis import given, settings
from hypothesis import strategies as st

from glyphsmith_services.review.advice import Suggestion, parts, suggest

SYLLABLES = st.characters(min_codepoint=ord("가"), max_codepoint=ord("깋"))


def test_one_letter_stands_for_all_that_share_its_missing_mark():
    assert suggest(dict.fromkeys("čřšéą", 0.5), "acersá") == [
        Suggestion("č", 3),
        Suggestion("ą", 1),
    ]


def test_the_plain_letter_is_asked_for_before_its_accented_forms():
    assert suggest(dict.fromkeys("έε", 0.5), "é") == [Suggestion("ε", 2)]


def test_deep_doubt_outweighs_numbers():
    assert suggest({"č": 0.1, "ř": 0.1, "ą": 1}, "acr")[0].char == "ą"


def test_han_is_covered_by_its_components():
    assert [helps for _, helps in suggest(dict.fromkeys("沐汨汩", 0.5), "木日曰")] == [3]


@settings(derandomize=True, deadline=None, max_examples=50, database=None)
@given(st.sets(SYLLABLES, max_size=12), st.sets(SYLLABLES, max_size=30))
def test_each_suggestion_shows_something_new_until_nothing_lacks(doubtful, own):
    advice = suggest(dict.fromkeys(sorted(doubtful), 0.5), own)
    shown = set().union(*map(parts, own))
    for char, helps in advice:
        gained = parts(char) - shown
        assert helps == sum(bool(gained & parts(other)) for other in doubtful) > 0
        shown |= gained
    assert len(advice) == 6 or all(parts(char) <= shown for char in doubtful)


def test_thai_letters_are_asked_for_before_its_marks():
    assert suggest(dict.fromkeys("๎ก", 0.5), "a")[0].char == "ก"
