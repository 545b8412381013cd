"""The separate marks on a page, and their measurements."""

import itertools
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sensors.pages.morphology import Plane, packed
from sensors.support.jit import inlined, lean_kernel

STROKE_EDGE = 0.28
"""A stroke ends where its ink falls to this share of the boldest: low enough for a fading pen."""
HIGHEST_THRESHOLD = 0.6
"""However coarse the grain, ink above this share of the boldest is kept."""
DOT, STRAIGHT, ONCE_ROUND = 3.5, 1.4, 4.25
"""A dot's size in pens, a straight stroke's length in sizes, and an outline's edges in sides."""
SOLID = 2.25
"""The most edges of a solid mark, in sides: a convex one has just 2."""
MARGIN = 8
"""The margins, where the edge of a box may show, are an eighth of the page."""
PEER = 0.6
"""A mark with this share of the writing's height, or of its ink, is on a par with it."""
OUTRUNS, DWARFS = 1.3, 3
"""A line or a mark outruns the writing, or dwarfs it, at so many times its size."""
HAIRBREADTH = 0.1
"""Strokes within this share of the writing's size of each other were meant to touch."""
MOST_MARKS = 20_000
"""Only this many marks, the longest, are kept. A page with more is covered in grain."""
_Y, _START, _STOP, _LINK, _EDGES = range(5)
"""Columns of a run of ink."""


class Mark(NamedTuple):
    """A patch of ink, or several taken together. `bottom` and `right` are just outside it."""

    numbers: tuple[int, ...]
    top: int
    left: int
    bottom: int
    right: int
    area: int = 0
    edges: int = 0
    """Sides of pixels at which ink meets paper."""
    peak: int = 0
    inner: int = 0
    """The area that is not in the page's margins."""

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def extent(self) -> int:
        """The longer side of its box."""
        return max(self.bottom - self.top, self.right - self.left)

    @property
    def length(self) -> float:
        """How far the pen travelled: half the outline, which pixel sides overstate by 4/π."""
        return self.edges * np.pi / 8

    @property
    def pen(self) -> float:
        """The mean width of its strokes."""
        return self.area / self.length

    @property
    def is_dot(self) -> bool:
        """Whether it is a spot or a filled shape, as opposed to a stroke."""
        return self.extent < DOT * self.pen

    @property
    def is_solid(self) -> bool:
        """Whether it is a dot without the bays and holes that even a very bold figure has."""
        return self.is_dot and self.edges < SOLID * (self.height + self.width)

    @property
    def is_straight(self) -> bool:
        """Whether it is one stroke with no bend to speak of."""
        return self.length < STRAIGHT * self.extent

    @property
    def is_outline(self) -> bool:
        """Whether it goes once round its box, as an O or a square does."""
        return abs(self.edges / (self.height + self.width) - ONCE_ROUND) < 0.75

    @property
    def region(self) -> tuple[slice, slice]:
        """Its box, as an index into the page."""
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def gaps(self, other: "Mark") -> tuple[int, int]:
        """The rows and the columns between two marks' boxes; negative where they overlap."""
        return (
            max(self.top, other.top) - min(self.bottom, other.bottom),
            max(self.left, other.left) - min(self.right, other.right),
        )

    def inset(self, shape: tuple[int, ...]) -> int:
        """Its distance from the nearest edge of a page of this shape."""
        return min(self.top, self.left, shape[0] - self.bottom, shape[1] - self.right)


class Marks(NamedTuple):
    """Each pixel's mark number (0 for paper), and the marks of ink above `threshold`."""

    numbers: NDArray[np.int32]
    marks: list[Mark]
    threshold: int
    unused: Iterator[int]
    """Numbers for the pieces of marks that are cut."""

    def covered(self, mark: Mark) -> NDArray[np.bool_]:
        """Which pixels of a mark's box belong to it."""
        numbers = self.numbers[mark.region]
        return np.isin(numbers, mark.numbers) if mark.numbers[1:] else numbers == mark.numbers[0]

    def has_corner(self, mark: Mark) -> bool:
        """Whether a mark comes near a corner of its box, as no ring does."""
        own, reach = self.covered(mark), mark.extent // 9 + 1
        return any(own[::y, ::x][:reach, :reach].any() for y in (1, -1) for x in (1, -1))


def find_marks(ink: Plane, threshold: int) -> Marks:
    """Number the patches of ink above `threshold`, and measure them. The longest comes first."""
    numbers, table, runs = labelling_room(*ink.shape)
    count = label(packed(ink), threshold, numbers, table, runs)
    longest = (-table[:count, 5]).argsort(kind="stable")[:MOST_MARKS]
    rows = zip(longest.tolist(), table[longest].tolist(), strict=True)
    marks = [Mark((place + 1,), *row) for place, row in rows]
    return Marks(numbers, marks, threshold, itertools.count(count + 1))


def labelling_room(height: int, width: int) -> tuple[NDArray[np.int32], ...]:
    """What `label` fills: the pixels' numbers, a table of `Mark`s from `top` on, and the runs."""
    most = (width + 1) // 2
    return (
        np.empty((height, width), np.int32),
        np.empty(((height + 1) // 2 * most + 1, len(Mark._fields) - 1), np.int32),
        np.empty((height * most, 5), np.int32),
    )


def split_off(marks: Marks, whole: Mark, rows: NDArray, columns: NDArray) -> Mark:
    """Give some of a mark's pixels, counted from its corner, a new number, as a mark."""
    rows, columns = rows + whole.top, columns + whole.left
    marks.numbers[rows, columns] = number = next(marks.unused)
    box = int(rows.min()), int(columns.min()), int(rows.max()) + 1, int(columns.max()) + 1
    return Mark((number,), *box, len(rows), whole.edges * len(rows) // whole.area + 1, whole.peak)


def join(marks: Iterable[Mark]) -> Mark:
    """Several marks as one."""
    numbers, tops, lefts, bottoms, rights, areas, edges, peaks, inners = zip(*marks, strict=True)
    box = min(tops), min(lefts), max(bottoms), max(rights)
    every = tuple(number for some in numbers for number in some)
    return Mark(every, *box, sum(areas), sum(edges), max(peaks), sum(inners))


def typical(marks: list[Mark], measure: str) -> float:
    """The median of a measure, by the marks' length and ink, so that specks count for little."""
    weights = [mark.edges * mark.peak for mark in marks]
    remaining = sum(weights) / 2
    for value, weight in sorted(zip(map(attrgetter(measure), marks), weights, strict=True)):
        if (remaining := remaining - weight) < 0:
            return value
    raise ValueError("there are no marks")


@inlined
def stroke_threshold(level: int, floor: int) -> int:
    """What is ink, on a page whose boldest ink is `level` and whose grain reaches `floor`."""
    return int(min(max(STROKE_EDGE * level, floor), HIGHEST_THRESHOLD * level))


@inlined
def _margin(side: int) -> int:
    """The width of a margin, which on a small page is a few pixels."""
    return max(side // MARGIN, min(side // 5, 5))


@lean_kernel
def label(ink: Plane, threshold: int, numbers: NDArray, table: NDArray, runs: NDArray) -> int:
    """Number the 8-connected patches in reading order, measure them in `table`, and count them."""
    height, width = ink.shape
    count, above, beside = 0, _margin(height), _margin(width)
    for y in range(height):
        for x in range(width):
            numbers[y, x] = 0
    for run in range(_find_runs(ink, threshold, runs)):
        y, start, stop, earlier = (
            runs[run, _Y],
            runs[run, _START],
            runs[run, _STOP],
            runs[run, _LINK],
        )
        if earlier == run:
            for field in range(table.shape[1]):
                table[count, field] = 0
            table[count, 0], table[count, 1] = y, start
            count += 1
        number = count if earlier == run else numbers[runs[earlier, _Y], runs[earlier, _START]]
        mark, tones, owners, peak = (
            table[number - 1],
            ink[y, start:],
            numbers[y, start:],
            np.uint8(0),
        )
        for x in range(stop - start):
            owners[x], peak = number, max(peak, tones[x])
        mark[1], mark[2], mark[3] = min(mark[1], start), y + 1, max(mark[3], stop)
        mark[4] += stop - start
        mark[5] += runs[run, _EDGES]
        mark[6] = max(mark[6], peak)
        if above <= y < height - above:
            mark[7] += max(min(stop, width - beside) - max(start, beside), 0)
    return count


@inlined
def _find_runs(ink: Plane, threshold: int, runs: NDArray) -> int:
    """List the rows' runs of ink. Each but a patch's first is linked to an earlier one of it."""
    height, width = ink.shape
    count = upper = 0
    for y in range(height):
        first, boldest, x = count, np.uint8(0), 0
        for column in range(width):
            boldest = max(boldest, ink[y, column])
        while boldest > threshold and x < width:
            while x < width and ink[y, np.uint64(x)] <= threshold:
                x += 1
            start = x
            while x < width and ink[y, np.uint64(x)] > threshold:
                x += 1
            if x == start:
                break
            run = runs[count]
            run[_Y], run[_START], run[_STOP], run[_LINK] = y, start, x, count
            run[_EDGES] = 2 * (x - start + 1)
            while upper < first and runs[upper, _STOP] < start:
                upper += 1
            for other in range(upper, first):
                if runs[other, _START] > x:
                    break
                run[_EDGES] -= 2 * (min(x, runs[other, _STOP]) - max(start, runs[other, _START]))
                one, another = _first_run(runs, other), _first_run(runs, count)
                runs[max(one, another), _LINK] = min(one, another)
            count += 1
        upper = first
    return count


@inlined
def _first_run(runs: NDArray, run: int) -> int:
    """Follow the links to their end, shortening them on the way."""
    while runs[run, _LINK] != run:
        runs[run, _LINK] = runs[runs[run, _LINK], _LINK]
        run = int(runs[run, _LINK])
    return run
