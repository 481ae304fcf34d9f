"""`glyphsmith evaluate capture`: one photographed line of each unseen family."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from string import ascii_letters
from typing import Literal

import numpy as np
from pydantic import BaseModel

from glyphsmith.attributes.measuring import measure_face
from glyphsmith.engine import Progress, no_progress
from glyphsmith.errors import InputError
from glyphsmith.fonts.container import open_font
from glyphsmith.fonts.face import Face
from glyphsmith.imaging.canvas import Images
from glyphsmith.similarity.api import font_files
from glyphsmith.similarity.overlap import outlines_of, plates
from glyphsmith.storage import Store
from glyphsmith_training.capture.faces import teachers
from glyphsmith_training.capture.trials import GAUGE, Trial
from glyphsmith_training.capture.triplets import Judge, Letters, Row, make_row, sheet
from glyphsmith_training.datasets.manifest import Manifest
from glyphsmith_training.datasets.provenance import family_of

WITH_TEXT, WITHOUT_TEXT = "line with text", "line without text"
NEAREST, FITTED = "nearest training font", "fitted source"
_ROWS_EACH, _JUDGES_FAMILIES = 4, 60


class Scores(BaseModel, frozen=True):
    format_version: Literal[1] = 1
    # By face and method. A method that refused the picture has no entry.
    overlaps: dict[str, dict[str, float]]
    # By method: the share of triplet rows in which the classifier picked the real side.
    fooled: dict[str, float]

    @property
    def table(self) -> str:
        """The baselines beside a method are over the faces that it did not refuse."""
        lines = [
            f"| Method | Families | Overlap | Of the {NEAREST} | Of the {FITTED} | Beats both "
            "| Machine score |",
            "| --- " * 7 + "|",
        ]
        for method, fooled in sorted(self.fooled.items()):
            rows = [row for row in self.overlaps.values() if method in row]
            cells = [
                method,
                f"{len(rows)} of {len(self.overlaps)}",
                *(f"{mean(row[name] for row in rows):.3f}" for name in (method, NEAREST, FITTED)),
                str(sum(row[method] > max(row[NEAREST], row[FITTED]) for row in rows)),
                f"{min(2 * fooled, 1):.0%}",
            ]
            lines.append(f"| {' | '.join(cells)} |")
        return "\n".join(lines)


@dataclass(frozen=True)
class Training:
    """What the baseline searches, and what the classifier learns from."""

    families: frozenset[str]
    library: list[dict[str, Images]]
    judge: Judge


def survey(
    manifest: Manifest, corpus: Path, steps: int, progress: Progress = no_progress
) -> Training:
    library, random = [], np.random.default_rng(1)
    pairs: dict[str, tuple[Letters, Letters]] = {}
    for face, entry in teachers(manifest, corpus):
        library.append(plates(outlines_of(face, ascii_letters), GAUGE))
        if len(pairs) < _JUDGES_FAMILIES and entry.family not in pairs:
            with suppress(InputError):
                trial = Trial.of(face, random)
                pairs[entry.family] = trial.real, trial.captured(with_text=False)
        progress("surveying", len(library), len(manifest.shards))
    if not pairs:
        raise InputError("the dataset has no training face with Latin letters and digits")
    families = frozenset(entry.family for entry in manifest.shards if entry.split == "train")
    return Training(families, library, Judge([*pairs.values()], steps))


def evaluate_capture(
    training: Training,
    folders: Sequence[Path],
    output: Store,
    model: str | None = None,
    progress: Progress = no_progress,
) -> Scores:
    random, overlaps = np.random.default_rng(0), {}
    faces = list(unseen_faces(folders, training.families, random))
    if not faces:
        raise InputError("the test fonts hold no Latin family that the model was not trained on")
    rows: list[Row] = []
    for done, face in enumerate(faces, 1):
        trial = Trial.of(face, np.random.default_rng(done))
        drawn = {
            NEAREST: trial.nearest(training.library),
            FITTED: plates(trial.fitted_source(), GAUGE),
        }
        for method in (WITH_TEXT, WITHOUT_TEXT):
            with suppress(InputError):
                letters = trial.captured(method == WITH_TEXT, model)
                drawn[method] = plates(letters, GAUGE)
                rows += [make_row(trial, method, letters, random) for _ in range(_ROWS_EACH)]
        overlaps[f"{face.family} {face.style}"] = {m: trial.overlap(d) for m, d in drawn.items()}
        progress("capturing", done, len(faces))
    rows = [rows[i] for i in random.permutation(len(rows))]
    fooled = defaultdict(list)
    for row in rows:
        fooled[row.method].append(training.judge.is_fooled(row))
    scores = Scores(overlaps=overlaps, fooled={method: mean(fooled[method]) for method in fooled})
    key = [
        {"row": number, "generated": row.generated, "method": row.method, "family": row.family}
        for number, row in enumerate(rows, 1)
    ]
    output.write("triplets.html", sheet(rows).encode())
    output.write(
        "triplets-key.json", json.dumps({"format_version": 1, "rows": key}, indent=1).encode()
    )
    output.write("capture.json", scores.model_dump_json(indent=1).encode())
    return scores


def unseen_faces(
    folders: Sequence[Path], seen: Set[str], random: np.random.Generator
) -> Iterator[Face]:
    """One face by chance of each family. Names that begin alike are one family: Go and Go Mono."""
    taken = {family.split()[0] for family in seen}
    files = [path for folder in folders for path in font_files(folder)]
    for index in random.permutation(len(files)):
        with suppress(InputError):
            face = open_font(files[index].read_bytes()).faces[0]
            if (family := family_of(face).split()[0]) not in taken and _has_both_cases(face):
                taken.add(family)
                yield face


def _has_both_cases(face: Face) -> bool:
    if not face.reference_chars.issuperset(ascii_letters) or measure_face(face).weight is None:
        return False
    return face.outline("l").bounds.top > 1.15 * face.outline("z").bounds.top
