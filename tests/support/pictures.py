"""Pictures of characters and of lines, clean and as a phone would take them."""

import io
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from glyphsmith.fonts.face import Face
from glyphsmith.imaging.rasteriser import rasterise
from tests.support.images import overlap


def _packaged(package, name):
    return str(Path(find_spec(package).origin).parent / name)


SERIF = _packaged("fontpkg_noto_serif", "files/NotoSerif[wdth,wght].ttf")
SANS = _packaged("fontpkg_noto_sans", "files/NotoSans[wdth,wght].ttf")
ITALIC = _packaged("fontpkg_noto_serif", "files/NotoSerif-Italic[wdth,wght].ttf")
CJK = _packaged("pylopdf_fonts_jp", "NotoSerifJP-Regular.otf")


def _font(path, size):
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


def letter(char, font=SERIF, size=100):
    """Black on white. Every letter of one size has the same canvas and baseline."""
    image = Image.new("L", (size * 3 // 2,) * 2, 255)
    ImageDraw.Draw(image).text((size * 0.75, size), char, 0, _font(font, size), anchor="ms")
    return image


def line(text, font=SERIF, size=64, heading="", tracking=0):
    """`tracking` is added to every advance, in ems."""
    face = _font(font, size)
    image = Image.new("L", (int(face.getlength(text)) + 2 * size, size * 7 // 2), 255)
    draw = ImageDraw.Draw(image)
    for i, char in enumerate(text):
        x = size + face.getlength(text[: i + 1]) - face.getlength(char) + i * tracking * size
        draw.text((x, size * 2.4), char, 0, face, anchor="ls")
    draw.text((size * 1.5, size), heading, 0, _font(font, size * 2 // 3), anchor="ls")
    return image


def photographed(image, tilt=3, seed=0):
    """Tilted, blurred, dim and noisy, with a shadow across one side."""
    image = image.rotate(tilt, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
    tone = np.asarray(image.filter(ImageFilter.GaussianBlur(0.9))) / 255
    y, x = np.indices(tone.shape) / image.width
    light = (0.7 - 0.15 * x) * (1 - 0.2 * (1 + np.tanh((x + y / 2 - 0.7) * 40)))
    noise = np.random.default_rng(seed).normal(0, 0.012, tone.shape)
    grey = np.clip((0.2 + 0.8 * tone) * light + noise, 0, 1)
    return Image.fromarray((grey[..., None] * (255, 245, 225)).astype(np.uint8))


def saved(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def likeness(face, font, char):
    """The overlap of a captured glyph with the pictured one, lined up sideways only."""
    images = []
    for each in (face, Face(Path(font).read_bytes())):
        outline, scale = each.outline(char), 80 / each.upem
        middle = (outline.bounds.left + outline.bounds.right) / 2
        images.append(rasterise(outline, (scale, 0, 0, scale, 64 - middle * scale, 36)))
    return overlap(*images)
