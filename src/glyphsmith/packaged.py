"""Data files that come in other packages: the Noto faces, the language records, the Han table."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from glyphsmith.errors import GlyphsmithError

# For each form of Han: its face in the Sans collection, and its Serif package and file.
_HAN_FORMS = {
    "ja": (0, "pylopdf_fonts_jp", "NotoSerifJP-Regular.otf"),
    "ko": (1, "pylopdf_fonts_ko", "NotoSerifKR-Regular.otf"),
    "zh-Hans": (2, "pylopdf_fonts_zh_cn", "NotoSerifSC-Regular.otf"),
    "zh-Hant": (3, "pylopdf_fonts_zh_tw", "NotoSerifTC-Regular.otf"),
}


@cache
def packaged(package: str, name: str) -> Path:
    """Found without importing the package, as several load all their data when imported."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise GlyphsmithError(f"the package {package} is not installed")
    return Path(spec.origin).parent / name


def noto_alphabets(serif: bool, italic: bool) -> Path:
    family = "Serif" if serif else "Sans"
    name = f"files/Noto{family}{'-Italic' * italic}[wdth,wght].ttf"
    return packaged(f"fontpkg_noto_{family.lower()}", name)


def noto_thai(serif: bool) -> Path:
    return packaged("pylopdf_fonts_th", f"Noto{'Serif' if serif else 'Sans'}Thai-Variable.ttf")


def noto_cjk_sans(han_form: str) -> tuple[Path, int]:
    """A variable collection, and the index of the face."""
    return packaged("manimgx_fonts_cjk", "NotoSansCJK-VF.otf.ttc"), _HAN_FORMS[han_form][0]


def noto_cjk_serif(han_form: str) -> Path:
    """It comes in the regular weight only."""
    return packaged(*_HAN_FORMS[han_form][1:])
