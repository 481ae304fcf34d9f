"""`complete`, `coverage` and `create`, from the command and from Python."""

import json
import statistics
import time
from collections import Counter
from pathlib import Path

from benchmarks.speed.measuring import call, command, show

# A regular face whose syllables can be assembled, a hand-drawn one, and one that lacks Chinese.
REGULAR, IRREGULAR, JAPANESE = "BMJUA_ttf.ttf", "BMYEONSUNG_ttf.ttf", "YuseiMagic-Regular.ttf"
WESTERN = "Delius-Regular.ttf"
LINE = "Sphinx of black quartz judge my vow"


def short_commands(bench):
    font, out = bench.font(WESTERN), bench.out / "short.ttf"
    for name, arguments in {
        "--help": ["--help"],
        "coverage": ["coverage", font],
        "Czech and Polish": ["complete", font, "--lang", "cs,pl", "-o", out],
        "Russian": ["complete", font, "--lang", "ru", "-o", out],
    }.items():
        runs = sorted((command(*arguments) for _ in range(3)), key=lambda run: run.seconds)
        show(name, runs[1])


def long_commands(bench):
    tenth = "".join(map(chr, range(ord("가"), ord("힣"), 10)))
    for name, (font, *options) in {
        "Hangul, untuned": (REGULAR, "--charset", "hangul", "--tune", "off"),
        "a tenth of that": (REGULAR, "--chars", tenth, "--tune", "off"),
        "irregular Hangul, untuned": (IRREGULAR, "--charset", "hangul", "--tune", "off"),
        "Han, untuned": (JAPANESE, "--charset", "gb2312", "--tune", "off"),
    }.items():
        out, report = bench.out / f"{name}.ttf", bench.out / f"{name}.json"
        run = command("complete", bench.font(font), *options, "-o", out, "--report", report)
        show(name, run, bench.pace(len(json.loads(report.read_bytes())["made"]), run.seconds))


def python_api(bench):
    run = call(by_stage, bench.font(REGULAR), bench.out / "Hangul.ttf")
    made, stages = run.result
    show("Hangul, tuned, from Python", run, bench.pace(made, run.seconds))
    show("  by stage", *(f"{stage} {seconds:.1f} s" for stage, seconds in stages.items()))
    warm = call(warm_calls, bench.font(WESTERN), bench.out / "warm.ttf").result
    show("later calls from Python", *(f"{lang} {seconds:.2f} s" for lang, seconds in warm.items()))


def by_stage(font, out):
    import glyphsmith

    spent, last = Counter(), time.perf_counter()

    def progress(stage, done, total):
        nonlocal last
        stage = "verifying" if (stage, done) == ("writing", total) else stage
        # The time up to a stage's first report went on getting ready for it.
        is_first = f"before {stage}" not in spent and stage != "verifying"
        now = time.perf_counter()
        spent[f"before {stage}" if is_first else stage] += now - last
        last = now

    return len(glyphsmith.complete(font, out, charset="hangul", progress=progress).made), spent


def warm_calls(font, out):
    import glyphsmith

    def seconds(lang):
        started = time.perf_counter()
        glyphsmith.complete(font, out, lang=lang)
        return time.perf_counter() - started

    return {lang: statistics.median(map(seconds, [lang] * 3)) for lang in ("cs,pl", "ru")}


def create(bench):
    line, letters = bench.out / "line.png", bench.out / "letters"
    letters.mkdir()
    _picture(bench.font(WESTERN), LINE, line)
    for char in "Hamburg":
        _picture(bench.font(WESTERN), char, letters / f"{char}.png")
    for name, arguments in {
        "--images": ["--images", letters],
        "--line": ["--line", line],
        "--line --text": ["--line", line, "--text", LINE],
    }.items():
        out = bench.out / "created.ttf"
        show(f"create {name}", command("create", *arguments, "--lang", "cs,pl,hu", "-o", out))


def _picture(font, text, path: Path):
    from PIL import Image, ImageDraw, ImageFont

    face = ImageFont.truetype(font, 96)
    image = Image.new("L", (round(face.getlength(text)) + 80, 200), 255)
    ImageDraw.Draw(image).text((40, 40), text, 0, face)
    image.save(path)
