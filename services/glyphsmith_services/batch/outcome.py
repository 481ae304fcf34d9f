"""What became of one file of a library, and the totals over all of them."""

from typing import Literal

from pydantic import BaseModel


class Outcome(BaseModel, frozen=True):
    key: str
    # A partial font was written but still lacks some characters. An ignored file is not a font.
    status: Literal["complete", "partial", "failed", "ignored"]
    # An earlier run had finished it.
    skipped: bool = False
    kept: int = 0
    made: int = 0
    failed: int = 0
    reason: str = ""

    @property
    def is_written(self) -> bool:
        return self.status in ("complete", "partial")

    def __str__(self) -> str:
        detail = self.reason or f"made {self.made:,}, failed {self.failed:,}"
        return f"{self.key}: {self.status}{', already done' * self.skipped} ({detail})"


class Counts(BaseModel):
    total: int = 0
    complete: int = 0
    partial: int = 0
    failed: int = 0
    ignored: int = 0
    skipped: int = 0

    @property
    def done(self) -> int:
        return self.complete + self.partial + self.failed + self.ignored

    def add(self, outcome: Outcome) -> None:
        setattr(self, outcome.status, getattr(self, outcome.status) + 1)
        self.skipped += outcome.skipped

    def __str__(self) -> str:
        return (
            f"{self.complete:,} complete, {self.partial:,} partial, {self.failed:,} failed, "
            f"{self.ignored:,} not fonts; {self.skipped:,} were already done"
        )
