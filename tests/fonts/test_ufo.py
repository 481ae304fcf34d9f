import pytest
import ufoLib2

from glyphsmith.errors import FontError, InputError
from glyphsmith.fonts.ufo import open_ufo, write_ufo
from tests.support.extension import face_of, new_glyph
from tests.support.fonts import box, noto
from tests.support.ufos import ufo_from


@pytest.fixture(params=["serif", "serif-kr"], ids=["quadratic", "cubic"])
def source(request, tmp_path):
    ufo = ufo_from(noto(request.param, "Tco\u0301"))
    ufo["c"].appendAnchor({"name": "top", "x": 280, "y": 520})
    ufo["acutecomb"].appendAnchor({"name": "_top", "x": -250, "y": 520})
    ufo.newGlyph("es").unicodes = [ord("с")]
    ufo["es"].getPen().addComponent("c", (1, 0, 0, 1, 10, 0))
    ufo.newGlyph("ccaron").unicodes = [ord("č")]
    ufo.groups["public.kern2.round"] = ["c", "o"]
    ufo.kerning.update({("T", "public.kern2.round"): -70, ("c", "T"): -20})
    ufo.features.text = "# the designer's own"
    ufo.save(path := tmp_path / "Source.ufo")
    return path


def files(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_a_source_reads_like_a_font(source):
    face = open_ufo(source).faces[0]
    assert face.chars == set("Tco\u0301с")
    assert face.outline("с").bounds == face.outline("c").moved(10).bounds
    assert face.mark_offset("c", "\u0301") == (530, 0)


def test_new_glyphs_go_into_a_copy_with_anchors_and_kerning(source):
    before = files(source)
    c = open_ufo(source).faces[0].outline("c")
    glyph = new_glyph("č", c + box(200, 600, 400, 720), 500, base="c")
    write_ufo(source, [glyph], out := source.with_name("Out.ufo"))

    assert files(source) == before
    changed = {path.name for path, data in before.items() if files(out)[path] != data}
    assert changed == {"ccaron.glif", "contents.plist", "groups.plist", "kerning.plist"}
    face, ufo = open_ufo(out).faces[0], ufoLib2.Font.open(out)
    assert face.outline("č").bounds == glyph.outline.bounds
    assert face.mark_offset("č", "\u0301") == (530, 200)
    assert len(ufo["ccaron.1"][0]) == len(ufo["c"][0])
    assert ufo.groups["public.kern2.round"] == ["c", "o", "ccaron.1"]
    assert ufo.kerning["ccaron.1", "T"] == -20


def test_thai_gets_anchors_that_stack(source):
    thai = face_of(noto("sans-thai", "ที่"))
    glyphs = [new_glyph(char, thai.outline(char), thai.advance(char)) for char in "ที่"]
    write_ufo(source, glyphs, out := source.with_name("Out.ufo"))
    face = open_ufo(out).faces[0]
    assert face.mark_offset("ท", "\u0e35")[0] > 0
    assert face.mark_offset("\u0e35", "\u0e48")[1] > 100


def test_nothing_is_overwritten(source):
    with pytest.raises(InputError, match="already exists"):
        write_ufo(source, [new_glyph("ř")], source)
    with pytest.raises(InputError, match="cannot write"):
        write_ufo(source, [new_glyph("ř")], source.parent / "absent" / "Out.ufo")


def test_a_damaged_source_is_refused(source):
    (source / "glyphs" / "c.glif").write_text("<glyph")
    with pytest.raises(FontError, match="UFO is damaged"):
        open_ufo(source)
