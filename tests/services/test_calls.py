"""The services, as a caller meets them."""

import dataclasses
import io
import os
import random
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import grpc
import numpy as np
import pytest
from fontTools.ttLib import newTable
from grpc import StatusCode
from PIL import Image

import glyphsmith
from glyphsmith.attributes.controls import Controls
from glyphsmith.attributes.measuring import Probes, measure
from glyphsmith.capture.origins import from_line
from glyphsmith.charsets.selection import Selection
from glyphsmith.client import ServerError, messages
from glyphsmith.client.messages import MAX_MESSAGE_BYTES
from glyphsmith.completion.options import Options
from glyphsmith.completion.pipeline import complete_font
from glyphsmith.engine import StyleRequest
from glyphsmith.errors import InputError, ModelError
from glyphsmith.glyph import Failure, NewGlyph
from glyphsmith.model.engine import bundled_engine
from glyphsmith.model.style import Style
from glyphsmith.v1 import jobs_pb2
from glyphsmith.v1.common_pb2 import FontSource, Tuning
from glyphsmith.v1.generator_pb2 import CompleteFontRequest, GenerateGlyphsRequest
from glyphsmith.v1.generator_pb2_grpc import GeneratorStub
from glyphsmith.v1.style_encoder_pb2 import EncodeStyleRequest
from glyphsmith.v1.style_encoder_pb2 import Style as StyleMessage
from glyphsmith.v1.style_encoder_pb2_grpc import StyleEncoderStub
from tests.services.conftest import COMPOSED, DRAWN, FOREIGN
from tests.support import pictures
from tests.support.fonts import loaded, saved
from tests.support.servers import ROOT, program, wait_for
from tests.support.service import GLYPHSMITH


@pytest.fixture
def encode(service, channel, font):
    def call(steps, timeout=None, **fields):
        fields = {"font": FontSource(data=font), "chars": DRAWN} | fields
        request = EncodeStyleRequest(tuning=Tuning(steps=steps), **fields)
        return StyleEncoderStub(channel).EncodeStyle(request, timeout, service.metadata)

    return call


def refusal(call):
    with pytest.raises(grpc.RpcError) as caught:
        list(call)
    assert not re.search(r"Traceback|\n|127\.0\.0\.1|site-packages|\.py", caught.value.details())
    return caught.value.code()


def test_every_entry_point_writes_the_same_font(service, client, store, font, tmp_path):
    chars = f"ěж{FOREIGN}"
    options = Options(selection=Selection(chars), tune=2)
    (source := tmp_path / "font.ttf").write_bytes(font)
    report = glyphsmith.complete(source, tmp_path / "api.ttf", chars=chars, tune=2)
    expected = (tmp_path / "api.ttf").read_bytes()
    assert {"compose", "generate"} <= {entry.method for entry in report.made}

    for name, where in {"here.ttf": (), "there.ttf": ("--server", service.address)}.items():
        command = [*GLYPHSMITH, "complete", source, "--chars", chars, "--tune", "2", *where]
        environment = os.environ | {"GLYPHSMITH_TOKEN": service.token}
        subprocess.run([*command, "-o", tmp_path / name], env=environment, check=False)
        assert (tmp_path / name).read_bytes() == expected
    remote = client.complete(font, options, proof=True)
    assert (remote.font, remote.report) == (expected, report)
    assert "<html" in remote.proof
    drawn_remotely = complete_font(font, options, client)
    assert (drawn_remotely.font, drawn_remotely.report) == (expected, report)
    store.write("same/in/font.ttf", font)
    *_, job = client.watch_job(client.submit_job("same/in", "same/out", options).id)
    assert job.state == jobs_pb2.JOB_STATE_FINISHED
    assert store.read("same/out/font.ttf") == expected


def test_glyphs_stream_in_order_and_equal_the_local_ones(client, style, style_request):
    chars = list(f"{DRAWN}𓀀" * 300)
    engine = bundled_engine()
    local = list(engine.generate(engine.encode_style(style_request), chars[:3]))
    assert list(client.generate(style, chars)) == local * 300
    assert [type(result) for result in local] == [NewGlyph, NewGlyph, Failure]
    assert (style.model_version, style.units_per_em) == (client.model_version, 1000)


def test_images_come_on_request(client, style):
    (plain,), (pictured,) = (client.glyph_messages(style, "д", size) for size in (0, 96))
    assert not plain.glyph.image
    ink = np.asarray(Image.open(io.BytesIO(pictured.glyph.image))) < 128
    assert ink.shape == (96, 96)
    assert np.flatnonzero(ink.any(1))[0] == pytest.approx(
        96 * (1100 - pictured.glyph.bounds.top) / 1500, abs=1.5
    )


def test_a_style_is_learned_from_reference_images(client):
    images = {char: pictures.saved(pictures.letter(char)) for char in "Hano"}
    style = client.encode_images(images, tune="off")
    assert [glyph.char for glyph in client.generate(style, "e") if glyph.outline] == ["e"]
    with pytest.raises(InputError, match="picture of a"):
        client.encode_images({"a": b"not a picture"}, tune="off")
    with pytest.raises(InputError, match="unlabelled picture 2"):
        client.encode_images({}, tune="off", unlabelled=[images["a"], b"not a picture"])


def test_a_line_gives_the_style_that_it_gives_here(client):
    picture = pictures.saved(pictures.line("Strong tea"))
    seed, engine = from_line(picture, None, "").typeface.to_bytes(), bundled_engine()
    local = engine.generate(engine.encode_style(StyleRequest(seed, tune="off")), "ж")
    assert list(client.generate(client.encode_line(picture, tune="off"), "ж")) == list(local)
    with pytest.raises(InputError, match="does not match"):
        client.encode_line(picture, "Weak coffee")


def test_controls_steer_a_random_style(client):
    style, probes = client.encode_random(3, serifs=False, tune="off"), Probes("nmu", "oec")
    glyphs = client.generate(style, probes.chars, Controls(weight=800, slant=10))
    found = measure({glyph.char: glyph.outline for glyph in glyphs}, probes)
    assert (found.weight, found.slant) == pytest.approx((800, 10), rel=0.1)


def test_the_grpcurl_commands_in_the_docs_work(service, font, tmp_path):
    section = (ROOT / "docs" / "grpc.md").read_text().split("## With grpcurl")[1].split("\n## ")[0]
    script = "".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL))
    (tmp_path / "font.ttf").write_bytes(font)
    path = f"{Path(program('grpcurl')).parent}{os.pathsep}{os.environ['PATH']}"
    output = subprocess.check_output(
        ["bash", "-euo", "pipefail", "-c", script.replace(":50051", f":{service.port}")],
        env=os.environ | {"PATH": path, "GLYPHSMITH_TOKEN": service.token},
        cwd=tmp_path,
        text=True,
    )
    for expected in ("glyphsmith.v1.Jobs", '"SERVING"', '"char": "ж"', "VERB_MOVE", '"confidence"'):
        assert expected in output


def test_a_font_of_50_mb_travels_with_default_settings(client, font):
    big = loaded(font)
    big["Junk"] = newTable("Junk")
    big["Junk"].data = random.Random(0).randbytes(50 * 2**20)
    done = client.complete(saved(big), COMPOSED)
    assert loaded(done.font)["Junk"].data == big["Junk"].data
    assert len(done.report.made) == 2


def test_retries_with_one_request_id_do_the_work_once(service, encode):
    def style_id(_):
        return list(encode(3, request_id="only-once"))[-1].style.id

    with ThreadPoolExecutor(3) as threads:
        (the_id,) = {*threads.map(style_id, range(3)), style_id(None)}
    assert sum(record.get("style_id") == the_id for record in service.log_records()) == 1
    assert refusal(encode(4, request_id="only-once")) == StatusCode.ALREADY_EXISTS


def test_tuning_stalls_nobody_is_bounded_and_stops_when_cancelled(client, style, encode):
    with ExitStack() as calls, pytest.raises(grpc.RpcError) as caught:
        for steps in range(19_000, 19_100):
            calls.callback((call := encode(steps)).cancel)
            next(call)
            if steps == 19_003:
                assert list(encode(0, chars="λ"))[-1].style.id
                assert len(list(client.generate(style, DRAWN))) == 2
    assert caught.value.code() == StatusCode.RESOURCE_EXHAUSTED
    assert refusal(encode(18_000, timeout=1)) in (
        StatusCode.DEADLINE_EXCEEDED,
        StatusCode.RESOURCE_EXHAUSTED,
    )

    def tunes():
        # Had any of those calls gone on, this one would wait behind it for many minutes.
        try:
            return list(encode(1, timeout=300))[-1].style.id
        except grpc.RpcError as error:
            assert error.code() == StatusCode.RESOURCE_EXHAUSTED

    assert wait_for(tunes, "room to tune")


def test_a_flood_is_refused_and_leaves_room_once_cancelled(service, channel, client, style):
    request = GenerateGlyphsRequest(style_id=style.id, chars="д" * 60_000)
    generate = GeneratorStub(channel).GenerateGlyphs
    with ExitStack() as calls:
        flood = [generate(request, None, service.metadata) for _ in range(60)]
        for call in flood:
            calls.callback(call.cancel)
        wait_for(lambda: sum(call.done() for call in flood) >= 12, "the refusals")
        assert {call.code() for call in flood if call.done()} == {StatusCode.RESOURCE_EXHAUSTED}
        assert client.model_version
    assert len(list(client.generate(style, DRAWN))) == 2


@pytest.mark.parametrize(
    ("source", "code"),
    [
        (FontSource(data=b"not a font"), StatusCode.INVALID_ARGUMENT),
        (FontSource(), StatusCode.INVALID_ARGUMENT),
        (FontSource(key="fonts/absent.ttf"), StatusCode.NOT_FOUND),
    ],
)
def test_bad_fonts_get_canonical_codes(service, channel, encode, source, code):
    assert refusal(encode(0, font=source)) == code
    request = CompleteFontRequest(font=source, options=messages.options_message(COMPOSED))
    assert refusal(GeneratorStub(channel).CompleteFont(request, None, service.metadata)) == code


def test_callers_name_only_objects_inside_the_store(service, store, encode, font, style):
    (outside := Path(store.uri).parent / "outside.ttf").write_bytes(font)
    for key in (str(outside), "../outside.ttf", outside.as_uri(), "s3://bucket/font.ttf"):
        assert refusal(encode(0, font=FontSource(key=key))) == StatusCode.INVALID_ARGUMENT
    store.write("fonts/inside.ttf", font)
    assert list(encode(0, font=FontSource(key="fonts/inside.ttf")))[-1].style == style


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"style_id": "0" * 32}, StatusCode.NOT_FOUND),
        ({"style_id": "../format"}, StatusCode.INVALID_ARGUMENT),
        ({"image_size": 257}, StatusCode.INVALID_ARGUMENT),
        ({"controls": {"weight": float("nan")}}, StatusCode.INVALID_ARGUMENT),
        ({"chars": "a" * 65_536}, StatusCode.INVALID_ARGUMENT),
    ],
)
def test_bad_glyph_requests_get_canonical_codes(service, channel, style, fields, code):
    request = GenerateGlyphsRequest(**{"style_id": style.id, "chars": DRAWN} | fields)
    assert refusal(GeneratorStub(channel).GenerateGlyphs(request, None, service.metadata)) == code


def test_a_message_past_the_limit_is_refused_unread(service, channel, style):
    request = GenerateGlyphsRequest(style_id=style.id, chars="a" * (MAX_MESSAGE_BYTES + 1))
    call = GeneratorStub(channel).GenerateGlyphs(request, None, service.metadata)
    assert refusal(call) == StatusCode.RESOURCE_EXHAUSTED


def test_an_unknown_charset_is_bad_input(client, font):
    with pytest.raises(InputError, match="klingon"):
        client.complete(font, Options(selection=Selection(charsets=("klingon",))))


def test_a_style_of_another_model_is_never_drawn(client, store, style):
    ours = Style.from_bytes(store.read(f"service/v1/styles/{style.id}"))
    older = ours.description.model_copy(update={"model_version": "older"})
    stale = dataclasses.replace(ours, description=older)
    store.write(f"service/v1/styles/{'1' * 32}", stale.to_bytes())
    with pytest.raises(ModelError, match="encode it again"):
        list(client.generate(StyleMessage(id="1" * 32), DRAWN))


def test_a_damaged_style_is_reported_and_dropped(client, store):
    store.write(key := f"service/v1/styles/{'2' * 32}", b"written")
    Path(store.uri, key).write_bytes(b"rotten")
    with pytest.raises(ServerError, match="DATA_LOSS"):
        list(client.generate(StyleMessage(id="2" * 32), DRAWN))
    assert not store.exists(key)


def test_each_call_is_logged_as_json_with_its_request_id(service, channel, style):
    request = GenerateGlyphsRequest(style_id=style.id, chars="д")
    metadata = (*service.metadata, ("request_id", "find-me"))
    list(call := GeneratorStub(channel).GenerateGlyphs(request, None, metadata))
    assert ("request_id", "find-me") in call.trailing_metadata()
    records = [record for record in service.log_records() if record.get("request_id") == "find-me"]
    assert "GenerateGlyphs OK" in [record["message"] for record in records]
    assert service.token not in str(service.log_records())
