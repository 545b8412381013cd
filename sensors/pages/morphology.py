"""Grey-scale morphology on planes of bytes, singly or in stacks.

scipy.ndimage offers the same, but importing it takes longer than reading a photograph does.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sensors.support.jit import lean_kernel

Plane: TypeAlias = NDArray[np.uint8]
"""Bytes of shape (height, width)."""
Planes: TypeAlias = NDArray[np.uint8]
"""Bytes of shape (colours, height, width), with one colour or three."""


def packed(planes: NDArray) -> NDArray:
    """These, or a copy, as the one kind of array that the kernels are compiled for."""
    return planes if planes.flags.carray else planes.copy()


@lean_kernel
def dilate_rows(values: NDArray, spare: NDArray, stride: int, radius: int) -> None:
    """Dilate in place a plane given as rows of `stride` bytes, all but a border of `radius`."""
    size = len(values)
    for step in (1, stride):
        reached = 0
        while reached < radius:  # Each pass triples the span that a value stands for.
            gain = min(2 * reached + 1, radius - reached)
            reached, shift = reached + gain, gain * step
            here, after, result = values[shift:], values[2 * shift :], spare[shift:]
            for place in range(size - 2 * shift):
                result[place] = max(values[place], here[place], after[place])
            for place in range(shift):
                spare[place], spare[size - 1 - place] = values[place], values[size - 1 - place]
            values, spare = spare, values  # Both ways take as many passes, so it ends in place.


def dilate(planes: NDArray, radius: int) -> NDArray[np.uint8]:
    """The largest value in the square round each pixel."""
    return _filtered(planes, radius, 0)


def erode(planes: NDArray, radius: int) -> NDArray[np.uint8]:
    """The smallest value in the square round each pixel."""
    return _filtered(planes, radius, 255)


def close(planes: NDArray, radius: int, run_on: bool = False) -> NDArray[np.uint8]:
    """Fill every dark feature narrower than the square. With `run_on`, the edges go on outwards."""
    if not run_on:
        return erode(dilate(planes, radius), radius)
    for axis in (-1, -2):
        first, last = (planes.take([end] * radius, axis) for end in (0, -1))
        planes = np.concatenate([first, planes, last], axis)
    return close(planes, radius)[..., radius:-radius, radius:-radius]


def _filtered(planes: NDArray, radius: int, flip: int) -> NDArray[np.uint8]:
    height, width = planes.shape[-2:]
    result = planes.copy()
    room = np.empty((2, (height + 2 * radius) * (width + 2 * radius)), np.uint8)
    _filter(result.reshape(-1, height, width), radius, flip, room)
    return result


@lean_kernel
def _filter(planes: Planes, radius: int, flip: int, room: NDArray) -> None:
    """Dilate in place, with the bits of `flip` inverted meanwhile."""
    colours, height, width = planes.shape
    padded, stride = room[0], width + 2 * radius
    for colour in range(colours):
        for place in range(len(padded)):
            padded[place] = 0
        for y in range(height):
            row = padded[(y + radius) * stride + radius :]
            for x in range(width):
                row[x] = planes[colour, y, x] ^ flip
        dilate_rows(padded, room[1], stride, radius)
        for y in range(height):
            row = padded[(y + radius) * stride + radius :]
            for x in range(width):
                planes[colour, y, x] = row[x] ^ flip


def pool(planes: NDArray, cell: int, smallest: bool = False) -> NDArray[np.uint8]:
    """The largest value in each cell of a grid, or the smallest."""
    *colours, height, width = planes.shape
    cells = np.empty((*colours, -(-height // cell), -(-width // cell)), np.uint8)
    stacks = packed(planes).reshape(-1, height, width), cells.reshape(-1, *cells.shape[-2:])
    _pool(*stacks, cell, 255 * smallest, np.empty((2, width + cell), np.uint8))
    return cells


@lean_kernel
def _pool(planes: Planes, cells: Planes, cell: int, flip: int, room: NDArray) -> None:
    colours, height, width = planes.shape
    down, across = room[0], room[1]
    for colour in range(colours):
        for row in range(cells.shape[1]):
            for x in range(len(down)):
                down[x] = across[x] = 0
            for y in range(row * cell, min((row + 1) * cell, height)):
                line = planes[colour, y]
                for x in range(width):
                    down[x] = max(down[x], np.uint8(line[x] ^ flip))
            for offset in range(cell):
                shifted = down[offset:]
                for x in range(width):
                    across[x] = max(across[x], shifted[x])
            for column in range(cells.shape[2]):
                cells[colour, row, column] = across[np.uint64(column * cell)] ^ flip


def enlarge(coarse: NDArray, cell: int, shape: tuple[int, ...]) -> NDArray:
    """Give each pixel the value of its cell."""
    return coarse.repeat(cell, -1).repeat(cell, -2)[..., : shape[-2], : shape[-1]]


def fill_pits(planes: NDArray) -> NDArray[np.uint8]:
    """Raise each dark hollow to the level at which it would spill over its plane's edge."""
    water = planes.copy()
    water[..., 1:-1, 1:-1] = 255
    while True:
        lower = np.maximum(erode(water, 1), planes)
        if np.array_equal(lower, water):
            return water
        water = lower


def subtract(plane: Plane, amount: Plane | int) -> Plane:
    """Subtract, stopping at zero."""
    return plane - np.minimum(plane, amount)


def rim(plane: NDArray) -> NDArray:
    """The outermost pixels, along the last axis."""
    sides = plane[..., 0, :], plane[..., -1, :], plane[..., 0], plane[..., -1]
    return np.concatenate(sides, axis=-1)


def middle(planes: NDArray) -> NDArray:
    """The central two thirds, each way."""
    height, width = planes.shape[-2:]
    return planes[..., height // 6 : height - height // 6, width // 6 : width - width // 6]


def quantile(values: NDArray[np.uint8], share: float) -> int:
    """The byte below which `share` of the values lie."""
    return _quantile(packed(values).ravel(), share * values.size, np.zeros((4, 256), np.int32))


@lean_kernel
def _quantile(values: NDArray, wanted: float, counts: NDArray) -> int:
    for place in range(len(values)):
        counts[place & 3, values[place]] += 1  # Equal neighbours need not wait for each other.
    tone = seen = 0
    while tone < 255:
        seen += counts[0, tone] + counts[1, tone] + counts[2, tone] + counts[3, tone]
        if seen >= wanted:
            break
        tone += 1
    return tone


def spanned(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Each row filled from its first pixel to its last."""
    rightwards = np.logical_or.accumulate(mask, axis=1)
    return rightwards & np.logical_or.accumulate(mask[:, ::-1], axis=1)[:, ::-1]
