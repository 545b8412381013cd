"""The boxes of a form or a grid, found among a page's straight lines."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median

import numpy as np
from PIL import Image, ImageDraw

from sensors.pages.light import Ink
from sensors.pages.lines import KNOTS, LIKE, Line
from sensors.pages.marks import DOT, PEER, Mark, Marks, find_marks
from sensors.pages.morphology import Plane
from sensors.pages.squares import Squares

CORNER = 5
"""Pixels by which a box's side may stop short of the next, beside their thickness."""
SMALLEST_BOX = 12
"""Pixels along the side of a box."""
FILLS, FITS, SAME_SIZE = 0.7, 0.9, 0.8
"""The share of its bounds that a tilted box fills, that a figure spans, and that its twin has."""
ASKEW, PERSPECTIVE = 0.06, 0.2
"""The slope by which a box's side may differ from the rest, and more for the longest line."""
FEWEST_EMPTY = 5
"""So many boxes are a form even with nothing in them. Fewer must be in a row, unlike panes."""


def joined_lines(lines: list[Line], shape: tuple[int, ...]) -> list[Line]:
    """The lines that cross several such lines, or end at both ends on one or at the edge."""
    if len(lines) < 4:
        return []
    lines = _alike(lines)
    while min(level := sum(line.is_level for line in lines), len(lines) - level) >= 2:
        drawn = [_drawn([a for a in lines if a.is_level == way], shape, CORNER) for way in (0, 1)]
        kept = [line for line in lines if _meets(line, drawn[not line.is_level])]
        if len(kept) == len(lines):
            return lines
        lines = kept
    return []


def find_boxes(lines: list[Line], strokes: list[Mark], shape: tuple[int, ...]) -> list[Mark]:
    """The spaces that joined lines enclose, if they are boxes for the strokes to be written in."""
    if not lines:
        return []
    spaces = find_marks(~_drawn(lines, shape, 1), 0).marks
    thickness = np.median([line.thickness for line in lines])
    boxes = [
        space
        for space in spaces
        if space.area > FILLS * space.height * space.width
        and min(space.height, space.width) > max(2 * DOT * thickness, SMALLEST_BOX)
    ]
    closed = [(box.height, box.width) for box in boxes if box.inset(shape)]
    if len(closed) < (1 if all(line.is_straight for line in lines) else FEWEST_EMPTY):
        return []
    usual = np.median(closed, axis=0)  # A grid may be cropped just inside its outer lines.
    boxes = [
        box
        for box in boxes
        if box.inset(shape)
        or (len(closed) > 1 and np.allclose((box.height, box.width), usual, 1 - SAME_SIZE))
    ]
    is_row = len(boxes) > 1 and max(box.top for box in boxes) < min(box.y for box in boxes)
    return boxes if is_row or len(boxes) >= FEWEST_EMPTY or filled(boxes, strokes) else []


def find_combs(lines: list[Line]) -> Iterator[tuple[list[Line], list[Mark]]]:
    """The lines and the boxes of each comb: even teeth that stand on a level line."""
    upright = sorted((line for line in lines if not line.is_level), key=lambda it: it.course[-1])
    for base in lines:
        if not base.is_level or base.length < FEWEST_EMPTY * SMALLEST_BOX:
            continue
        teeth = [line for line in upright if _stands_on(line, base)]
        length = median([tooth.length for tooth in teeth] or [0])
        teeth = [tooth for tooth in teeth if abs(tooth.length - length) < CORNER]
        pitches = np.diff([tooth.course[-1] for tooth in teeth])
        if len(pitches) > 2 and np.ptp(pitches) < CORNER and pitches.min() > SMALLEST_BOX:
            height = int(max(length, pitches.mean()))
            yield [base, *teeth], [_between(*pair, height) for pair in pairwise(teeth)]


def find_frames(found: Marks) -> list[Mark]:
    """The marks that are boxes though not of straight lines, having round corners, say.

    They are squarish outlines of one size, at least two of them with a figure inside.
    """
    outlines = [
        mark for mark in found.marks if mark.is_outline and mark.extent > 2 * DOT * mark.pen
    ]
    strokes = [mark for mark in found.marks if not mark.is_dot]
    if len(outlines) < 2:
        return []
    tallest = max(outline.height for outline in outlines)
    frames = [it for it in outlines if it.height > SAME_SIZE * tallest and found.has_corner(it)]
    inside = [stroke for stroke in strokes if 1 / 3 < stroke.height / tallest < SAME_SIZE]
    return frames if len({*filled(frames, inside)}) >= 2 else []


def filled(boxes: list[Mark], strokes: list[Mark]) -> list[Mark]:
    """The box of each stroke that is written in one, and is no diagonal or bar across it."""
    return [
        box
        for stroke, box in zip(strokes, boxes_of(strokes, boxes), strict=True)
        if box and max(stroke.height / box.height, stroke.width / box.width) < FITS
    ]


def without_remains(ink: Ink, lines: list[Line]) -> Ink:
    """The ink without the marks that lie wholly along lines that have been rubbed out."""
    numbers = find_marks(ink.plane, ink.floor).numbers
    is_clear = np.zeros(numbers.max() + 1, bool)
    is_clear[numbers[_drawn(lines, numbers.shape, CORNER - 1) == 0]] = True
    return Ink(ink.plane * is_clear[numbers], ink.floor)


def boxes_of(marks: list[Mark], boxes: list[Mark]) -> list[Mark | None]:
    """For each mark, the smallest box that its middle is in, or None."""
    homes: list[Mark | None] = [None] * len(marks)
    if not boxes or not marks:
        return homes
    x, y = np.array([(mark.x, mark.y) for mark in marks]).T
    first, last = y.min(), y.max()
    level = [box for box in boxes if box.top <= last and first < box.bottom]
    squares = Squares(marks, int(median([box.extent for box in level] or [1])))
    for box in sorted(level, key=lambda box: box.area):
        for at in squares.near(box):
            if box.top <= y[at] < box.bottom and box.left <= x[at] < box.right:
                homes[at] = homes[at] or box
    return homes


def innermost(boxes: list[Mark]) -> list[Mark]:
    """The boxes but those that are round another, as a page's border is."""
    squares = Squares(boxes, int(median([box.extent for box in boxes] or [1])))

    def holds(box: Mark, other: Mark) -> bool:
        return other.area < box.area and box.gaps(other) == (-other.height, -other.width)

    return [box for box in boxes if not any(holds(box, boxes[at]) for at in squares.near(box))]


def _alike(lines: list[Line]) -> list[Line]:
    """Leave out strokes from one line to another, which seldom have the lines' tilt and ink."""
    weights = [line.length**2 for line in lines]
    tilt, strength = np.average([(line.tilt, line.strength) for line in lines], 0, weights)
    longest = max(line.length for line in lines)

    def is_alike(line: Line) -> bool:
        is_parallel = abs(line.tilt - tilt) < ASKEW + PERSPECTIVE * line.length / longest
        return is_parallel and strength / 2 < line.strength < LIKE * strength

    return [line for line in lines if line.length > PEER * longest or is_alike(line)]


def _stands_on(tooth: Line, base: Line) -> bool:
    foot, reach = tooth.course[-1], CORNER + base.thickness
    is_over = base.start - reach < foot < base.stop + reach
    is_square = abs(tooth.tilt - base.tilt) * tooth.length < 2
    return is_over and is_square and abs(np.interp(foot, *base.points.T) - tooth.stop) < reach


def _between(tooth: Line, next_tooth: Line, height: int) -> Mark:
    left, right = int(tooth.course[-1]), int(next_tooth.course[-1])
    return Mark((0,), tooth.stop - height, left, tooth.stop, right, height * (right - left))


def _meets(line: Line, others: Plane) -> bool:
    height, width = others.shape
    shares = np.linspace(0, KNOTS - 1, line.length // CORNER + 2)
    x, y = (np.interp(shares, range(KNOTS), knots).astype(int) for knots in line.points.T)
    is_on = others[y.clip(0, height - 1), x.clip(0, width - 1)] > 0
    crossings = np.count_nonzero(is_on[1:] > is_on[:-1]) + is_on[0]
    at_edge = line.start <= CORNER, line.stop >= others.shape[line.is_level] - CORNER
    return bool(crossings >= 3 or (is_on[[0, -1]] | at_edge).all())


def _drawn(lines: list[Line], shape: tuple[int, ...], spread: int) -> Plane:
    """The lines, widened by `spread` on each side and lengthened to close their corners."""
    image = Image.new("L", (shape[1], shape[0]))
    draw = ImageDraw.Draw(image)
    for line in lines:
        points = line.points[::4]
        way = (points[-1] - points[0]) / line.length * (CORNER + line.thickness)
        points[0] -= way
        points[-1] += way
        draw.line(points.ravel().tolist(), 255, int(line.thickness) + 2 * spread)
    return np.asarray(image)
