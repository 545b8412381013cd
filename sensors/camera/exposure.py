"""The camera: projects fields on to the retina, framed and jittered.

The kernel uses only arithmetic and square roots, which every processor rounds alike.
"""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sensors.camera.distances import (
    EDGE,
    EXTENT,
    LEFT,
    PEN,
    STEPS,
    TOP,
    XX,
    XY,
    YY,
    DistanceFields,
    X,
    Y,
    distance_fields,
)
from sensors.camera.framing import FULL_FRAMING, NO_JITTER, Framing, Jitter
from sensors.deck import CELLS, SIDE, Deck
from sensors.support.jit import inlined, kernel
from sensors.support.random_streams import draw, either_way, shuffled
from sensors.support.vectors import prefetch

SPAN = 3.85
"""Standard deviations of the ink that a scaled figure has across the retina."""
STROKE = 2.9
"""Width of an evened stroke, in photocells, at a zoom of 1."""
THINNEST = 1.2
"""No stroke is shown narrower than this many photocells, or it would break up."""
KEPT = 0.4
"""Evening leaves a broad stroke at least this share of its width."""
NARROWEST = 0.07
"""A figure counts as at least this share as wide as it is long."""

_ROWS, _COLUMNS = np.indices((SIDE, SIDE), np.float32).reshape(2, CELLS) - np.float32(
    SIDE / 2 - 0.5
)


class _Framing(NamedTuple):
    """`Framing` as the kernel sees it."""

    centre: float
    scale: float
    upright: float
    aspect: float
    stroke: float
    zoom: float


class _Jitter(NamedTuple):
    """`Jitter` as the kernel sees it."""

    turn: float
    stretch: float
    shear: float
    shift: float
    weight: float
    bend: float
    mirror: float


class _Samples(NamedTuple):
    """For each photocell: the pixels around its point, its place among them, and added distance."""

    corners: NDArray[np.uint32]
    rightward: NDArray[np.float32]
    downward: NDArray[np.float32]
    further: NDArray[np.float32]


def expose(
    fields: DistanceFields,
    slides: NDArray[np.int64],
    framing: Framing,
    jitter: Jitter = NO_JITTER,
    key: int = 0,
    draws: NDArray[np.int64] | None = None,
) -> NDArray[np.uint8]:
    """The light on each photocell, from 0 to 255, as (len(slides), 400).

    The jitter of `slides[i]` is draw `draws[i]` of the stream `key`, by default draw i.
    """
    light = np.empty((len(slides), CELLS), np.uint8)
    frame, shake = _as_floats(framing), _as_floats(jitter)
    draws = np.arange(len(slides)) if draws is None else draws
    _expose(*fields, slides, frame, shake, _wobbles(), key, draws, light)
    return light


def retinas(deck: Deck, framing: Framing = FULL_FRAMING) -> NDArray[np.bool_]:
    """What ideal photocells see of each slide, as (n, 20, 20)."""
    if deck.are_retinas:
        return deck.ink > 127
    light = expose(distance_fields(deck), np.arange(len(deck)), framing)
    return light.reshape(-1, SIDE, SIDE) > 127


@lru_cache(64)
def _as_floats(settings: Framing | Jitter) -> tuple:
    kind = _Framing if isinstance(settings, Framing) else _Jitter
    return kind(*(float(getattr(settings, name)) for name in kind._fields))


@cache
def _wobbles() -> NDArray[np.float32]:
    """64 smooth random fields over the retina, with a root mean square of about 1."""
    knots = np.linspace(0, SIDE - 1, 5).round().astype(np.int64)
    bumps = np.maximum(36 - (np.arange(SIDE)[:, None] - knots) ** 2, 0) ** 2
    heights = shuffled(0, 64 * 25).reshape(64, 5, 5) * 2 - (64 * 25 - 1)
    fields = (bumps @ heights @ bumps.T).reshape(64, CELLS)
    return (fields * (0.8 * fields.size / np.abs(fields).sum())).astype(np.float32)


@kernel
def _expose(
    distances: NDArray,
    measures: NDArray,
    slides: NDArray,
    framing: _Framing,
    jitter: _Jitter,
    wobbles: NDArray,
    key: int,
    draws: NDArray,
    light: NDArray,
) -> None:
    """Each stage is a plain loop over the photocells, so that the compiler can vectorise it."""
    side = distances.shape[1]
    pixels = distances.reshape(len(distances), side * side)
    samples = _Samples(
        np.empty(CELLS, np.uint32),
        np.empty(CELLS, np.float32),
        np.empty(CELLS, np.float32),
        np.empty(CELLS, np.float32),
    )
    evening, stroke = framing.stroke, STROKE * (framing.zoom if framing.scale else 1.0)
    for place in range(len(slides)):
        slide = slides[place]
        pen = measures[slide, PEN]
        if pen == 0:
            for i in range(CELLS):
                light[place, i] = 0
            continue
        for line in range(0, side * side, 64):
            prefetch(pixels, slides[min(place + 1, len(slides) - 1)] * side * side + line)
        slide_key = draw(key, draws[place])
        lens, x, y = _frame(measures[slide], side, framing)
        _aim(
            samples,
            _product(lens, _shake(jitter, slide_key)),
            x,
            y,
            side,
            jitter,
            wobbles,
            slide_key,
        )
        _fetch(samples.corners, pixels[slide], pixels[slide, side:])

        cell = np.sqrt(abs(lens[0] * lens[3] - lens[1] * lens[2]))  # Pixels in a photocell.
        width = max(stroke * cell, KEPT * pen) if evening else max(THINNEST * cell, pen)
        reach = lens[0] * lens[0] + lens[1] * lens[1] + lens[2] * lens[2] + lens[3] * lens[3]
        if evening and reach > 2.5 * (cell * cell):
            _even_by_direction(samples, lens, cell, stroke, KEPT * pen, width)
        width += min(width, stroke * cell) * jitter.weight * either_way(slide_key, 0)
        _shine(samples, EDGE + STEPS * (width - pen + cell) / 2, cell, light[place])


@inlined
def _aim(
    samples: _Samples,
    lens: tuple,
    x: float,
    y: float,
    side: int,
    jitter: _Jitter,
    wobbles: NDArray,
    key: int,
) -> None:
    """Find the point of the field that each photocell looks at, shifted and bent."""
    shift, bend = jitter.shift, jitter.bend
    xx, xy, yx, yy = _single(lens)
    x0, y0, zero, last = _single((x, y, 0.0, side - 1.001))
    x_shift, y_shift, x_bend, y_bend = _single(
        (
            shift * either_way(key, 1),
            shift * either_way(key, 2),
            bend * either_way(key, 3),
            bend * either_way(key, 4),
        )
    )
    x_wobble, y_wobble = wobbles[draw(key, 5) & 63], wobbles[draw(key, 6) & 63]
    for i in range(CELLS):
        across = _COLUMNS[i] + x_shift + x_bend * x_wobble[i]
        down = _ROWS[i] + y_shift + y_bend * y_wobble[i]
        at_x, at_y = x0 + xx * across + xy * down, y0 + yx * across + yy * down
        in_x, in_y = min(max(at_x, zero), last), min(max(at_y, zero), last)
        column, row = np.int32(in_x), np.int32(in_y)
        samples.corners[i] = row * side + column
        samples.rightward[i] = in_x - np.float32(column)
        samples.downward[i] = in_y - np.float32(row)
        samples.further[i] = (abs(at_x - in_x) + abs(at_y - in_y)) * np.float32(STEPS)


@inlined
def _fetch(corners: NDArray, upper: NDArray, lower: NDArray) -> None:
    """Replace each pixel's index by the four bytes around its sample."""
    for i in range(CELLS):
        left = np.uint64(corners[i])
        right = left + np.uint64(1)
        corners[i] = (upper[left] | upper[right] << 8) | (lower[left] | lower[right] << 8) << 16


@inlined
def _even_by_direction(
    samples: _Samples, lens: tuple, cell: float, stroke: float, least: float, width: float
) -> None:
    """A lens that widens a figure widens some strokes more than others; make up for it.

    The field's slope points across the stroke, and the lens gives the pixels a photocell that way.
    """
    xx, xy, yx, yy = _single(lens)
    flat, flat_cell, narrowest, usual = _single((STEPS, STEPS * cell * cell, least, width))
    for i in range(CELLS):
        a, b, c, d = _bytes(samples.corners[i])
        slope_x, slope_y = b - a + d - c, c - a + d - b
        across, down = xx * slope_x + yx * slope_y, xy * slope_x + yy * slope_y
        slope = slope_x * slope_x + slope_y * slope_y + flat
        wanted = np.float32(stroke) * np.sqrt((across * across + down * down + flat_cell) / slope)
        samples.further[i] += (usual - max(wanted, narrowest)) * np.float32(STEPS / 2)


@inlined
def _shine(samples: _Samples, dark: float, cell: float, light: NDArray) -> None:
    """Light rises from none at the distance `dark` to full at one photocell nearer the ink."""
    level, gain, zero, full = _single((dark, 255 / (STEPS * cell), 0.0, 255.0))
    for i in range(CELLS):
        a, b, c, d = _bytes(samples.corners[i])
        top, bottom = a + (b - a) * samples.rightward[i], c + (d - c) * samples.rightward[i]
        distance = top + (bottom - top) * samples.downward[i] + samples.further[i]
        light[i] = np.int32(min(max((level - distance) * gain, zero), full))


@inlined
def _frame(measures: NDArray, side: int, framing: _Framing) -> tuple:
    """The 2 × 2 lens from photocells to pixels, and the pixel at the retina's middle."""
    scale, aspect, zoom = framing.scale, framing.aspect, framing.zoom
    xx, xy, yy = float(measures[XX]), float(measures[XY]), float(measures[YY])
    pen_spread = min(
        measures[PEN] * measures[PEN] / 12, 0.7 * (xx * yy - xy * xy) / (xx + yy + 1e-9)
    )
    extra = NARROWEST * NARROWEST * (xx + yy) + 0.1 - pen_spread
    xx, yy = xx + extra, yy + extra
    slant = min(max(xy / yy, -1.0), 1.0) if framing.upright else 0.0
    xx, xy = xx - 2 * slant * xy + slant * slant * yy, xy - slant * yy

    # The covariance's square root would make the figure round; its long axis keeps the shape.
    area = np.sqrt(xx * yy - xy * xy)
    axes = np.sqrt(xx + yy + 2 * area)
    long_axis = (axes + np.sqrt(max(xx + yy - 2 * area, 0.0))) / 2
    page = side / measures[EXTENT] / (1.0 if scale else zoom)
    cell = (SPAN * long_axis / zoom if scale else page) / SIDE
    plain, evened = cell * (1 - aspect), cell * aspect / (axes * long_axis)
    shape = (plain + evened * (xx + area), evened * xy, evened * xy, plain + evened * (yy + area))
    lens = _product((1.0, slant, 0.0, 1.0), shape)

    x, y = float(measures[X]), float(measures[Y])
    if not framing.centre:
        across = (0.5 - measures[LEFT]) * side / measures[EXTENT] - 0.5 - x
        down = (0.5 - measures[TOP]) * side / measures[EXTENT] - 0.5 - y
        x += (lens[0] * across + lens[1] * down) * SIDE / page
        y += (lens[2] * across + lens[3] * down) * SIDE / page
    return lens, x, y


@inlined
def _shake(jitter: _Jitter, key: int) -> tuple:
    """A random 2 × 2 turn, stretch, shear and flip."""
    stretch, shear = jitter.stretch, jitter.shear
    eighth = jitter.turn * either_way(key, 7) / 8
    tangent = eighth + eighth * eighth * eighth / 3
    cos, sin = (
        (1 - tangent * tangent) / (1 + tangent * tangent),
        2 * tangent / (1 + tangent * tangent),
    )
    for _ in range(2):
        cos, sin = cos * cos - sin * sin, 2 * sin * cos
    flip = -1.0 if jitter.mirror and draw(key, 8) & 1 else 1.0
    wide, tall = 1 + stretch * either_way(key, 9), 1 + stretch * either_way(key, 10)
    return _product((cos, -sin, sin, cos), (flip * wide, shear * either_way(key, 11), 0.0, tall))


@inlined
def _product(a: tuple, b: tuple) -> tuple:
    return (
        a[0] * b[0] + a[1] * b[2],
        a[0] * b[1] + a[1] * b[3],
        a[2] * b[0] + a[3] * b[2],
        a[2] * b[1] + a[3] * b[3],
    )


@inlined
def _single(four: tuple) -> tuple:
    return np.float32(four[0]), np.float32(four[1]), np.float32(four[2]), np.float32(four[3])


@inlined
def _bytes(word: int) -> tuple:
    bits = np.int32(word)
    return _single(
        (np.uint8(bits), np.uint8(bits >> 8), np.uint8(bits >> 16), np.uint8(bits >> 24))
    )
