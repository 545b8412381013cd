"""A machine with the deck it learns from, and the ways of setting one up. All of them are slow."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

import mark1
import sensors
from mark1.machine.drawings import deck_of
from sensors.deck import Deck

if TYPE_CHECKING:
    from mark1.machine.machine import Machine
    from mark1.machine.training import Training

OWN = "own:"
FIRST = "deck:marks"
HANDWRITING = "machine:digits"
SHAPES = "machine:shapes"
FEW, PASSES_AN_EXAMPLE = 8, 100
"""The first few examples get a short lesson, since more are about to follow."""
_PRACTICE_DECKS = ("digits", "shapes", "marks")
"""An opened machine is given the one that has its classes."""


@dataclass(eq=False)
class Bench:
    """What is on the bench.

    Attributes:
        origin: How to set it up again: `OWN`, "deck:SOURCE" or "machine:SOURCE", where SOURCE is
            a built-in name or an absolute path.
        deck_source: The same kind of SOURCE for `deck`.
        path: The file that Save writes.
        own: The machine knows nothing but its drawings, so it may learn them afresh at any time.
    """

    origin: str
    machine: Machine
    deck: Deck | None = None
    deck_source: str = ""
    path: Path | None = None
    own: bool = False

    def twin(self) -> Bench:
        """A copy that another thread may work on."""
        return replace(self, machine=self.machine.copy())

    @property
    def has_slides(self) -> bool:
        return self.deck is not None or bool(self.machine.drawings)

    def training_deck(self) -> Deck:
        """The deck and the drawings together."""
        drawings = self.machine.drawings
        if self.deck is None:
            return deck_of(drawings)
        if not drawings:
            return self.deck
        if self.deck.are_retinas:
            retinas = [self.machine.classify(drawing.ink).retina for drawing in drawings]
            return self.deck + Deck.from_retinas(retinas, [drawing.label for drawing in drawings])
        return self.deck + deck_of(drawings)

    def test_deck(self) -> tuple[Deck, bool]:
        """Slides to find mistakes on, and whether they are other than those it trains on."""
        if self.deck is not None and self.deck_source in sensors.figures.BUILT_IN:
            fresh = _built_in(self.deck_source, 1)
            if not np.array_equal(fresh.ink, self.deck.ink):
                return fresh, True
        return self.training_deck(), False


def source_name(source: str) -> str:
    """The short name of a SOURCE or an origin."""
    return Path(source.removeprefix("deck:").removeprefix("machine:")).name


def read_deck(source: str) -> Deck:
    return _built_in(source, 0) if source in sensors.figures.BUILT_IN else sensors.load_deck(source)


def for_deck(source: str, deck: Deck, preset: str) -> Bench:
    return Bench(f"deck:{source}", mark1.Machine.from_preset(preset, deck.classes), deck, source)


def for_drawings(classes: Sequence[str]) -> Bench:
    return Bench(OWN, mark1.Machine.from_preset("modern", classes), own=True)


def for_machine(source: str) -> Bench:
    bench = Bench(f"machine:{source}", mark1.load(source))
    bench.path = Path(source) if Path(source).is_absolute() else None
    bench.own = _knows_only_its_drawings(bench.machine)
    for name in () if bench.own else _PRACTICE_DECKS:
        if _built_in(name, 0).classes == bench.machine.classes:
            return replace(bench, deck=_built_in(name, 0), deck_source=name)
    return bench


def lesson_from_nothing(machine: Machine) -> Training | None:
    """Zero `machine`, and set up its training on its drawings, if it has any."""
    machine.zero()
    if not machine.drawings:
        return None
    deck = deck_of(machine.drawings)
    return mark1.Training(machine, deck, PASSES_AN_EXAMPLE * len(deck) if len(deck) < FEW else None)


def _knows_only_its_drawings(machine: Machine) -> bool:
    if not machine.drawings or {d.label for d in machine.drawings} - set(machine.classes):
        return False
    pupil = machine.copy()
    training = lesson_from_nothing(pupil)
    if training is None or training.total < machine.slides_shown:
        return False
    training.advance(training.total)
    return np.array_equal(pupil.potentiometers.table, machine.potentiometers.table)


@cache
def _built_in(name: str, seed: int) -> Deck:
    return sensors.figures.BUILT_IN[name](seed)
