"""Ellipses, rectangles and triangles, of any proportions and at any angle, drawn by hand."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sensors.deck import SLIDE_SIDE, Deck
from sensors.figures.pen import Line, Pen, Plan, pen_deck
from sensors.figures.skeleton import HEIGHT, Points, turned

SHAPE_PEN = Pen(
    width=(0.015, 0.075), size=(0.7, 0.86), stretch=0.05, slant=0.04, turn=3, wobble=0.6
)
THINNEST = 0.125
"""The least ratio of a shape's breadth to its length."""
_TAIL = 12

Outline = Callable[[int, Generator], Points]
"""Gives (n, corners, 2) polygons about the origin."""


def pen_shapes(
    per_class: int = 300, *, seed: int = 0, side: int = SLIDE_SIDE, pen: Pen | None = None
) -> Deck:
    """Ellipses, rectangles and triangles: wobbly, often unclosed or overshot, some of them thin."""
    figures: dict[str, list[Plan]] = {
        "ellipse": [partial(_in_one_stroke, _ellipses)],
        "rectangle": _ways_to_draw(_rectangles),
        "triangle": _ways_to_draw(_triangles),
    }
    return pen_deck(figures, per_class, seed=seed, side=side, pen=pen or SHAPE_PEN)


def _ways_to_draw(outline: Outline) -> list[Plan]:
    return [partial(way, outline) for way in (_in_one_stroke, _in_one_stroke, _side_by_side)]


def _ellipses(count: int, rng: Generator) -> Points:
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False) + rng.uniform(0, 7, (count, 1))
    x, y = np.cos(angles), np.sin(angles)
    egg = 1 + rng.normal(0, 0.1, (count, 1)) * x
    return _proportioned(np.stack([x, y * egg], axis=-1), rng)


def _rectangles(count: int, rng: Generator) -> Points:
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) + rng.normal(0, 0.06, (count, 4, 2))
    corners *= (
        1 + rng.laplace(0, 0.04, (count, 1, 2)).clip(-0.2, 0.2) * corners[..., ::-1]
    )  # Taper.
    return _proportioned(corners, rng)


def _triangles(count: int, rng: Generator) -> Points:
    corners = np.tile([(-1.0, 1.0), (1.0, 1.0), (0.0, -1.0)], (count, 1, 1))
    isosceles, right = rng.normal(0, 0.15, count), np.ones(count)
    scalene = rng.uniform(-1.4, 1.4, count)
    kind = rng.choice(3, count, p=(0.5, 0.2, 0.3))
    corners[:, 2, 0] = np.choose(kind, (isosceles, right, scalene)) * rng.choice([-1, 1], count)
    tall = rng.random((count, 1, 1)) < 0.5
    return _proportioned(np.where(tall, corners[..., ::-1], corners), rng)


def _proportioned(corners: Points, rng: Generator) -> Points:
    """Flatten the polygons and turn them; people set many square to the page."""
    count, sides, _ = corners.shape
    corners[..., 1] *= THINNEST ** (rng.random((count, 1)) ** 1.9)
    square_on = rng.integers(4, size=count) * np.pi / 2
    angles = np.where(rng.random(count) < 0.4, square_on, rng.uniform(0, 2 * np.pi, count))
    order = rng.integers(sides, size=(count, 1)) + np.arange(sides) * rng.choice(
        [-1, 1], (count, 1)
    )
    return turned(corners[np.arange(count)[:, None], order % sides], angles) * HEIGHT / 2


def _in_one_stroke(outline: Outline, count: int, rng: Generator) -> list[Line]:
    """Go once round, more or less, drifting so that the end misses the start."""
    corners = outline(count, rng)
    sides = corners.shape[1]
    start = np.where(rng.random(count) < 0.8, 0, rng.random(count))
    laps = 1 + rng.laplace(0.005, 0.035, count).clip(-0.13, 0.22)
    if sides <= 4:  # A polygon's last side mostly runs on straight, or stops short.
        laps = np.where((start == 0) & (rng.random(count) < 0.9), laps.clip(max=0.999), laps)
    else:  # Some people circle on and on.
        laps += (rng.random(count) < 0.12) * rng.random(count) ** 2
    along = np.linspace(0, 1, 24 * min(sides, 4) + 1)
    places = start[:, None] + along * laps[:, None] * sides
    points = _round_about(corners, places)
    if sides <= 4:
        points *= _bow(places % 1, rng)

    # The drift follows the figure's own proportions, so that thin ones stay open.
    drift = (rng.laplace(0, 0.07, (count, 1, sides)) @ corners) / np.sqrt(sides)
    points += drift * along[:, None] ** 3
    points *= 1 + rng.normal(0, 0.06, (count, 1, 1)) * (along * laps[:, None] ** 2)[..., None]
    line = Line(points, np.ones(points.shape[:2], bool))
    for _ in ("end", "start"):
        line = _fly_off(line, rng).reversed()
    return [line]


def _side_by_side(outline: Outline, count: int, rng: Generator) -> list[Line]:
    """Draw each side by itself, so that corners gape, or cross as in a #."""
    corners = outline(count, rng)
    along = np.linspace(0, 1, 20)
    crossing = (rng.random((count, 1, 1)) < 0.3) * rng.uniform(0, 0.22, (count, 1, 1))
    lines = []
    for side in range(corners.shape[1]):
        start, end = corners[:, side - 1, None], corners[:, side, None]
        early, late = rng.normal(0, 0.04, (2, count, 1, 1)) + crossing * rng.random(
            (2, count, 1, 1)
        )
        points = start + (along[:, None] * (1 + early + late) - early) * (end - start)
        points *= _bow(np.tile(along, (count, 1)), rng)
        lines.append(Line(points, np.ones(points.shape[:2], bool)))
    return lines


def _bow(shares: NDArray[np.float64], rng: Generator) -> NDArray[np.float64]:
    """Factors that bow the sides out or in, for points at (n, p) `shares` of the way along one."""
    return (1 + rng.normal(0.01, 0.05, (len(shares), 1)) * np.sin(np.pi * shares))[..., None]


def _fly_off(line: Line, rng: Generator) -> Line:
    """Give some strokes a tail, up to half as long as the figure, which may veer and curl."""
    count = len(line.points)
    lengths = np.where(rng.random(count) < 0.2, rng.random(count) ** 1.5, 0) * _TAIL
    veer = (rng.random(count) < 0.3) * rng.normal(0, 0.9, count)
    return line.extended(lengths, _TAIL, veer, curl=rng.normal(0, 0.06, count))


def _round_about(corners: Points, places: NDArray[np.float64]) -> Points:
    """The points at (n, p) `places` round polygons, counted in sides from the first corner."""
    count, sides, _ = corners.shape
    side, share = places.astype(int), (places % 1)[..., None]
    drawing = np.arange(count)[:, None]
    return (
        corners[drawing, side % sides] * (1 - share) + corners[drawing, (side + 1) % sides] * share
    )
