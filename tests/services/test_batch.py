"""`glyphsmith batch`. The rules for one font need no Ray, so most of them are tested without it."""

import json
import os
import re
import subprocess
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import pytest

from glyphsmith.charsets.selection import Selection
from glyphsmith.cluster import embedded_ray_settings
from glyphsmith.completion.options import Options
from glyphsmith.errors import InputError, ModelError
from glyphsmith.model.bundle import Bundle
from glyphsmith.model.config import tiny
from glyphsmith.storage import ObjectInfo, open_store
from glyphsmith_services.batch import summary
from glyphsmith_services.batch.library import check_batch, library_files
from glyphsmith_services.batch.outcome import Outcome
from glyphsmith_services.batch.worker import Batch, complete_file
from tests.services.conftest import COMPOSED, RAY_TOKEN
from tests.support.fonts import LATIN_1, loaded, noto
from tests.support.servers import S3Server
from tests.support.service import GLYPHSMITH

ODD_NAME = "sub/<b>é #1?.TTF"


@pytest.fixture
def batch(tmp_path, font):
    batch = Batch(open_store(tmp_path / "in"), open_store(tmp_path / "out"), COMPOSED)
    batch.source.write("font.ttf", font)
    return batch


def run(batch, key="font.ttf"):
    version = Bundle.read(batch.model).version
    return complete_file(batch, version, ObjectInfo(key, batch.source.size(key)))


def command(*arguments, environment=None):
    return subprocess.run(
        [*GLYPHSMITH, "batch", *arguments, "--chars", "ěň", "--tune", "off"],
        env=os.environ | (environment or {}),
        capture_output=True,
        text=True,
    )


def test_a_library_with_junk_is_completed_and_then_skipped(service, tmp_path, font):
    source, destination = tmp_path / "in", tmp_path / "in" / "completed"
    files = {ODD_NAME: font, "no-extension": font, "cut.otf": font[:900], "OFL.txt": b"Licence"}
    (source / "sub").mkdir(parents=True)
    for name, data in files.items():
        (source / name).write_bytes(data)

    done = command(source, destination, "--workers", "1")
    assert done.returncode == 3, done.stderr
    assert "2 complete, 0 partial, 1 failed, 1 not fonts; 0 were already done" in done.stdout
    assert "[4/4]" in done.stderr
    assert ord("ě") in loaded((destination / ODD_NAME).read_bytes()).getBestCmap()
    page = (destination / "summary.html").read_text()
    assert "<b>" not in page
    links = re.findall('href="(.*?)"', page)
    assert len(links) == 6
    assert all((destination / unquote(link)).is_file() for link in links)

    # Again, on a cluster that is already there.
    (source / "cut.otf").unlink()
    (raylet,) = service.processes("raylet/raylet")
    address = re.search(r"--gcs-address=(\S+)", " ".join(raylet.cmdline()))[1]
    with embedded_ray_settings():
        token = {"RAY_AUTH_TOKEN": RAY_TOKEN}
        done = command(source, destination, "--address", address, environment=token)
    assert done.returncode == 0, done.stderr
    assert "2 were already done" in done.stdout


def test_a_font_goes_from_s3_to_s3(tmp_path, font, monkeypatch):
    with S3Server(tmp_path).running() as s3:
        for name, value in s3.environment.items():
            monkeypatch.setenv(name, value)
        bucket = open_store(f"s3://{s3.new_bucket()}")
        bucket.write(f"in/{ODD_NAME}", font)
        batch = Batch(bucket.under("in"), bucket.under("out"), COMPOSED)
        assert [run(batch, ODD_NAME).skipped for _ in range(2)] == [False, True]
        assert ord("ě") in loaded(bucket.read(f"out/{ODD_NAME}")).getBestCmap()


@pytest.mark.parametrize("change", ["input", "options", "model", "output", "proof", "receipt"])
def test_a_finished_font_is_redone_when_anything_changed(batch, change, tmp_path):
    assert run(batch) == Outcome(key="font.ttf", status="complete", made=2)
    assert run(batch).skipped
    if change == "input":
        batch.source.write("font.ttf", noto("sans", LATIN_1))
    elif change == "options":
        batch = replace(batch, options=Options(selection=Selection("ě"), tune="off"))
    elif change == "model":
        from glyphsmith.model.network import MXFont

        Bundle.of(MXFont(tiny()), 0).write(model := open_store(tmp_path / "model"))
        batch = replace(batch, model=model.uri)
    elif change == "output":
        (tmp_path / "out" / "font.ttf").write_bytes(b"cut short")
    else:
        next((tmp_path / "out" / "_reports" / f"{change}s").glob("font.ttf.*")).unlink()
    assert [run(batch).skipped for _ in range(2)] == [False, True]


def test_a_font_that_now_fails_leaves_no_stale_output(batch):
    run(batch)
    batch.source.write("font.ttf", b"junk")
    assert run(batch).status == "failed"
    assert list(batch.destination.objects()) == []


def test_a_font_that_lacks_some_characters_is_partial(batch):
    outcome = run(replace(batch, options=Options(selection=Selection("aě𓀀"), tune="off")))
    assert (outcome.status, outcome.kept, outcome.made, outcome.failed) == ("partial", 1, 1, 1)


def test_one_batch_never_mixes_models(batch):
    with pytest.raises(ModelError, match="changed"):
        complete_file(batch, "the version it began with", ObjectInfo("font.ttf", 1))


def test_one_batch_can_feed_another(batch, tmp_path):
    run(batch)
    summary.Summary(batch.destination, 1, "v").finish()
    second = Batch(batch.destination, open_store(tmp_path / "next"), COMPOSED)
    assert [entry.key for entry in library_files(second)] == ["font.ttf"]


def test_bad_batches_are_refused_before_anything_is_written(batch, tmp_path):
    for cause, changes in {
        "overwritten": {"destination": batch.source},
        "no files": {"source": open_store(tmp_path / "absent")},
        "klingon": {"options": Options(selection=Selection(charsets=("klingon",)))},
        "model bundle": {"model": str(tmp_path / "absent")},
    }.items():
        with pytest.raises(InputError, match=cause):
            check_batch(replace(batch, **changes))
    assert not Path(batch.destination.uri).exists()


@pytest.mark.parametrize("count", [0, 3, 6, 7])
def test_the_summary_is_paged_and_names_each_file_once(tmp_path, monkeypatch, count):
    monkeypatch.setattr(summary, "FILES_PER_PAGE", 3)
    for total in (10, count):
        pages = summary.Summary(open_store(tmp_path), total, "v")
        assert not json.loads((tmp_path / "summary.json").read_text())["finished"]
        for number in range(total):
            pages.add(Outcome(key=str(number), status="complete"))
        pages.finish()
    written = [json.loads(path.read_text()) for path in tmp_path.glob("summary*.json")]
    assert sorted(int(file["key"]) for page in written for file in page["files"]) == [*range(count)]
    first = json.loads((tmp_path / "summary.json").read_text())
    assert (first["finished"], first["pages"]) == (True, len(written))
