"""Adds Czech to every font under a folder, and prints what became of each as a line of JSON.

    python benchmarks/czech_sweep.py FOLDER

Every result has passed the writer's verification; one that did not counts as a crash.
"""

import json
import logging
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

import glyphsmith

SUFFIXES = {".ttf", ".otf", ".ttc"}


def add_czech(path, output):
    try:
        report = glyphsmith.complete(path, output, lang="cs", tune="off")
    except glyphsmith.InputError as error:
        return {"outcome": "refused", "why": str(error)}
    except Exception:
        return {"outcome": "crashed", "why": traceback.format_exc()}
    if report.failed:
        return {"outcome": "partial", "why": sorted({entry.reason for entry in report.failed})}
    return {"outcome": "complete", "made": len(report.made)}


def fonts_under(folder):
    return [p for p in sorted(folder.rglob("*")) if p.suffix.lower() in SUFFIXES and p.is_file()]


if __name__ == "__main__":
    logging.disable()
    outcomes = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for font in fonts_under(Path(sys.argv[1])):
            row = add_czech(font, Path(scratch, "out").with_suffix(font.suffix))
            outcomes[row["outcome"]] += 1
            print(json.dumps({"font": font.name, **row}, ensure_ascii=False), flush=True)
    print(dict(outcomes), file=sys.stderr)
