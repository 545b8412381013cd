"""The plain, pale surfaces in a frame, any of which may be a card."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sensors.pages.marks import Mark, find_marks
from sensors.pages.morphology import Plane, Planes, close, dilate, erode, quantile, spanned

CELL = 2
"""Surfaces are found on a grid of this many pixels, which also averages the noise."""
FAINT_STEP, BOLD_STEP = 48, 12
"""A surface ends where a colour changes by one part in this many, beyond the noise."""
SMALLEST = 0.015
"""A surface covers at least this share of the frame."""
MOST = 5
"""Only this many, the largest, are tried at each step."""
DIMMEST = 0.35
"""Paper has at least this share of the light of the frame's highlights."""
SKIN, PALE_SKIN = 0.88, 0.94
"""Skin reflects less green than this, for its red. Pale skin is told from paper by its shape."""
SAMPLE = 7
"""A surface's colour and shape are judged by one cell in this many."""
SQUARE = 0.88
"""A card and the figure between its corners have this share of each in common."""


class Surface(NamedTuple):
    """A patch of one colour, in a box whose corner is at (`left`, `top`) in the frame's pixels.

    Attributes:
        bare: For each cell of the box, whether it is of that colour once hairlines are wiped off.
        whole: The same with all that it encloses, such as bold ink.
        light: Its brightness, as a share of that of the frame's highlights.
        is_square: It has four corners, as a card has, and a wall with people before it has not.
        is_backdrop: It reaches three sides of the frame, as a wall does, or a sheet held close.
    """

    left: int
    top: int
    bare: NDArray[np.bool_]
    whole: NDArray[np.bool_]
    light: float
    is_square: bool
    is_backdrop: bool

    @property
    def is_card(self) -> bool:
        """Whether it is square and stands out from what is behind it."""
        return self.is_square and not self.is_backdrop


class Surfaces:
    """A frame's colours, and how sharply they change."""

    def __init__(self, frame: Image.Image) -> None:
        self.colours: Planes = np.stack([np.asarray(it) for it in frame.reduce(CELL).split()])
        self._wiped = ~close(~close(self.colours, 2), 2)
        self._lightest = dilate(self._wiped, 1)
        self._steps = self._lightest - erode(self._wiped, 1)
        self._noise = min(2 * quantile(self._steps[:, ::4, ::4], 0.4) + 1, 20)
        few = self._wiped[:, ::4, ::4]  # The brightest fiftieth is taken to be white.
        self._white = few[:, few[1] >= quantile(few[1], 0.98)].mean(axis=1) + 1

    def parted_by(self, step: int) -> Iterator[Surface]:
        """Those that are pale enough for paper, and are not skin."""
        red, green, blue = self._steps > self._lightest // step + self._noise
        near_edge = dilate((red | green | blue).view(np.uint8), 1).view(bool)
        is_pale = self._wiped[1] > DIMMEST * self._white[1]
        patches = find_marks((is_pale & ~near_edge).view(np.uint8), 0)
        large = [patch for patch in patches.marks if patch.area > SMALLEST * is_pale.size]
        for patch in sorted(large, key=lambda patch: -patch.area)[:MOST]:
            if surface := self._surface(patch, patches.covered(patch)):
                yield surface

    def is_skin(self, colour: NDArray[np.float64], limit: float = SKIN) -> bool:
        """Whether a colour is skin's, even allowing for warm light. Red ink is redder still."""
        red, green, blue = (colour / self._white).tolist()
        is_warm = colour[1] < PALE_SKIN * colour[0]
        return is_warm and red / 2 < green < limit * red and blue < 1.05 * green

    def _surface(self, patch: Mark, bare: NDArray[np.bool_]) -> Surface | None:
        (y, x), (_, rows, columns) = _sample(bare), self._wiped.shape
        colour, whole = self._wiped[:, patch.top + y, patch.left + x].mean(axis=1), _filled(bare)
        gaps = patch.top, patch.left, rows - patch.bottom, columns - patch.right
        is_square, is_backdrop = _is_square(whole), gaps.count(0) >= 3
        if self.is_skin(colour, SKIN if is_square or is_backdrop else PALE_SKIN):
            return None
        if is_square:  # Its edges are straight, whatever lies near them.
            whole = spanned(whole) | spanned(whole.T).T
        corner, light = (CELL * patch.left, CELL * patch.top), min(colour[1] / self._white[1], 1)
        return Surface(*corner, bare, whole, light, is_square, is_backdrop)


def _sample(mask: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    y, x = mask.nonzero()
    return y[::SAMPLE], x[::SAMPLE]


def _filled(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    outside: Plane = np.pad(~mask, 1, constant_values=True).view(np.uint8)
    numbers = find_marks(outside, 0).numbers
    return numbers[1:-1, 1:-1] != numbers[0, 0]


def _is_square(mask: NDArray[np.bool_]) -> bool:
    """Whether a patch is much the same as the four-sided figure between its outermost corners."""
    y, x = _sample(mask)
    points = x + 1j * y  # So that the imaginary part of a product with a conjugate is an area.
    corners = points[[(x + y).argmin(), (x - y).argmax(), (x + y).argmax(), (x - y).argmin()]]
    sides = np.roll(corners, -1) - corners
    depths = ((points - corners[:, None]) * sides.conj()[:, None]).imag
    inside = np.count_nonzero((depths >= -3 * abs(sides)[:, None]).all(axis=0))
    area = (corners.conj() * sides).imag.sum() / 2
    return bool(inside > SQUARE * max(len(points), area / SAMPLE))
