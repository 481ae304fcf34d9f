import random
import unicodedata
from dataclasses import fields, replace
from functools import cache

import numpy as np
import pytest
import safetensors.numpy
from fontTools.pens.cu2quPen import Cu2QuPen
from scipy import ndimage

from glyphsmith.assembly.assembling import assemble, assemble_into
from glyphsmith.assembly.collecting import collect
from glyphsmith.assembly.contacts import contact
from glyphsmith.assembly.labelling import label, pieces
from glyphsmith.assembly.library import Library
from glyphsmith.assembly.parts import Parts
from glyphsmith.assembly.paths import Path
from glyphsmith.assembly.shapes import Edge
from glyphsmith.assembly.skeleton import skeleton_of
from glyphsmith.assembly.slots import slots_of
from glyphsmith.engine import StyleRequest
from glyphsmith.fonts.container import open_font
from glyphsmith.glyph import Method
from glyphsmith.imaging.canvas import Frame, Script
from glyphsmith.model.engine import bundled_engine
from glyphsmith.model.style import Style
from glyphsmith.outlines.outline import Outline
from glyphsmith.outlines.tracing import trace
from glyphsmith.structure.check import check_structure
from tests.support.fonts import box, noto
from tests.support.images import drawn, overlap, wobbled

SYLLABLES = [
    unicodedata.normalize("NFC", initial + vowel + final)
    for initial in "ᄀᄂᄃᄆᄇᄉᄋᄒ"
    for vowel in "ᅡᅣᅥᅦᅩᅮᅳᅱ"
    for final in ("", *"ᆨᆫᆯᆷᆸ")
]
random.Random(0).shuffle(SYLLABLES)
MISSING, KNOWN = SYLLABLES[:24], SYLLABLES[24:]
HAN = "江河池沙沖注油泊治沿波泳洋洗活流浪海消液清湖記計訓詞話語試誌課談論調仁付代任休住何作使例信"


@cache
def face():
    return open_font(noto("serif-kr", "".join(SYLLABLES) + "갖" + HAN + "汪詁")).faces[0]


def designed(char):
    place = Frame().to_canvas(Script.HANGUL, face().upem, face().advance(char))
    return face().outline(char).transformed(place)


def traced(char):
    return trace(wobbled(drawn(designed(char))))


@cache
def library(chars=tuple(KNOWN)):
    return collected({char: designed(char) for char in chars})


def collected(outlines):
    return collect(list(outlines), lambda char: (outlines[char], 108), "ko")


def slots_filled(made):
    return sum(choice.group for choice in made.chosen)


def operators(contour):
    return tuple(operator for operator, _ in contour)


def test_each_jamo_has_as_many_source_strokes_wherever_it_stands():
    counts = {}
    for code in range(ord("가"), ord("힣") + 1, 37):
        names, slots = slots_of(chr(code)), skeleton_of(chr(code), "ko").slots
        for name, count in zip(names, np.bincount(slots), strict=True):
            counts.setdefault(name, []).append(count)
    # The source draws ㅉ in two ways.
    del counts["ᄍ"]
    assert len(counts) == 18 + 21 + 27
    assert all(len(set(found)) == 1 for found in counts.values())


def test_an_ideograph_is_cut_between_its_halves_not_at_the_widest_gap():
    assert np.bincount(skeleton_of("河", "ja").slots)[0] == 3
    left, right = skeleton_of("謝", "ja").boxes
    assert left[2] < 55 and right[0] < 55


def test_parts_that_are_drawn_as_one_stay_together():
    ring = box(15, 40, 65, 100) + box(22, 47, 58, 93).reversed()
    corners = [(95, 20), (103, 20), (103, 110), (95, 110), (95, 74), (72, 74), (72, 67), (95, 67)]
    lines = (("lineTo", (corner,)) for corner in corners[1:])
    vowel = Outline(((("moveTo", (corners[0],)), *lines, ("closePath", ())),))
    apart = ring + vowel
    joined = trace(drawn(apart + box(60, 67, 80, 74)))
    skeleton = skeleton_of("머", "ko")
    assert pieces(apart, label(Edge.of(apart), skeleton)) == {0b01: ring, 0b10: vowel}
    assert list(pieces(joined, label(Edge.of(joined), skeleton))) == [0b11]


def test_new_syllables_are_the_designers_contours_and_the_right_syllable():
    made = {char: whole.path.outline() for char in MISSING if (whole := assemble(library(), char))}
    assert len(made) >= 0.8 * len(MISSING)
    own = {operators(contour) for char in KNOWN for contour in designed(char).contours}
    assert all(operators(c) in own for outline in made.values() for c in outline.contours)
    images = np.stack([drawn(outline) for outline in made.values()])
    truths = np.stack([drawn(designed(char)) for char in made])
    assert np.mean([*map(overlap, images, truths)]) > 0.7
    assert np.mean([verdict.passed for verdict in check_structure(images, truths)]) > 0.85


def test_a_jamo_that_the_font_never_shows_is_traced_and_the_rest_is_reused():
    assert assemble(library(), "갖") is None
    mixed = assemble_into(library(), "갖", traced("갖"), "ko")
    assert slots_filled(mixed) == 0b011
    assert overlap(mixed.path.image(), drawn(designed("갖"))) > 0.7


@pytest.mark.parametrize("char", "汪詁")
def test_an_ideograph_takes_its_radical_from_the_font(char):
    mixed = assemble_into(library(tuple(HAN)), char, traced(char), "ko")
    assert slots_filled(mixed) == 0b01
    assert overlap(mixed.path.image(), drawn(designed(char))) > 0.7


def test_a_wrong_glyph_in_the_font_gives_no_parts():
    wrong = {"간": "붐", "몰": "샤", "헤": "낙"}
    found = collected({c: designed(wrong.get(c, c)) for c in [*SYLLABLES[:100], *wrong]}).parts
    givers = {chr(code) for code in found.codes[found.parts[:, 0]]}
    assert len(givers) > 70
    assert not givers & wrong.keys()


def test_a_part_that_reads_as_another_jamo_is_never_offered():
    parts = library().parts
    rows = [(d, g, parts.path(part)) for part, (d, g) in enumerate(parts.parts[:, :2].tolist())]
    victim = parts.by_names["ᅣ",][0]
    rows[victim] = (*rows[victim][:2], parts.path(parts.by_names["ᅡ",][0]))
    spoiled = Parts.of(parts.chars, parts.strokes, parts.profiles, rows)
    learned = Library.learn(spoiled, np.zeros(len(parts.chars)), "ko")
    assert victim in library().offered("야")
    assert victim not in learned.offered("야")
    assert learned.habits.sound.mean() > 0.9


def test_contacts_have_a_gap_a_way_out_and_a_depth():
    stem = Path.of(box(50, 10, 58, 100)).sides()
    near, crossing = (Path.of(box(20, 50, right, 58)).sides() for right in (49, 70))
    assert contact(near, stem) == pytest.approx((1, -1, 0))
    assert contact(stem, near) == pytest.approx((1, 1, 0))
    assert contact(crossing, stem).gap < 0
    assert contact(crossing, stem).buried == pytest.approx(4.5, abs=0.8)


def test_parts_that_the_font_keeps_apart_are_pushed_apart_or_refused():
    def crowded(char, pixels):
        means = library().layout.means.copy()
        means[0] += pixels
        habits = library().habits._replace(slack=np.full((3, 2), 0.01))
        layout = replace(library().layout, means=means)
        return assemble(replace(library(), layout=layout, habits=habits), char)

    def shapes(outline):
        return ndimage.label(drawn(outline) > 0.4)[1]

    made = [whole.path.outline() for n in range(0, 40, 2) if (whole := crowded("마", n))]
    assert 8 < len(made) < 20
    assert {shapes(outline) for outline in made} == {shapes(designed("마"))} == {2}


@pytest.mark.parametrize("char", "몸헤")
def test_a_path_is_its_outline(char):
    cubic = designed(char)
    quadratic = Outline.record(lambda pen: cubic.draw(Cu2QuPen(pen, 0.05)))
    for outline in (cubic, quadratic):
        assert Path.of(outline).outline() == outline
        assert overlap(Path.of(outline).image(), drawn(outline)) > 0.98


def test_withheld_glyphs_lend_nothing():
    chars = [library().parts.chars[d] for d in np.unique(library().parts.parts[:, 0])[:12]]
    without = library().without(chars)
    donors = {without.parts.parts[c.part, 0] for x in chars for c in assemble(without, x).chosen}
    assert not {without.parts.chars[donor] for donor in donors} & set(chars)
    assert not without.layout.weights[:, np.isin(without.parts.chars, chars)].any()


def test_a_stored_library_assembles_the_same_outlines():
    def outlines(source):
        return [whole.path.outline() for char in MISSING if (whole := assemble(source, char))]

    arrays = safetensors.numpy.load(safetensors.numpy.save(library().to_arrays("parts.")))
    assert outlines(Library.from_arrays(arrays, "parts.", "ko")) == outlines(library())
    assert Library.from_arrays(arrays, "other.", "ko") is None
    # Version 1 stored the parts, and weights that are no longer needed.
    first = {field.name: getattr(library().parts, field.name) for field in fields(Parts)}
    first["weights"] = np.zeros_like(first["profiles"])
    assert outlines(Library.from_arrays(first, "", "ko")) == outlines(library())


def test_few_glyphs_or_glyphs_without_parts_make_no_library():
    assert collected({char: designed(char) for char in KNOWN[:4]}) is None
    assert collected(dict.fromkeys(KNOWN[:60], box(20, 20, 100, 100))) is None
    assert collected({"가": Outline(), "A": box(0, 0, 9, 9)}) is None


def test_a_character_without_slots_is_left_alone():
    assert assemble(library(), "A") is None
    assert assemble_into(library(), "一", box(10, 60, 118, 68), "ko") is None


def test_the_engine_assembles_what_it_can_and_keeps_the_fonts_advance():
    engine = bundled_engine()
    font = noto("serif-kr", "".join(KNOWN[:120]))
    style = engine.encode_style(StyleRequest(font, chars="가", tune="off"))
    # The self-test tries both ways, and reports the one that will be used.
    own, (test,) = style.description.scripts[Script.HANGUL], engine.self_tests(style)
    used = own.assembled.likeness if own.assembles else own.likeness
    assert own.assembled.likeness > 0.7
    assert test.overlap == pytest.approx(used, abs=0.03)
    assert not own.model_copy(update={"likeness": own.assembled.likeness + 0.1}).assembles
    # This font is the source itself, which the model may draw better than it could any other.
    style.description.scripts[Script.HANGUL] = own.model_copy(update={"likeness": 0.7})
    wanted = [*MISSING[:6], "갖", "쨪"]
    glyphs = list(engine.generate(Style.from_bytes(style.to_bytes()), wanted))
    assert [glyph.method for glyph in glyphs[:6]].count(Method.ASSEMBLE) >= 5
    assert {glyph.advance for glyph in glyphs} == {face().advance("가")}
    for glyph in glyphs[:6]:
        assert glyph.outline.bounds == pytest.approx(face().outline(glyph.char).bounds, abs=50)
    confidence = np.median([glyph.confidence for glyph in glyphs[:6]])
    assert confidence == pytest.approx(own.assembled.likeness, abs=0.12)
    assert glyphs[-2:] == list(engine.generate(style, wanted[-2:]))
