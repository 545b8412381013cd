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
        room = np.zeros((2, ink.shape[1] + 2, ink.shape[1] + 2), np.int32)
        _fill(ink, room, fields.distances[slides], fields.measures[slides])

    list(ahead(fill, batches(len(deck), 1024), threads))
    return fields


@lean_kernel
def _fill(ink: NDArray, room: NDArray, distances: NDArray, measures: NDArray) -> None:
    side, padded, reach = ink.shape[1], room[0], room[1]
    for y in range(side + 2):
        for x in range(side + 2):
            reach[y, x] = 255
    for slide in range(len(ink)):
        for y in range(side):
            for x in range(side):
                padded[y + 1, x + 1] = ink[slide, y, x]
        _measure(padded, measures[slide])
        _seed_edges(padded, reach)
        _spread(reach)
        for y in range(side):
            for x in range(side):
                far = reach[y + 1, x + 1]
                signed = EDGE - far if ink[slide, y, x] > 127 else EDGE + far
                distances[slide, y, x] = min(max(signed, 0), 255)


@inlined
def _measure(ink: NDArray, measures: NDArray) -> None:
    """Moments of the ink, and the pen's width as twice the area over the perimeter."""
    area = sum_x = sum_y = sum_xx = sum_xy = sum_yy = perimeter = 0
    for y in range(len(ink) - 1):
        row = row_x = 0
        for x in range(len(ink) - 1):
            value = ink[y + 1, x + 1]
            row += value
            row_x += value * x
            sum_xx += value * x * x
            falling, rising = abs(value - ink[y, x]), abs(ink[y + 1, x] - ink[y, x + 1])
            perimeter += 22 * max(falling, rising) + 10 * min(falling, rising)  # 32 × the slope
        area += row
        sum_x += row_x
        sum_y += row * y
        sum_xy += row_x * y
        sum_yy += row * y * y
    if area:
        x_mean, y_mean = sum_x / area, sum_y / area
        measures[X], measures[Y] = x_mean, y_mean
        measures[XX] = sum_xx / area - x_mean * x_mean
        measures[XY] = sum_xy / area - x_mean * y_mean
        measures[YY] = sum_yy / area - y_mean * y_mean
        measures[PEN] = 64 * area / perimeter


@inlined
def _seed_edges(ink: NDArray, reach: NDArray) -> None:
    """Give pixels beside the half-ink contour their distance from it, judged by their grey."""
    for y in range(len(ink) - 2):
        for x in range(len(ink) - 2):
            value = ink[y + 1, x + 1]
            up, down, left, right = (
                ink[y, x + 1],
                ink[y + 2, x + 1],
                ink[y + 1, x],
                ink[y + 1, x + 2],
            )
            across = min(up, down, left, right) if value > 127 else max(up, down, left, right)
            share = np.float32(abs(2 * value - 255)) / np.float32(2 * max(abs(value - across), 1))
            near = np.int32(share * np.float32(STEPS) + np.float32(0.5))
            reach[y + 1, x + 1] = near if (value > 127) != (across > 127) else 255


@inlined
def _spread(reach: NDArray) -> None:
    """Carry distances outwards from the edges: a chamfer sweep down the rows, then up."""
    side = len(reach) - 2
    for sweep in range(2):
        for count in range(side):
            y = side - count if sweep else count + 1
            row, before = reach[y], reach[y + 1 if sweep else y - 1]
            for x in range(side):
                slanting = min(before[x], before[x + 2]) + _DIAGONAL
                row[x + 1] = min(row[x + 1], before[x + 1] + STEPS, slanting)
            carried = 255
            for step in range(side):
                at = np.uint32(side - step if sweep else step + 1)
                carried = min(carried + STEPS, row[at])
                row[at] = carried
