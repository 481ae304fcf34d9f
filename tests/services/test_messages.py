"""The API's definition, and our values on their way through it."""

import subprocess
import sys

from hypothesis import given, settings
from hypothesis import strategies as st

from glyphsmith.charsets.selection import Selection
from glyphsmith.client import messages
from glyphsmith.completion.options import Options
from glyphsmith.fonts.permissions import Permissions
from glyphsmith.glyph import Failure, Method, NewGlyph
from glyphsmith.outlines.outline import Outline
from tests.support.servers import ROOT, program

POINT = st.tuples(*[st.floats(-4000, 4000)] * 2)
SEGMENT = st.one_of(
    st.tuples(st.just(operator), st.tuples(*[POINT] * points))
    for operator, points in (("lineTo", 1), ("curveTo", 3), ("qCurveTo", 2), ("qCurveTo", 4))
)
CONTOUR = st.builds(
    lambda start, segments, end: (("moveTo", (start,)), *segments, (end, ())),
    *(POINT, st.lists(SEGMENT, max_size=3), st.sampled_from(["closePath", "endPath"])),
) | st.builds(lambda *points: (("qCurveTo", (*points, None)), ("closePath", ())), *[POINT] * 3)
GLYPH = st.builds(
    NewGlyph,
    char=st.characters(codec="utf-8"),
    outline=st.lists(CONTOUR, max_size=3).map(tuple).map(Outline),
    advance=st.integers(0, 5000),
    method=st.sampled_from(Method),
    confidence=st.floats(0, 1),
)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(GLYPH | st.builds(Failure))
def test_results_cross_the_wire_unchanged(result):
    message = messages.result_message(result)
    assert messages.read_result(message.FromString(message.SerializeToString())) == result


def test_every_option_crosses_the_wire():
    for tune in ("auto", "off", 7):
        options = Options(
            selection=Selection("ж", ("greek",), ("cs",)),
            tune=tune,
            permissions=Permissions(True, False, True),
            family="Mine",
        )
        assert options.model_fields_set == set(Options.model_fields), "add it to the protos"
        assert messages.read_options(messages.options_message(options)) == options


def test_the_stubs_match_the_protos(tmp_path):
    subprocess.run([sys.executable, ROOT / "protos" / "generate.py", tmp_path], check=True)
    fresh, committed = (
        {path.name: path.read_text() for path in (folder / "glyphsmith" / "v1").glob("*_pb2*")}
        for folder in (tmp_path, ROOT / "src")
    )
    assert fresh == committed, "run protos/generate.py"


def test_buf_accepts_the_protos():
    for verb in (["lint"], ["format", "--diff", "--exit-code"]):
        assert subprocess.run([program("buf"), *verb], cwd=ROOT / "protos").returncode == 0
