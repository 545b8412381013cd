"""A picture's noise: how much there is, and how to be rid of it."""

import numpy as np

from sensors.pages.morphology import Plane, Planes, packed, pool, quantile
from sensors.support.jit import lean_kernel

SAMPLED_ROWS = 48
"""Noise is judged from about so many rows."""
BARE_SHARE = 0.4
"""At least this share of any picture is bare paper, so this quantile of it is free of strokes."""
FLAT_TONES, FLAT_SHARE = 3, 0.6
"""So few tones cover this share of a picture that was made on a screen."""
SPECK, SPECKLED = 64, 0.002
"""A pixel this far from its neighbours is a speck, and this share of specks is dithering."""
GRAIN_CELLS = 100
"""Grain is what stands out in nearly every cell of a grid with so many along its side."""

_DEVIATIONS = 1.28  # The quantile `BARE_SHARE` of second differences, for a deviation of 1.


def deviation(plane: Plane) -> float:
    """The standard deviation of the picture's noise; 0 for a drawing made on a screen."""
    rows = _sample(plane).astype(np.int16)
    # Second differences ignore shading. Neighbours share their noise, so one is skipped.
    steps = rows[:, 2:] - rows[:, :-2]
    bends = np.minimum(np.abs(steps[:, 2:] - steps[:, :-2]), 255)
    return quantile(bends.astype(np.uint8), BARE_SHARE) / _DEVIATIONS


def grain(depth: Plane) -> int:
    """How far bare paper lies below its own closing. Dense ruling and bold ink do not raise it."""
    crests = quantile(pool(depth, max(depth.shape) // GRAIN_CELLS + 2), 1 / 4)
    return min(crests, 3 * quantile(_sample(depth), BARE_SHARE) + 2, int(depth.max()) // 2)


def is_flat(plane: Plane) -> bool:
    """Whether a few tones cover most of a picture."""
    counts = np.sort(np.bincount(_sample(plane).ravel()))
    return bool(counts[-FLAT_TONES:].sum() > FLAT_SHARE * counts.sum())


def is_speckled(plane: Plane) -> bool:
    """Whether lone pixels stand out, as in a dithered scan."""
    strip = packed(plane[len(plane) // 8 :][: SAMPLED_ROWS // 2])
    calmed = np.empty((len(strip) - 2, strip.shape[1] - 2), np.uint8)
    return _despeckle(strip, calmed) > SPECKLED * calmed.size + 2


def despeckled(plane: Plane) -> Plane:
    """Bring each pixel within the range of its eight neighbours, which spares a hairline."""
    calmed = np.empty(plane.shape, np.uint8)
    _despeckle(packed(np.pad(plane, 1, mode="reflect")), calmed)
    return calmed


@lean_kernel
def _despeckle(padded: Plane, calmed: Plane) -> int:
    """Fill `calmed` from all but the rim of `padded`, and count the specks."""
    specks = 0
    for y in range(len(calmed)):
        up, row, down, calm = padded[y], padded[y + 1], padded[y + 2], calmed[y]
        for x in range(len(calm)):
            left, here, right = np.uint64(x), np.uint64(x + 1), np.uint64(x + 2)
            above, below = (up[left], up[here], up[right]), (down[left], down[here], down[right])
            least = min(min(*above), min(*below), row[left], row[right])
            most = max(max(*above), max(*below), row[left], row[right])
            calm[x] = min(max(row[here], least), most)
        for x in range(len(calm)):
            specks += bool(abs(np.int16(calm[x] - row[np.uint64(x + 1)])) > SPECK)
    return specks


def blurred(planes: Planes) -> Planes:
    """Smoothed by the weights 1, 2, 1 each way."""
    sums = np.pad(planes, ((0, 0), (1, 1), (1, 1)), mode="reflect").astype(np.uint16)
    sums = sums[:, :-2] + 2 * sums[:, 1:-1] + sums[:, 2:]
    sums = sums[:, :, :-2] + 2 * sums[:, :, 1:-1] + sums[:, :, 2:]
    return ((sums + 8) >> 4).astype(np.uint8)


def _sample(plane: Plane) -> Plane:
    return plane[:: len(plane) // SAMPLED_ROWS + 1]
