"""Reviews for tests, served from a thread."""

import threading
from contextlib import contextmanager

from glyphsmith.charsets.selection import Selection
from glyphsmith.completion.options import Options
from glyphsmith.completion.original import Original
from glyphsmith_services.pages.loopback import LoopbackServer
from glyphsmith_services.review.calls import offer_review
from glyphsmith_services.review.session import Assignment


def assignment(folder, font, chars, output="out.ttf"):
    (path := folder / "in.ttf").write_bytes(font)
    return Assignment(
        Original(path), folder / output, Options(selection=Selection(chars), tune="off")
    )


@contextmanager
def serving(server):
    thread = threading.Thread(target=server.serve_forever, args=(0.05,))
    thread.start()
    try:
        yield server
    finally:
        server.shutdown()
        thread.join()


@contextmanager
def served(review):
    """The page's address."""
    with LoopbackServer() as server, serving(server):
        offer_review(server, review)
        yield server.url
