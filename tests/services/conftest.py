"""One server for the package, started from the very config that Kubernetes and Compose use."""

import pytest

from glyphsmith.charsets.selection import Selection
from glyphsmith.completion.options import Options
from glyphsmith.engine import StyleRequest
from glyphsmith.storage import open_store
from tests.support.fonts import LATIN_1, noto
from tests.support.servers import ROOT
from tests.support.service import serving

RAY_TOKEN = "the-cluster-token"
DRAWN = "жд"
# No parts of a Latin font make this, so completing it takes the model.
FOREIGN = "山"
COMPOSED = Options(selection=Selection("ěň"), tune="off")


@pytest.fixture(scope="package")
def store(tmp_path_factory):
    return open_store(tmp_path_factory.mktemp("store"))


@pytest.fixture(scope="package")
def service(tmp_path_factory, store):
    with serving(
        tmp_path_factory.mktemp("service"),
        store.uri,
        *("--config", ROOT / "deploy" / "serve.yaml"),
        token="the-token",
        environment={"RAY_AUTH_TOKEN": RAY_TOKEN, "GLYPHSMITH_TOKEN": "the-old-token,the-token"},
    ) as service:
        yield service


@pytest.fixture(scope="package")
def client(service):
    with service.client() as client:
        yield client


@pytest.fixture(scope="package")
def channel(service):
    """With gRPC's default settings."""
    with service.channel() as channel:
        yield channel


@pytest.fixture(scope="package")
def font():
    return noto("serif", LATIN_1)


@pytest.fixture(scope="package")
def style_request(font):
    return StyleRequest(font, chars=DRAWN, tune="off")


@pytest.fixture(scope="package")
def style(client, style_request):
    return client.encode_style(style_request)
