"""What the labelling page asks of curation, so that neither has to import the other."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

Task = Literal["round", "audit", "tag"]


@dataclass(frozen=True)
class Card:
    """A face, and the two lines of text to show it in."""

    # On a sheet, its number in the library. For tagging, its position in the gallery.
    number: int
    name: str
    file: str
    path: Path
    place: int
    lines: tuple[str, str]


@dataclass(frozen=True)
class Sheet:
    """Faces to be judged usable or not."""

    title: str
    summary: str
    cards: list[Card]
    verdicts: dict[int, bool]


@dataclass(frozen=True)
class Tagging:
    card: Card
    faces: int
    # Ticked or crossed.
    tags: dict[str, bool]
    suggestions: list[str]
    neighbours: list[tuple[Card, list[str]]]


@dataclass(frozen=True)
class Undone:
    """Where the page should go to show what was taken back."""

    task: Task
    writing: str
    number: int


class Curator(Protocol):
    """Any thread may call it. A label is on disk when its call returns."""

    def writings(self) -> list[str]: ...

    def sheet(self, task: Task, writing: str) -> Sheet: ...

    def judge(self, task: Task, number: int, usable: bool) -> None: ...

    def finish(self, task: Task, writing: str, usable: Sequence[int]) -> None:
        """Labels the rest of a sheet usable. After a round, the classifier learns."""

    def tagging(self, position: int | None) -> Tagging:
        """With no position, the first face that has no tags."""

    def tag(self, position: int, tag: str, holds: bool) -> None: ...

    def copy_tags(self, position: int, source: int) -> None: ...

    def completions(self, text: str) -> list[str]: ...

    def find(self, text: str, after: int) -> int:
        """The position of the next face whose names hold the text."""

    def undo(self) -> Undone: ...
