"""Whether fitted contours cross, which they can where two edges ran a fraction of a pixel apart."""

import numpy as np

from glyphsmith.outlines.compiled import kernel
from glyphsmith.outlines.plane import Segments, cross, cubic_handles, is_line, point_at

PIECES = 6


@kernel
def has_crossing(segments: Segments) -> bool:
    count = len(segments)
    paths, boxes = np.empty((count, PIECES + 1), np.complex128), np.empty((count, 4))
    pieces = np.empty(count, np.int64)
    for i in range(count):
        a, d = segments[i, 0], segments[i, 3]
        b, c = cubic_handles(a, segments[i, 1], segments[i, 2], d)
        pieces[i] = 1 if is_line(segments, i) else PIECES
        boxes[i, 0], boxes[i, 1], boxes[i, 2], boxes[i, 3] = a.real, a.imag, a.real, a.imag
        for step in range(pieces[i] + 1):
            point = paths[i, step] = point_at(a, b, c, d, step / pieces[i])
            boxes[i, 0], boxes[i, 2] = min(boxes[i, 0], point.real), max(boxes[i, 2], point.real)
            boxes[i, 1], boxes[i, 3] = min(boxes[i, 1], point.imag), max(boxes[i, 3], point.imag)
        for j in range(i + 1):
            if boxes[i, 0] > boxes[j, 2] or boxes[j, 0] > boxes[i, 2]:
                continue
            if boxes[i, 1] > boxes[j, 3] or boxes[j, 1] > boxes[i, 3]:
                continue
            for u in range(pieces[i]):
                p, q = paths[i, u], paths[i, u + 1]
                for v in range(pieces[j]):
                    r, s = paths[j, v], paths[j, v + 1]
                    if (
                        cross(q - p, r - p) * cross(q - p, s - p) < -1e-12
                        and cross(s - r, p - r) * cross(s - r, q - r) < -1e-12
                    ):
                        return True
    return False
