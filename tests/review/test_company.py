from glyphsmith.fonts.container import open_font
from glyphsmith_services.review.company import Company
from tests.support.fonts import build_font


def company(own, new):
    return Company(*(open_font(build_font(chars)).faces[0] for chars in (own, own + new)))


def test_a_han_character_stands_between_its_parts():
    assert "日明月" in company("一丁七二亜日月木", "明").lineup("明")


def test_a_thai_mark_sits_on_a_thai_letter_in_a_latin_font():
    found = company("HOnoaeER", "กน้ำ")
    assert "น้" in found.lineup("้")
    assert "นำ" in found.lineup("ำ")
    assert "น" not in found.lineup("ก")
