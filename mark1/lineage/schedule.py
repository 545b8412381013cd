"""Which example comes next, and when to stop. All of it follows from the seed and the step."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mark1.lineage.examples import Floats
from sensors.jit import kernel, part

GOING, SETTLED, DIVERGED = range(3)


@part
def chance(seed: int, row: int, column: int) -> float:
    """A number in [0, 1) that depends only on its arguments (SplitMix64's finaliser)."""
    mixed = np.uint64(0)
    for word in (np.uint64(seed), np.uint64(row), np.uint64(column)):
        mixed += word + np.uint64(0x9E3779B97F4A7C15)
        mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        mixed ^= mixed >> np.uint64(31)
    return (mixed >> np.uint64(11)) * 2.0**-53


@kernel
def fill_order(
    order: NDArray[Any], first: int, deck: NDArray[Any], shuffle: bool, seed: int
) -> None:
    """Write which example each step from `first` on takes. `deck` is room for one pass."""
    size = len(deck)
    epoch, place = divmod(first, size)
    for step in range(len(order)):
        if step == 0 or (shuffle and place == 0):
            for card in range(size):
                other = int(chance(seed, epoch, card) * (card + 1)) if shuffle else card
                deck[card] = deck[other]
                deck[other] = card
        order[step] = deck[place]
        place += 1
        if place == size:
            epoch, place = epoch + 1, 0


@kernel
def tally(
    errors: Floats, first: int, size: int, totals: Floats, tolerance: float, ceiling: float
) -> tuple[int, int]:
    """Add each step's error to its pass's total; return the steps that count, and the verdict."""
    epoch, place = divmod(first, size)
    for step in range(len(errors)):
        if not errors[step] <= ceiling:
            return step, DIVERGED
        totals[epoch] = errors[step] + (totals[epoch] if place else 0.0)
        place += 1
        if place == size:
            if totals[epoch] <= tolerance * size:
                return step + 1, SETTLED
            epoch, place = epoch + 1, 0
    return len(errors), GOING
