"""Times the command from a cold start, beside the published network on the same cores.

python benchmarks/speed.py HANGUL_FONT LATIN_1_FONT
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def baseline() -> None:
    """Prints bitmaps a second in eager fp32, with the style encoded once."""
    import torch

    from glyphsmith.model.published import PublishedNetwork

    network, sources = PublishedNetwork().eval(), torch.rand(8, 1, 128, 128)
    with torch.no_grad():
        style = network.encode_style(sources[:4])
        network(sources, style)
        started = time.perf_counter()
        for _ in range(3):
            network(sources, style)
    print(3 * len(sources) / (time.perf_counter() - started))


def timed(*arguments: object) -> tuple[float, float]:
    """Seconds, and peak memory in GB."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "glyphsmith", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return time.perf_counter() - started, usage.ru_maxrss / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hangul", type=Path, help="a font with about 2,350 syllables")
    parser.add_argument("latin", type=Path, help="a font that lacks Czech and Russian")
    parser.add_argument("--keep", type=Path, help="a folder to leave the completed fonts in")
    args = parser.parse_args()
    # In a process of its own, because a child's peak memory starts from its parent's.
    program = [sys.executable, "-c", "import speed; speed.baseline()"]
    published = float(subprocess.check_output(program, cwd=Path(__file__).parent))
    print(f"published network: {published:.1f} bitmaps/s", flush=True)

    for name, arguments in {"--help": ["--help"], "coverage": ["coverage", args.latin]}.items():
        print(f"{name}: {timed(*arguments)[0]:.2f} s", flush=True)
    jobs = {
        "czech-polish": [args.latin, "--lang", "cs,pl"],
        "russian": [args.latin, "--lang", "ru"],
        "hangul-untuned": [args.hangul, "--charset", "hangul", "--tune", "off"],
        "hangul": [args.hangul, "--charset", "hangul"],
    }
    with tempfile.TemporaryDirectory() as scratch:
        for name, arguments in jobs.items():
            out = Path(args.keep or scratch, name)
            report = out.with_suffix(".json")
            font = out.with_suffix(arguments[0].suffix)
            seconds, memory = timed("complete", *arguments, "-o", font, "--report", report)
            made = len(json.loads(report.read_bytes())["made"])
            print(
                f"{name}: {made:,} glyphs, {seconds:.1f} s, {memory:.2f} GB, "
                f"{made / seconds:.0f} glyphs/s, {made / seconds / published:.1f} times",
                flush=True,
            )


if __name__ == "__main__":
    main()
