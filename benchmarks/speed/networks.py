"""The published network's drawing, and a training step of each preset."""

import time

from benchmarks.speed.measuring import call, show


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
    pass
