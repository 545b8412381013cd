"""Turns slides into distance fields, the form that the camera can frame and jitter quickly.

A field holds each pixel's distance from the edge of the ink. One sample of it tells how well a
photocell is covered at any scale, and adding a constant thickens or thins every stroke.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sensors.deck import Deck
from sensors.support.jit import inlined, lean_kernel
from sensors.support.prefetch import ahead, batches

STEPS = 16
"""Steps of a field's value in one pixel of distance."""
EDGE = 112
"""A field's value on the edge of the ink. Lower values lie inside it."""
X, Y, XX, XY, YY, PEN, LEFT, TOP, EXTENT = range(9)
"""Columns of `DistanceFields.measures`."""
_DIAGONAL = 22


class DistanceFields(NamedTuple):
    """Slides as the camera reads them.

    Attributes:
        distances: (n, side, side) bytes; see `STEPS` and `EDGE`.
        measures: (n, 9). In pixels: the ink's centroid X, Y, its covariance XX, XY, YY and the
            PEN's width (0 on a blank slide). In pages: the slide's LEFT, TOP and EXTENT.
    """

    distances: NDArray[np.uint8]
    measures: NDArray[np.float32]


def distance_fields(deck: Deck, threads: int = 1) -> DistanceFields:
    """The fields of a whole deck."""
    fields = DistanceFields(np.empty_like(deck.ink), np.zeros((len(deck), 9), np.float32))
    fields.measures[:, LEFT:] = deck.boxes

    def fill(slides: slice) -> None:
        ink = deck.ink[slides]
        ink.flags.writeable = False  # One array type, so one compilation.
        room = np.zeros((2, (ink.shape[1] + 2) ** 2), np.int16)
        _fill(ink, room, fields.distances[slides], fields.measures[slides])

    list(ahead(fill, batches(len(deck), 1024), threads))
    return fields


@lean_kernel
def _fill(ink: NDArray, room: NDArray, distances: NDArray, measures: NDArray) -> None:
    """Each slide is given a border, and its rows are laid end to end, to make the loops long."""
    side, padded, reach = ink.shape[1], room[0], room[1]
    for slide in range(len(ink)):
        for y in range(side):
            row = padded[(y + 1) * (side + 2) + 1 :]
            for x in range(side):
                row[x] = ink[slide, y, x]
        _measure(padded, side + 2, measures[slide])
        _seed_edges(padded, side + 2, reach)
        _spread(reach, side + 2)
        for at in range(len(reach)):
            signed = np.int16(EDGE - reach[at] if padded[at] > 127 else EDGE + reach[at])
            reach[at] = min(max(signed, np.int16(0)), np.int16(255))
        for y in range(side):
            row = reach[(y + 1) * (side + 2) + 1 :]
            for x in range(side):
                distances[slide, y, x] = row[x]


@inlined
def _measure(ink: NDArray, width: int, measures: NDArray) -> None:
    """Moments of the ink, and the pen's width as twice the area over the perimeter."""
    area = sum_x = sum_y = sum_xx = sum_xy = sum_yy = perimeter = 0
    for y in range(width - 2):
        line, row, row_x = ink[(y + 1) * width + 1 :], 0, 0
        for x in range(width - 2):
            row += line[x]
            moment = int(np.int32(line[x] * np.int32(x)))
            row_x += moment
            sum_xx += moment * int(np.int32(x))
        area += row
        sum_x += row_x
        sum_y += row * y
        sum_xy += row_x * y
        sum_yy += row * y * y
    right, below, beyond = ink[1:], ink[width:], ink[width + 1 :]
    for at in range(len(beyond)):
        falling = abs(np.int16(beyond[at] - ink[at]))
        rising = abs(np.int16(below[at] - right[at]))
        slope = np.int16(22 * max(falling, rising) + 10 * min(falling, rising))  # In 32nds.
        perimeter += int(slope)
    if area:
        x_mean, y_mean = sum_x / area, sum_y / area
        measures[X], measures[Y] = x_mean, y_mean
        measures[XX] = sum_xx / area - x_mean * x_mean
        measures[XY] = sum_xy / area - x_mean * y_mean
        measures[YY] = sum_yy / area - y_mean * y_mean
        measures[PEN] = 64 * area / perimeter


@inlined
def _seed_edges(ink: NDArray, width: int, reach: NDArray) -> None:
    """Give pixels beside the half-ink contour their distance from it, judged by their grey."""
    left, here, right, below = ink[width - 1 :], ink[width:], ink[width + 1 :], ink[2 * width :]
    seeds = reach[width:]
    for at in range(len(below)):
        value, around = here[at], (ink[at], below[at], left[at], right[at])
        across = min(*around) if value > 127 else max(*around)
        slope = np.int16(2 * max(abs(np.int16(value - across)), np.int16(1)))
        share = np.float32(abs(np.int16(2 * value - 255))) / np.float32(slope)
        near = np.int32(share * np.float32(STEPS) + np.float32(0.5))
        seeds[at] = near if (value > 127) != (across > 127) else 255
    for at in range(width):
        for border in (at, at * width):
            reach[border] = reach[len(reach) - 1 - border] = 255


@inlined
def _spread(reach: NDArray, width: int) -> None:
    """Carry distances outwards from the edges: a chamfer sweep down the rows, then up."""
    side = width - 2
    for sweep in range(2):
        for count in range(side):
            y = side - count if sweep else count + 1
            row, before = reach[y * width :], reach[(y + 1 if sweep else y - 1) * width :]
            for x in range(side):
                slanting = np.int16(min(before[x], before[x + 2]) + _DIAGONAL)
                row[x + 1] = min(row[x + 1], np.int16(before[x + 1] + STEPS), slanting)
            carried = 255
            for step in range(side):
                at = np.uint32(side - step if sweep else step + 1)
                carried = min(carried + STEPS, row[at])
                row[at] = carried
