"""Kills a batch on an S3 server of its own half-way, runs it again, and checks every file.

    python -m benchmarks.batch_restart FOLDER_OF_FONTS

It takes 200 small fonts, shuffled by name, that have Latin-1 but cannot set Czech.
"""

import json
import os
import random
import re
import signal
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from glyphsmith.errors import InputError
from glyphsmith.fonts.container import open_font
from glyphsmith.storage import checksum, open_store
from tests.support.servers import S3Server, running, wait_for
from tests.support.service import GLYPHSMITH, is_alive

FONTS, LARGEST = 200, 300_000


def library(folder):
    fonts = {}
    for path in sorted(Path(folder).rglob("*.[ot]tf"), key=lambda p: checksum(p.name.encode())):
        if len(fonts) == FONTS:
            break
        with suppress(InputError, OSError):
            if path.stat().st_size < LARGEST:
                chars = open_font(data := path.read_bytes()).faces[0].chars
                if chars >= set("AZazáéíóú") and not chars >= set("ěřůď"):
                    fonts[f"{checksum(data)[:8]}/{path.name}"] = data
    assert len(fonts) == FONTS, f"only {len(fonts)} such fonts"
    files = dict(sorted(fonts.items()))
    for number, (key, data) in enumerate(list(files.items())[::40]):
        files[f"{key}.cut.ttf"] = data[: len(data) // 3]
        files[f"{key}.noise.otf"] = random.Random(number).randbytes(1000 * number)
        files[f"{key}.txt"] = b"A licence."
    return files


def main(folder):
    files = library(folder)
    with tempfile.TemporaryDirectory() as name, S3Server(name).running() as s3:
        os.environ.update(s3.environment)
        store = open_store(f"s3://{(bucket := s3.new_bucket())}")
        source, destination = store.under("in"), store.under("out")
        for key, data in files.items():
            source.write(key, data)
        command = [*GLYPHSMITH, "batch", source.uri, destination.uri, "--lang", "cs"]
        command += ["--tune", "off"]

        def written():
            entries = s3.client.list_objects(bucket, "out/", recursive=True)
            return {
                entry.object_name.removeprefix("out/"): entry.last_modified for entry in entries
            }

        def follow(process, log, until):
            """The driver's memory at each count of files."""
            sizes = {}
            while process.poll() is None and max(sizes, default=0) < until:
                time.sleep(0.5)
                if counts := re.findall(r"\[(\d+)/", log.read_text()):
                    sizes[int(counts[-1])] = psutil.Process(process.pid).memory_info().rss >> 20
            return {count: size for count, size in sizes.items() if size}

        with running(command, log := Path(name, "first.log")) as process:
            sizes = follow(process, log, len(files) // 2)
            cluster = psutil.Process(process.pid).children(recursive=True)
            process.send_signal(signal.SIGKILL)
            wait_for(lambda: not any(map(is_alive, cluster)), "its cluster to follow it")
        print(f"killed at {max(sizes)} of {len(files)}; driver: {spread(sizes)}")
        before = written()
        finished = {key for key in files if f"_reports/receipts/{key}.json" in before}

        with running(command, log := Path(name, "second.log")) as process:
            sizes = follow(process, log, float("inf"))
        print(f"exit {process.returncode}: {log.read_text().splitlines()[-1]}")
        print(f"driver: {spread(sizes)}")

        outcomes, after = json.loads(destination.read("summary.json"))["files"], written()
        assert sorted(outcome["key"] for outcome in outcomes) == sorted(files)
        assert {outcome["key"] for outcome in outcomes if outcome["skipped"]} == finished
        assert all(after[key] == before[key] for key in finished)
        for outcome in outcomes:
            key = outcome["key"]
            assert (key in after) == (outcome["status"] in ("complete", "partial"))
            if key in after:
                new, old = (
                    open_font(d).faces[0].chars for d in (destination.read(key), files[key])
                )
                assert len(new - old) == outcome["made"], key
            elif outcome["status"] == "failed":
                print(f"{key}: {outcome['reason']}")
        print(f"each of {len(files)} files is reported once; {len(finished)} were not redone")


def spread(sizes):
    return ", ".join(f"{sizes[count]} MiB at file {count}" for count in (min(sizes), max(sizes)))


if __name__ == "__main__":
    main(sys.argv[1])
