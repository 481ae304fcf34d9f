"""An evaluation's results, as JSON for programs and as Markdown for people."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from glyphsmith.storage import Store
from glyphsmith_training.evaluation.metrics import Row, standard_error
from glyphsmith_training.evaluation.suite import Suite
from glyphsmith_training.evaluation.trials import Task

# With fewer faces than this, a style is too easy to guess.
_ENOUGH_FACES = 20
_HEADINGS = ("", "Made", "Acc(S)", "Acc(C)", "Acc(B)", "FID(H)", "Perceptual", "SSIM", "IoU")


class Table(BaseModel, frozen=True):
    task: str
    faces: tuple[str, ...]
    families: int
    chars: str
    unseen_chars: int
    draws: int
    rows: tuple[Row, ...]

    @classmethod
    def of(cls, task: Task, styles: Suite, contents: Suite, draws: int, rows: list[Row]) -> "Table":
        return cls(
            task=str(task),
            faces=tuple(specimen.name for specimen in styles.specimens),
            families=len({specimen.family for specimen in styles.specimens}),
            chars=contents.chars,
            unseen_chars=contents.unseen,
            draws=draws,
            rows=tuple(rows),
        )

    def markdown(self) -> str:
        caption = (
            f"**{self.task}**: {len(self.faces)} faces of {self.families} unseen families, "
            f"{len(self.chars)} characters ({self.unseen_chars} unseen), {self.draws} draws."
        )
        if len(self.faces) < _ENOUGH_FACES:
            caption += f" With under {_ENOUGH_FACES} faces, style is easy to guess."
        return f"{caption}\n\n{grid(_HEADINGS, [_cells(row) for row in self.rows])}"


class Results(BaseModel, frozen=True):
    format_version: Literal[1] = 1
    # Each model's version, by the name that its rows have.
    models: dict[str, str]
    tables: tuple[Table, ...]

    def write(self, store: Store) -> None:
        store.write("results.json", self.model_dump_json(indent=1).encode())


def grid(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = (headings, ["---"] * len(headings), *rows)
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def _cells(row: Row) -> list[str]:
    return [
        row.name,
        *(f"{100 * share:.1f}" for share in (row.made, row.style, row.content)),
        f"{100 * row.both:.1f} ± {100 * standard_error(row.both_by_face):.1f}",
        f"{row.fid:.1f}",
        *("" if value is None else f"{value:.3f}" for value in (row.perceptual, row.ssim, row.iou)),
    ]
