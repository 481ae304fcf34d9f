"""Tokens, TLS, and what the command refuses before it starts anything."""

import asyncio
import os
import socket
import ssl
import subprocess
import sys

import grpc
import pytest
from grpc_reflection.v1alpha import reflection_pb2

from glyphsmith.client import Client, ServerError
from glyphsmith.client.channel import ConnectionSettings, uses_tls
from glyphsmith.errors import InputError
from glyphsmith.v1 import fonts_pb2, generator_pb2, jobs_pb2, style_encoder_pb2
from glyphsmith_services.serving.settings import Settings
from tests.support.servers import program
from tests.support.service import GLYPHSMITH

METHODS = [
    f"/{service.full_name}/{method.name}"
    for module in (fonts_pb2, generator_pb2, jobs_pb2, style_encoder_pb2, reflection_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
]


@pytest.mark.parametrize("method", METHODS)
def test_every_call_needs_the_token(channel, method):
    for header in (None, "Bearer wrong", "Bearer ", "the-token", "Bearer the-old-token,the-token"):
        metadata = [("authorization", header)] if header else []
        with pytest.raises(grpc.RpcError) as caught:
            list(channel.unary_stream(method)(b"", metadata=metadata))
        assert caught.value.code() == grpc.StatusCode.UNAUTHENTICATED


def test_either_token_works_and_health_needs_none(service, client):
    with service.client(token="the-old-token") as old:
        assert old.model_version == client.model_version
    with service.client(token="wrong") as wrong, pytest.raises(InputError, match="token"):
        next(wrong.list_jobs())
    assert service.is_healthy("glyphsmith.v1.Generator")


def test_the_client_speaks_tls_and_checks_the_certificate(service, client, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = [
        program("openssl"),
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-subj",
        "/CN=t",
    ]
    command += ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    context.set_alpn_protocols(["h2"])

    async def pipe(reader, writer):
        while data := await reader.read(2**16):
            writer.write(data)
        writer.close()

    async def forward(reader, writer):
        answers, requests = await asyncio.open_connection("127.0.0.1", service.port)
        await asyncio.gather(pipe(reader, requests), pipe(answers, writer), return_exceptions=True)

    async def ask_through_a_gateway(**options):
        async with await asyncio.start_server(forward, "127.0.0.1", 0, ssl=context) as gateway:
            address = f"127.0.0.1:{gateway.sockets[0].getsockname()[1]}"
            with Client(address, token=service.token, **options) as secure:
                return await asyncio.to_thread(lambda: secure.model_version)

    assert asyncio.run(ask_through_a_gateway(ca_file=certificate)) == client.model_version
    with pytest.raises(ServerError, match="UNAVAILABLE"):
        asyncio.run(ask_through_a_gateway(tls=True, patience=0))


def test_tls_is_the_default_beyond_this_machine():
    hosts = ("127.0.0.1", "[::1]", "localhost", "fonts.example", "192.0.2.1")
    assert [uses_tls(host, ConnectionSettings()) for host in hosts] == [False] * 3 + [True] * 2


@pytest.mark.parametrize("address", ["localhost", "localhost:port", "http://localhost:1", ":1"])
def test_an_address_is_host_and_port(address):
    with pytest.raises(InputError, match="HOST:PORT"):
        Client(address)


def test_the_client_imports_neither_ray_nor_torch():
    script = "import sys, glyphsmith.client; print({'ray', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize("host", [None, "0.0.0.0", "::"])
def test_listening_beyond_loopback_needs_a_token(host, monkeypatch):
    monkeypatch.setenv("GLYPHSMITH_TOKEN", " , ")
    with pytest.raises(InputError, match="GLYPHSMITH_TOKEN"):
        Settings.load(store="store", grpc_host=host)
    assert Settings.load(store="store", grpc_host=host, token="a").tokens == ["a"]


def test_serve_refuses_a_taken_port_and_a_missing_model_in_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for cause, options in {
            "cannot listen": ("--port", str(taken.getsockname()[1])),
            "model bundle": ("--port", "0", "--model", tmp_path / "absent"),
        }.items():
            command = [*GLYPHSMITH, "serve", "--store", tmp_path / "store", *options]
            environment = os.environ | {"HOME": str(tmp_path)}
            done = subprocess.run(command, env=environment, capture_output=True, text=True)
            assert (done.returncode, done.stderr.count("\n")) == (2, 1)
            assert cause in done.stderr
    assert not (tmp_path / "store").exists()
