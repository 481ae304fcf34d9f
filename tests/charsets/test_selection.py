import unicodedata
from string import ascii_letters

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glyphsmith.charsets import lists
from glyphsmith.charsets.catalog import charset
from glyphsmith.charsets.han_forms import han_form
from glyphsmith.charsets.selection import Selection, read_chars_file, resolve
from glyphsmith.errors import InputError, LimitError


def asked(**options):
    return "".join(resolve(Selection(**options), frozenset()).chars)


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("hangul", 11172),
        ("KS X 1001", 2350),
        ("ksx1001-hanja", 4888),
        ("gb2312", 6763),
        ("big5", 13053),
        ("big5-common", 5401),
        ("jis0208", 6355),
        ("thai", 87),
        ("greek", 69),
    ],
)
def test_sets_have_the_size_of_their_standard(name, size):
    assert len(asked(charsets=(name,))) == size


@pytest.mark.parametrize(
    ("code", "has", "lacks"),
    [
        ("cs", "ŘřůŮ", "ł{„"),
        ("pt_BR", "ãÇ", "ř"),
        ("tr", "İıĞ", "\u0307"),
        ("el", "ΆάΣς", "a"),
        ("sr", "Ђђ", "č"),
        ("sr-Latn", "Čč", "ђ"),
        ("ms", "aZ", "ا"),
        ("bs", "Čč", "ђ"),
        ("uk", "Їїґ", "ы"),
        ("ka", "ა", "Ა"),
        ("th", "ก\u0e48", "◌"),
        ("ko", "가똠힣", "-"),
        ("ja", "あア円", "这"),
        ("zh", "这丈", "這"),
        ("ZH-tw", "這", "这"),
    ],
)
def test_languages(code, has, lacks):
    letters = set(asked(languages=(code,)))
    assert letters >= set(has)
    assert letters.isdisjoint(lacks)


def test_options_add_up_without_repeats():
    chars = asked(chars="永řř", charsets=("greek",), languages=("cs",))
    assert chars.startswith("永řΆ")
    assert "ů" in chars
    assert len(chars) == len(set(chars))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"charsets": ("klingon",)}, "unknown charset 'klingon'"),
        ({"languages": ("xx",)}, "unknown language 'xx'"),
        ({"languages": ("../*",)}, "unknown language"),
        ({"chars": " \n"}, "only spaces"),
        ({"chars": "a\udcff"}, "UTF-8"),
        ({}, "begun no script"),
    ],
)
def test_bad_options_name_their_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        asked(**options)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.sampled_from("aČřệǺЙάが각뷁永𠮷ก"), min_size=1, unique=True),
    st.sampled_from(["", " ", "\n", "\r\n", "\t"]),
    st.sampled_from(["NFC", "NFD"]),
    st.sampled_from(["utf-8", "utf-8-sig"]),
)
def test_a_list_means_the_same_however_it_is_saved(tmp_path_factory, chars, gap, form, encoding):
    path = tmp_path_factory.getbasetemp() / "list.txt"
    path.write_bytes(unicodedata.normalize(form, gap.join(chars) + gap).encode(encoding))
    assert asked(chars=read_chars_file(path)) == "".join(chars)


def test_characters_that_normalising_would_swap_are_kept():
    assert asked(chars="\u2126\u212b\uf914c\u030c \u0301\xa0") == "\u2126\u212b\uf914č\u0301\xa0"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("čř".encode("utf-16"), "not UTF-8"),
        ("ab".encode("utf-16-le"), "UTF-8"),
        (b"\xef\xbb\xbf\r\n", "lists no characters"),
    ],
)
def test_unusable_files_are_refused(tmp_path, data, cause):
    (path := tmp_path / "list.txt").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_chars_file(path)


def test_missing_and_huge_files_are_refused(tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        read_chars_file(tmp_path / "absent.txt")
    (path := tmp_path / "huge.txt").write_bytes(b"a" * (lists.MAX_FILE_BYTES + 1))
    with pytest.raises(LimitError):
        read_chars_file(path)


@pytest.mark.parametrize(
    ("present", "filled_out"),
    [
        (ascii_letters + "πµμΩΔΣ฿", ("latin-core",)),
        (ascii_letters + "ơưạả", ("latin-core", "vietnamese")),
        ("абвгд", ("cyrillic",)),
        (charset("ksx1001") + "年月日火水", ("hangul",)),
        (charset("kana") + charset("jis0208")[:900], ("kana", "jis0208")),
        ("这个们说", ("gb2312",)),
    ],
    ids=range(6),
)
def test_no_option_fills_out_what_the_font_has_begun(present, filled_out):
    resolved = resolve(Selection(), frozenset(present))
    assert resolved.filled_out == filled_out
    assert set(resolved.chars) == set("".join(map(charset, filled_out)))


@pytest.mark.parametrize(
    ("languages", "sets", "form"),
    [
        (("cs", "zh-HK"), ("gb2312",), "zh-Hant"),
        (("cs",), ("gb2312", "kana"), "zh-Hans"),
        ((), ("big5-common",), "zh-Hant"),
        ((), ("jis0208", "kana"), "ja"),
        ((), ("kana",), "ja"),
        ((), ("ksx1001", "ksx1001-hanja", "kana"), "ko"),
        ((), ("latin-core",), "zh-Hans"),
    ],
)
def test_han_form(languages, sets, form):
    assert han_form(languages, frozenset("".join(map(charset, sets)))) == form
