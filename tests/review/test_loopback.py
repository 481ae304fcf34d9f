import json
from http.client import HTTPConnection

import pytest

from glyphsmith.errors import InputError
from glyphsmith_services.pages.loopback import LoopbackServer
from tests.support.reviews import serving


def refuse(_):
    raise InputError("that will not do")


@pytest.fixture
def server(tmp_path):
    (folder := tmp_path / "page").mkdir()
    (folder / "index.html").write_text("hello")
    (tmp_path / "outside.html").write_text("private")
    with LoopbackServer() as server, serving(server):
        server.heard = []
        server.offer(
            folder, {"note": server.heard.append, "refuse": refuse, "crash": lambda _: 1 / 0}
        )
        yield server


def ask(server, method, path, body=None, **headers):
    connection = HTTPConnection(*server.server_address, timeout=120)
    try:
        connection.request(method, path.replace("TOKEN", server.token), body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers
    finally:
        connection.close()


def test_it_answers_its_own_page_on_loopback(server):
    host, port = server.socket.getsockname()
    assert host == "127.0.0.1"
    status, text, headers = ask(server, "GET", "/TOKEN/")
    assert (status, text) == (200, "hello")
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    own = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"}
    assert ask(server, "POST", "/TOKEN/note", b"{}", **own)[0] == 200
    assert server.heard == [b"{}"]


@pytest.mark.parametrize(
    ("path", "headers"),
    [
        ("/note", {}),
        ("/wrong/note", {}),
        ("/TOKENx/note", {}),
        ("/TOKEN/note", {"Host": "other.test"}),
        ("/TOKEN/note", {"Origin": "http://other.test"}),
        ("/TOKEN/note", {"Origin": "http://127.0.0.1:1"}),
        ("/TOKEN/note", {"Origin": "null"}),
    ],
)
def test_strangers_are_turned_away(server, path, headers):
    for method in ("GET", "POST"):
        status, text, _ = ask(server, method, path, **headers)
        assert status == 403
        assert server.token not in text
    assert not server.heard


def test_only_the_pages_files_can_be_read_and_reading_changes_nothing(server):
    for name in ("../outside.html", "note"):
        assert ask(server, "GET", f"/TOKEN/{name}")[0] == 404
    assert ask(server, "POST", "/TOKEN/note", **{"Content-Length": "99999999"})[0] == 413
    assert not server.heard


def test_errors_come_back_as_one_line(server):
    status, text, _ = ask(server, "POST", "/TOKEN/refuse")
    assert (status, json.loads(text)) == (400, {"error": "that will not do"})
    status, text, _ = ask(server, "POST", "/TOKEN/crash")
    assert status == 500
    assert "Traceback" not in text


def test_each_server_has_its_own_token_and_port(server):
    with LoopbackServer() as other:
        assert other.token != server.token
        assert len(other.token) >= 32
    with pytest.raises(InputError, match="cannot listen on port"):
        LoopbackServer(server.server_address[1])
