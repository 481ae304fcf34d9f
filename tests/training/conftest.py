import pytest

from glyphsmith.storage import open_store
from glyphsmith_training.datasets.builder import BuildConfig, build_dataset
from tests.support.fonts import ASCII, noto
from tests.support.models import SYLLABLES


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    fonts = tmp_path_factory.mktemp("fonts")
    (fonts / "sans.ttf").write_bytes(noto("sans", ASCII, wght=700))
    (fonts / "serif.ttf").write_bytes(noto("serif", ASCII))
    (fonts / "korean.otf").write_bytes(noto("serif-kr", SYLLABLES))
    (fonts / "LICENCE-ID").write_text("OFL-1.1\n")
    return fonts


@pytest.fixture(scope="session")
def dataset(tmp_path_factory, library):
    folder = tmp_path_factory.mktemp("dataset")
    build_dataset([library], open_store(folder), BuildConfig(24, test_share=0))
    return folder
