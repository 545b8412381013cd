"""Choosing the marks that make the drawing, without specks, frames and things at the edge."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sensors.ink.marks import Mark, covered, find_marks, join
from sensors.ink.morphology import Plane, corners, dilate, pool, quantile, rim

SMALLEST_CLUTTERED_PAGE = 40
"""A page with fewer pixels along its side has no room for anything but the figure."""


class Figure(NamedTuple):
    """A drawing on its page: the pixels that `numbers` gives to `mark`."""

    ink: Plane
    numbers: NDArray[np.int32]
    mark: Mark
    threshold: int
    longest: Mark

    @property
    def stands_alone(self) -> bool:
        """Whether it is made of pen strokes, and lies clear of the page's edge."""
        mark, shape = self.mark, self.ink.shape
        return (
            self.longest.length > 5 * self.longest.pen
            and mark.extent > max(0.02 * max(shape), 8)
            and not mark.touches_edge(shape)
        )


def find_figure(ink: Plane, floor: int, photographed: bool, tries: int = 3) -> Figure | None:
    """The drawing on a page of ink, or None. Ink up to `floor` is the paper's grain.

    The strongest marks may be a frame or dirt, with the drawing fainter than they are. So marks
    that look like those are rubbed out, and stay out if that uncovers a drawing.
    """
    level = int(ink.max())
    if level <= floor:
        return None
    side = max(ink.shape)
    threshold = _threshold(ink, level, floor)
    numbers, marks = find_marks(ink, threshold, bridge=side // 300)
    marks = _inked(marks, level)
    if marks[0].extent > 0.9 * side and marks[0].length > 15 * side and level < 128:
        return None  # A faint pattern over the whole page.
    if tries and side >= SMALLEST_CLUTTERED_PAGE:
        for suspect, mask in _suspects(ink > threshold, numbers, marks, photographed):
            cleaned = np.where(dilate(mask.view(np.uint8), 2 + side // 200), 0, ink)
            behind = find_figure(cleaned, max(3 * floor, level // 8), photographed, tries - 1)
            if behind and behind.stands_alone and _is_separate(behind.mark, suspect):
                return behind
    if _is_clutter(marks, ink.shape, photographed):
        return None
    return Figure(ink, numbers, _gather(marks), threshold, marks[0])


def _threshold(ink: Plane, level: int, floor: int) -> int:
    """Low enough for the faint end of a stroke, but above whatever lies all over the page."""
    if max(ink.shape) < SMALLEST_CLUTTERED_PAGE:
        return int(min(max(0.3 * level, 0.7 * floor), 0.5 * level))
    cells = pool(ink, max(ink.shape) // 40 + 1)
    weak = cells[cells <= 0.6 * level]
    clutter = quantile(weak, 0.85) if weak.size else 0
    edge = int(rim(ink).max())  # A shadow or a printed line runs off the page.
    if edge <= 0.6 * level and max(ink.shape) >= 64:
        clutter = max(clutter, edge)
    return int(min(max(0.25 * level, 1.3 * clutter, 0.7 * floor), 0.6 * level))


def _inked(marks: list[Mark], level: int) -> list[Mark]:
    """Leave out smudges and writing that shows through from the back."""
    return [mark for mark in marks if mark.peak >= 0.4 * level]


def _suspects(
    inked: NDArray[np.bool_], numbers: NDArray[np.int32], marks: list[Mark], photographed: bool
) -> list[tuple[Mark, NDArray[np.bool_]]]:
    """Things that may be no part of the drawing, each with its pixels."""
    height, width = inked.shape
    for mark in marks[:3]:
        if mark.bottom - mark.top > 0.7 * height and mark.right - mark.left > 0.7 * width:
            frame = _frame(covered(numbers, mark) & inked)
            if frame is not None:
                return [(mark, frame)]
    outer = [
        mark
        for mark in marks
        if mark.touches_edge(inked.shape)
        or max((mark.bottom - mark.top) / height, (mark.right - mark.left) / width) > 0.85
    ]
    if outer:
        inner = numbers[height // 8 : -(height // 8) or None, width // 8 : -(width // 8) or None]
        inside = np.bincount(inner.ravel(), minlength=numbers.max() + 1)
        outer = [
            mark
            for mark in outer
            if inside[mark.numbers[0]] < 0.05 * mark.area  # It keeps to the margins.
            or (photographed and mark.touches_edge(inked.shape))
            or _is_band(mark, inked.shape)
        ]
    if not outer and all(mark.is_dot or mark.extent < 0.02 * max(inked.shape) for mark in marks):
        outer = marks
    return [(join(outer), covered(numbers, join(outer)))] if outer else []


def _is_band(mark: Mark, shape: tuple[int, ...]) -> bool:
    """Whether a mark is a solid strip along a whole edge, as beside a letterboxed screenshot."""
    top, left, bottom, right = mark.top, mark.left, shape[0] - mark.bottom, shape[1] - mark.right
    box = (mark.bottom - mark.top) * (mark.right - mark.left)
    return (top, left, bottom, right).count(0) == 3 and mark.area > 0.95 * box


def _frame(mask: NDArray[np.bool_]) -> NDArray[np.bool_] | None:
    """The pixels of a mark that form a four-sided frame, if it has one."""
    points = corners(mask)
    reach = max(mask.shape) // 50 + 1
    starts, ways = points, np.roll(points, -1, axis=0) - points
    along = starts + np.linspace(0, 1, 40)[:, None, None] * ways
    rows, columns = np.rint(along).astype(int).T
    lengths = np.hypot(*ways.T)
    if lengths.min() < 0.4 * min(mask.shape):
        return None
    if dilate(mask.view(np.uint8), reach)[rows, columns].mean(axis=1).min() < 0.95:
        return None
    pixels = np.argwhere(mask)
    normals = ways[:, ::-1] * (1, -1) / lengths[:, None]
    depth = np.abs(pixels @ normals.T - (starts * normals).sum(axis=1)).min(axis=1)
    thickness = (depth < 0.12 * max(mask.shape)).sum() / lengths.sum()
    if thickness > 0.07 * max(mask.shape):
        return None
    in_frame = depth <= 1.5 * thickness + reach
    joined = pixels[~in_frame]
    if len(joined) and np.ptp(joined, axis=0).max() > 0.68 * lengths.max():
        return None  # What reaches from side to side, as in a window or an envelope, is one figure.
    frame = np.zeros_like(mask)
    frame[tuple(pixels[in_frame].T)] = True
    return frame


def _is_separate(drawing: Mark, suspect: Mark) -> bool:
    """Whether a suspect is plainly not one more stroke of the drawing."""
    if max(drawing.gaps(suspect)) > 0.25 * drawing.extent or suspect.peak > 2 * drawing.peak:
        return True
    return drawing.extent < 0.88 * suspect.extent


def _is_clutter(marks: list[Mark], shape: tuple[int, ...], photographed: bool) -> bool:
    """Whether even the longest mark is only a streak from the edge or dust."""
    longest, side = marks[0], max(shape)
    is_streak = longest.length < 1.6 * longest.extent and longest.touches_edge(shape)
    if photographed and is_streak and longest.peak < 110 and min(shape) > 0.5 * side > 32:
        return True
    if longest.extent < (0.02 if photographed and longest.is_dot else 0.006) * side:
        return True
    if len(marks) >= 30:
        return longest.length < 4 * marks[len(marks) // 4].length and longest.extent < side / 10
    return join(marks).extent > 45 * longest.extent


def _gather(marks: list[Mark]) -> Mark:
    """Start from the longest mark and add the others that belong with it."""
    main, *others = marks
    if not others:
        return main
    figure = join([mark for mark in marks if mark.length >= 0.5 * main.length])
    others = [mark for mark in others if mark.length < 0.5 * main.length]
    dots = []
    for mark in others:
        if mark.is_dot or mark.extent < 0.08 * figure.extent:
            dots.append(mark)
        elif max(mark.gaps(figure)) <= min(figure.extent, 3 * mark.extent):
            figure = join([figure, mark])
    return join([figure, *_own_dots(dots, figure, min(main.pen, figure.extent / 8))])


def _own_dots(dots: list[Mark], figure: Mark, pen: float) -> list[Mark]:
    """The dots that this pen could have made within the figure, over it or under it."""
    # The dot of an i may be far above it. Those of a winding figure such as ä are closer.
    is_simple = figure.length < 2 * figure.extent
    above, below = (1.0, 0.45) if is_simple else (0.5, 0.3)
    near: list[Mark] = []
    strays: list[Mark] = []
    for dot in dots:
        rows, columns = (gap / figure.extent for gap in dot.gaps(figure))
        is_near = rows <= (above if dot.top < figure.top else below) and columns <= 0.25
        (near if is_near else strays).append(dot)
    near = [dot for dot in near if dot.area >= 0.3 * pen**2 - 1]
    if len(strays) < (2 if is_simple else 1):
        return near
    # The page is dirty, so a dot beyond the figure must be much bigger than the dirt.
    dirt = max(dot.area for dot in strays)
    is_speckled = len(strays) >= 4
    return [
        dot for dot in near if dot.area > 2.5 * dirt or not (is_speckled or any(dot.gaps(figure)))
    ]
