"""A training run: the deck shown pass after pass, in bulk or one slide at a time."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import closing
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.machine.association import Activity
from mark1.machine.conveyor import ahead, batches
from mark1.machine.feed import Feed
from mark1.machine.reinforcement import Outcome, Rule, reinforce
from mark1.machine.showing import Showing
from sensors.chance import shuffled, stream
from sensors.deck import Deck
from sensors.errors import InputError
from sensors.framing import NO_JITTER, Jitter

if TYPE_CHECKING:
    from mark1.machine.machine import Machine

_STRETCH = 2**20
"""Slides planned at once."""


class Pass(NamedTuple):
    """One pass through the deck: the share answered rightly, and how many were reinforced."""

    accuracy: float
    corrections: int


class _Batch(NamedTuple):
    slides: NDArray[np.int64]
    retinas: NDArray[np.uint64]
    activity: Activity


class Training:
    """Trains `machine` on `deck`. However the run is cut into steps, it ends the same.

    Args:
        machine: Its settings may be adjusted, and its dials turned, between steps.
        deck: Its classes must all be the machine's.
        epochs: The most passes; by default the machine's setting.
        jitter: A `Jitter`, or a multiple of the usual one; by default the machine's setting, or
            none when a trained machine is shown only some of its classes.

    Attributes:
        epochs, total: The most passes, and the most slides, that the run will take.
        shown, right: Slides so far, and how many were answered rightly before reinforcement.
        slide: The place in the deck of the latest slide.
        history: A `Pass` for each finished pass.
        stopped: Why the run ended, in words; None until it has.
    """

    def __init__(
        self,
        machine: Machine,
        deck: Deck,
        epochs: int | None = None,
        jitter: Jitter | float | None = None,
    ) -> None:
        self.machine, self.deck = machine, deck
        self._targets = machine.targets_of(deck)
        if machine.slides_shown and epochs is None and jitter is None:
            # Nothing in a deck of only some classes speaks for the rest, so change little.
            jitter = None if np.bincount(self._targets, minlength=len(machine.classes)).all() else 0
        asked = {"epochs": epochs, "jitter": jitter}
        self._asked = {name: value for name, value in asked.items() if value is not None}
        settings = machine.settings.changed(**self._asked)
        by_effort = math.ceil(settings.effort * 100 / math.sqrt(max(len(deck), 50)))
        self.epochs = settings.epochs or (1 if settings.mode == "forced" else by_effort)
        self.total = self.epochs * len(deck)
        self.shown = self.right = self.slide = 0
        self.history: list[Pass] = []
        self.stopped: str | None = None
        self._right_before = self._corrections = 0
        self._any_fired = False
        key = stream(machine.seed, "order", machine.slides_shown)
        self._order = lru_cache(2)(lambda number: shuffled(stream(key, number), len(deck)))
        self._feed = Feed(machine, deck, "training")
        self._follow_settings()

    @property
    def done(self) -> bool:
        """Whether the run has ended."""
        return self.stopped is not None

    def step(self) -> Showing:
        """Show the next slide and reinforce."""
        if self.done:
            raise InputError(f"this run has ended: {self.stopped}")
        machine = self.machine
        self._catch_up()
        before = machine.potentiometers.positions
        batch = self._prepare(slice(self.shown, self.shown + 1), machine.slides_shown - self.shown)
        last = self._reinforce(batch)
        retina, active = batch.retinas[0], batch.activity.of(0)
        showing = Showing(machine, retina, active, last.sums, *last.verdict)
        showing.target, showing.directions = (
            machine.classes[self._targets[self.slide]],
            last.directions,
        )
        showing.moved = machine.potentiometers.positions - before
        return showing

    def advance(self, slides: int, progress: Callable[[Training], None] | None = None) -> None:
        """Show so many slides, or fewer if the run ends; call `progress` after each batch."""
        goal = min(self.shown + slides, self.total)
        while self.shown < goal and not self.done:
            self._catch_up()
            self._run(self._plan(min(goal, self.shown + _STRETCH)), progress)

    def _plan(self, goal: int) -> list[slice]:
        """Batches from here to `goal`, none of which straddles two passes."""
        plan: list[slice] = []
        start, length = self.shown, len(self.deck)
        while start < goal and len(plan) < 1024:
            stop = min(goal, (start // length + 1) * length)
            plan += batches(stop - start, self._feed.batch, start)
            start = stop
        return plan

    def _run(self, plan: list[slice], progress: Callable[[Training], None] | None) -> None:
        origin = self.machine.slides_shown - self.shown
        threads = self.machine.threads if len(self.deck) >= 32 else 1
        with closing(ahead(lambda span: self._prepare(span, origin), plan, threads)) as prepared:
            for batch in prepared:
                self._reinforce(batch)
                if progress:
                    progress(self)
                if self.done:
                    return

    def _prepare(self, span: slice, origin: int) -> _Batch:
        number, place = divmod(span.start, len(self.deck))
        order = self._order(number)
        slides = order[place : place + span.stop - span.start]
        previous = int(order[place - 1]) if place else None
        jitter = self._jitter.times(self._calm(number))
        retinas = self._feed.retinas(slides, jitter, origin + span.start, previous)
        return _Batch(slides, retinas, self._feed.fire(retinas))

    def _calm(self, number: int) -> float:
        """The share of the jitter left in a pass. It holds up for long, then falls to the end."""
        late = number / max(self.epochs - 1, 1)
        return 1 - (1 - self._settings.final_jitter) * late * late * late

    def _reinforce(self, batch: _Batch) -> Outcome:
        machine, count = self.machine, len(batch.slides)
        outcome = reinforce(
            self._rule,
            machine.response.panel,
            machine.potentiometers.rack,
            batch.activity,
            self._targets[batch.slides],
            machine.slides_shown,
            self.total - self.shown,
            self.total,
        )
        self._feed.recycle(batch.activity)
        machine.slides_shown += count
        machine.reinforcements += outcome.reinforced
        self.shown += count
        self.right += outcome.right
        self.slide = int(batch.slides[-1])
        self._corrections += outcome.reinforced
        self._any_fired |= bool(batch.activity.starts[-1])
        if self.shown % len(self.deck) == 0:
            self._end_pass()
        return outcome

    def _end_pass(self) -> None:
        last = Pass((self.right - self._right_before) / len(self.deck), self._corrections)
        self.history.append(last)
        self._right_before, self._corrections = self.right, 0
        settings = self.machine.settings
        varying = self._jitter != NO_JITTER or settings.wiper_noise or settings.decay
        varying = varying or not self.machine.photocells.steady
        if not last.corrections and not varying:
            self.stopped = f"pass {len(self.history):,} needed no correction"
        elif not self._any_fired and not varying:
            self.stopped = "no slide made any A-unit fire; try a lower threshold"
        elif self.shown == self.total:
            passes = "its one pass" if self.epochs == 1 else f"all {self.epochs:,} passes"
            self.stopped = f"it made {passes}"

    def _catch_up(self) -> None:
        if self._settings is not self.machine.settings:
            self._follow_settings()

    def _follow_settings(self) -> None:
        machine = self.machine
        self._settings = machine.settings
        settings = machine.settings.changed(**self._asked)
        machine.camera.consider(self.deck, settings)
        self._jitter = machine.camera.jitter(settings)
        self._rule = Rule.of(settings, machine.seed)
        self._feed.follow_settings()
        self._feed.prepare(self._jitter, repeatedly=True)

    def __repr__(self) -> str:
        state = f"stopped because {self.stopped}" if self.done else "under way"
        return f"<Training: {self.shown:,} slides shown, {state}>"
