"""Which is the ink and which the paper, when the edge of the picture does not settle it."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sensors.pages.marks import find_marks
from sensors.pages.morphology import (
    Plane,
    close,
    dilate,
    erode,
    middle,
    packed,
    quantile,
    rim,
    spanned,
)
from sensors.support.jit import lean_kernel

COARSE_GRID = 9
"""On a grid this small, as of the textbook 5 × 7 letters, strokes are one cell wide."""
DARKEST_SHADOW = 0.4
"""A shadow with a hard edge leaves at least this share of the light."""
MOST, ALL = 0.7, 0.95
"""The shares that count as most of something, and as all of it."""
LEAST_LIGHT_PAPER, LEAST_DARK_PAPER = 0.12, 0.2
"""A tone that has the edge but less of the area than this is only a border."""
PIECES_VOTE = 0.35
"""What being in more pieces counts for, beside the shares of the edge and of the area."""
RARER = 1.3
"""Chalk is rarer than ink, so it needs this many times the evidence."""
DETAIL = 200
"""Pixels along the side of a picture that is reduced to be judged."""
_TAPER_STEPS = 2**14


def reduced(plane: Plane) -> Plane:
    """A picture small enough to judge quickly, and without the grain within its strokes."""
    step = max(plane.shape) // DETAIL + 1
    return np.asarray(Image.fromarray(plane).reduce(step)) if step > 1 else plane


def is_ink_and_paper(plane: Plane) -> bool:
    """Whether a picture has just two tones, other than light and shade, or sheet and table."""
    low, high = int(plane.min()), int(plane.max())
    third, light = (high - low) // 3, plane > (low + high) // 2
    middling = ((plane > low + third) & (plane < high - third)).view(np.uint8)
    is_shadow = quantile(plane, 0.1) > DARKEST_SHADOW * high and 1 - MOST < rim(light).mean() < MOST
    return erode(middling, 1).mean() < 0.002 and not is_shadow and not _is_framed(light)


def paper_is_light(light: NDArray[np.bool_]) -> bool:
    """Which of a picture's two tones is the paper, given where the lighter one is.

    Paper has most of the edge, unless the figure is tightly cropped. Then it tends to have most of
    the area, and to be cut into more pieces than the ink is.
    """
    edge, area = (np.count_nonzero(part) / part.size for part in (rim(light), light))
    if area in (0, 1):
        return bool(area)
    if max(light.shape) <= COARSE_GRID and 0 < edge < 1:
        return _solidity(light) > _solidity(~light)
    if len(light) > 4 * light.shape[1] and max(edge, area) < 0.9 and edge > 0.1:
        return True  # One upright stroke fills its crop, and dark ink is the commoner.
    if edge > ALL or (edge > MOST and area > 0.6):
        return bool(area > LEAST_LIGHT_PAPER)
    if edge < 1 - ALL or max(edge, area) < 1 - MOST:
        return bool(area > 1 - LEAST_DARK_PAPER)
    light_pieces, dark_pieces = (
        len(find_marks(tone.view(np.uint8), 0).marks) for tone in (light, ~light)
    )
    return bool(edge + area + PIECES_VOTE * np.sign(light_pieces - dark_pieces) > ALL)


def strokes_are_light(plane: Plane) -> bool:
    """Whether a photograph's ink is lighter than its paper, as chalk is.

    Wiping out the strokes leaves a calm picture, and wiping out the paper between them does not.
    """
    radius = max(min(max(plane.shape) // 20, min(plane.shape) // 5), 3)
    closed, opened = close(plane, radius, run_on=True), ~close(~plane, radius, run_on=True)
    whole = _roughness(plane)
    dark, light = whole - _roughness(closed), whole - _roughness(opened)
    if min(dark, light) > whole / 2:  # The gaps are thin too, but paper still has the most room.
        lightest, darkest = dilate(plane, 2 * radius), erode(plane, 2 * radius)
        return bool(middle(lightest - plane).mean() > RARER * middle(plane - darkest).mean())
    if light < max(RARER * dark, (1 - ALL) * whole):
        return False
    chalk = plane - opened  # What is shorter than the square may be only a shape's corner.
    longest = find_marks(chalk, int(chalk.max()) // 2).marks[:1]
    return light > whole / 5 or any(mark.extent > 3 * radius for mark in longest)


def _solidity(tone: NDArray[np.bool_]) -> tuple[int, int]:
    """A tone's solid 2 × 2 blocks, which thin strokes lack; on a tie the scarcer tone is paper."""
    blocks = tone[1:, 1:] & tone[:-1, 1:] & tone[1:, :-1] & tone[:-1, :-1]
    return int(blocks.sum()), -int(tone.sum())


def _is_framed(tone: NDArray[np.bool_]) -> bool:
    """Whether one tone is a border or a table, round a sheet of the other with something on it."""
    inside = tone != (rim(tone).mean() > 0.5)
    if rim(inside).any() or not inside.any():
        return False
    sheet = spanned(inside)
    box = sheet.any(axis=0).sum() * sheet.any(axis=1).sum()
    return bool(sheet.sum() > 0.85 * box and 0.65 < inside.sum() / sheet.sum() < 1)


def _roughness(plane: Plane) -> float:
    """The squared steps between neighbours, in which shading and the margins count for little."""
    tapers = _taper(len(plane) - 1), _taper(plane.shape[1] - 1)
    return _weighted_steps(packed(plane), *tapers) / _TAPER_STEPS**2


@lru_cache(16)
def _taper(side: int) -> NDArray[np.int32]:
    return np.rint(_TAPER_STEPS * (np.hanning(side + 2)[1:-1] + 0.05)).astype(np.int32)


@lean_kernel
def _weighted_steps(plane: Plane, down: NDArray, across: NDArray) -> float:
    total = 0.0
    for y in range(len(down)):
        upper, lower, row = plane[y], plane[y + 1], 0
        for x in range(len(across)):
            rise, run = np.int32(lower[x + 1] - upper[x + 1]), np.int32(lower[x + 1] - lower[x])
            row += int(np.int32(rise * rise + run * run)) * across[x]
        total += row * down[y]
    return total
