"""Gathers the curation experiments' fonts from unpacked Debian packages.

    python benchmarks/curation/corpus.py PACKAGES corpus/curation

PACKAGES holds one `dpkg-deb -x` folder each for texlive-fonts-extra and the fonts-* packages that
labels.tsv names. A few faces are taken from each family. TeX's Type 1 fonts are converted slot by
slot, as old collections were, which gives real dingbats and foreign alphabets on the Latin letters.
"""

import argparse
import shutil
import zlib
from collections import defaultdict
from pathlib import Path

import freetype
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen

MOST = {".pfb": 5, ".otf": 10, ".ttf": 10, ".ttc": 1}
# These hold a different design in every file.
MIXED = ("qualitype", "fonts-woowa-bm", "fonts-nanum-extra")
ADOBE_PLATFORM = 7


def family_folder(path: Path, packages: Path) -> str:
    parts = path.relative_to(packages).parts
    if parts[0] != "texlive-fonts-extra":
        return parts[0]
    return parts[parts.index("fonts") + 3]


def convert(source: Path, target: Path) -> None:
    face = freetype.Face(str(source))
    face.set_charmap(next(m for m in face.charmaps if m.platform_id == ADOBE_PLATFORM))
    slots = {code: index for code in range(0x20, 0x7F) if (index := face.get_char_index(code))}
    programs, metrics = {}, {}
    for name, index in {".notdef": 0, **{f"c{code}": i for code, i in slots.items()}}.items():
        face.load_glyph(index, freetype.FT_LOAD_NO_SCALE)
        advance = max(0, face.glyph.metrics.horiAdvance)
        face.glyph.outline.decompose(
            pen := T2CharStringPen(advance, None),
            move_to=lambda a, pen: pen.moveTo((a.x, a.y)),
            line_to=lambda a, pen: pen.lineTo((a.x, a.y)),
            conic_to=lambda *_: None,
            cubic_to=lambda a, b, c, pen: pen.curveTo((a.x, a.y), (b.x, b.y), (c.x, c.y)),
        )
        programs[name] = pen.getCharString(optimize=False)
        metrics[name] = (advance, face.glyph.metrics.horiBearingX)
    builder = FontBuilder(face.units_per_EM, isTTF=False)
    builder.font.recalcBBoxes = builder.font.recalcTimestamp = False
    builder.updateHead(created=3_600_000_000, modified=3_600_000_000)
    builder.setupGlyphOrder(list(programs))
    builder.setupCharacterMap({code: f"c{code}" for code in slots})
    builder.setupCFF(source.stem, {}, programs, {})
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader(ascent=face.ascender, descent=face.descender)
    family, style = ((n or b"").decode("latin-1") for n in (face.family_name, face.style_name))
    builder.setupNameTable({"familyName": family or source.stem, "styleName": style or "Regular"})
    builder.save(target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", type=Path)
    parser.add_argument("corpus", type=Path)
    arguments = parser.parse_args()
    families = defaultdict(list)
    for package in arguments.packages.iterdir():
        if package.name.startswith(("fonts-", "texlive-")):
            for path in package.rglob("*"):
                if path.suffix in MOST and not path.is_symlink() and "/doc/" not in str(path):
                    families[family_folder(path, arguments.packages)].append(path)
    for family, paths in sorted(families.items()):
        paths = [path for path in paths if path.suffix != ".pfb"] or paths
        if family == "fonts-noto-core":
            paths = [path for path in paths if "Thai" in path.name or "Symbols" in path.name]
        paths.sort(key=lambda path: (zlib.crc32(path.name.encode()), path))
        (folder := arguments.corpus / family).mkdir(parents=True, exist_ok=True)
        for path in paths[: None if family in MIXED else MOST[paths[0].suffix]]:
            if path.suffix == ".pfb":
                convert(path, folder / f"{path.stem}.otf")
            else:
                shutil.copyfile(path, folder / path.name)


if __name__ == "__main__":
    main()
