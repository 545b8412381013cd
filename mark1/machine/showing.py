"""The record of one slide's passage through the machine."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sensors.deck import CELLS, SIDE

if TYPE_CHECKING:
    from mark1.machine.machine import Machine

CLOSE_CALL = 0.75
"""An answer is unsure when its margin is under this share of the margin that training asks for."""


class Showing:
    """Everything that happened when one slide was shown. Sums and answer precede any reinforcement.

    Attributes:
        label: The class answered, or None: a blank slide, a tie, or a code that spells no class.
        runner_up: The next best class, or None.
        margin: The answer's lead, in potentiometer positions for each active A-unit.
        unsure: The answer is a close call, or there is none.
        sums: (R-units,) totals of the active potentiometers' positions.
        target: The class that the trainer gave, or None if the machine was only asked.
        directions: (R-units,) +1 where the source set's motors raised, −1 where they lowered.
        moved: How far each potentiometer moved, shaped like their `positions`; None if only asked.
    """

    target: str | None = None
    moved: NDArray[np.int16] | None = None

    def __init__(
        self,
        machine: Machine,
        retina: NDArray[np.uint64],
        active_units: NDArray[np.unsignedinteger],
        sums: NDArray[np.int32],
        answer: int,
        runner_up: int,
        margin: float,
    ) -> None:
        self._retina, self._active_units, self._answer = retina, active_units.copy(), answer
        self._wires, self._signs = machine.plugboard.connected, machine.plugboard.signs
        self._settings = machine.settings
        self.sums = sums[: machine.response.count]
        self.label = machine.classes[answer] if answer >= 0 else None
        self.runner_up = machine.classes[runner_up] if runner_up >= 0 else None
        self.margin = margin
        self.unsure = answer < 0 or margin < CLOSE_CALL * machine.settings.margin

    @cached_property
    def directions(self) -> NDArray[np.int32]:
        return np.zeros(len(self.sums), np.int32)

    @cached_property
    def retina(self) -> NDArray[np.bool_]:
        """(20, 20) lit photocells, by row and column."""
        bits = np.unpackbits(self._retina.view(np.uint8), count=CELLS, bitorder="little")
        return bits.reshape(SIDE, SIDE).view(bool)

    @cached_property
    def inputs(self) -> NDArray[np.int64]:
        """(units,) each A-unit's lit excitatory inputs less its lit inhibitory ones."""
        return np.append(self.retina, False)[self._wires] @ self._signs

    @cached_property
    def active(self) -> NDArray[np.bool_]:
        """(units,) the A-units that fired."""
        active = np.zeros(len(self._wires), bool)
        active[self._active_units] = True
        return active

    @property
    def states(self) -> NDArray[np.bool_]:
        """(R-units,) the R-units that are on."""
        if self._settings.answer == "code":
            return self.sums > self._settings.dead_zone
        return np.arange(len(self.sums)) == self._answer

    def __repr__(self) -> str:
        return f"<Showing: {self.label!r}, runner-up {self.runner_up!r}, margin {self.margin:.1f}>"
