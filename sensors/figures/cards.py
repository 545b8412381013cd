"""The geometrical stimuli of the early experiments, as retinas."""

import numpy as np

from sensors.deck import SIDE, Deck
from sensors.figures.checks import require

_ROWS, _COLUMNS = np.indices((SIDE, SIDE))


def bars(width: int = 4) -> Deck:
    """All 20 horizontal and 20 vertical bars, on a retina whose opposite edges are joined."""
    require("width", width, 1, SIDE - 1)
    horizontal = (_ROWS - np.arange(SIDE)[:, None, None]) % SIDE < width
    retinas = np.concatenate([horizontal, horizontal.swapaxes(1, 2)])
    return Deck.from_retinas(retinas, np.repeat(["horizontal", "vertical"], SIDE))


def left_right(per_class: int = 50, *, mark: int = 6, seed: int = 0) -> Deck:
    """Cards, left and right by turns, with a square of `mark` cells anywhere in that half."""
    half = SIDE // 2
    require("per_class", per_class, 1)
    require("mark", mark, 1, half)
    require("seed", seed, 0)
    rng = np.random.default_rng(seed)
    count = (2 * per_class, 1, 1)
    tops = rng.integers(SIDE - mark + 1, size=count)
    lefts = rng.integers(half - mark + 1, size=count)
    lefts[1::2] += half
    down, across = _ROWS - tops, _COLUMNS - lefts
    retinas = (down >= 0) & (down < mark) & (across >= 0) & (across < mark)
    return Deck.from_retinas(retinas, ["left", "right"] * per_class)


def squares_and_circles(
    per_class: int = 100, *, size: float = 11, shift: float = 3, seed: int = 0
) -> Deck:
    """Solid circles and squares by turns, of equal area so that brightness gives no clue.

    A square's side is `size` cells, and each figure is moved by up to `shift` across and down.
    """
    require("per_class", per_class, 1)
    require("size", size, 2, SIDE)
    require("shift", shift, 0, SIDE // 2)
    require("seed", seed, 0)
    rng = np.random.default_rng(seed)
    row, column = (SIDE - 1) / 2 + rng.uniform(-shift, shift, (2, 2 * per_class, 1, 1))
    down, across = np.abs(_ROWS - row), np.abs(_COLUMNS - column)
    retinas = np.maximum(down, across) < size / 2
    retinas[::2] = np.hypot(down, across)[::2] < size / np.sqrt(np.pi)
    return Deck.from_retinas(retinas, ["circle", "square"] * per_class)
