"""The proof: one self-contained page that shows the new glyphs among the old."""

import base64
from collections.abc import Iterator, Sequence, Set
from itertools import groupby

import jinja2

from glyphsmith.completion.pipeline import Completion
from glyphsmith.completion.specimens import sample_texts
from glyphsmith.fonts.container import open_font

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__, "."), autoescape=True, undefined=jinja2.StrictUndefined
)
_TEMPLATES.filters["code_point"] = lambda char: f"U+{ord(char):04X}"
_MIXED = 60


def render_proof(completion: Completion) -> str:
    report, face = completion.report, open_font(completion.font).faces[0]
    made = sorted(report.made, key=lambda entry: entry.confidence)
    new = {entry.char for entry in made}
    old = [entry.char for entry in report.kept] or sorted(filter(str.isalpha, face.chars - new))
    texts = [
        *sample_texts(new, face.chars),
        ("Least confident", _mixed([m.char for m in made], old)),
    ]
    return _TEMPLATES.get_template("proof.html").render(
        report=report,
        font=base64.b64encode(completion.font).decode(),
        made=made,
        texts=[(title, list(_runs(text, new))) for title, text in texts if text],
    )


def _mixed(new: Sequence[str], old: Sequence[str]) -> str:
    """Each new character between two old ones, where a mismatch is easiest to see."""
    neighbours = old[:: max(1, len(old) // _MIXED)] or [""]
    words = (
        neighbours[2 * i % len(neighbours)] + char + neighbours[(2 * i + 1) % len(neighbours)]
        for i, char in enumerate(new[:_MIXED])
    )
    return " ".join(words)


def _runs(text: str, new: Set[str]) -> Iterator[tuple[bool, str]]:
    for is_new, run in groupby(text, new.__contains__):
        yield is_new, "".join(run)
