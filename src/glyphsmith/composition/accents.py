"""Sets marks on letters.

Where a mark goes is taken from the font's anchors if it has them, then from where the font puts
other marks on the same letter, and last from the letter's shape.
"""

from functools import cached_property
from statistics import median

from glyphsmith.composition import carving, ink, joints, marks
from glyphsmith.composition.letters import DOTTED, Letters
from glyphsmith.composition.marks import Mark, Place, Spelling, accented_letters, script_of
from glyphsmith.composition.norms import norms
from glyphsmith.composition.seats import Seat, seat
from glyphsmith.composition.stock import OWN, Stock, Stocked
from glyphsmith.glyph import NewGlyph
from glyphsmith.outlines.outline import Outline

# Vietnamese sets these beside the peak of a circumflex.
_BESIDE_CIRCUMFLEX = (marks.ACUTE, marks.GRAVE, marks.HOOK)
_STACKED_SCALE = 0.85


class Accents:
    def __init__(self, letters: Letters) -> None:
        self.letters = letters

    @cached_property
    def stock(self) -> Stock:
        return Stock(self.letters)

    @property
    def unit(self) -> float:
        return self.letters.cap_height

    def letter(self, char: str, spelled: Spelling) -> NewGlyph:
        letters, root = self.letters, spelled.root
        shape, done = self._start(spelled)
        advance, confidence = float(letters.advance(root)), 1.0
        for mark in spelled.marks:
            if mark in done and spelled.marks.count(mark) == 1:
                continue
            above = [other for other in done if other.place is Place.ABOVE]
            if mark.place is Place.ABOVE and above:
                added = self._stacked(mark, above[-1], shape, root)
            elif (
                mark in (marks.TONOS, marks.GRAVE) and root.isupper() and script_of(root) == "GREEK"
            ):
                added = self._before(mark, shape)
                room = 0 if letters.face.cell_width else max(0, -added.shape.bounds.left)
                shape, advance = shape.moved(room), advance + room
                added = Stocked(added.shape.moved(room), added.confidence)
            else:
                added = self.placed(mark, root)
            shape += added.shape
            confidence = min(confidence, added.confidence)
            done.append(mark)
        if root != "t" and {marks.SIDE_CARON, marks.HORN}.intersection(done):
            shape, advance = self._with_room(shape, advance)
        return letters.finished(char, shape, advance, confidence, root)

    def mark_alone(self, char: str, mark: Mark) -> NewGlyph:
        """A combining mark stands over the o before it; a spacing one stands in its own width."""
        stocked, letters = self.stock.get(mark, False), self.letters
        width = letters.face.cell_width or (
            letters.advance("o") if "o" in letters else 0.8 * self.unit
        )
        shape = stocked.shape
        if mark.joins and mark.place is not Place.SHOULDER:
            shape = joints.hung(shape, carving.box(bottom=0), 0, self.unit)
        shape = shape.moved(0, letters.x_height * (mark.place in (Place.ABOVE, Place.SHOULDER)))
        if char == mark.combining:
            x = -width / 2 if mark.place in (Place.ABOVE, Place.BELOW) else -0.12 * width
            return letters.finished(char, shape.moved(x), 0, stocked.confidence)
        width = letters.face.cell_width or shape.bounds.width + 0.2 * self.unit
        shape = shape.moved(width / 2 - ink.middle(shape)[0])
        return letters.finished(char, shape, width, stocked.confidence)

    def _start(self, spelled: Spelling) -> tuple[Outline, list[Mark]]:
        """The font's letter that needs least added, such as â for ấ, and the marks that it has."""
        root, first = spelled.root, spelled.marks[0]
        for mark in spelled.marks[::-1] if len(spelled.marks) > 1 else ():
            ready = accented_letters().get(Spelling(root, (mark,)), "")
            is_innermost = mark is first or mark.place is not first.place
            keeps_dot = root in DOTTED and mark.place is not Place.ABOVE
            if is_innermost and not keeps_dot and ready in self.letters.own:
                return self.letters[ready], [mark]
        is_capped = any(mark.place is Place.ABOVE for mark in spelled.marks)
        return self.letters.dotless(root) if is_capped else self.letters[root], []

    def placed(self, mark: Mark, root: str) -> Stocked:
        letters, body = self.letters, self.letters[root]
        where = seat(letters, root, mark.place)
        anchored = self._anchored(mark, root)
        has_capital_form = where.capital and (mark, True) in self.stock.lifted
        if anchored and not has_capital_form and self._sits_well(anchored, mark, root, where):
            return Stocked(anchored, OWN)
        stocked = self.stock.get(mark, where.capital)
        shape = stocked.shape.moved(self._seat_x(root, mark.place, where), where.y)
        if mark.place is Place.SHOULDER:
            shape = joints.pressed(shape, body, self.unit)
        elif mark.joins:
            shape = joints.hung(shape, body, where.y, self.unit)
        elif mark.place is Place.SIDE:
            shape = self._beside(shape, body)
        elif mark.place is Place.ABOVE:
            shape = self._over(shape, root)
        return Stocked(shape, stocked.confidence)

    def _anchored(self, mark: Mark, root: str) -> Outline:
        """The font's combining mark where its anchors put it; empty if they do not."""
        letters = self.letters
        if mark.place is Place.ABOVE and root in "iі" and "ı" in letters.own:
            root = "ı"
        if mark.combining not in letters.own or root not in letters.own:
            return Outline()
        offset = letters.face.mark_offset(root, mark.combining)
        if offset is None:
            return Outline()
        return letters.straightened(letters.outline(mark.combining).moved(*offset))

    def _sits_well(self, shape: Outline, mark: Mark, root: str, where: Seat) -> bool:
        if mark.joins:
            return ink.touches(shape, self.letters[root])
        # The anchor of i is above its dot, which has gone.
        highest = (0.22 if root in DOTTED else 0.4) * self.unit
        return mark.place is not Place.ABOVE or 0 < shape.bounds.bottom - where.y < highest

    def _seat_x(self, root: str, place: Place, where: Seat) -> float:
        def seat_under(shape: Outline, mark: Mark) -> float:
            return ink.middle(shape)[0] - self.stock.expected(mark, where.capital).x

        kin = [mark for mark in marks.COMMON if mark.place is place]
        by_anchor = [seat_under(s, mark) for mark in kin if (s := self._anchored(mark, root))]
        by_example = [
            seat_under(found.shape, mark)
            for mark in kin
            for found in self.stock.lifted.get((mark, where.capital), ())
            if found.root == root
        ]
        return median(by_anchor or by_example or [where.x(norms("marks").axes)])

    def _over(self, shape: Outline, root: str) -> Outline:
        """Narrowed if it would overhang a narrow letter, and raised clear of any swash."""
        widest = 1.15 * self.letters.advance(root)
        if shape.bounds.width > widest > 0:
            shape = carving.scaled(shape, max(0.75, widest / shape.bounds.width), 1)
        return shape.moved(
            0, max(0, ink.rise_to_clear(shape, self.letters.dotless(root), 0.015 * self.unit))
        )

    def _beside(self, shape: Outline, body: Outline) -> Outline:
        """Moved up and out until it is clear of the letter."""
        gap = 0.06 * self.unit
        halo = carving.emboldened(shape, gap, gap)
        for step in range(16):
            nudge = step * gap / 4, min(step, 8) * gap / 5
            if not ink.touches(halo.moved(*nudge), body):
                break
        return shape.moved(*nudge)

    def _stacked(self, mark: Mark, under: Mark, shape: Outline, root: str) -> Stocked:
        where = seat(self.letters, root, Place.ABOVE)
        stocked = self.stock.get(mark, mark is not marks.TONOS)
        top = carving.scaled(stocked.shape, _STACKED_SCALE, _STACKED_SCALE)
        left, right = ink.reach(shape, where.y + 0.08 * self.unit, shape.bounds.top)
        x = (left + right) / 2 + ink.middle(top)[0] / 2
        if under is marks.CIRCUMFLEX and mark in _BESIDE_CIRCUMFLEX:
            x = right - 0.1 * top.bounds.width
        top = carving.centred(top, x, 0)
        floor = carving.box(
            top=where.y + 0.06 * self.unit, left=-9 * self.unit, right=9 * self.unit
        )
        rise = max(
            ink.rise_to_clear(top, obstacle, 0.045 * self.unit) for obstacle in (shape, floor)
        )
        return Stocked(top.moved(0, rise), 0.9 * stocked.confidence)

    def _before(self, mark: Mark, body: Outline) -> Stocked:
        """Greek capitals carry their accent at the upper left."""
        stocked = self.stock.get(mark, False)
        shape = stocked.shape.moved(0, 1.02 * self.unit - stocked.shape.bounds.top)
        edge = ink.reach(body, shape.bounds.bottom + 0.3 * shape.bounds.height, self.unit)[0]
        return Stocked(
            shape.moved(edge - 0.05 * self.unit - shape.bounds.right), stocked.confidence
        )

    def _with_room(self, shape: Outline, advance: float) -> tuple[Outline, float]:
        """Widened for a mark at the right, or squeezed if the font is monospaced."""
        box = shape.bounds
        needed = box.right - 0.03 * self.unit
        if needed <= advance or not self.letters.face.cell_width:
            return shape, max(advance, needed)
        scale = (box.width - (needed - advance)) / box.width
        return shape.transformed((scale, 0, 0, 1, box.left * (1 - scale), 0)), advance
