"""Which files a batch covers. Everything here is checked before Ray is started."""

from collections.abc import Iterator

from glyphsmith.charsets.selection import Selection, resolve
from glyphsmith.errors import InputError
from glyphsmith.model.bundle import Bundle
from glyphsmith.storage import ObjectInfo
from glyphsmith_services.batch import layout
from glyphsmith_services.batch.worker import Batch


def check_batch(batch: Batch) -> None:
    if f"{batch.source.uri}/".startswith(f"{batch.destination.uri}/"):
        raise InputError("the destination holds the source, whose fonts could be overwritten")
    if batch.options.selection != Selection():
        resolve(batch.options.selection, frozenset())
    Bundle.read(batch.model)
    if next(library_files(batch), None) is None:
        raise InputError("the source holds no files; it must be a folder or a prefix")


def library_files(batch: Batch) -> Iterator[ObjectInfo]:
    """The source's files, less the destination's if that lies inside it."""
    for entry in batch.source.objects():
        is_output = f"{batch.source.uri}/{entry.key}".startswith(f"{batch.destination.uri}/")
        if not is_output and not layout.is_bookkeeping(entry.key):
            yield entry
