"""Calls a server of its own while replicas are killed and its store stops, then overloads it.

    python -m benchmarks.service_failures

It fails if any answer differs from the local one, or any error is not worth retrying.
"""

import random
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from glyphsmith.charsets.selection import Selection
from glyphsmith.client import ServerError
from glyphsmith.client.calls import RETRYABLE
from glyphsmith.completion.options import Options
from glyphsmith.completion.pipeline import complete_font
from glyphsmith.engine import StyleRequest
from glyphsmith.model.engine import bundled_engine
from glyphsmith.v1.generator_pb2 import GenerateGlyphsRequest
from glyphsmith.v1.generator_pb2_grpc import GeneratorStub
from tests.support.fonts import LATIN_1, noto
from tests.support.servers import ROOT, S3Server, wait_for
from tests.support.service import descendants, serving

CLIENTS, SECONDS, MEAN_PAUSE = 32, 120, 8
BURSTS, BURST_CALLS = 4, 400
DRAWN = "жд"


def checks(service):
    """Calls that each return whether their answer was right."""
    font, engine = noto("serif", LATIN_1), bundled_engine()
    request = StyleRequest(font, chars=DRAWN, tune="off")
    glyphs = list(engine.generate(engine.encode_style(request), DRAWN))
    options = [Options(selection=Selection(char), tune="off") for char in "čěňřšžČĚŇŘŠŽ"]
    fonts = [complete_font(font, option, engine).font for option in options]
    with service.client() as client:
        style = client.encode_style(request)

    def generate(client, _):
        # Two messages, so that a stream can be cut between them.
        return list(client.generate(style, DRAWN * 17)) == glyphs * 17

    def complete(client, chance):
        number = chance.randrange(len(options))
        return client.complete(font, options[number]).font == fonts[number]

    def encode(client, _):
        return client.encode_style(request) == style

    # A replica's first drawing and first completion import and compile what they need.
    with service.client() as client:
        for number in range(4):
            assert generate(client, None) and complete(client, random.Random(number))
    return style, (generate, complete, encode)


def endure_failures(service, calls, stop_store, start_store):
    started, outcomes = time.monotonic(), []

    def call_until_the_end(seed):
        chance = random.Random(seed)
        with service.client(patience=0, timeout=SECONDS) as client:
            while time.monotonic() - started < SECONDS:
                time.sleep(chance.uniform(0, 2 * MEAN_PAUSE))
                try:
                    outcome = "right" if chance.choice(calls)(client, chance) else "WRONG"
                except ServerError as error:
                    outcome = error.code.name
                outcomes.append((int(time.monotonic() - started), outcome))

    def at(second, what):
        time.sleep(max(0, started + second - time.monotonic()))
        print(f"{time.monotonic() - started:3.0f} s: {what}")

    with ThreadPoolExecutor(CLIENTS) as threads:
        clients = threads.map(call_until_the_end, range(CLIENTS))
        for second, deployment in ((20, "Generator"), (35, "Gateway")):
            at(second, f"killing a {deployment} replica")
            service.replicas(deployment)[0].kill()
        at(65, "stopping the store")
        stop_store()
        at(time.monotonic() - started + 10, "starting the store")
        start_store()
        list(clients)
    for start in range(0, max(outcomes)[0] + 1, 10):
        window = Counter(outcome for second, outcome in outcomes if start <= second < start + 10)
        print(f"{start:3} s: {dict(window)}")
    totals = Counter(outcome for _, outcome in outcomes)
    print(f"in all: {dict(totals)}")
    assert set(totals) <= {"right", *(code.name for code in RETRYABLE)}
    assert {outcome for second, outcome in outcomes if second >= SECONDS - 10} == {"right"}
    wait_for(lambda: len(service.replicas("Generator")) >= 2, "the replica to be replaced")


def endure_overload(service, style):
    request = GenerateGlyphsRequest(style_id=style.id, chars=DRAWN)
    with service.channel() as channel:
        generate = GeneratorStub(channel).GenerateGlyphs

        def timed(_):
            started = time.monotonic()
            call = generate(request, SECONDS, service.metadata)
            with suppress(type(call)):
                list(call)
            return call.code().name, time.monotonic() - started

        print(f"before overload: {memory(service)}")
        for _ in range(BURSTS):
            with ThreadPoolExecutor(BURST_CALLS) as threads:
                ended = list(threads.map(timed, range(BURST_CALLS)))
            codes = Counter(code for code, _ in ended)
            medians = {
                name: (count, round(statistics.median(s for c, s in ended if c == name), 2))
                for name, count in codes.items()
            }
            print(f"calls and median seconds: {medians}; {memory(service)}")
            assert set(codes) == {"OK", "RESOURCE_EXHAUSTED"}


def memory(service):
    sizes = []
    for process in descendants(service.pid):
        with suppress(psutil.Error):
            sizes.append(process.memory_full_info().pss)
    return f"{sum(sizes) / 2**20:,.0f} MiB in {len(sizes)} processes"


def main():
    with tempfile.TemporaryDirectory() as name, ExitStack() as store:
        s3 = S3Server(folder := Path(name))
        store.enter_context(s3.running())
        config = ("--config", ROOT / "deploy" / "serve.yaml")
        uri = f"s3://{s3.new_bucket()}"
        with serving(folder, uri, *config, token="token", environment=s3.environment) as service:
            style, calls = checks(service)
            endure_failures(service, calls, store.close, lambda: store.enter_context(s3.running()))
            endure_overload(service, style)


if __name__ == "__main__":
    main()
