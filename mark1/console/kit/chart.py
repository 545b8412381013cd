"""Curves on ruled paper."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pygame import Rect

from mark1.console.kit import palette as p
from mark1.console.kit.canvas import Canvas
from mark1.console.kit.palette import Colour

MOST_POINTS = 240


class Trace(NamedTuple):
    x: ArrayLike
    y: ArrayLike
    colour: Colour = p.AMBER_INK


def chart(
    canvas: Canvas,
    rect: Rect,
    traces: Sequence[Trace],
    x_range: tuple[float, float],
    y_range: tuple[float, float],
    x_text: Callable[[float], str] = "{:,.0f}".format,
    y_text: Callable[[float], str] = "{:.3g}".format,
) -> Rect:
    """Draw rules, scales and traces in `rect`, which should be paper. Return the ruled part."""
    grid = canvas.grid
    ruled = Rect(rect.x + grid(34), rect.y + grid(7), rect.w - grid(42), rect.h - grid(22))
    for share in np.linspace(0, 1, 21):
        x = round(ruled.left + share * ruled.width)
        canvas.surface.fill(p.CREAM_SHADE, (x, ruled.top, grid(0.7), ruled.height))
    for share in np.linspace(0, 1, 5):
        y = round(ruled.bottom - share * ruled.height)
        canvas.surface.fill(p.darker(p.CREAM_SHADE, 0.1), (ruled.left, y, ruled.width, grid(0.7)))
    below = Rect(ruled.left, ruled.bottom + grid(2), ruled.width, grid(13))
    for share, align in ((0, "left"), (0.5, "centre"), (1, "right")):
        beside = Rect(rect.left, ruled.bottom - share * ruled.height, grid(30), 0)
        canvas.text(beside, y_text(np.interp(share, (0, 1), y_range)), 10, p.INK_FAINT, "right")
        canvas.text(below, x_text(np.interp(share, (0, 1), x_range)), 10, p.INK_FAINT, align)  # type: ignore[arg-type]
    for trace in traces:
        across = np.interp(np.asarray(trace.x, float), x_range, (ruled.left, ruled.right))
        up = np.interp(np.asarray(trace.y, float), y_range, (ruled.bottom, ruled.top))
        points = np.column_stack([across, up])[np.isfinite(up)]
        if len(points):
            kept = np.linspace(0, len(points) - 1, min(len(points), MOST_POINTS)).astype(int)
            canvas.line(points[kept], trace.colour, 1.6)
            canvas.disc(points[-1].tolist(), 2.5, trace.colour)
    return ruled
