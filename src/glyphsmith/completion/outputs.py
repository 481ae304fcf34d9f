"""Writing results so that a failed or interrupted run leaves nothing behind and loses nothing."""

import os
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path

from glyphsmith.errors import InputError


def check_outputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Refuses now what would otherwise fail after minutes of drawing."""
    for a, b in combinations(outputs, 2):
        if _same_file(a, b):
            raise InputError(f"{a} is named for two outputs")
    for path in outputs:
        if any(_same_file(path, source) for source in inputs):
            raise InputError(f"{path} is an input, which is never changed; choose another output")
        with _writing(path):
            if path.exists() and not path.is_file():
                raise InputError(f"cannot write {path}: it is not a regular file")
            (probe := _beside(path)).touch()
            probe.unlink()


def write_outputs(contents: Mapping[Path, bytes]) -> None:
    """Every file is whole on disk before any takes its name."""
    staged = {path: _beside(path) for path in contents}
    try:
        for path, data in contents.items():
            with _writing(path), staged[path].open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        for path in contents:
            with _writing(path):
                staged[path].replace(path.resolve())
    finally:
        for temporary in staged.values():
            temporary.unlink(missing_ok=True)


def _beside(path: Path) -> Path:
    return path.resolve().with_name(f".glyphsmith-{uuid.uuid4().hex}.partial")


def _same_file(a: Path, b: Path) -> bool:
    try:
        return a.samefile(b)
    except OSError:
        return a.resolve() == b.resolve()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
