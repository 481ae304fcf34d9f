"""Each job runs in a new process, so that it pays for its own start and shows its own memory."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

_SOME_FAILED = 3


@dataclass(frozen=True)
class Run:
    seconds: float
    gigabytes: float
    output: str

    def __str__(self):
        # A short run ends before its memory is sampled.
        return f"{self.seconds:.2f} s" + f", {self.gigabytes:.2f} GB" * (self.seconds > 2)

    @property
    def result(self):
        return json.loads(self.output.splitlines()[-1])


@dataclass
class Bench:
    fonts: Path
    out: Path
    # The published network's bitmaps a second, once it has been timed.
    baseline: float | None = None

    def font(self, name):
        return next(self.fonts.rglob(name), None) or sys.exit(f"{self.fonts} lacks {name}")

    def pace(self, glyphs, seconds):
        times = f", {glyphs / seconds / self.baseline:.1f} times" if self.baseline else ""
        return f"{glyphs:,} glyphs, {glyphs / seconds:.0f} a second{times}"


def show(name, *figures):
    print(f"{name}: {', '.join(map(str, figures))}", flush=True)


def command(*arguments):
    return _run("-m", "glyphsmith", *arguments)


def call(function, *arguments):
    """`function` takes strings and returns what JSON can hold."""
    program = (
        f"import json, sys; from {function.__module__} import {function.__name__} as function; "
        "print(json.dumps(function(*sys.argv[1:])))"
    )
    return _run("-c", program, *arguments)


def memory(pid):
    """In GB, of a process and its descendants, counting each shared page once."""
    total = 0
    with suppress(psutil.Error):
        for process in [root := psutil.Process(pid), *root.children(recursive=True)]:
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total / 1e9


def _run(*arguments):
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started, peak = time.perf_counter(), 0
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)], stdout=output, stderr=errors
        )
        while process.poll() is None:
            try:
                process.wait(0.01 if time.perf_counter() - started < 2 else 0.5)
            except subprocess.TimeoutExpired:
                if time.perf_counter() - started > 1.5:
                    peak = max(peak, memory(process.pid))
        seconds = time.perf_counter() - started
        output.seek(0), errors.seek(0)
        if process.returncode not in (0, _SOME_FAILED):
            sys.exit(f"{arguments} failed: {errors.read()[-2000:]}")
        return Run(seconds, peak, output.read())
