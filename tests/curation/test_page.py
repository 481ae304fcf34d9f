import re
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

from glyphsmith_training.curation.library import open_library
from tests.support.browser import browser_page
from tests.support.libraries import MARKUP


@contextmanager
def killed_afterwards(folder):
    command = [sys.executable, "-m", "glyphsmith", "curate", folder, "--annotator", "grace"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.kill()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    page.wait_for_selector("body[aria-busy=false]")


def enter(page, key, text):
    page.keyboard.press(key)
    page.keyboard.insert_text(text)
    press(page, "Enter")


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def suggestion_key(page, tag):
    return page.text_content(f"#suggestions [data-tick='{tag}'] kbd")


def status_from_elsewhere(url):
    parts = urlsplit(url)
    with closing(HTTPConnection(parts.hostname, parts.port, timeout=120)) as connection:
        connection.request("POST", f"{parts.path}undo", b"{}", {"Origin": "http://other.test"})
        return connection.getresponse().status


def judge_a_round(page):
    names = texts(page, "#grid .card > span")
    assert len(names) == 14
    press(page, "8", "a", "ArrowDown", "x", "Enter")
    assert "12 of 13 audited are usable" in page.text_content("#summary")
    press(page, "u", "u", "u", "7")
    press(page, *["ArrowRight"] * names.index(f"{MARKUP} Regular"), "x")
    assert texts(page, "#grid .rejected > span") == [f"{MARKUP} Regular"]
    press(page, "Enter")
    assert page.text_content("#title") == "Round 2"


def tag_some_faces(page):
    press(page, "9")
    assert page.text_content("#face") == "Alder Sans Italic"
    for tag in ("Sans", "italic", MARKUP):
        enter(page, "/", tag)
    assert texts(page, "#tags .accepted") == ["sans", "italic", MARKUP]
    press(page, "u", "ArrowRight")
    italic = suggestion_key(page, "italic")
    press(page, f"Key{suggestion_key(page, 'sans')}")
    press(page, f"Shift+Key{italic}")
    assert (texts(page, "#tags .accepted"), texts(page, "#tags .rejected")) == (
        ["sans"],
        ["italic"],
    )
    press(page, "ArrowRight", "1")
    assert texts(page, "#tags .accepted") == ["sans", "italic"]
    enter(page, "n", "fir ital")
    enter(page, "/", "tal")
    assert (page.text_content("#face"), texts(page, "#tags button")) == ("Fir Italic", ["italic"])


def test_an_annotator_labels_with_the_keyboard_and_a_kill_loses_nothing(folder):
    errors, requests = [], []
    with killed_afterwards(folder) as url, browser_page() as page:
        page.set_default_timeout(240_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(url)
        press(page)
        judge_a_round(page)
        tag_some_faces(page)
        assert not page.locator("img").count()
        assert status_from_elsewhere(url) == 403
    assert not errors
    assert all(request.startswith((url, "data:")) for request in requests)
    with closing(sqlite3.connect(folder / "labels.sqlite")) as database:
        kept = database.execute(
            "SELECT kind, author, count(*) FROM labels GROUP BY 1, 2"
        ).fetchall()
    assert kept == [("round", "grace", 14), ("tag", "grace", 7)]
    with open_library(folder, change=True) as library:
        assert library.rounds["latin"] == 1
