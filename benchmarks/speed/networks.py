"""The published network's drawing, and a training step of each preset."""

import time

from benchmarks.speed.libraries import library
from benchmarks.speed.measuring import call, command, show


def baseline(bench):
    run = call(published_pace)
    bench.baseline = run.result
    show("baseline", f"{bench.baseline:.1f} bitmaps a second")


def published_pace():
    """In eager fp32, with the style encoded once."""
    import torch

    from glyphsmith.model.published import PublishedNetwork

    network, sources = PublishedNetwork().eval(), torch.rand(8, 1, 128, 128)
    with torch.no_grad():
        style = network.encode_style(sources[:4])
        network(sources, style)
        started = time.perf_counter()
        for _ in range(3):
            network(sources, style)
    return 3 * len(sources) / (time.perf_counter() - started)


def training_steps(bench):
    dataset = bench.out / "training-dataset"
    command("dataset", "build", library(bench, 20), "-o", dataset)
    paces = {}
    # A whole batch of the paper's takes most of a minute, and its targets cost the same each.
    for preset, fonts, steps in (("compact", 4, 20), ("paper", 2, 1)):
        run = call(training_pace, dataset, preset, fonts, steps, bench.out / preset)
        paces[preset] = run.result
        show(f"training, {preset}", f"{run.result:.2f} glyphs a second", f"{run.gigabytes:.1f} GB")
    show("compact over paper", f"{paces['compact'] / paces['paper']:.0f} times")


def training_pace(dataset, preset, fonts, steps, run):
    """Targets a second, after a first step."""
    import torch

    from glyphsmith_training.batches import GLYPHS_PER_FONT
    from glyphsmith_training.loop import Job, prepare
    from glyphsmith_training.run import Settings

    fonts, steps = int(fonts), int(steps)
    settings = Settings(
        dataset="",
        preset=preset,
        init=None,
        steps=steps,
        fonts_per_batch=fonts,
        learning_rate=0.0002,
        seed=0,
        workers=1,
    )
    torch.set_flush_denormal(True)
    batches, trainer = prepare(Job(settings, dataset, run))
    times = []
    for step in range(steps + 1):
        trainer.step(trainer.draw(batches, 0, step, fonts), step, settings.learning_rate, False)
        times.append(time.perf_counter())
    return steps * fonts * (1 if preset == "paper" else GLYPHS_PER_FONT) / (times[-1] - times[0])
