"""Gathers the bundled model's training fonts from Debian and npm packages, installing nothing.

    python scripts/gather_corpus.py corpus

Needs apt-get, dpkg-deb and npm. Each package becomes a folder for `glyphsmith dataset build`.
"""

import argparse
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

OFL = "OFL-1.1"
# The licence of each package's fonts. TeX Live mixes many, so there each font speaks for itself.
DEBIAN = {
    "texlive-fonts-extra": None,
    "fonts-aoyagi-kouzan-t": "public-domain",
    "fonts-aoyagi-soseki": "public-domain",
    "fonts-baekmuk": "Baekmuk",
    "fonts-cns11643-kai": "OGDL-Taiwan-1.0",
    "fonts-dejima-mincho": "MIT",
    "fonts-horai-umefont": "mplus",
    "fonts-kiloji": "BSD-3-Clause",
    "fonts-kouzan-mouhitsu": "public-domain",
    "fonts-motoya-l-cedar": "Apache-2.0",
    "fonts-motoya-l-maruberi": "Apache-2.0",
    "fonts-wqy-microhei": "Apache-2.0",
} | {
    f"fonts-{name}": OFL
    for name in re.split(
        r"\s+",
        """dotgothic16 klee lxgw-wenkai morisawa-bizud-gothic morisawa-bizud-mincho mplus nanum
        nanum-eco nanum-extra noto-cjk noto-cjk-extra noto-core reggae rocknroll seto stick train
        woowa-bm yozvox-yozfont-standard-kana""",
    )
}
FONTSOURCE = re.split(
    r"\s+",
    """caveat dela-gothic-one gothic-a1 gugi itim kalam liu-jian-mao-cao long-cang
    m-plus-rounded-1c mochiy-pop-one patrick-hand poor-story pretendard shippori-mincho sriracha
    sunflower yomogi zcool-kuaile zen-maru-gothic zen-old-mincho zhi-mang-xing""",
)
# Quality is measured on these families, so they never enter the corpus.
HELD_OUT = re.compile(r"NanumPen|BMJUA|Vollkorn|Comfortaa|^Play[-.]|Old[-_ ]?Standard", re.I)
# Fontsource also cuts each font into numbered slices, which hold too little to learn from.
WHOLE_SCRIPT = re.compile(r"-(latin|korean|japanese|chinese-simplified|thai)-\d+-normal\.woff2$")
DESKTOP_FONT = re.compile(r"\.(ttf|otf|ttc)$", re.I)


def unpack_debian(package: str, folder: Path) -> None:
    subprocess.run(["apt-get", "download", "-qq", package], cwd=folder, check=True)
    subprocess.run(["dpkg-deb", "-x", next(folder.glob("*.deb")), folder], check=True)


def unpack_npm(package: str, folder: Path) -> None:
    subprocess.run(["npm", "pack", "--silent", package], cwd=folder, check=True)
    shutil.unpack_archive(next(folder.glob("*.tgz")), folder, filter="data")


def keep_fonts(unpacked: Path, wanted: re.Pattern[str], licence: str | None, to: Path) -> None:
    partial = to.with_name(f"{to.name}.partial")
    partial.mkdir(parents=True, exist_ok=True)
    for path in unpacked.rglob("*"):
        if wanted.search(path.name) and not path.is_symlink() and not HELD_OUT.search(path.name):
            shutil.copyfile(path, partial / path.name)
    if licence:
        (partial / "LICENCE-ID").write_text(f"{licence}\n")
    partial.rename(to)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    packages = [(name, unpack_debian, DESKTOP_FONT, licence) for name, licence in DEBIAN.items()]
    packages += [(f"@fontsource/{name}", unpack_npm, WHOLE_SCRIPT, OFL) for name in FONTSOURCE]
    for name, unpack, wanted, licence in packages:
        folder = corpus / name.lstrip("@").replace("/", "-")
        if not folder.exists():
            with tempfile.TemporaryDirectory() as scratch:
                unpack(name, Path(scratch))
                keep_fonts(Path(scratch), wanted, licence, folder)
            print(folder)


if __name__ == "__main__":
    main()
