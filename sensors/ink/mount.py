"""Cutting a figure from its page and mounting it as a slide."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sensors.deck import SLIDE_SIDE, Slide
from sensors.ink.figure import Figure
from sensors.ink.marks import Mark, covered
from sensors.ink.morphology import Plane, dilate, erode

MARGIN = 4
"""Pixels of bare slide on each side of the figure."""
THINNEST_STROKE = 2.0
"""Thinner strokes are widened to this many pixels of the slide."""

# A steeper slope through the half-way level makes strokes solid and leaves their edges in place.
_CONTRAST = np.clip(np.rint((np.arange(256) - 127.5) * 1.4 + 127.5), 0, 255).astype(np.uint8)


def mount(figure: Figure) -> Slide:
    """The square round a figure, with every stroke at full ink."""
    mark = figure.mark
    scale = mark.extent / (SLIDE_SIDE - 2 * MARGIN)
    side = scale * SLIDE_SIDE
    top, left = (mark.top + mark.bottom - side) / 2, (mark.left + mark.right - side) / 2
    row, column, size = math.floor(top), math.floor(left), math.ceil(side) + 1
    ink = _square(figure.ink, row, column, size)
    kept = covered(_square(figure.numbers, row, column, size), mark)
    ink *= dilate(kept.view(np.uint8), 1)
    ink = _at_full_strength(ink, figure.threshold, mark)
    ink = _widened(ink, mark.pen, THINNEST_STROKE * scale)
    box = (left - column, top - row, left - column + side, top - row + side)
    square = Image.frombytes("L", (size, size), ink.tobytes())
    small = square.resize((SLIDE_SIDE, SLIDE_SIDE), Image.Resampling.BICUBIC, box)
    height, width = figure.ink.shape
    page = max(height, width)
    place = (left + (page - width) / 2) / page, (top + (page - height) / 2) / page, side / page
    cut = np.frombuffer(small.tobytes(), np.uint8)
    if (peak := int(cut.max())) < 225:  # The grain of pencil or chalk has averaged to grey.
        cut = (cut * np.float32(255 / max(peak, 1))).astype(np.uint8)
    cut = _CONTRAST.take(cut)
    return Slide(cut.reshape(SLIDE_SIDE, SLIDE_SIDE), place)


def _square(page: NDArray, top: int, left: int, side: int) -> NDArray:
    """A copy of part of a page, with zeros where it overhangs."""
    square = np.zeros((side, side), page.dtype)
    part = page[max(top, 0) : top + side, max(left, 0) : left + side]
    row, column = max(-top, 0), max(-left, 0)
    square[row : row + part.shape[0], column : column + part.shape[1]] = part
    return square


def _at_full_strength(ink: Plane, threshold: int, mark: Mark) -> Plane:
    """Measure ink against the darkest nearby, so that a stroke's faint end is full too."""
    nearby = np.maximum(
        dilate(ink, int(mark.pen / 2) + 1), min(int(1.6 * threshold) + 1, mark.peak)
    )
    return (ink * np.float32(255) / nearby).astype(np.uint8)


def _widened(ink: Plane, pen: float, thinnest: float) -> Plane:
    """Widen a thin pen's strokes, and any hairline among bolder ones."""
    if pen < thinnest:
        radius, part = divmod((thinnest - pen) / 2, 1)
        ink = dilate(ink, int(radius))
        ink = ink + ((dilate(ink, 1) - ink) * np.float32(part)).astype(np.uint8)
    radius = int(thinnest / 4)
    if radius:
        bold = dilate(erode(ink, radius), 2 * radius + 1)
        ink = np.maximum(ink, dilate(ink * (bold < 128), radius + 1))
    return ink
