"""The package works away from the checkout. Its dependencies are those of the test run."""

import os
import subprocess
import sys

import pytest

from glyphsmith.fonts.container import open_font
from tests.support.fonts import ASCII, noto
from tests.support.servers import ROOT

PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def wheel(folder):
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_completes_a_font(source, tmp_path):
    site = tmp_path / "site"
    subprocess.run([*PIP, "install", *OFFLINE, "--target", site, source(tmp_path)], check=True)
    (tmp_path / "in.ttf").write_bytes(noto("sans", ASCII))
    # Compiling the tracer again is not what this is about.
    environment = os.environ | {"PYTHONPATH": str(site), "NUMBA_DISABLE_JIT": "1"}

    def run(*command):
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    assert str(site) in run(sys.executable, "-c", "import glyphsmith; print(glyphsmith.__file__)")
    options = ["--chars", "řζ", "--tune", "off", "--proof", "proof.html"]
    run(site / "bin/glyphsmith", "complete", "in.ttf", "-o", "out.ttf", *options)
    assert set("řζ") <= open_font((tmp_path / "out.ttf").read_bytes()).faces[0].chars
