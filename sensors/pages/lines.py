"""Tracing long thin lines, which may tilt and curl, and rubbing them out."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from sensors.pages.light import FAINTEST_INK, Ink
from sensors.pages.morphology import Plane
from sensors.support.jit import inlined, lean_kernel

KNOTS = 25
"""A line's course is kept at this many evenly spaced points."""
STEEPEST = 0.45
"""The greatest tilt of a line, as a slope: about 25°."""
SHORTEST, WIDEST = (16, 1 / 50), (4, 1 / 100)
"""The least length and the greatest width of a line, in pixels and as a share of the page."""
RULED, FREEHAND = (0.3, 1 / 400), (0.5, 1 / 100)
"""The wobble of a ruled line and of a steady hand's, in pixels and as a share of its length."""
FAINTEST = 12
"""Lines are traced down to a twelfth of the page's boldest ink."""
SWERVE, IN_LINE = 1.3, 2.75
"""Pixels by which a line's next row, and its next piece, may miss its course."""
LIKE, SETTLED = 1.38, 8
"""Ink this many times a line's width or tone is a stroke, once the line has so many rows."""
LONGEST_BREAK = 4
"""Pixels for which a line may fade out, and more once it is long."""
MEMORY = 40
"""Pixels over which a line's direction is averaged. Print bends more slowly, and a pen faster."""
ADDED = 0.5
"""Where a line has this much more ink than usual, a stroke lies on it."""

_SHARES = np.linspace(0, 1, KNOTS)
_START, _STOP, _CLEAR, _STRENGTH, _THICKNESS, _WOBBLE, _COURSE = range(7)
"""Columns in the kernels' table of lines. `_CLEAR` is the share that no stroke lies on."""


@dataclass(frozen=True, eq=False)
class Line:
    """A line down the page or, if `is_level`, across it, with the two axes swapped.

    It runs from row `start` to just before `stop`, through the columns in `course`. `strength` is
    its usual ink, and `wobble` its usual distance from a straight line.
    """

    is_level: bool
    start: int
    stop: int
    course: NDArray[np.float64]
    strength: int
    thickness: float
    wobble: float

    @property
    def length(self) -> int:
        return self.stop - self.start

    @cached_property
    def tilt(self) -> float:
        """Its slope, which is the same for two lines at right angles."""
        return (self.course[-1] - self.course[0]) / self.length * (1 if self.is_level else -1)

    @property
    def is_straight(self) -> bool:
        """Whether it was made with a ruler, allowing for a lens."""
        return self.wobble < RULED[0] + RULED[1] * self.length

    @property
    def is_steady(self) -> bool:
        """Whether it is as straight as a careful hand makes a line."""
        return self.wobble < FREEHAND[0] + FREEHAND[1] * self.length

    def continues(self, other: "Line") -> bool:
        """Whether it lies on the way that another line would go on."""
        if other.is_level != self.is_level or abs(other.tilt - self.tilt) * self.length > IN_LINE:
            return False
        end, at = (-1, other.stop) if self.start > other.start else (0, other.start)
        slope = (other.course[-1] - other.course[0]) / other.length
        return bool(abs(other.course[end] + slope * (self.start - at) - self.course[0]) < IN_LINE)

    @property
    def points(self) -> NDArray[np.float64]:
        """(KNOTS, 2) places on the page, as x and y."""
        along = self.start + _SHARES * (self.length - 1)
        return np.column_stack((along, self.course) if self.is_level else (self.course, along))


def find_lines(page: Ink) -> list[Line]:
    """The thin lines, level or upright, down to those that are fainter than any writing."""
    ink, side = page.plane, max(page.plane.shape)
    faintest = max(page.floor * 2 // 3, int(ink.max()) // FAINTEST)
    shortest = max(SHORTEST[0], int(SHORTEST[1] * side))
    widest = int(WIDEST[0] + WIDEST[1] * side)
    lines = []
    for is_level, view in enumerate((ink, np.ascontiguousarray(ink.T))):
        table = np.empty((ink.size // shortest + 1, _COURSE + KNOTS))
        traced, course = np.zeros(view.shape, np.bool_), np.empty(len(view))
        count = _trace(view, faintest, shortest, widest, traced, course, table)
        knots = np.empty((3, KNOTS))
        _measure(view, table[:count], _smoothing(4), _smoothing(1), widest // 2 + 2, knots)
        for row in table[:count].copy():
            start, stop, _, strength, thickness, wobble = row[:_COURSE].tolist()
            ends = int(start), int(stop)
            lines.append(
                Line(bool(is_level), *ends, row[_COURSE:], int(strength), thickness, wobble)
            )
    return lines


def rub_out(ink: Plane, lines: list[Line]) -> Plane:
    """The ink without the lines. Strokes that cross a line, or are darker than it, are kept."""
    for is_level in (True, False):
        ink = np.array(ink.T, order="C")
        for line in lines:
            if line.is_level == is_level:
                _rub(ink, line.start, line.stop, line.course, line.strength, line.thickness)
    return ink


@lean_kernel
def _measure(
    ink: Plane, table: NDArray, bending: NDArray, straight: NDArray, reach: int, room: NDArray
) -> None:
    """Smooth the course of each line in `table`, and fill in its strength, thickness and wobble."""
    width, knots, totals, crests = ink.shape[1], room[0], room[1], room[2]
    for row in range(len(table)):
        line, wobble = table[row], 0.0
        for knot in range(KNOTS):
            knots[knot] = line[_COURSE + knot]
        for knot in range(KNOTS):
            x = ruled = 0.0
            for other in range(KNOTS):
                x += knots[other] * bending[other, knot]
                ruled += knots[other] * straight[other, knot]
            line[_COURSE + knot], wobble = x, wobble + abs(knots[knot] - ruled)
            y, middle = (
                int(line[_START] + _SHARES[knot] * (line[_STOP] - line[_START] - 1)),
                round(x),
            )
            totals[knot] = crests[knot] = 0
            for column in range(max(middle - reach, 0), min(middle + reach + 1, width)):
                totals[knot] += ink[y, column]
            for column in range(middle - 1, middle + 2):
                crests[knot] = max(crests[knot], ink[y, min(max(column, 0), width - 1)])
        # The middle of the knots at which the line is in the clear, and not under a stroke.
        usual = int(line[_CLEAR] * KNOTS / 2)
        line[_STRENGTH], line[_WOBBLE] = _ranked(crests, usual), wobble / KNOTS
        line[_THICKNESS] = max(_ranked(totals, usual) / max(line[_STRENGTH], 1), 1)


@inlined
def _ranked(values: NDArray, rank: int) -> float:
    """The value that would have this place if they were sorted."""
    found = 0.0
    for at in range(len(values)):
        below = 0
        for other in range(len(values)):
            below += values[other] < values[at]
        found = max(found, values[at]) if below <= rank else found
    return found


@cache
def _smoothing(degree: int) -> NDArray[np.float64]:
    """The matrix that takes values at the knots to the polynomial that fits them best."""
    basis = np.linalg.qr(np.vander(_SHARES, degree + 1))[0]
    return basis @ basis.T


@lean_kernel
def _trace(
    ink: Plane,
    faintest: int,
    shortest: int,
    widest: int,
    traced: NDArray[np.bool_],
    course: NDArray[np.float64],
    table: NDArray[np.float64],
) -> int:
    """Follow each thin ridge down the page; list the long ones in `table`, and count them.

    An alpha-beta filter predicts the next column, and carries the line on under a stroke.
    """
    height, width = ink.shape
    count = 0
    for top in range(height - shortest + 1):
        boldest, broad = np.uint8(0), 0
        for column in range(width):
            boldest = max(boldest, ink[top, column])
        for column in range(width if boldest > faintest else 0):
            if ink[top, column] <= faintest or column < broad or traced[top, column]:
                continue
            broad = column  # No line begins in a broad stroke, so that is passed over whole.
            while broad < width and ink[top, broad] > boldest // 2:
                broad += 1
            if broad - column > widest:
                continue
            broad = 0
            x, slope, usual, tone, seen, last, faded = float(column), 0.0, 0.0, 0.0, 0, top, 0
            for y in range(top, height):
                x += slope
                if not -1 < x < width or abs(slope) > STEEPEST + 2 / (seen + 1):
                    break
                crest = near = min(int(x + 0.5), width - 1)
                for beside in range(max(near - 1, 0), min(near + 2, width)):
                    if ink[y, beside] > ink[y, crest]:
                        crest = beside
                left, right, half = crest, crest + 1, ink[y, crest] // 2
                while left > 0 and ink[y, left - 1] > half and right - left <= widest:
                    left -= 1
                while right < width and ink[y, right] > half and right - left <= widest:
                    right += 1
                miss = (left + right - 1) / 2 - x
                if seen < 3 and traced[y, (left + right - 1) // 2]:
                    break
                faded = faded + 1 if ink[y, crest] <= faintest else 0
                is_like = not seen or (abs(miss) < SWERVE and right - left < LIKE * (usual + 1))
                is_darker = seen > SETTLED and ink[y, crest] > LIKE * (tone + FAINTEST_INK)
                if not faded and is_like and not is_darker and right - left <= widest:
                    seen, last = seen + 1, y
                    k = min(seen + 3, MEMORY)
                    x += miss * (2 * (2 * k - 1) / (k * (k + 1)) if seen > 1 else 1)
                    slope += miss * 6 / (k * (k + 1)) * (seen > 1)
                    usual += (right - left - usual) / min(seen, MEMORY)
                    tone += (ink[y, crest] - tone) / min(seen, MEMORY)
                    for beside in range(max(left - 1, 0), min(right + 1, width)):
                        traced[y, beside] = True
                elif faded > LONGEST_BREAK + min(seen // 12, 20) or y - last >= 2 * seen:
                    break
                course[y] = x
            length = last + 1 - top
            if (
                length >= shortest
                and seen > min(length / 2, length / 4 + MEMORY)
                and count < len(table)
            ):
                line = table[count]
                line[_START], line[_STOP], line[_CLEAR] = top, last + 1, seen / length
                for knot in range(KNOTS):
                    line[_COURSE + knot] = course[top + knot * (length - 1) // (KNOTS - 1)]
                count += 1
    return count


@lean_kernel
def _rub(
    ink: Plane, start: int, stop: int, course: NDArray, strength: int, thickness: float
) -> None:
    """Clear a band along one line, a little past its ends so as to take in a box's corners."""
    height, width = ink.shape
    half, usual = int(thickness / 2 + 1.6), thickness * strength
    for y in range(max(start - 2 * half - 1, 0), min(stop + 2 * half + 1, height)):
        share = (y - start) * (KNOTS - 1) / (stop - 1 - start)
        knot = min(max(int(share), 0), KNOTS - 2)
        x = int(course[knot] + (share - knot) * (course[knot + 1] - course[knot]) + 1.5) - 1
        left, right, crossing = x - half - 1, x + half + 1, 0
        if left >= 0 and right < width:  # A stroke that crosses shows on both sides, at any lean.
            for lean in range(-2 * half, 2 * half + 1):
                if abs(lean) <= y < height - abs(lean):
                    crossing = max(crossing, min(ink[y - lean, left], ink[y + lean, right]))
        first, last, total = max(left + 1, 0), min(right, width), 0.0
        for column in range(first, last):
            total += ink[y, column]
        if total < usual + min(ADDED * usual, 1.2 * strength) + 20:  # No stroke lies along it.
            usual += (total - usual) / MEMORY
            for column in range(first, last):
                ink[y, column] = min(ink[y, column], crossing)
