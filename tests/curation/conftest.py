import shutil
from contextlib import closing

import pytest

from glyphsmith_training.curation.library import open_library
from glyphsmith_training.curation.scanning import scan
from glyphsmith_training.curation.sitting import Sitting
from tests.support.libraries import font_folder


@pytest.fixture(scope="session")
def fonts(tmp_path_factory):
    return font_folder(tmp_path_factory.mktemp("raw"))


@pytest.fixture(scope="session")
def scanned(fonts, tmp_path_factory):
    with open_library(folder := tmp_path_factory.mktemp("library"), create=True) as library:
        scan([fonts], library)
    return folder


@pytest.fixture
def folder(scanned, tmp_path):
    """A library of this test's own."""
    return shutil.copytree(scanned, tmp_path / "library")


@pytest.fixture
def library(folder):
    with open_library(folder, change=True) as library:
        yield library


@pytest.fixture
def sitting(library):
    with closing(Sitting(library, "ada")) as sitting:
        yield sitting
