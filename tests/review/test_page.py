from contextlib import closing, contextmanager

import pytest

from glyphsmith.charsets.catalog import charset
from glyphsmith.completion.pipeline import Completion
from glyphsmith.completion.report import Report, outcomes
from glyphsmith.fonts.container import open_font
from glyphsmith.glyph import Failure, Method, NewGlyph
from glyphsmith_services.review.decisions import Decisions
from glyphsmith_services.review.session import Review, open_review
from glyphsmith_services.review.studio import RememberingEngine
from tests.support.browser import browser_page
from tests.support.fonts import box, build_font, loaded, noto, saved
from tests.support.reviews import assignment, served

NAME = "</title><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def page():
    with browser_page() as page:
        page.set_default_timeout(240_000)
        yield page


@contextmanager
def opened(page, review):
    """Also proves that no script failed and that nothing else was contacted."""
    errors, requests = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))
    with served(review) as url:
        page.goto(url)
        press(page)
        yield
        page.goto("about:blank")
    assert not errors
    assert all(request.startswith((url, "data:")) for request in requests)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    page.wait_for_selector("body[aria-busy=false] #candidates[aria-busy=false]")


def find(page, text):
    page.keyboard.press("/")
    page.keyboard.insert_text(text)
    press(page, "Enter")


def sheet(page, kind=""):
    return page.eval_on_selector_all(f"#sheet .tile{kind}", "all => all.map(t => t.dataset.char)")


def selected(page):
    return sheet(page, "[aria-current=true]")[0]


def shown(page, where):
    return page.get_attribute(f"{where} .focus", "d")


def test_a_designer_reviews_with_the_keyboard(page, tmp_path):
    font = loaded(noto("serif", " HOacenorxzáš"))
    for record in font["name"].names:
        if record.nameID in (1, 2, 16, 17):
            record.string = NAME
    job = assignment(tmp_path, saved(font), "čřžζب", "<b>out.ttf")
    with open_review(job) as review, opened(page, review):
        assert page.inner_text("h1") == page.inner_text("#style") == NAME
        assert page.title() == f"{NAME}: review"
        assert page.inner_text("#save-label") == "Save <b>out.ttf"
        assert page.locator("img, b").count() == 0
        assert "ب was not made" in page.text_content("#notes")

        order = sheet(page)
        confidence = {made.char: made.confidence for made in review.completion.report.made}
        assert [confidence[char] for char in order] == sorted(confidence.values())
        assert page.locator("#stage .sort:not(.new)").count() == 6
        page.wait_for_selector("#advice [data-char=ζ]")

        press(page, "a", "x", "x", "u")
        assert (sheet(page, ".accepted"), sheet(page, ".rejected")) == ([order[0]], [order[1]])
        assert selected(page) == order[2]
        press(page, "u", "u", "u")
        assert page.inner_text("#message") == "There is nothing to undo"

        find(page, "U+010D")
        press(page, "x")
        find(page, "ζ")
        press(page, "r")
        press(page, "3")
        first, _, third, *_ = review.candidates("ζ")
        assert shown(page, "#stage") == shown(page, "#waterfall") == third.path != first.path
        press(page, "a", "s")
        page.wait_for_selector("#message.accepted")

        page.reload()
        press(page)
        assert page.inner_text("#tally") == "1 accepted · 1 rejected · 2 open"
        assert selected(page) in "řž"
        page.click("#sheet [data-char=ζ]")
        press(page)
        assert shown(page, "#stage") == third.path
    written = open_font(job.output.read_bytes()).faces[0]
    assert written.chars & set("čřžζ") == set("řžζ")
    assert written.outline("ζ").bounds == pytest.approx(third.glyph.outline.bounds, abs=2)


def test_nine_thousand_glyphs_travel_one_sheet_at_a_time(page, tmp_path):
    own, (failed, *new) = charset("hangul")[:50], charset("hangul")[50:9050]
    shape = box(50, 0, 550, 700)
    glyphs = [NewGlyph(c, shape, 600, Method.GENERATE, ord(c) / 1e5) for c in new]
    kept, made, failures = outcomes([failed, *new], [Failure(failed, "it is broken"), *glyphs])
    report = Report(family="Test", model_version="", kept=kept, made=made, failed=failures)
    completion = Completion(build_font(dict.fromkeys([*own, *new], shape)), report, {0: glyphs})
    font = open_font(build_font(own))
    job = assignment(tmp_path, font.data, "")
    with closing(Decisions(tmp_path / "log", font.faces[0])) as decisions:
        review = Review(job, font, completion, decisions, RememberingEngine())
        with closing(review), opened(page, review):
            assert selected(page) == failed
            assert "it is broken" in page.inner_text("#facts")
            press(page, "a", "End", "a")
            assert decisions.latest.keys() == {new[-1]}
            press(page, "PageDown")
            assert page.inner_text("#range") == "43–84 of 9,000"
            assert page.locator("*").count() < 1500
            page.wait_for_selector("#advice .tile")
            sizes = page.evaluate(
                "performance.getEntriesByType('resource').map(r => r.transferSize)"
            )
            assert 0 < sum(sizes) < 600_000
