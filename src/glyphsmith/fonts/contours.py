"""Turns what HarfBuzz draws back into what the designer stored, with one winding for all fonts."""

from typing import Any

from glyphsmith.outlines.outline import Bounds, Command, Contour, Outline, Point


def drawn(font: Any, glyph_id: int) -> Outline:
    """Exactly as a HarfBuzz font draws it."""
    return Outline.record(lambda pen: font.draw_glyph_with_pen(glyph_id, pen))


def read_outline(font: Any, glyph_id: int) -> Outline:
    contours = [compacted(contour) for contour in drawn(font, glyph_id).contours]
    return _counter_clockwise([contour for contour in contours if len(points_of(contour)) > 2])


def points_of(contour: Contour) -> list[Point]:
    return [point for _, points in contour for point in points if point is not None]


def compacted(contour: Contour) -> Contour:
    """Without the closing line and the on-curve points that TrueType only implies."""
    commands: list[Command] = []
    for operator, points in contour[:-1]:
        if operator == "qCurveTo" and _implied_between(commands[-1], points[0]):
            commands[-1] = (operator, commands[-1][1][:-1] + points)
        else:
            commands.append((operator, points))
    if commands[-1] == ("lineTo", commands[0][1]):
        commands.pop()
    return (*commands, ("closePath", ()))


def _implied_between(command: Command, control: Point) -> bool:
    operator, points = command
    if operator != "qCurveTo":
        return False
    before, joint = points[-2:]
    return bool(before[0] + control[0] == 2 * joint[0] and before[1] + control[1] == 2 * joint[1])


def signed_area(points: list[Point]) -> float:
    """Of the control polygon: positive when it runs counter-clockwise."""
    edges = zip(points, points[1:] + points[:1], strict=True)
    return sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in edges) / 2


def _counter_clockwise(contours: list[Contour]) -> Outline:
    """Each island turns on its own, since a mirrored component runs against its neighbours."""
    polygons = [points_of(contour) for contour in contours]
    areas = [signed_area(polygon) for polygon in polygons]
    backwards = [area < 0 for area in areas]
    if len(set(backwards)) > 1:
        for island in islands([box_of(polygon) for polygon in polygons]):
            turn = sum(areas[member] for member in island) < 0
            for member in island:
                backwards[member] = turn
    return Outline(
        tuple(
            Outline((contour,)).reversed().contours[0] if turn else contour
            for contour, turn in zip(contours, backwards, strict=True)
        )
    )


def box_of(points: list[Point]) -> Bounds:
    xs, ys = zip(*points, strict=True)
    return Bounds(min(xs), min(ys), max(xs), max(ys))


def islands(boxes: list[Bounds]) -> list[list[int]]:
    """The boxes' indices, grouped so that no box touches one of another group."""
    groups: list[list[int]] = []
    for index, box in enumerate(boxes):
        near = [group for group in groups if any(_touch(box, boxes[other]) for other in group)]
        groups = [group for group in groups if group not in near]
        groups.append(sorted([index, *(member for group in near for member in group)]))
    return groups


def _touch(a: Bounds, b: Bounds) -> bool:
    return a.left <= b.right and b.left <= a.right and a.bottom <= b.top and b.bottom <= a.top
