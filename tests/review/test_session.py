import json
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from itertools import combinations
from urllib.request import ProxyHandler, build_opener

import pytest
import ufoLib2

from glyphsmith.completion.original import Original
from glyphsmith.errors import InputError
from glyphsmith.glyph import Method
from glyphsmith_services.review.session import open_review
from glyphsmith_services.review.studio import RememberingEngine
from tests.support.extension import face_of
from tests.support.fonts import ASCII, build_font, collected, noto
from tests.support.reviews import assignment
from tests.support.servers import wait_for
from tests.support.ufos import ufo_from

ACCENTED = ASCII + "áâäš"


def redrawn(review, char):
    review.studio.redraw(char)
    wait_for(lambda: not review.studio.is_busy(char), "the redraw")
    assert not review.studio.errors
    return review.candidates(char)


def test_redraws_differ_learn_from_what_is_accepted_and_reach_the_font(tmp_path, monkeypatch):
    taught, encode = [], RememberingEngine.encode_style

    def watched(engine, request, progress):
        taught.append(face_of(request.font))
        return encode(engine, request, progress)

    monkeypatch.setattr(RememberingEngine, "encode_style", watched)
    job = assignment(tmp_path, noto("sans", " HOanox´á"), "αάζ")
    with open_review(job) as review:
        drawings = redrawn(review, "α")
        assert len(drawings) >= 4
        assert not any(a.resembles(b) for a, b in combinations(drawings, 2))
        assert len(taught) == 1

        chosen = drawings[-1]
        review.accept("α", chosen.key)
        review.reject("ζ")
        labels = [drawing.label for drawing in redrawn(review, "ά")]
        assert labels[:2] == ["Composed", "On the accepted α"]
        assert len(taught) == 2
        assert taught[1].chars - taught[0].chars == {"α"}
        assert taught[1].advance("α") == chosen.glyph.advance

        review.save()
    saved = face_of(job.output.read_bytes())
    assert saved.chars - taught[0].chars == set("αά")
    assert saved.advance("α") == chosen.glyph.advance != drawings[0].glyph.advance
    assert saved.outline("α").bounds == pytest.approx(chosen.glyph.outline.bounds, abs=2)


def test_an_assembled_syllable_is_also_offered_as_the_model_draws_it(tmp_path):
    own = "".join(
        chr(0xAC00 + 588 * first + 28 * vowel + 4) for first in range(8) for vowel in (0, 4, 8, 20)
    )
    with open_review(assignment(tmp_path, noto("sans-kr", own.replace("난", "")), "난")) as review:
        first, *others = (drawing.glyph.method for drawing in redrawn(review, "난"))
    assert first is Method.ASSEMBLE
    assert set(others) == {Method.GENERATE}


def test_a_letter_is_saved_though_the_base_that_it_kerns_like_was_rejected(tmp_path):
    job = assignment(tmp_path, noto("sans", ACCENTED), "ЕЁ")
    with open_review(job) as review:
        assert review.current("Ё").glyph.base in ("Е", "E")
        review.reject("Е")
        assert review.save() == 1
        assert review.is_saved
        review.undo()
        assert not review.is_saved
    assert face_of(job.output.read_bytes()).chars & set("ЕЁ") == {"Ё"}


def test_a_ufo_comes_out_as_a_ufo(tmp_path):
    ufo_from(noto("sans", ACCENTED)).save(source := tmp_path / "in.ufo")
    job = replace(assignment(tmp_path, b"", "čř", "out.ufo"), source=Original(source))
    with open_review(job) as review:
        review.reject("č")
        review.save()
    codes = {chr(code) for glyph in ufoLib2.Font.open(job.output) for code in glyph.unicodes}
    assert codes & set("čř") == {"ř"}


@pytest.mark.parametrize(
    ("font", "output", "reason"),
    [
        (build_font("1"), "in.ttf", "is an input"),
        (build_font("1"), "absent/out.ttf", "cannot write"),
        (build_font("1"), "out.ttf", "nothing to review"),
        (collected(build_font(), build_font("12")), "out.ttc", "--face"),
        (b"text", "out.ttf", "not a font"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_leaves_nothing_behind(tmp_path, font, output, reason):
    job = assignment(tmp_path, font, "1", output)
    with pytest.raises(InputError, match=reason), open_review(job):
        pass
    assert [path.name for path in tmp_path.iterdir()] == ["in.ttf"]


@contextmanager
def command(job):
    """It runs as on an install without extras, where Ray cannot be imported."""
    start = "import sys; sys.modules['ray'] = None; from glyphsmith.cli.main import main; main()"
    arguments = ["review", job.source.path, "-o", job.output, "--chars", "čřž"]
    with subprocess.Popen([sys.executable, "-c", start, *arguments], stdout=subprocess.PIPE) as run:
        try:
            url = run.stdout.readline().split()[-1].decode()

            def call(name, **request):
                opener = build_opener(ProxyHandler({}))
                with opener.open(url + name, json.dumps(request).encode(), 300) as response:
                    return json.load(response)

            yield run, call
        finally:
            run.kill()


def test_decisions_survive_a_kill(tmp_path):
    font = noto("serif", ACCENTED)
    job = assignment(tmp_path, font, "")
    with command(job) as (_, call):
        call("accept", char="č", key=call("candidates", char="č")["current"])
        call("reject", char="ř")
        call("reject", char="ž")
    assert not job.output.exists()

    with command(job) as (run, call):
        assert call("undo")["char"] == "ž"
        statuses = {char: status for char, _, status in call("overview")["queue"]}
        assert statuses == {"č": "accepted", "ř": "rejected", "ž": "open"}
        assert call("save")["added"] == 2
        run.send_signal(signal.SIGTERM)
        run.wait(300)
    assert face_of(job.output.read_bytes()).chars & set("čřž") == set("čž")
    assert job.source.path.read_bytes() == font
    assert {path.name for path in tmp_path.iterdir()} == {"in.ttf", "out.ttf", "out.ttf.review"}
