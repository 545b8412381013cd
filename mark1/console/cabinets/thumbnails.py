"""Small pictures of slides that can be pressed."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from pygame import Event, Rect

from mark1.console.kit.canvas import Canvas
from mark1.console.kit.controls import ENTER, Control, Controls
from mark1.console.kit.grid import square


def add_thumbnail(
    backdrop: Canvas,
    controls: Controls,
    area: Rect,
    name: str,
    ink: NDArray[np.uint8],
    tip: str,
    action: Callable[[], object],
) -> Rect:
    def key(event: Event) -> bool:
        if event.key in ENTER:
            action()
        return event.key in ENTER

    rect = square(area)
    backdrop.ink(rect, ink)
    controls.add(Control(name, rect, tip, press=lambda _at, _button: action(), key=key))
    return rect
