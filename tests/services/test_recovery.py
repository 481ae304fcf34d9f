"""Losing replicas, and losing the whole server."""

import ipaddress
import shutil
from contextlib import suppress

import grpc
import psutil
import pytest
from google.protobuf import json_format

from glyphsmith.client import messages
from glyphsmith.storage import open_store
from glyphsmith.v1 import jobs_pb2
from glyphsmith.v1.common_pb2 import FontSource, Tuning
from glyphsmith.v1.style_encoder_pb2 import EncodeStyleRequest
from glyphsmith.v1.style_encoder_pb2_grpc import StyleEncoderStub
from tests.services.conftest import COMPOSED, DRAWN
from tests.support.servers import wait_for
from tests.support.service import descendants, is_alive, serving

ABANDONED_JOB = "a" * 32


@pytest.mark.parametrize("deployment", ["Encoder", "Gateway"])
def test_a_lost_replica_means_unavailable_until_health_returns(
    service, channel, client, font, style, style_request, deployment
):
    request = EncodeStyleRequest(
        font=FontSource(data=font), chars=DRAWN, tuning=Tuning(steps=20_000 - len(deployment))
    )
    call = StyleEncoderStub(channel).EncodeStyle(request, metadata=service.metadata)
    next(call)
    for replica in service.replicas(deployment):
        replica.kill()
    with pytest.raises(grpc.RpcError) as caught:
        list(call)
    assert caught.value.code() == grpc.StatusCode.UNAVAILABLE
    assert "try again" in caught.value.details()
    if deployment == "Encoder":
        wait_for(lambda: not service.is_healthy("glyphsmith.v1.StyleEncoder"), "health to fall")
        assert service.is_healthy("glyphsmith.v1.Generator")
    assert client.encode_style(style_request) == style
    wait_for(service.is_healthy, "health to return")


@pytest.fixture(scope="module")
def restarted(tmp_path_factory, store, style, font):
    """`glyphsmith serve` as it comes, on the store that another server left behind."""
    folder = tmp_path_factory.mktemp("restarted")
    left = open_store(shutil.copytree(store.uri, folder / "store"))
    left.write("left/in/font.ttf", font)
    job = jobs_pb2.Job(
        id=ABANDONED_JOB,
        source="left/in",
        destination="left/out",
        options=messages.options_message(COMPOSED),
        state=jobs_pb2.JOB_STATE_RUNNING,
    )
    left.write(f"service/v1/jobs/records/{job.id}", json_format.MessageToJson(job).encode())
    left.write(f"service/v1/jobs/open/{job.id}", b"")
    with serving(folder, left.uri) as service:
        yield service
        processes = descendants(service.pid)
        processes[0].terminate()
        wait_for(lambda: not any(map(is_alive, processes)), "the whole cluster to stop")


def test_styles_and_jobs_outlive_their_server(restarted, client, style):
    with restarted.client() as again:
        assert list(again.generate(style, DRAWN)) == list(client.generate(style, DRAWN))
        *_, job = again.watch_job(ABANDONED_JOB)
    assert (job.state, job.counts.complete) == (jobs_pb2.JOB_STATE_FINISHED, 1)


def test_every_socket_is_on_loopback(restarted):
    sockets = []
    for process in descendants(restarted.pid):
        with suppress(psutil.NoSuchProcess):
            sockets += process.net_connections("inet")
    listening = {found.laddr.port for found in sockets if found.status == psutil.CONN_LISTEN}
    assert {restarted.port, restarted.metrics_port} < listening
    for end in (end for found in sockets for end in (found.laddr, found.raddr) if end):
        assert ipaddress.ip_address(end.ip.removeprefix("::ffff:")).is_loopback, end
