"""Cutting a figure from its page as a slide, with every stroke at full ink."""

import math

import numpy as np
from numpy.typing import NDArray

from sensors.deck import SLIDE_SIDE, Slide
from sensors.pages.marks import Mark, Marks
from sensors.pages.morphology import Plane, dilate_rows
from sensors.support.jit import inlined, lean_kernel

FIGURE_SIDE = SLIDE_SIDE - 8
"""Pixels of the slide that the figure spans."""
THINNEST_STROKE = 2.0
"""Thinner strokes are widened to this many pixels of the slide."""
CONTRAST = 1.4
"""A steeper slope through the half-way level makes strokes solid and leaves their edges."""


def crop(ink: Plane, marks: Marks, figure: Mark) -> Slide:
    """The square round a figure, without the ink of other marks."""
    is_own = np.zeros(max(figure.numbers) + 1, np.bool_)
    is_own[list(figure.numbers)] = True
    slide, box = np.empty((SLIDE_SIDE, SLIDE_SIDE), np.uint8), np.empty(3)
    measures = np.array(figure[1:], np.int64)
    cut(ink, marks.numbers, is_own, measures, marks.threshold, *room(figure.extent), slide, box)
    left, top, side = box.tolist()
    return Slide(slide, (left, top, side))


def room(extent: int) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """The working space that `cut` needs for a figure of up to this size."""
    side = max(extent * SLIDE_SIDE // FIGURE_SIDE + 4, SLIDE_SIDE)
    return np.empty(4 * side * side, np.uint8), np.empty(side + 1, np.float32)


@lean_kernel
def cut(
    page: Plane,
    numbers: NDArray[np.int32],
    is_own: NDArray[np.bool_],
    measures: NDArray[np.int64],
    threshold: int,
    space: NDArray[np.uint8],
    sums: NDArray[np.float32],
    slide: Plane,
    box: NDArray[np.float64],
) -> None:
    """Fill `slide` and `box` for the marks whose numbers are `is_own`, given their `measures`."""
    height, width = page.shape
    top, left, bottom, right = measures[0], measures[1], measures[2], measures[3]
    pen, peak = measures[4] / (measures[5] * math.pi / 8), measures[6]
    scale = max(bottom - top, right - left) / FIGURE_SIDE
    side, longer = scale * SLIDE_SIDE, max(height, width)
    y0, x0 = (top + bottom - side) / 2, (left + right - side) / 2
    box[0], box[1] = (x0 + (longer - width) / 2) / longer, (y0 + (longer - height) / 2) / longer
    box[2] = side / longer
    row, column, size = math.floor(y0) - 1, math.floor(x0) - 1, int(side) + 4
    count, part = size * size, len(space) // 4
    ink, near = space[:count], space[part : part + count]
    other, spare = space[2 * part : 2 * part + count], space[3 * part : 3 * part + count]

    # The figure's own ink, with its soft fringe.
    for place in range(count):
        ink[place] = near[place] = 0
    first, last = max(left - 1, 0), min(right + 1, width)
    for y in range(max(top - 1, 0), min(bottom + 1, height)):
        start = (y - row) * size + first - column
        tones, owners, kept, own = page[y, first:], numbers[y, first:], ink[start:], near[start:]
        for x in range(last - first):
            kept[x] = tones[x]
            if 0 < owners[x] < len(is_own) and is_own[owners[x]]:
                own[x] = 255
    dilate_rows(near, spare, size, 1)
    for place in range(count):
        ink[place] = near[place] = ink[place] & near[place]

    # Measure ink against the darkest nearby, so that a stroke's faint end is full too.
    dilate_rows(near, spare, size, int(min(pen / 2, 3 * scale)) + 1)
    least = np.float32(min(int(1.6 * threshold) + 1, peak))
    for place in range(count):
        full = np.float32(ink[place]) * np.float32(255) / max(np.float32(near[place]), least)
        ink[place] = np.int32(full)

    lack = (THINNEST_STROKE * scale - pen) / 2
    if lack > 0:  # Widen a thin pen's strokes.
        dilate_rows(ink, spare, size, int(lack))
        for place in range(count):
            near[place] = ink[place]
        dilate_rows(near, spare, size, 1)
        share = np.uint8(256 * (lack - int(lack)))
        for place in range(count):
            ink[place] += (near[place] - ink[place]) * share >> 8
    radius = int(THINNEST_STROKE * scale / 4)
    if radius:  # Widen any hairline among bolder strokes.
        for place in range(count):
            near[place] = ~ink[place]
        dilate_rows(near, spare, size, radius)
        for place in range(count):
            near[place] = ~near[place]
        dilate_rows(near, spare, size, 2 * radius + 1)
        for place in range(count):
            other[place] = ink[place] * (near[place] < 128)
        dilate_rows(other, spare, size, radius + 1)
        for place in range(count):
            ink[place] = max(ink[place], other[place])

    narrow, square = space[part:], space[2 * part :]
    _resample(ink, size, size, y0 - row, scale, sums, narrow)
    _resample(narrow, size, SLIDE_SIDE, x0 - column, scale, sums, square)
    boldest = np.uint8(1)
    for place in range(SLIDE_SIDE * SLIDE_SIDE):
        boldest = max(boldest, square[place])
    # The grain of pencil or chalk averages to grey.
    gain = np.float32(CONTRAST * (255 / boldest if boldest < 225 else 1))
    for y in range(SLIDE_SIDE):
        for x in range(SLIDE_SIDE):
            tone = np.float32(square[y * SLIDE_SIDE + x]) * gain
            slide[y, x] = _byte(tone + np.float32(127.5 * (1 - CONTRAST)))


@lean_kernel
def _resample(
    source: NDArray, rows: int, width: int, start: float, step: float, sums: NDArray, out: NDArray
) -> None:
    """Make a slide's worth of rows, `step` apart, by cubic convolution, and transpose them."""
    spread = max(step, 1.0)
    for place in range(SLIDE_SIDE):
        middle, total = start + (place + 0.5) * step - 0.5, np.float32(0)
        for x in range(width):
            sums[x] = 0
        for y in range(int(middle + 1 - 2 * spread), int(middle + 1 + 2 * spread)):
            t = abs(y - middle) / spread
            weight = np.float32(
                (1.5 * t - 2.5) * t * t + 1 if t < 1 else ((2.5 - t / 2) * t - 4) * t + 2
            )
            total += weight
            if 0 <= y < rows:
                line = source[y * width :]
                for x in range(width):
                    sums[x] += weight * np.float32(line[x])
        column, total = out[place:], np.float32(1) / total
        for x in range(width):
            column[x * SLIDE_SIDE] = _byte(sums[x] * total)


@inlined
def _byte(value: float) -> np.int32:
    return np.int32(min(max(value + np.float32(0.5), np.float32(0)), np.float32(255)))
