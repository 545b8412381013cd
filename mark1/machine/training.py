"""A training run: the deck shown pass after pass, in bulk or one slide at a time."""

import copy
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from mark1.machine.association import Activity
from mark1.machine.camera_setup import survey_for
from mark1.machine.feed import Feed
from mark1.machine.rehearsal import gentle_pace, rehearsal
from mark1.machine.reinforcement import Emphasis, Reinforced, Rule
from mark1.machine.schedule import Schedule
from mark1.machine.showing import Showing
from mark1.machine.sizing import AMPLE_PASSES, AMPLE_SLIDES, fit_to_deck
from mark1.machine.trainer import Trainee, show_batch, show_one
from sensors.camera.framing import NO_JITTER, Jitter
from sensors.camera.projector import Projector
from sensors.deck import Deck
from sensors.support.errors import InputError
from sensors.support.prefetch import ahead, batches
from sensors.support.random_streams import stream

M = TypeVar("M", bound=Trainee)

_STRETCH = 2**20
"""Slides planned at once."""


class Pass(NamedTuple):
    """One pass through the deck: the share answered rightly, and how many were reinforced."""

    accuracy: float
    corrections: int


class Training(Generic[M]):
    """Trains `machine` on `deck`. However the run is cut into steps, it ends the same.

    Args:
        machine: Its settings may be adjusted, and its dials turned, between steps.
        deck: Its classes must all be the machine's. A trained machine keeps the R-units of other
            classes as they are, and rehearses those classes so that they are not crowded out.
        epochs: The most passes, in this run; by default the machine's setting.
        jitter: A `Jitter`, or a multiple of the usual one, for this run; by default the setting.
        others: Pictures that are none of the classes, to learn beside the scribbles.
        of_drawings: The deck is the machine's own drawings, and nothing else.

    Attributes:
        deck: The slides that were given, then any that are rehearsed, then any scribbles.
        epochs, length, total: The most passes, the slides in each, and the most slides in all.
        shown, right: Slides so far, and how many were answered rightly before reinforcement.
        slide: The place in `deck` of the latest slide.
        history: A `Pass` for each finished pass.
        stopped: Why the run ended, in words; None until it has.
    """

    def __init__(
        self,
        machine: M,
        deck: Deck,
        epochs: int | None = None,
        jitter: Jitter | float | None = None,
        *,
        others: Deck | None = None,
        of_drawings: bool = False,
    ) -> None:
        self.machine, self._of_drawings = machine, of_drawings
        machine.cabinets.targets_of(deck)
        asked = {"epochs": epochs, "jitter": jitter}
        self._asked = {name: value for name, value in asked.items() if value is not None}
        still = machine.cabinets.settings.changed(**self._asked).jitter in (0, "off", NO_JITTER)
        roomy = None if of_drawings else fit_to_deck(machine, deck, still)
        self._survey = survey_for(deck, machine.cabinets.settings, roomy)
        self._classes = len(machine.cabinets.classes)
        self._choose()
        cabinets, framing = machine.cabinets, machine.camera.framing(self._settings)
        self._given = deck if framing.clean else deck.as_drawn()
        kept = rehearsal(machine, self._given)
        key = stream(cabinets.seed, "order", machine.slides_shown)
        self._schedule = Schedule(cabinets, framing, self._jitter, key, self._given, kept, others)
        self.deck, self.length = self._schedule.deck, self._schedule.length
        self.epochs = self._settings.passes(self._schedule.lessons)
        if self._schedule.is_partial and not self._settings.epochs:
            self.epochs = -(-self.epochs // 4)  # Most of the work is done, and more would skew it.
        elif roomy and not self._settings.epochs and self._settings.mode != "forced":
            self.epochs = max(self.epochs, min(AMPLE_SLIDES // self.length, AMPLE_PASSES))
        self.total = self.epochs * self.length
        touching_up = kept is not None and not (self._schedule.is_partial or self._settings.epochs)
        self._pace = gentle_pace(machine, self.total) if touching_up else 1.0
        self.shown = self.right = self.slide = 0
        self.history: list[Pass] = []
        self.stopped: str | None = None
        self._right_before = self._corrections = 0
        self._any_fired = False
        self._projector = Projector(self.deck, machine.threads)
        self._connect()

    @property
    def warnings(self) -> list[str]:
        """A sentence for each two classes that it cannot tell apart, with the likely reason."""
        return [*map(str, self._survey.alike(self.machine.camera.framing(self._settings)))]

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
        span = slice(self.shown, self.shown + 1)
        retinas = self._retinas(span, machine.slides_shown - self.shown)
        result, seen = show_one(machine, self._rule, retinas, *self._lesson(span))
        self._count(span, result, bool(result.last.counts.any()))
        return seen

    def advance(self, slides: int, progress: Callable[["Training[M]"], None] | None = None) -> None:
        """Show so many slides, or fewer if the run ends; call `progress` after each batch."""
        goal = min(self.shown + slides, self.total)
        while self.shown < goal and not self.done:
            self._catch_up()
            if self.machine.rule is None:
                self._run(self._plan(min(goal, self.shown + _STRETCH)), progress)
                continue
            self.step()
            if progress:
                progress(self)

    def copy(self, machine: M) -> "Training[M]":
        """This run at the same place, going on with a copy of its machine."""
        twin = copy.copy(self)
        twin.machine, twin.history = machine, list(self.history)
        return twin

    def _plan(self, goal: int) -> list[slice]:
        """Batches from here to `goal`, none of which straddles two passes."""
        plan: list[slice] = []
        start, length = self.shown, self.length
        while start < goal and len(plan) < 1024:
            stop = min(goal, (start // length + 1) * length)
            plan += batches(stop - start, self._feed.batch, start)
            start = stop
        return plan

    def _run(self, plan: list[slice], progress: Callable[["Training[M]"], None] | None) -> None:
        with closing(self._activities(plan)) as activities:
            for span, activity in zip(plan, activities, strict=True):
                result = show_batch(self.machine, self._rule, activity, *self._lesson(span))
                self._count(span, result, self._any_fired or bool(activity.counts.any()))
                if progress:
                    progress(self)
                if self.done:
                    return

    def _activities(self, plan: list[slice]) -> Generator[Activity]:
        """The A-units' activity for each batch. If no pass differs from another, it is kept."""
        feed, origin = self._feed, self.machine.slides_shown - self.shown
        repeated = self._still and plan[-1].stop - plan[0].start >= 2 * self.length
        if repeated and (kept := feed.whole_activity(self.machine.threads)):
            yield from (kept.take(self._slides(span)) for span in plan)
            return
        threads = self.machine.threads if self.length >= 32 else 1
        with closing(
            ahead(lambda span: feed.fire(self._retinas(span, origin)), plan, threads)
        ) as fired:
            for activity in fired:
                yield activity
                feed.recycle(activity)

    @property
    def _still(self) -> bool:
        """Whether a slide lights the same photocells every time."""
        return self._jitter == NO_JITTER and self.machine.cabinets.photocells.steady

    def _slides(self, span: slice) -> NDArray[np.int64]:
        number, place = divmod(span.start, self.length)
        return self._schedule.order(number)[place : place + span.stop - span.start]

    def _retinas(self, span: slice, origin: int) -> NDArray[np.uint64]:
        number, place = divmod(span.start, self.length)
        previous = int(self._schedule.order(number)[place - 1]) if place else None
        jitter = self._jitter.times(self._calm(number))
        return self._feed.retinas(self._slides(span), jitter, origin + span.start, previous)

    def _calm(self, number: int) -> float:
        """The share of the jitter left in a pass. It holds up for long, then falls to the end."""
        late = number / max(self.epochs - 1, 1)
        return 1 - (1 - self._settings.final_jitter) * late * late * late

    def _lesson(self, span: slice) -> tuple[NDArray[np.int32], int, int, Emphasis]:
        return (
            self._targets.take(self._slides(span)),
            self.total - self.shown,
            self.total,
            self._emphasis,
        )

    def _count(self, span: slice, result: Reinforced, fired: bool) -> None:
        self.machine.knows_only_drawings &= self._of_drawings
        self.shown, self.slide = span.stop, int(self._slides(span)[-1])
        self.right += result.right
        self._corrections += result.corrected
        self._any_fired |= fired
        if self.shown % self.length == 0:
            self._end_pass()

    def _end_pass(self) -> None:
        last = Pass((self.right - self._right_before) / self.length, self._corrections)
        self.history.append(last)
        self._right_before, self._corrections = self.right, 0
        varying = self._jitter != NO_JITTER or self._settings.varies
        if not last.corrections and not varying:
            self.stopped = f"pass {len(self.history):,} needed no correction"
        elif not self._any_fired and not varying:
            self.stopped = "no slide made any A-unit fire; try a lower threshold"
        elif self.shown == self.total:
            passes = "its one pass" if self.epochs == 1 else f"all {self.epochs:,} passes"
            self.stopped = f"it made {passes}"

    def _catch_up(self) -> None:
        """Follow the machine, if it has been adjusted or zeroed since the last slide."""
        if (self.machine.cabinets, self.machine.camera) != self._parts:
            self._connect()

    def _choose(self) -> None:
        """Settle this run's settings, and have the camera choose whatever it has not."""
        machine = self.machine
        self._settings = machine.cabinets.settings.changed(**self._asked)
        machine.camera = machine.camera.considering(self._survey, self._settings)
        self._jitter = machine.camera.training_jitter(self._settings)

    def _connect(self) -> None:
        machine, cabinets = self.machine, self.machine.cabinets
        if len(cabinets.classes) < self._classes:
            raise InputError("a class was removed from the machine; begin a new run")
        self._choose()
        if not hasattr(self, "_parts") or not machine.slides_shown:
            machine.experience = machine.experience.after(self._given, self._settings.kept_slides)
        self._parts = cabinets, machine.camera
        targets = self._schedule.targets
        self._targets = np.where(targets < self._classes, targets, np.int32(len(cabinets.classes)))
        self._emphasis = self._schedule.emphasis(cabinets)
        rule = Rule.of(self._settings, cabinets.seed)
        self._rule = rule._replace(step=max(round(rule.step * self._pace), rule.final_step))
        framing = machine.camera.framing(self._settings)
        self._feed = Feed(self._projector, framing, cabinets, "training")
        self._projector.prepare(self._jitter)

    def __repr__(self) -> str:
        state = f"stopped because {self.stopped}" if self.done else "under way"
        return f"<Training: {self.shown:,} slides shown, {state}>"
