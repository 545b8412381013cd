"""The A-units: each fires when its lit excitatory inputs, less its lit inhibitory ones, reach θ.

The kernel works on 256 slides at once, one to a bit. It counts lit excitatory and dark inhibitory
inputs in bit-sliced counters, since e − i ≥ θ is the same as e + (y − i) ≥ θ + y for y inhibitory
wires. It then lists each slide's active units, which is all that the later cabinets need.
A lone slide would leave 255 of the bits idle, so the same counters then take 256 units at once.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mark1.machine.plugboard import UNPLUGGED, Plugboard, checked_numbers
from mark1.machine.settings import Settings
from sensors.photocells import WORDS as _RETINA_WORDS
from sensors.support.errors import InputError
from sensors.support.jit import inlined, kernel
from sensors.support.random_streams import some_of, stream
from sensors.support.vectors import count_ones, like, load, store

COMMON = -128
"""Stands for the threshold of a unit that has none of its own."""
RUN = 16
"""Lists of active units are padded to a multiple of this, with the number of units."""
TILE = 256
"""Slides that pass through the A-units together."""
_WORDS = TILE // 64
_SQUARE = 64 * _WORDS
_STRIDE = _SQUARE + 8  # An odd number of cache lines, so that squares do not evict each other.
_DARK = 64 * _RETINA_WORDS
WORTH_A_TABLE = 24
"""So many lone slides repay the making of `_by_cell`."""


class Activity(NamedTuple):
    """Slide i's active units are `units[starts[i] : starts[i] + counts[i]]`, in rising order."""

    units: NDArray[np.unsignedinteger]
    starts: NDArray[np.int64]
    counts: NDArray[np.int64]

    def of(self, slide: int) -> NDArray[np.unsignedinteger]:
        """The active units of one slide."""
        return self.units[self.starts[slide] :][: self.counts[slide]]

    def take(self, slides: NDArray[np.int64]) -> "Activity":
        """The same lists, for these slides in this order."""
        return Activity(self.units, self.starts.take(slides), self.counts.take(slides))

    @property
    def end(self) -> int:
        """Where the last slide's list ends in `units`, with its padding."""
        return int(self.starts[-1] + -(-self.counts[-1] // RUN) * RUN)


class AssociationUnits:
    """The threshold units behind a plugboard.

    Attributes:
        broken: Units put out of action by hand.
        failed: Those and the units lost to wear. None of them ever fires.
        own_thresholds: Those set unit by unit, with `COMMON` where the setting holds.
        thresholds: Each unit's θ.
    """

    def __init__(self, plugboard: Plugboard, settings: Settings, seed: int) -> None:
        self.plugboard, self._settings = plugboard, settings
        self.own_thresholds = np.full(settings.units, COMMON, np.int8)
        self.thresholds = np.full(settings.units, settings.threshold, np.int8)
        self.broken = np.zeros(settings.units, bool)
        self._worn_out = some_of(
            stream(seed, "failed units"), settings.units, settings.failed_units
        )
        self.failed = self._worn_out
        self._wired_for: NDArray | None = None
        self._by_cell: tuple[NDArray, NDArray, NDArray] | None = None
        self._sources = np.empty((0, 0), np.uint16)

    def set_broken(self, unit: int | NDArray, broken: bool = True) -> None:
        """Break or mend one unit, or an array of them."""
        try:
            self.broken[unit] = broken
        except IndexError:
            raise InputError(f"A-units are numbered 0 to {len(self.broken) - 1}") from None
        self.failed = self.broken | self._worn_out  # Replaced, so that records may share it.
        self._wired_for = None

    def set_threshold(self, unit: ArrayLike, threshold: ArrayLike) -> None:
        """Give one unit, or an array of them, a θ of its own. `COMMON` gives it the setting's."""
        settings, own = self._settings, self.own_thresholds.copy()
        units, given = checked_numbers(unit, len(own), "A-units"), np.asarray(threshold)
        usable = [COMMON, *range(1 - settings.inhibitory, settings.excitatory + 1)]
        if given.shape not in ((), units.shape) or not np.isin(given, usable).all():
            raise InputError(f"give each unit a whole threshold from {usable[1]} to {usable[-1]}")
        own[units] = given
        self.own_thresholds, self._wired_for = own, None
        self.thresholds = np.where(own == COMMON, np.int8(settings.threshold), own)

    def take_thresholds(self, own: NDArray[np.int8]) -> None:
        """Take up the `own_thresholds` of other units of the same kind."""
        if len(units := np.flatnonzero(own != COMMON)):
            self.set_threshold(units, own[units])

    def fire(self, retinas: NDArray[np.uint64], room: NDArray | None = None) -> Activity:
        """Find the active units for packed retinas, and list them in `room` if that is enough."""
        if getattr(retinas, "dtype", None) != np.uint64 or retinas.shape[1:] != (_RETINA_WORDS,):
            raise InputError("fire takes packed retinas; for booleans, use Machine.activity")
        wires = self.plugboard.connected
        if self._wired_for is not wires:
            self._needed = int(self.thresholds.max()) + self._settings.inhibitory
            self._sources, self._wired_for = self._rows_read(wires), wires
            self._lone_slides, self._by_cell = 0, None
        count, units = len(retinas), len(wires)
        if room is None or len(room) < count * (units + RUN) + 64:  # Little of it is ever touched.
            room = np.empty(count * (units + RUN) + 64, np.uint16 if units < 2**16 else np.uint32)
        activity = Activity(room, np.zeros(count, np.int64), np.empty(count, np.int64))
        self._lone_slides += count == 1
        if count == 1 and self._lone_slides == WORTH_A_TABLE:
            self._by_cell = _by_cell(self._sources // _WORDS)
        listing = self._needed, units, _set_bits()
        if count == 1 and self._by_cell:
            activity.counts[0] = _fire_alone(retinas[0], *self._by_cell, *listing, room)
        else:
            _fire(retinas, self._sources, *listing, *activity)
        return activity

    def _rows_read(self, wires: NDArray) -> NDArray[np.uint16]:
        """Where in the kernel's table of lit, then dark, cells each wire reads.

        Units are padded to a multiple of 64, and wires to pairs. A unit with a lower threshold than
        the highest reads, for each step of the difference, one more row that is always set.
        """
        units, count = wires.shape
        lower = self.thresholds.max() - self.thresholds[:, None]
        steps = np.arange(lower.max())
        width = count + len(steps)
        rows = np.full((-(-units // 64) * 64, width + width % 2), UNPLUGGED, np.uint16)
        live = rows[:units, :width]
        live[:, :count] = wires
        live[:, self._settings.excitatory : count] += _DARK
        live[:, count:][steps < lower] += _DARK
        live[self.failed] = UNPLUGGED
        return rows * np.uint16(_WORDS)


def _by_cell(rows: NDArray[np.uint16]) -> tuple[NDArray, NDArray, NDArray] | None:
    """For each 256 units: how many cells they watch, which, and who counts each dark and who lit.

    A bit can count only once, so there is no such table if a unit reads any row twice.
    """
    units, wires = np.nonzero(rows != UNPLUGGED)
    is_dark, cells = np.divmod(rows[units, wires], _DARK)
    blocks = units // TILE
    is_watched = np.zeros((-(-len(rows) // TILE), _DARK), bool)
    is_watched[blocks, cells] = True
    widths = -(-is_watched.sum(axis=1) // 2) * 2
    width = widths.max()
    bits = np.zeros((len(is_watched), width, 2, TILE), bool)
    bits[blocks, is_watched.cumsum(axis=1)[blocks, cells] - 1, 1 - is_dark, units % TILE] = True
    if np.count_nonzero(bits) < len(units) or not width:
        return None
    watched = np.argsort(~is_watched, axis=1, kind="stable")[:, :width].astype(np.uint16)
    masks = np.packbits(bits, bitorder="little").view(np.uint64).reshape(len(bits), -1)
    return widths, watched, masks


@cache
def _set_bits() -> NDArray[np.int8]:
    """(2, 65536, 8): the places of each 16-bit number's first eight set bits, then of the rest."""
    places = np.zeros((2, 2**16, 8), np.int8)
    for bit in range(16):
        below = np.arange(2**bit)
        half, place = np.divmod(np.bitwise_count(below), 8)
        places[:, 2**bit : 2 ** (bit + 1)] = places[:, : 2**bit]
        places[half, below + 2**bit, place] = bit
    return places


@kernel
def _fire(
    retinas: NDArray,
    sources: NDArray,
    needed: int,
    padding: int,
    set_bits: NDArray,
    units: NDArray,
    starts: NDArray,
    counts: NDArray,
) -> None:
    """Fill `units`, `starts` and `counts` as `Activity` describes them."""
    squares = len(sources) // 64
    cells = np.empty(2 * _DARK * _WORDS, np.uint64)
    fired = np.empty(squares * _STRIDE, np.uint64)
    start = 0
    for first in range(0, len(retinas), TILE):
        slides = min(TILE, len(retinas) - first)
        for word in range(_RETINA_WORDS):
            for slide in range(TILE):
                cells[word * _SQUARE + slide] = retinas[first + min(slide, slides - 1), word]
            _transpose(cells, word * _SQUARE, 64)
        for word in range(_DARK * _WORDS):
            cells[_DARK * _WORDS + word] = ~cells[word]

        for square in range(squares):
            for row in range(64):
                firing = _reaches(cells, sources[np.uint64(square * 64 + row)], needed)
                store(fired, square * _STRIDE + row * _WORDS, firing)
            _transpose(fired, square * _STRIDE, (slides - 1) // _WORDS + 1)

        for slide in range(slides):
            end = _list_bits(fired[slide:], _STRIDE, squares, set_bits, units, start, padding)
            starts[first + slide], counts[first + slide] = start, end - start
            start = (end + RUN - 1) // RUN * RUN


@kernel
def _fire_alone(
    retina: NDArray,
    widths: NDArray,
    watched: NDArray,
    masks: NDArray,
    needed: int,
    padding: int,
    set_bits: NDArray,
    units: NDArray,
) -> int:
    """List one slide's active units, from the tables of `_by_cell`, and return how many."""
    chosen, sides = np.empty(watched.shape[1], np.uint16), np.empty(_DARK, np.uint16)
    fired = np.empty(len(watched) * _WORDS, np.uint64)
    for cell in range(_DARK):
        sides[cell] = (np.int64(retina[cell >> 6]) >> (cell & 63) & 1) * _WORDS
    for block in range(len(watched)):
        for place in range(widths[block]):
            chosen[place] = 2 * _WORDS * place + sides[watched[block, place]]
        store(fired, block * _WORDS, _reaches(masks[block], chosen[: widths[block]], needed))
    return _list_bits(fired, 1, len(fired), set_bits, units, 0, padding)


@inlined
def _reaches(cells: NDArray, rows: NDArray, needed: int) -> NDArray:
    """For each of 256 bits, whether at least `needed` (1 to 64) of the listed rows have it set.

    A counter starts `needed` short of overflowing; its last carry is the answer.
    """
    fired = like(load(cells, 0, _WORDS), 0)
    ones, twos, fours = _digits(fired, -needed)
    eights, sixteens, thirty_twos = _digits(fired, -needed >> 3)
    for pair in range(len(rows) // 2):
        one = load(cells, rows[np.uint64(2 * pair)], _WORDS)
        other = load(cells, rows[np.uint64(2 * pair + 1)], _WORDS)
        ones, carry = ones ^ (one ^ other), (one & other) | (ones & (one ^ other))
        twos, carry = twos ^ carry, twos & carry
        fours, carry = fours ^ carry, fours & carry
        if needed > 8:
            eights, carry = eights ^ carry, eights & carry
            sixteens, carry = sixteens ^ carry, sixteens & carry
            thirty_twos, carry = thirty_twos ^ carry, thirty_twos & carry
        fired = fired | carry
    return fired


@inlined
def _digits(model: NDArray, number: int) -> tuple:
    return (
        like(model, -(number & 1)),
        like(model, -(number >> 1 & 1)),
        like(model, -(number >> 2 & 1)),
    )


@inlined
def _transpose(words: NDArray, start: int, rows: int) -> None:
    """Transpose four interleaved squares of 64 × 64 bits, by swapping ever smaller blocks.

    Only the first `rows` rows of the result are finished.
    """
    size, pattern = 32, 0xFFFFFFFF
    while size:
        mask = like(load(words, start, _WORDS), pattern)
        shift = like(mask, size)
        for pair in range(((rows - 1) // (2 * size) + 1) * size):
            upper = start + (pair + (pair & -size)) * _WORDS
            lower = upper + size * _WORDS
            above, below = load(words, upper, _WORDS), load(words, lower, _WORDS)
            differ = ((above >> shift) ^ below) & mask
            store(words, upper, above ^ (differ << shift))
            store(words, lower, below ^ differ)
        size >>= 1
        pattern ^= pattern << size


@inlined
def _list_bits(
    fired: NDArray,
    stride: int,
    words: int,
    set_bits: NDArray,
    units: NDArray,
    end: int,
    padding: int,
) -> int:
    """Append the numbers of the bits set in every `stride`-th word to `units`, and then padding.

    Eight numbers are always written, and those in excess are overwritten by the next.
    """
    first = like(load(units, 0, 8), 0)
    for place in range(words):
        word = np.int64(fired[np.uint64(place * stride)])
        for shift in range(0, 64, 16):
            bits = word >> shift & 0xFFFF
            store(units, end, first + like(first, load(set_bits, bits * 8, 8)))
            if count_ones(bits) > 8:
                store(units, end + 8, first + like(first, load(set_bits, (2**16 + bits) * 8, 8)))
            end += count_ones(bits)
            first = first + like(first, 16)
    store(units, end, like(load(units, end, RUN), padding))
    return end
