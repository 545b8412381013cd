"""An open document, with all that the operator should find again on coming back to it."""

import uuid
from dataclasses import dataclass, field
from typing import NamedTuple

from mark1.console.state.document import Document
from mark1.console.state.history import History, Step
from mark1.console.state.input import Source
from mark1.console.state.player import Player, Run

_BYTES_A_WIRE = 6
"""The plugboard's copies of a wire, and the A-units'."""
_FIELDS = 3
"""The size of a run with its distance fields, as a multiple of its slides'."""


class Snapshot(NamedTuple):
    """What undo restores. A step that changed only the input leaves the rest alone."""

    source: Source
    work: tuple[Document, Run] | None = None

    def step(self, name: str) -> Step["Snapshot"]:
        memory = {id(self.source.page): self.source.page.nbytes}
        if scan := self.source.scan:
            memory[id(scan)] = 3 * scan.pixels.nbytes
        if self.work:
            document, run = self.work
            for machine in filter(None, (document.machine, run.start)):
                rack, wires = machine.potentiometers.rack, machine.plugboard.wires
                tables = rack.positions, rack.fitted, rack.paces, rack.slack
                memory[id(machine)] = sum(t.nbytes for t in tables) + _BYTES_A_WIRE * wires.size
            if run.training:
                memory[id(run.training.deck.ink)] = _FIELDS * run.training.deck.ink.nbytes
            if document.deck is not None:
                memory[id(document.deck)] = document.deck.ink.nbytes
        kept = self._replace(source=self.source.lasting)
        return Step(name, kept, memory, minor=self.work is None)


@dataclass
class Hall:
    """Which cabinet, if any, is `enlarged` to fill the window. Settings may be `folded` away."""

    enlarged: str | None = None
    folded: bool = False


@dataclass(eq=False)
class Activity:
    """A document at the console.

    Attributes:
        source: What was in front of the camera when it was left.
        tab: The one chosen in the fourth cabinet, if any.
        key: Names its files in the recovery folder.
    """

    document: Document
    player: Player = field(default_factory=Player)
    history: History[Snapshot] = field(default_factory=History)
    source: Source = field(default_factory=Source)
    tab: str = ""
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
