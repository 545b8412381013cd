"""Evening the light: how much ink is at each pixel, whatever the colours of pen and paper."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sensors.pages import noise
from sensors.pages.morphology import Plane, Planes, middle, packed, quantile, subtract
from sensors.pages.paper import bare_paper
from sensors.pages.polarity import (
    COARSE_GRID,
    is_ink_and_paper,
    paper_is_light,
    reduced,
    strokes_are_light,
)
from sensors.support.jit import inlined, lean_kernel

FAINTEST_INK = 8
"""The least difference from the paper, out of 255, that counts as ink on a noiseless page."""
EVEN = 16
"""Paper is even if it strays from one colour by less than a sixteenth of the ink's contrast."""
MOST_SHADED, MOST_INKED = 0.08, 0.24
"""More of the page than this in half-tones, or in any other tone, is a shadow or a sheet."""
SMALL_PAGE = 64
"""With fewer pixels along its side, a page has no detail to spare for smoothing."""
HEAVY_NOISE = 3
"""A photograph with more noise than this, out of 255, is smoothed."""
HALF_TONES = (8, 3)
"""Half-tones lie between an eighth and a third of the boldest ink."""
PATCHES, SMALLEST_PATCH = 6, 7
"""Evenness is tested in six patches along the page, each of at least seven pixels."""
GRAIN_PEAKS = 3
"""The grain's peaks reach this many times its usual spread."""
DARK, MOST_GAIN = 64, 3
"""Paper is not relit from darker than this, nor to over so many times the lit part's gain."""
SLIVER = 5
"""A picture this many times as long as it is wide may be a single stroke."""
TONES = 256
COUNTS = TONES + 3
"""The working space of `on_even_paper`: a histogram, and the paper's colour."""


class Ink(NamedTuple):
    """A page's ink, 0 for paper. Up to `floor`, it may be the paper's own grain."""

    plane: Plane
    floor: int


def even_the_light(planes: Planes) -> Ink:
    """The ink of a picture: against its edge's colour, its other tone, or else the light."""
    is_small = min(planes.shape[1:]) < SMALL_PAGE
    if not is_small and noise.is_speckled(planes[0]):
        planes = np.stack([noise.despeckled(plane) for plane in planes])
    if _is_one_stroke(planes[0]):
        return Ink(~planes[0], 0)
    plane = np.empty(planes.shape[1:], np.uint8)
    level, floor = on_even_paper(planes, plane, np.empty(COUNTS, np.int64))
    if level >= 0 and max(planes.shape) > COARSE_GRID:
        return Ink(plane, floor)
    plane = planes[np.ptp(middle(planes[:, ::3, ::3]), axis=(1, 2)).argmax()]
    deviation, small = noise.deviation(plane), reduced(plane)
    is_drawn = max(plane.shape) < SMALL_PAGE or (not deviation and noise.is_flat(plane))
    if max(plane.shape) <= COARSE_GRID or (is_drawn and is_ink_and_paper(small)):
        return _against_other_tone(plane, small)
    if deviation > HEAVY_NOISE and not is_small:
        planes = noise.blurred(planes)
    return _in_uneven_light(~planes if strokes_are_light(small) else planes)


@lean_kernel
def on_even_paper(planes: Planes, ink: Plane, counts: NDArray[np.int64]) -> tuple[int, int]:
    """Fill `ink` with each pixel's distance from the colour of the picture's edge.

    Returns the boldest ink and the grain's floor. The first is −1 unless most of the edge, and
    some of every patch broader than a stroke, has that colour.
    """
    colours, height, width = planes.shape
    grain = 0
    for colour in range(colours):
        for tone in range(TONES):
            counts[tone] = 0
        for y in range(height):
            for x in range(0, width, 1 if y == 0 or y == height - 1 else max(width - 1, 1)):
                counts[planes[colour, y, x]] += 1
        low = middle = high = seen = 0
        quarter = max(height + width - 2, 1)
        for tone in range(255):  # The edge's quartiles.
            seen += 2 * counts[tone]
            low += seen < quarter
            middle += seen < 2 * quarter
            high += seen < 3 * quarter
        counts[TONES + colour], grain = middle, max(grain, high - low)
    level, second, third = np.uint8(0), colours // 2, colours - 1
    red, green, blue = (
        np.int16(counts[TONES]),
        np.int16(counts[TONES + second]),
        np.int16(counts[TONES + third]),
    )
    for y in range(height):
        for x in range(width):
            r = abs(np.int16(planes[0, y, x] - red))
            g = abs(np.int16(planes[second, y, x] - green))
            b = abs(np.int16(planes[third, y, x] - blue))
            depth = _strength(r, g, b)
            ink[y, x], level = depth, max(level, depth)
    patch = max(max(height, width) // PATCHES, SMALLEST_PATCH)
    for top in range(0, height, patch):
        for left in range(0, width, patch):
            barest, y = 255, max(min(top, height - patch), 0)
            first, last = max(min(left, width - patch), 0), min(left + patch, width)
            while barest > grain and y < min(top + patch, height):
                for x in range(first, last):
                    barest = min(barest, ink[y, x])
                y += 1
            grain = max(grain, barest)
    is_small = max(height, width) < SMALL_PAGE
    shaded, inked, faint, bold = (
        0,
        0,
        np.uint8(level // HALF_TONES[0]),
        np.uint8(level // HALF_TONES[1]),
    )
    for y in range(0, 0 if is_small else height, 2):
        for x in range(width):
            shaded += (ink[y, x] > faint) & (ink[y, x] < bold)
            inked += ink[y, x] > faint
    is_bare = 2 * shaded < MOST_SHADED * ink.size and 2 * inked < MOST_INKED * ink.size
    is_even = is_bare and grain * (EVEN // 2 if is_small else EVEN) <= level
    return (int(level) if is_even else -1), max(FAINTEST_INK, GRAIN_PEAKS * grain)


@inlined
def _strength(red: int, green: int, blue: int) -> np.uint8:
    """Ink, from its depth in its strongest and weakest colours: pencil outweighs a blue ruling."""
    return np.uint8(np.uint16(2 * max(red, green, blue) + min(red, green, blue)) // np.uint16(3))


def _against_other_tone(plane: Plane, small: Plane) -> Ink:
    """The ink of a figure so bold or so tightly cropped that it may have most of the edge."""
    light = small > (int(small.min()) + int(small.max())) // 2
    if paper_is_light(light):
        plane, small, light = ~plane, ~small, ~light
    return Ink(subtract(plane, quantile(small[~light], 0.5)), FAINTEST_INK)


def _in_uneven_light(planes: Planes) -> Ink:
    """The share of the light that dark ink takes away at each pixel."""
    paper, on_sheet, cell = bare_paper(planes)
    ink, line = np.empty(planes.shape[1:], np.uint8), (len(planes), planes.shape[2] + cell)
    _below_paper(packed(planes), packed(paper), cell, np.empty(line, np.uint8), ink)
    # Grain is taken off before the gain, or it would pass for ink in a shadow.
    grain = noise.grain(ink)
    light = paper.max(axis=0)
    brightest = max(int(light.max()), DARK)
    gain = on_sheet * (np.float32(255) / light.clip(max(brightest // MOST_GAIN, DARK)))
    _relight(ink, grain, gain.repeat(cell, axis=1), cell)
    return Ink(ink, max(2 * FAINTEST_INK, 255 * grain // brightest))


@lean_kernel
def _below_paper(planes: Planes, paper: Planes, cell: int, line: Plane, depths: Plane) -> None:
    """Fill `depths` with how much darker each pixel is than its cell of the paper."""
    colours, height, width = planes.shape
    second, third = colours // 2, colours - 1
    for y in range(height):
        for colour in range(0 if y % cell else colours):
            for column in range(paper.shape[2]):
                for x in range(column * cell, (column + 1) * cell):
                    line[colour, np.uint64(x)] = paper[colour, y // cell, column]
        for x in range(width):
            r = max(np.int16(line[0, x] - planes[0, y, x]), np.int16(0))
            g = max(np.int16(line[second, x] - planes[second, y, x]), np.int16(0))
            b = max(np.int16(line[third, x] - planes[third, y, x]), np.int16(0))
            depths[y, x] = _strength(r, g, b)


@lean_kernel
def _relight(ink: Plane, grain: int, gains: NDArray[np.float32], cell: int) -> None:
    for y in range(len(ink)):
        gain = gains[y // cell]
        for x in range(ink.shape[1]):
            ink[y, x] = np.int32(
                np.float32(max(np.int32(ink[y, x] - grain), np.int32(0))) * gain[x]
            )


def _is_one_stroke(plane: Plane) -> bool:
    """Whether a picture is a dark stroke, cropped so tightly that paper shows only at its rim."""
    upright = plane if len(plane) > plane.shape[1] else plane.T
    length, width = upright.shape
    return length > SLIVER * width and bool(
        upright[width:-width, 1:-1].max(initial=0) < DARK < plane.max()
    )
