"""The gRPC service beside the same work in process."""

import statistics
import time

from benchmarks.speed.completing import JAPANESE, REGULAR, WESTERN
from benchmarks.speed.measuring import call, memory, show

_STREAMED, _SINGLE_CALLS = 3072, 200


def grpc(bench):
    from glyphsmith.charsets.selection import Selection
    from glyphsmith.completion.options import Options
    from tests.support.service import serving

    fonts = {"Han": (bench.font(JAPANESE), "gb2312"), "Hangul": (bench.font(REGULAR), "hangul")}
    here = {name: call(in_process, *job).result for name, job in fonts.items()}
    started = time.perf_counter()
    with serving(bench.out, bench.out / "store") as service, service.client() as client:
        show("serve", f"ready in {time.perf_counter() - started:.0f} s")
        for name, job in fonts.items():
            style, chars = _prepared(client, *job)
            pace = _pace(client, style, chars)
            share = f"{pace / here[name]:.0%} of {here[name]:.0f} in process"
            show(f"gRPC stream, {name}", f"{pace:.0f} glyphs a second", share)
            waits = [1000 / _pace(client, style, char) for char in chars[:_SINGLE_CALLS]]
            median, worst = statistics.median(waits), statistics.quantiles(waits, n=100)[98]
            show(f"gRPC, one glyph, {name}", f"median {median:.0f} ms", f"99% {worst:.0f} ms")
        # The first call pays for imports, and a repeated one would come from the store.
        for languages in (("hu",), ("cs", "pl")):
            options, started = (
                Options(selection=Selection(languages=languages)),
                time.perf_counter(),
            )
            client.complete(bench.font(WESTERN).read_bytes(), options)
        show("gRPC, Czech and Polish", f"{time.perf_counter() - started:.2f} s")
        show("the server", f"{memory(service.pid):.2f} GB")


def in_process(font, charset):
    from glyphsmith.model.engine import bundled_engine

    return _pace(bundled_engine(), *_prepared(bundled_engine(), font, charset))


def _prepared(engine, font, name):
    """An untuned style that the engine has drawn in once, and characters that the font lacks."""
    from pathlib import Path

    from glyphsmith.charsets.catalog import charset
    from glyphsmith.engine import StyleRequest
    from glyphsmith.fonts.container import open_font

    data = Path(font).read_bytes()
    own = open_font(data).faces[0].chars
    lacking = [char for char in charset(name) if char not in own and "一" <= char <= "힣"]
    chars = "".join(lacking[:: len(lacking) // _STREAMED][:_STREAMED])
    style = engine.encode_style(StyleRequest(data, chars=chars, tune="off"))
    _pace(engine, style, chars[:512])
    return style, chars


def _pace(engine, style, chars):
    started = time.perf_counter()
    return len(list(engine.generate(style, chars))) / (time.perf_counter() - started)
