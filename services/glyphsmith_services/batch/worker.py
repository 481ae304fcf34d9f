"""One font of a batch, from the source store to the destination.

A receipt is written after a font's other files, and names what went in and what came out. A font
is finished only while its receipt matches both, so a run can be killed anywhere and run again.
"""

import faulthandler
import logging
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version
from pathlib import PurePosixPath
from typing import Literal

from pydantic import BaseModel, ValidationError

from glyphsmith.completion.options import Options
from glyphsmith.completion.pipeline import complete_font
from glyphsmith.completion.proof import render_proof
from glyphsmith.cores import collect_garbage_rarely
from glyphsmith.errors import GlyphsmithError, InputError, ModelError
from glyphsmith.fonts import limits
from glyphsmith.fonts.container import open_font
from glyphsmith.model.engine import LocalEngine
from glyphsmith.storage import (
    DamagedObjectError,
    MissingObjectError,
    ObjectInfo,
    Store,
    StoreUnavailableError,
    checksum,
)
from glyphsmith_services.batch import layout
from glyphsmith_services.batch.outcome import Outcome

SECONDS_PER_FONT = 3600
_PAUSES_FOR_THE_STORE = (1, 2, 4, 8, 15, 30)
_FONT_SUFFIXES = {".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"}


@dataclass(frozen=True)
class Batch:
    source: Store
    destination: Store
    options: Options
    model: str | None = None
    device: str = "cpu"


class Receipt(BaseModel):
    format: Literal[1] = 1
    inputs_sha256: str
    font_sha256: str
    outcome: Outcome


def complete_file(batch: Batch, version_wanted: str, entry: ObjectInfo) -> Outcome:
    """Raises only what would fail every other font too."""
    collect_garbage_rarely()
    # Nothing else interrupts native code that a malformed font has sent into a loop.
    faulthandler.dump_traceback_later(SECONDS_PER_FONT, exit=True, file=2)
    try:
        for pause in _PAUSES_FOR_THE_STORE:
            with suppress(StoreUnavailableError):
                return _outcome(batch, version_wanted, entry)
            time.sleep(pause)
        return _outcome(batch, version_wanted, entry)
    finally:
        faulthandler.cancel_dump_traceback_later()


def withdraw(destination: Store, key: str) -> None:
    """Removes what an earlier run made of this font, since it no longer matches its source."""
    if destination.exists(layout.receipt_key(key)):
        for name in (key, layout.report_key(key), layout.proof_key(key), layout.receipt_key(key)):
            destination.delete(name)


@lru_cache(maxsize=1)
def _engine(model: str | None, device: str, version_wanted: str) -> LocalEngine:
    engine = LocalEngine(model, device)
    if engine.model_version != version_wanted:
        raise ModelError("the model changed while the batch ran; run it again")
    return engine


def _outcome(batch: Batch, version_wanted: str, entry: ObjectInfo) -> Outcome:
    engine = _engine(batch.model, batch.device, version_wanted)
    try:
        return _complete(batch, engine, entry)
    except (StoreUnavailableError, ModelError):
        raise
    except GlyphsmithError as error:
        reason = str(error)
    except Exception as error:
        logging.getLogger(__name__).exception("completing %r failed", entry.key)
        reason = f"unexpected {type(error).__name__}; Ray's log has the details"
    return failure(batch.destination, entry.key, reason)


def failure(destination: Store, key: str, reason: str) -> Outcome:
    # The key itself may be what is wrong.
    with suppress(GlyphsmithError):
        withdraw(destination, key)
    return Outcome(key=key.encode(errors="replace").decode(), status="failed", reason=reason)


def _complete(batch: Batch, engine: LocalEngine, entry: ObjectInfo) -> Outcome:
    key, destination = entry.key, batch.destination
    data = _font_in(batch.source, entry)
    if data is None:
        return Outcome(key=key, status="ignored", reason="not a font")
    inputs = (
        checksum(data),
        batch.options.model_dump_json(),
        engine.model_version,
        version("glyphsmith"),
    )
    inputs_sha256 = checksum("\n".join(inputs).encode())
    if finished := _finished(destination, key, inputs_sha256):
        return finished.model_copy(update={"skipped": True})

    completion = complete_font(data, batch.options, engine)
    report, proof = completion.report, render_proof(completion)
    outcome = Outcome(
        key=key,
        status="partial" if report.failed else "complete",
        kept=len(report.kept),
        made=len(report.made),
        failed=len(report.failed),
    )
    receipt = Receipt(
        inputs_sha256=inputs_sha256, font_sha256=checksum(completion.font), outcome=outcome
    )
    withdraw(destination, key)
    destination.write(layout.report_key(key), report.model_dump_json(indent=2).encode())
    destination.write(layout.proof_key(key), proof.encode())
    destination.write(key, completion.font)
    destination.write(layout.receipt_key(key), receipt.model_dump_json().encode())
    return outcome


def _font_in(source: Store, entry: ObjectInfo) -> bytes | None:
    """None for the licences and read-mes that lie beside fonts. Junk named as a font fails."""
    path = PurePosixPath(entry.key)
    # macOS leaves `._Font.ttf` beside a font that it copies to another file system.
    is_named_as_font = path.suffix.lower() in _FONT_SUFFIXES and not path.name.startswith("._")
    try:
        limits.check_size("the font file", entry.size, limits.MAX_FILE_BYTES)
        open_font(data := source.read(entry.key))
    except InputError:
        if is_named_as_font:
            raise
        return None
    return data


def _finished(destination: Store, key: str, inputs_sha256: str) -> Outcome | None:
    with suppress(MissingObjectError, DamagedObjectError, ValidationError):
        receipt = Receipt.model_validate_json(destination.read(layout.receipt_key(key)))
        if (
            receipt.inputs_sha256 == inputs_sha256
            and receipt.font_sha256 == checksum(destination.read(key))
            and destination.exists(layout.report_key(key))
            and destination.exists(layout.proof_key(key))
        ):
            return receipt.outcome
    return None
