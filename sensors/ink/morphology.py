"""Grey-scale morphology on planes of bytes.

scipy.ndimage offers the same, but importing it takes longer than reading a photograph does.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Plane: TypeAlias = NDArray[np.uint8]
"""Bytes of shape (height, width)."""
Planes: TypeAlias = NDArray[np.uint8]
"""Bytes of shape (colours, height, width), with one colour or three."""


def dilate(plane: Plane, radius: int, beyond: int = 0) -> Plane:
    """The largest value in the square round each pixel, taking `beyond` for those off the plane."""
    height, width = plane.shape
    stride = width + 2 * radius
    padded = np.full((height + 2 * radius + 1, stride), beyond, np.uint8)
    padded[radius : radius + height, radius : radius + width] = plane
    values = padded.ravel()
    for step in (1, stride):
        covered = 1
        while covered <= 2 * radius:  # Each pass doubles the span that a value stands for.
            shift = min(covered, 2 * radius + 1 - covered)
            values = np.maximum(values[: -shift * step], values[shift * step :])
            covered += shift
    return values[: height * stride].reshape(height, stride)[:, :width]


def erode(plane: Plane, radius: int, beyond: int = 255) -> Plane:
    """The smallest value in the square round each pixel."""
    return ~dilate(~plane, radius, 255 - beyond)


def close(plane: Plane, radius: int) -> Plane:
    """Fill every dark feature narrower than the square. The edges are taken to run on outwards."""
    padded = np.pad(plane, radius, mode="edge")
    return erode(dilate(padded, radius), radius)[radius:-radius, radius:-radius]


def pool(plane: Plane, cell: int) -> Plane:
    """The largest value in each cell of a grid."""
    for _ in range(2):
        largest = plane[::cell].copy()
        for offset in range(1, cell):
            rows = plane[offset::cell]
            np.maximum(largest[: len(rows)], rows, out=largest[: len(rows)])
        plane = largest.T
    return plane


def fill_pits(plane: Plane) -> Plane:
    """Raise each dark hollow to the level at which it would spill over the plane's edge."""
    water = np.full_like(plane, 255)
    while True:
        lower = np.maximum(erode(water, 1, beyond=0), plane)
        if np.array_equal(lower, water):
            return water
        water = lower


def subtract(plane: Plane, amount: Plane | int) -> Plane:
    """Subtract, stopping at zero."""
    return (np.maximum(plane, amount) - amount).astype(np.uint8, copy=False)


def rim(plane: NDArray) -> NDArray:
    """The outermost pixels, along the last axis."""
    sides = plane[..., 0, :], plane[..., -1, :], plane[..., 0], plane[..., -1]
    return np.concatenate(sides, axis=-1)


def quantile(values: NDArray, share: float) -> int:
    """The byte below which `share` of the values lie; far quicker than NumPy's on a few bytes."""
    return int(np.bincount(values.ravel()).cumsum().searchsorted(share * values.size))


def spanned(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Each row filled from its first pixel to its last."""
    rightwards = np.logical_or.accumulate(mask, axis=1)
    return rightwards & np.logical_or.accumulate(mask[:, ::-1], axis=1)[:, ::-1]


def corners(mask: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Four (row, column) corners in order round a shape, exact if it is a rough rectangle."""
    rows = np.flatnonzero(mask.any(axis=1))
    first, last = mask[rows].argmax(axis=1), mask.shape[1] - 1 - mask[rows, ::-1].argmax(axis=1)
    points = np.column_stack([np.tile(rows, 2), np.concatenate([first, last])]).astype(float)
    upright, tilted = [(-1, -1), (-1, 1), (1, 1), (1, -1)], [(-1, 0), (0, 1), (1, 0), (0, -1)]
    choices = [points[(points @ np.transpose(way)).argmax(axis=0)] for way in (upright, tilted)]
    return max(choices, key=polygon_area)


def polygon_area(points: NDArray[np.float64]) -> float:
    """The area inside (row, column) points given in order."""
    rows, columns = points.T
    return float(abs(rows @ np.roll(columns, 1) - columns @ np.roll(rows, 1)) / 2)
