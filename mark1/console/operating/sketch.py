"""The ink on the drawing pad."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from sensors.deck import Slide

PAGE = 320
PEN = 0.032 * PAGE
ERASER = 0.07 * PAGE
UNDO_DEPTH = 50


class Sketch:
    """A page of bytes, 0 for paper. Points are (x, y) in shares of the page's side.

    `ink` is replaced and never changed, so a page may be kept without copying it.
    """

    def __init__(self) -> None:
        self.ink: NDArray[np.uint8] = np.zeros((PAGE, PAGE), np.uint8)
        self.erasing = False
        self._earlier: deque[NDArray[np.uint8]] = deque(maxlen=UNDO_DEPTH)
        self._rubbing = False
        self._pen = self._inked = np.zeros(2)

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    def begin(self, point: tuple[float, float], rubbing: bool = False) -> None:
        self.replace(self.ink)
        self._rubbing = rubbing or self.erasing
        self._pen = self._inked = np.array(point) * PAGE
        self._segment(self._pen)

    def extend(self, point: tuple[float, float]) -> None:
        """Curve towards `point`: the pen's places steer a path through their midpoints."""
        start, bend, self._pen = self._inked, self._pen, np.array(point) * PAGE
        end = (bend + self._pen) / 2
        pieces = int(min(np.hypot(*(end - start)) // 8, 16)) + 1
        for t in np.linspace(0, 1, pieces + 1)[1:]:
            self._segment((1 - t) ** 2 * start + 2 * t * (1 - t) * bend + t**2 * end)

    def end(self) -> None:
        self._segment(self._pen)

    def replace(self, ink: NDArray[np.uint8]) -> None:
        self._earlier.append(self.ink)
        self.ink = ink

    def clear(self) -> None:
        if self.ink.any():
            self.replace(np.zeros((PAGE, PAGE), np.uint8))

    def wipe(self) -> None:
        """Clear the pad beyond undoing, and take up the pen."""
        self.clear()
        self._earlier.clear()
        self.erasing = False

    def undo(self) -> None:
        if self._earlier:
            self.ink = self._earlier.pop()

    def _segment(self, end: NDArray[np.float64]) -> None:
        """Ink, with soft edges, every pixel within the pen's radius of the line to `end`."""
        start, self._inked = self._inked, end
        radius = ERASER if self._rubbing else PEN
        left, top = np.clip(np.minimum(start, end) - radius - 1, 0, PAGE).astype(int)
        right, bottom = np.clip(np.maximum(start, end) + radius + 2, 0, PAGE).astype(int)
        x = np.arange(left, right)[None, :] + 0.5 - start[0]
        y = np.arange(top, bottom)[:, None] + 0.5 - start[1]
        dx, dy = end - start
        along = np.clip((x * dx + y * dy) / max(dx * dx + dy * dy, 1e-9), 0, 1)
        distance = np.hypot(x - along * dx, y - along * dy)
        cover = (np.clip(radius + 0.5 - distance, 0, 1) * 255).astype(np.uint8)
        self.ink = self.ink.copy()
        patch = self.ink[top:bottom, left:right]
        patch[:] = np.minimum(patch, 255 - cover) if self._rubbing else np.maximum(patch, cover)


def page_of(slide: Slide) -> NDArray[np.uint8]:
    """A slide put back where it lay on its page."""
    from PIL import Image

    left, top, side = slide.box
    zoom = len(slide.ink) / side
    extent = (-left * zoom, -top * zoom, (1 - left) * zoom, (1 - top) * zoom)
    page = Image.fromarray(slide.ink).transform(
        (PAGE, PAGE), Image.Transform.EXTENT, extent, Image.Resampling.BICUBIC
    )
    return np.asarray(page)


def crisp(page: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """An enlarged page with the blur taken off its edges."""
    darkest = max(int(page.max()), 1)
    levels = np.interp(np.arange(256), (0.34 * darkest, 0.56 * darkest), (0, 255))
    return levels.astype(np.uint8).take(page)


def as_page(ink: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A saved drawing of any size, fitted to the pad."""
    from PIL import Image, ImageOps

    if ink.shape == (PAGE, PAGE):
        return ink
    return np.asarray(ImageOps.pad(Image.fromarray(ink), (PAGE, PAGE)))
