"""Times everything that users call, beside the published network on the same cores.

    python -m benchmarks.speed FONTS [--only PART ...]

FONTS is a folder of unpacked font packages; docs/speed.md says which.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.speed import completing, libraries, networks, service
from benchmarks.speed.measuring import Bench

PARTS = {
    "baseline": networks.baseline,
    "short": completing.short_commands,
    "long": completing.long_commands,
    "api": completing.python_api,
    "create": completing.create,
    "grpc": service.grpc,
    "batch": libraries.batch,
    "library": libraries.dataset_and_curation,
    "training": networks.training_steps,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--keep", type=Path, help="a new folder to leave the results in")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (out := args.keep or Path(scratch)).mkdir(exist_ok=True)
        bench = Bench(args.fonts.resolve(), out.resolve())
        for name in args.only:
            PARTS[name](bench)


main()
