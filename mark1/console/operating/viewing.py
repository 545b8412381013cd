"""What is in front of the camera, and what the machine made of it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from mark1.machine.machine import Machine
    from mark1.machine.showing import Showing
    from sensors.deck import Slide

Source = Literal["pad", "slide", "switches"]


class Sum(NamedTuple):
    """One R-unit's part in a showing: its active potentiometers, and how far each then moved."""

    r_unit: int
    positions: NDArray[np.int16]
    moved: NDArray[np.int16]


@dataclass(eq=False)
class Viewing:
    """One picture and its `Showing`.

    Attributes:
        picture: What to show the machine again if the machine changes.
        page: The same as ink for the pad.
        label: The right answer, if it is known.
        positions: (active A-units, R-units), as they stood just after the showing.
    """

    source: Source
    picture: Slide | NDArray[np.bool_]
    page: NDArray[np.uint8]
    label: str | None
    showing: Showing
    positions: NDArray[np.int16]

    @classmethod
    def of(
        cls,
        machine: Machine,
        source: Source,
        picture: Slide | NDArray[np.bool_],
        page: NDArray[np.uint8],
        label: str | None = None,
        showing: Showing | None = None,
    ) -> Viewing:
        showing = showing or machine.classify(picture)
        positions = machine.potentiometers.table[showing.active]
        return cls(source, picture, page, label, showing, positions)

    def again(self, machine: Machine) -> Viewing:
        return Viewing.of(machine, self.source, self.picture, self.page, self.label)

    def sum(self, machine: Machine, r_unit: int) -> Sum:
        """The terms of one R-unit's sum, as they were before any reinforcement."""
        showing, source_set = self.showing, machine.response.source_set
        after = self.positions[:, r_unit]
        if showing.moved is None:
            moved = np.zeros_like(after)
        else:
            moved = showing.moved[showing.active]
            moved = moved[:, r_unit] if source_set is None else moved
        members = slice(None) if source_set is None else source_set[showing.active] == r_unit
        return Sum(r_unit, (after - moved)[members], moved[members])

    def leading(self, machine: Machine, most: int) -> list[int]:
        """The R-units that matter most: all of a code, or else the trainer's and the strongest."""
        order = np.argsort(-self.showing.sums, kind="stable")[:most].tolist()
        if machine.settings.answer == "code":
            return list(range(machine.response.count))
        if self.label in machine.classes and machine.classes.index(self.label) not in order:
            order[-1] = machine.classes.index(self.label)
        return order
