"""The motor-driven potentiometers: integer positions between two end stops."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mark1.machine.plugboard import checked_numbers
from mark1.machine.settings import Settings
from sensors.support.errors import InputError
from sensors.support.jit import inlined, lean_kernel
from sensors.support.random_streams import bells, draw, some_of, stream
from sensors.support.vectors import above, clipped, like, load, store

LANES = 16
"""The rack's rows are padded to a multiple of this many R-units."""
_NOMINAL = 256
"""The pace of a motor without wear."""


class Rack(NamedTuple):
    """The potentiometers as the kernels see them.

    Tables have a row for each A-unit and a column for each R-unit. A last row of zeros stands for
    no unit, and places without a potentiometer stay at zero. Tables not in use are empty.

    Attributes:
        positions: Where each wiper stands.
        fitted: With disjoint source sets, 1 where there is a potentiometer.
        paces: With worn motors, each one's speed in 256ths of the nominal.
        slack: With worn motors, how much of its backlash each has taken up.
        members, bounds: R-unit r's source set is `members[bounds[r, 0] : bounds[r, 1]]`.
        stop: Positions from the middle to either end.
        backlash: Positions that a motor turns, on reversing, before the wiper follows.
        decay: The share of its value that each loses with every slide, in 2²⁴ths.
    """

    positions: NDArray[np.int16]
    fitted: NDArray[np.int16]
    paces: NDArray[np.int16]
    slack: NDArray[np.int16]
    members: NDArray[np.int64]
    bounds: NDArray[np.int64]
    stop: int
    backlash: int
    decay: int


class Potentiometers:
    """One for each A-unit (disjoint source sets), or for each A-unit and R-unit (shared).

    The R-unit for "none of these" has the rack's next column, which only `none_positions` shows.
    """

    def __init__(
        self, settings: Settings, r_units: int, seed: int, source_set: NDArray | None
    ) -> None:
        self._volts_a_position = settings.volts / settings.stop
        self._shape = units, _ = (settings.units, r_units)
        disjoint = source_set is not None
        self._columns = r_units + (settings.scribbles > 0 and not disjoint)
        self._none = slice(units), slice(r_units, self._columns)
        members, bounds = np.arange(units), np.full((self._columns, 2), (0, units))
        self._places: tuple = (members, source_set) if disjoint else (slice(units), slice(r_units))
        if source_set is not None:
            sizes, members = np.bincount(source_set), np.argsort(source_set, kind="stable")
            bounds = np.stack([sizes.cumsum() - sizes, sizes.cumsum()], axis=1)
        worn = bool(settings.motor_spread or settings.stuck_motors or settings.backlash)
        self.rack = Rack(
            self._table(),
            self._table(disjoint),
            self._table(worn),
            self._table(worn),
            members,
            bounds,
            settings.stop,
            settings.backlash,
            round(settings.decay * 2**24),
        )
        if disjoint:
            self.rack.fitted[self._places] = 1
        if worn:
            faults = settings.motor_spread, settings.stuck_motors
            self.rack.paces[self._places] = _paces(*faults, self.positions.shape, seed)
            self.rack.paces[self._none] = _NOMINAL

    @property
    def positions(self) -> NDArray[np.int16]:
        """A snapshot, as (units,) for disjoint source sets and (units, R-units) for shared ones.

        Assign to it, or call `set`, to turn potentiometers by hand.
        """
        snapshot = self.rack.positions[self._places].copy()
        snapshot.flags.writeable = False
        return snapshot

    @positions.setter
    def positions(self, positions: NDArray | int) -> None:
        self.rack.positions[self._places] = np.clip(positions, -self.rack.stop, self.rack.stop)

    @property
    def none_positions(self) -> NDArray[np.int16]:
        """A live (units, 1) view of the positions for "none of these"; (units, 0) without it."""
        return self.rack.positions[self._none]

    @property
    def none_slack(self) -> NDArray[np.int16]:
        """The same view of the backlash taken up, which is empty unless motors are worn."""
        return self.rack.slack[self._none]

    @property
    def slack(self) -> NDArray[np.int16]:
        """The backlash that each motor has taken up, shaped like `positions`."""
        if not self.rack.slack.size:
            return np.zeros_like(self.positions)
        return self.rack.slack[self._places].copy()

    @slack.setter
    def slack(self, slack: NDArray | int) -> None:
        if self.rack.slack.size:
            self.rack.slack[self._places] = np.clip(slack, 0, self.rack.backlash)

    @property
    def volts(self) -> NDArray[np.floating]:
        """`positions` as the meters show them."""
        return self.positions * self._volts_a_position

    @property
    def table(self) -> NDArray[np.int16]:
        """A live (units, R-units) view of the positions, with 0 where there is no potentiometer."""
        return self.rack.positions[: self._shape[0], : self._shape[1]]

    def set(self, unit: ArrayLike, r_unit: ArrayLike, position: ArrayLike) -> None:
        """Turn potentiometers by hand, as far as their stops allow. Arrays are broadcast."""
        units = checked_numbers(unit, self._shape[0], "A-units")
        r_units = checked_numbers(r_unit, self._shape[1], "R-units")
        try:
            units, r_units, positions = np.broadcast_arrays(units, r_units, np.rint(position))
        except (ValueError, TypeError) as error:
            raise InputError(f"cannot set these potentiometers: {error}") from None
        if np.isnan(positions).any():
            raise InputError("a potentiometer's position cannot be NaN")
        if len(self.rack.fitted) and (missing := self.rack.fitted[units, r_units] == 0).any():
            joined = f"A-unit {units[missing][0]} to R-unit {r_units[missing][0]}"
            raise InputError(f"no potentiometer joins {joined}")
        self.table[units, r_units] = positions.clip(-self.rack.stop, self.rack.stop)

    def drive(self, turns: NDArray[np.int32], motor_key: int, decay_key: int, tick: int) -> None:
        """Run the motors by `turns`, shaped like `positions`, with all their wear; then decay."""
        table = np.zeros(self._shape, np.int32)
        table[self._places] = turns
        _drive(self.rack, table, motor_key, decay_key, tick)

    def take_over(self, earlier: "Potentiometers", without: int | None = None) -> None:
        """Start from the state of an earlier rack, less one R-unit's. New ones stay at zero."""
        for state in ("positions", "slack"):
            had, values = getattr(earlier, state), getattr(self, state).copy()
            had = had if without is None else np.delete(had, without, axis=1)
            values[..., : had.shape[-1]] = had
            setattr(self, state, values)
        if earlier.none_positions.size:
            self.none_positions[:] = earlier.none_positions.clip(-self.rack.stop, self.rack.stop)
        if earlier.none_slack.size and self.none_slack.size:
            self.none_slack[:] = earlier.none_slack.clip(0, self.rack.backlash)

    def zero(self) -> None:
        """Bring every wiper back to the middle."""
        self.rack.positions[:] = self.rack.slack[:] = 0

    def _table(self, in_use: bool = True) -> NDArray[np.int16]:
        """Zeros that start on a cache line, so that no row straddles two."""
        rows, columns = (self._shape[0] + 1) * in_use, -(-self._columns // LANES) * LANES
        memory = np.zeros(rows * columns + 32, np.int16)
        start = -memory.ctypes.data % 64 // 2
        return memory[start : start + rows * columns].reshape(rows, columns)


@lru_cache(1)  # For the copies that undo makes of a machine.
def _paces(spread: float, stuck: float, shape: tuple[int, ...], seed: int) -> NDArray[np.int16]:
    count = int(np.prod(shape))
    speeds = np.maximum(1 + spread * bells(stream(seed, "motor speeds"), count), 0)
    speeds[some_of(stream(seed, "stuck motors"), count, stuck)] = 0
    return (_NOMINAL * speeds).round().astype(np.int16).reshape(shape)


@lean_kernel
def _drive(rack: Rack, turns: NDArray, motor_key: int, decay_key: int, tick: int) -> None:
    for r_unit in range(turns.shape[1]):
        key = draw(draw(motor_key, tick), r_unit)
        for unit in rack.members[rack.bounds[r_unit, 0] : rack.bounds[r_unit, 1]]:
            turn(rack, unit, r_unit, turns[unit, r_unit], key)
    if rack.decay:
        let_decay(rack, turns.shape[1], draw(decay_key, tick))


@inlined
def turn(rack: Rack, unit: int, r_unit: int, amount: int, key: int) -> None:
    """Run one motor for a nominal `amount` of positions."""
    place = np.uint64(unit), np.uint64(r_unit)
    if len(rack.paces):
        amount = (amount * rack.paces[place] + draw(key, unit) % _NOMINAL) // _NOMINAL
        driven = rack.slack[place] + amount
        rack.slack[place] = min(max(driven, 0), rack.backlash)
        amount = driven - rack.slack[place]
    rack.positions[place] = min(max(rack.positions[place] + amount, -rack.stop), rack.stop)


@inlined
def turn_together(rack: Rack, units: NDArray, directions: NDArray, step: int) -> None:
    """Run these A-units' motors, which have no wear, a step in each R-unit's direction."""
    width, row = rack.positions.shape[1], load(rack.positions, 0, LANES)
    zero, low, high = like(row, 0), like(row, -rack.stop), like(row, rack.stop)
    for lane in range(0, width, LANES):
        amounts = like(row, load(directions, lane, LANES)) * like(row, step)
        if above(amounts, zero) | above(zero, amounts):
            for at in range(len(units)):
                place = np.int64(units[at]) * width + lane
                own = amounts * load(rack.fitted, place, LANES) if len(rack.fitted) else amounts
                moved = load(rack.positions, place, LANES) + own
                store(rack.positions, place, clipped(moved, low, high))


@inlined
def let_decay(rack: Rack, r_units: int, key: int) -> None:
    """Every value loses its share; fractions of a position are rounded by chance."""
    for r_unit in range(r_units):
        offset = draw(key, r_unit)
        for unit in rack.members[rack.bounds[r_unit, 0] : rack.bounds[r_unit, 1]]:
            place = np.uint64(unit), np.uint64(r_unit)
            rounding = (offset + unit * 0x9E3779) & 0xFFFFFF
            rack.positions[place] -= (rack.positions[place] * rack.decay + rounding) >> 24
