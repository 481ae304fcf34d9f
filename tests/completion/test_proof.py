import glyphsmith
from tests.support.browser import browser_page
from tests.support.fonts import LATIN_1, loaded, noto, saved

NAME = "</title><img src=x onerror=alert(1)>"


def test_the_proof_sets_text_in_the_new_font_and_leads_with_doubt(tmp_path):
    font = loaded(noto("serif", LATIN_1))
    for record in font["name"].names:
        if record.nameID in (1, 16):
            record.string = NAME
    (path := tmp_path / "font.ttf").write_bytes(saved(font))
    proof = tmp_path / "proof.html"
    report = glyphsmith.complete(
        path, tmp_path / "out.ttf", lang="cs", chars="ζАب", tune="off", proof=proof
    )
    with browser_page() as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(proof.as_uri())
        statuses = page.evaluate("document.fonts.ready.then(all => [...all].map(f => f.status))")
        assert statuses == ["loaded"]
        assert [url for url in requests if not url.startswith("data:")] == [proof.as_uri()]
        assert page.inner_text("h1") == NAME
        assert page.locator("img").count() == 0

        confidence = {entry.char: entry.confidence for entry in report.made}
        shown = [confidence[char] for char in page.locator("#made .set").all_text_contents()]
        assert shown == sorted(confidence.values())
        marked = set("".join(page.locator("mark").all_text_contents()))
        assert set("řč") <= marked <= confidence.keys()
        assert "Czech" in page.locator("h3").all_text_contents()
        assert "U+0628" in page.inner_text("#failed")
