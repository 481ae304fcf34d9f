"""The summary of a batch, as HTML for people and JSON for programs.

It is written in pages as they fill, so that memory does not grow with the library. The first page
carries the totals, and says that the batch is unfinished until it is written again at the end.
"""

import json
from itertools import count, takewhile

from jinja2 import Environment, PackageLoader

from glyphsmith.storage import Store
from glyphsmith_services.batch import layout
from glyphsmith_services.batch.outcome import Counts, Outcome

FILES_PER_PAGE = 1000
_WORST_FIRST = ("failed", "partial", "complete", "ignored")
_TEMPLATES = Environment(loader=PackageLoader(__package__, "."), autoescape=True, trim_blocks=True)


class Summary:
    def __init__(self, destination: Store, total: int, model_version: str) -> None:
        self.counts = Counts(total=total)
        self._destination = destination
        self._model_version = model_version
        self._pages = max(1, -(-total // FILES_PER_PAGE))
        self._first: list[Outcome] = []
        self._latest: list[Outcome] = []
        self._write(1, [])
        for page in takewhile(self._was_written, count(2)):
            for extension in ("html", "json"):
                destination.delete(layout.summary_key(page, extension))

    def add(self, outcome: Outcome) -> None:
        self.counts.add(outcome)
        # The library may have grown since it was counted.
        self._pages = max(self._pages, self._page)
        (self._first if self._page == 1 else self._latest).append(outcome)
        if len(self._latest) == FILES_PER_PAGE:
            self._flush()

    def finish(self) -> None:
        self.counts.total, self._pages = self.counts.done, self._page
        self._flush()
        self._write(1, self._first, is_finished=True)

    @property
    def _page(self) -> int:
        return max(1, -(-self.counts.done // FILES_PER_PAGE))

    def _was_written(self, page: int) -> bool:
        return self._destination.exists(layout.summary_key(page, "json"))

    def _flush(self) -> None:
        if self._latest:
            self._write(self._page, self._latest)
            self._latest = []

    def _write(self, page: int, outcomes: list[Outcome], is_finished: bool = False) -> None:
        outcomes = sorted(outcomes, key=lambda o: (_WORST_FIRST.index(o.status), o.key))
        facts = {"format": 1, "model_version": self._model_version, "page": page}
        if page == 1:
            facts |= {"finished": is_finished, "pages": self._pages}
            facts["counts"] = self.counts.model_dump()
        files = [outcome.model_dump() for outcome in outcomes]
        document = json.dumps(facts | {"files": files}, ensure_ascii=False, indent=1)
        html = _TEMPLATES.get_template("summary.html").render(
            facts, totals=self.counts, outcomes=outcomes, layout=layout
        )
        self._destination.write(layout.summary_key(page, "json"), document.encode())
        self._destination.write(layout.summary_key(page, "html"), html.encode())
