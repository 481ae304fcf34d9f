"""A folder of raw fonts with every kind of fault, cut from Noto."""

from functools import cache
from itertools import product
from string import ascii_letters, ascii_lowercase, digits

from glyphsmith.fonts.container import open_font
from tests.support.fonts import ASCII, box, build_font, loaded, noto, saved, wrapped

LETTERS = ascii_letters + digits + "?"
MARKUP = "<img src=x onerror=alert(1)>"
_NOT_LATIN = "ΓΔΘΛΞΠΣΦΨΩδζθλξπσφψωБДЖЗИЛЦЧШЩЪЫЭЮЯбджзлцчшщъыэюя§¶«»©®£¥±×÷¤¬¼"


def named(font, family, style="Regular"):
    font = loaded(font)
    font["name"].names = []
    for name_id, text in ((1, family), (2, style)):
        font["name"].setName(text, name_id, 3, 1, 0x409)
    return saved(font)


def redrawn(family, changes, design="sans", **axes):
    """Noto's letters, with `changes` mapping some to another character or to an outline."""
    face = open_font(noto(design, ASCII + _NOT_LATIN, **axes)).faces[0]
    shown = {char: changes.get(char, char) for char in LETTERS}
    outlines = {c: face.outline(s) if isinstance(s, str) else s for c, s in shown.items()}
    return build_font(outlines, family=family)


@cache
def raw_fonts():
    """Twelve sound faces in six families, and then the faulty ones."""
    fonts = {}
    families = zip(
        ("Alder Sans", "Birch Sans", "Cedar", "Dogwood Serif", "Elm Serif", "Fir"),
        product(("sans", "serif"), ((400, 100), (800, 100), (250, 65))),
        strict=True,
    )
    for (family, (design, (weight, width))), slope in product(families, ("", "-italic")):
        chars = ASCII + ("áčĎçÅåèÍ" if weight == 400 else "")
        font = noto(design + slope, chars, wght=weight, wdth=width)
        style = "Italic" if slope else "Regular"
        fonts[f"{family.split()[0].lower()}{slope}.ttf"] = named(font, family, style)
    serif = open_font(noto("serif", ASCII, wght=600)).faces[0]
    small = {
        c: serif.outline(c.upper()).transformed((0.8, 0, 0, 0.8, 0, 0)) for c in ascii_lowercase
    }
    mixed = {"k": "g", "g": "k", "R": box(80, 0, 560, 700)}
    return fonts | {
        "copy.woff": wrapped(named(fonts["alder.ttf"], "Borrowed"), "woff"),
        "small-caps.ttf": redrawn("Small", small, "serif", wght=600),
        "mixed-up.ttf": redrawn("Mixed", mixed, wght=600),
        "symbols.ttf": redrawn(MARKUP, dict(zip(LETTERS, _NOT_LATIN, strict=True))),
        "twins.ttf": redrawn("Twins", {"b": "a"}),
        "junk.otf": b"junk",
    }


def font_folder(folder, names=None):
    folder.mkdir(parents=True, exist_ok=True)
    for name in names or raw_fonts():
        (folder / name).write_bytes(raw_fonts()[name])
    return folder
