"""Asking the machine, without teaching it: one picture, or a whole deck."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from mark1.machine.association import Activity
from mark1.machine.conveyor import ahead, batches
from mark1.machine.feed import Feed
from mark1.machine.response import NO_ANSWER, Responses
from mark1.machine.showing import Showing
from sensors.chance import stream
from sensors.deck import Deck
from sensors.framing import NO_JITTER

if TYPE_CHECKING:
    from mark1.machine.machine import Machine

_GLANCE = 0.5
"""Further looks at a slide are jittered this strongly, compared with training."""


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """A machine's answers to a deck.

    Attributes:
        classes: The machine's classes, which `targets` and `answers` index.
        targets: (n,) the right answers.
        answers: (n,) the machine's, with −1 for none.
        sums: (n, R-units) the R-units' sums.
    """

    classes: tuple[str, ...]
    targets: NDArray[np.int32]
    answers: NDArray[np.int32]
    sums: NDArray[np.int32]

    @property
    def count(self) -> int:
        """The number of slides."""
        return len(self.targets)

    @property
    def accuracy(self) -> float:
        """The share answered rightly. No answer counts as a wrong one."""
        return float(np.mean(self.answers == self.targets))

    @property
    def misread(self) -> NDArray[np.int64]:
        """The places in the deck of the other slides."""
        return np.flatnonzero(self.answers != self.targets)

    @cached_property
    def confusion(self) -> NDArray[np.int64]:
        """Slides by true class (row) and answer (column); a last column counts no answer."""
        table = np.zeros((len(self.classes), len(self.classes) + 1), np.int64)
        np.add.at(table, (self.targets, self.answers), 1)
        return table

    def __repr__(self) -> str:
        return f"<Evaluation: {self.accuracy:.2%} of {self.count:,} slides>"


def answer_deck(
    machine: Machine, deck: Deck, progress: Callable[[int, int], None] | None = None
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The answers (n,) and the sums (n, R-units) for a deck's slides, shown in their order."""
    asking = _Asking(machine, deck)
    answers = np.empty(len(deck), np.int32)
    sums = np.empty((len(deck), machine.response.count), np.int32)

    def answer(batch: slice) -> int:
        _, activity, responses = asking.ask(batch)
        asking.feed.recycle(activity)
        answers[batch], sums[batch] = responses.answers[:, 0], responses.sums[:, : sums.shape[1]]
        return batch.stop

    size = max(asking.feed.batch // len(asking.jitters), 1)
    for done in ahead(answer, batches(len(deck), size), machine.threads):
        if progress:
            progress(done, len(deck))
    return answers, sums


def answer_slide(machine: Machine, deck: Deck) -> Showing:
    """The record of a deck's first slide."""
    retinas, activity, responses = _Asking(machine, deck).ask(slice(0, 1))
    answer, runner_up = responses.answers[0].tolist()
    margin = float(responses.margins[0])
    return Showing(
        machine, retinas[0], activity.of(0), responses.sums[0], answer, runner_up, margin
    )


class _Asking:
    def __init__(self, machine: Machine, deck: Deck) -> None:
        self._machine, self._deck = machine, deck
        self.feed = Feed(machine, deck, "asking")
        self.jitters = [NO_JITTER]
        if machine.settings.looks > 1 and machine.jitter != NO_JITTER:
            self.jitters += [machine.jitter.times(_GLANCE)] * (machine.settings.looks - 1)
        self.feed.prepare(self.jitters[-1])

    def ask(self, batch: slice) -> tuple[NDArray[np.uint64], Activity, Responses]:
        machine, slides = self._machine, np.arange(batch.start, batch.stop)
        tick, previous = (
            machine.slides_shown + batch.start,
            batch.start - 1 if batch.start else None,
        )
        looks = [
            self.feed.retinas(slides, jitter, tick, previous, look)
            for look, jitter in enumerate(self.jitters)
        ]
        retinas = np.concatenate(looks, axis=1).reshape(-1, looks[0].shape[1])
        activity = self.feed.fire(retinas)
        key = stream(machine.seed, "wipers", "asking")
        responses = machine.response.respond(
            machine.potentiometers.rack, activity, len(looks), key, tick
        )
        blank = ~self._deck.ink[batch].any(axis=(1, 2))
        if not self._deck.are_retinas:  # A dark retina is a pattern like any other.
            responses.answers[blank], responses.margins[blank] = NO_ANSWER, 0
        return retinas, activity, responses
