"""The document, the input and the player, and the commands that concern more than one of them."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeVar

import numpy as np
from msgspec.structs import asdict
from numpy.typing import NDArray

import mark1
from mark1.console.background import tidy
from mark1.console.state.activity import Activity, Hall, Snapshot
from mark1.console.state.document import Document
from mark1.console.state.history import BYTES_WHEN_LEFT, History, Step
from mark1.console.state.input import CurrentInput, Source
from mark1.console.state.player import Player
from mark1.console.state.reader import Reader
from mark1.console.window import Window
from sensors.support.errors import InputError

Result = TypeVar("Result")
_VERSIONS = itertools.count(1)


class Session:
    """The state that the cabinets draw. Every command that alters the document uses `change`.

    Attributes:
        activity: None until the first machine is ready.
        revision: Rises whenever the machine changes.
        busy: How many jobs are preparing a machine to take this one's place.
        borrowed: The machine is a scenario's, and must not be changed.
    """

    def __init__(self, window: Window, borrowed: bool = False) -> None:
        self.window, self.words, self.borrowed = window, window.words, borrowed
        self.activity: Activity | None = None
        self.input, self.player = CurrentInput(self._remember_input), Player()
        self.reader = Reader(window.background, self.input)
        self.history: History[Snapshot] = History()
        self.hall = Hall()
        self.revision = self.busy = 0

    @property
    def document(self) -> Document | None:
        return self.activity.document if self.activity else None

    @property
    def machine(self) -> mark1.Machine:
        assert self.document
        return self.document.machine

    @property
    def showing(self) -> mark1.Showing | None:
        return self.input.showing

    @property
    def ready(self) -> bool:
        return self.document is not None and not self.busy

    def editable(self) -> bool:
        return self.ready and not self.borrowed

    def change(self, step: str, gesture: object = None) -> AbstractContextManager[Document]:
        """Give the document to be altered, as a `step` for undo, and then ask the machine again.

        Changes in a row with an equal `gesture` are one step.
        """
        self._check_editable()
        return self._recording(step, gesture)

    def undo(self, redo: bool = False) -> None:
        self.window.say(self.words.undoing(self.history.undo(self._restore, redo), redo))

    def prepare(self, job: Callable[[], Result], then: Callable[[Result], object]) -> None:
        """Do a job in the background, during which the machine is left alone."""

        def free() -> None:
            self.busy -= 1

        def finish(result: Result) -> None:
            free()
            then(result)
            self.window.background.add(tidy)

        self.busy += 1
        self.window.background.add(job, finish, free)

    def install(self, activity: Activity) -> None:
        """Turn to another activity. A scan or fresh ink comes too, until the next stroke."""
        source, left = self.input.source.lasting, self.activity
        if left:
            left.source = source
            left.history.trim(BYTES_WHEN_LEFT)
        else:
            activity.history = self.history
        if source.scan and source.kind == "pad":
            self.input.show(source._replace(figure=None, focus=None, label=None))
        elif source.by_hand and not source.spent:
            self.input.show(Source.of_page(source.page) if left else source)
        else:
            self.input.show(activity.source)
        self.reader.forget()
        self.activity, self.player, self.history = activity, activity.player, activity.history
        self._changed()
        self.window.rebuild()

    def update(self, seconds: float) -> bool:
        """Let time pass, and say whether anything happened."""
        run, asked = self.player.run, self.input.unanswered
        if asked:
            self.input.answer(self.machine if self.document else None)
        if self.document:
            self.reader.update(self.document, self.revision, seconds)
        if not (self.player.running and self.ready and run.under_way):
            return asked
        before = run.slides
        try:
            showing = run.update(seconds, self.player.pace(hurry=self.input.source.by_hand))
        except InputError:
            self.player.play(False)
            raise
        self.revision += run.slides != before
        if not self.input.source.by_hand:
            self._follow_run(showing)
        elif showing or not run.under_way:
            self._follow_run(None)
            self._changed()
        return True

    # Running

    def toggle_running(self) -> None:
        def play() -> None:
            if self.input.source.by_hand:
                self.input.show(Source())
            self.player.play()

        if self.player.running:
            self.player.play(False)
        elif self.borrowed:
            play()
        elif self.ready:
            self.with_training("run", play)

    def start(self, as_work: bool = True) -> None:
        """Run, leaving the pad alone. A mere demonstration is nothing to undo or to save."""
        self.with_training("run" if as_work else "", self.player.play)

    def step(self) -> None:
        def one_slide() -> None:
            self.revision += 1
            self._follow_run(self.player.run.step())

        if self.ready:
            self.player.play(False)
            self.with_training("step", one_slide)

    def rewind(self) -> None:
        """Go back to the start of the run, with the desk's settings as they are now."""
        if start := self.player.run.start:
            with self._starting_again("rewind", "message.rewound") as document:
                now, machine = document.machine, start.copy()
                machine.adjust(**asdict(now.settings))
                machine.association.set_broken(~now.association.broken, False)
                machine.association.set_broken(now.association.broken)
                machine.drawings, document.machine = list(now.drawings), machine

    def warn(self, training: mark1.Training | None) -> None:
        """Say which classes cannot be told apart, if there are any."""
        if training and (warnings := training.warnings):
            self.window.say(warnings[0], warning=True)

    def with_training(self, step: str, then: Callable[[], object]) -> None:
        """Do something, as any `step` for undo, with the run under way or else a new one."""

        def go_on(training: mark1.Training | None = None) -> None:
            if self.document is not document or self.player.run is not run:
                return
            with self._recording(step) if step and not self.borrowed else nullcontext():
                if training:
                    self.player.load(training, start=training.machine.copy())
                    document.machine, document.corrections = training.machine, ()
                    document.must_relearn = False
                    self._changed()
            self.warn(training)
            then()

        assert self.document
        document, run = self.document, self.player.run
        if run.under_way:
            go_on()
        elif not self.borrowed:
            if not document.has_slides:
                raise InputError(self.words("message.no_slides"))
            twin = document.copy()
            self.prepare(twin.training, go_on)

    def _follow_run(self, showing: mark1.Showing | None) -> None:
        """Put the run's last slide on the pad, given its `showing`; and notice the end."""
        training = self.player.run.training
        assert training
        if showing:
            self.input.show(Source.of_slide(training.deck, training.slide))
            self.input.answer(self.machine, showing)
        if training.done and not self.borrowed:
            self.player.play(False)
            last = training.history[-1]
            key = "message.out_of_passes" if last.corrections else "message.learned"
            accuracy = f"{last.accuracy:.1%}"
            self.window.say(self.words(key, passes=len(training.history), accuracy=accuracy))
            self.warn(training)

    # Changing the machine

    def zero(self) -> None:
        with self._starting_again("zero", "message.zeroed"):
            self.machine.zero()

    def rewire(self) -> None:
        with self._starting_again("rewire", "message.rewired"):
            self.machine.rewire((self.machine.seed + 1) % 2**63)

    def adjust(self, **settings: Any) -> None:
        with self.change("setting"):
            self.machine.adjust(**settings)

    def turn_dial(self, unit: int, r_unit: int, position: float) -> None:
        with self.change("dial", (unit, r_unit, self.machine.slides_shown)):
            self.machine.potentiometers.set(unit, r_unit, position)

    def set_broken(self, unit: int | NDArray[np.int64], broken: bool, drag: object = None) -> None:
        with self.change("break" if broken else "mend", drag):
            self.machine.association.set_broken(unit, broken)

    def take_relearned(self, pupil: mark1.Machine, training: mark1.Training | None) -> None:
        """Take a copy of the machine that has learned its drawings afresh."""
        assert self.document
        self.document.machine, self.document.must_relearn = pupil, False
        self.player.reset()
        if training:
            self.player.run.take_history(training)
        self.reader.hurry()
        self._changed()

    @contextmanager
    def _starting_again(self, step: str, message: str) -> Iterator[Document]:
        with self.change(step) as document:
            yield document
            document.corrections, document.must_relearn = (), False
        self.player.reset(compare=True)
        self.window.say(self.words(message))

    # Undo

    def _check_editable(self) -> None:
        if not self.editable():
            raise InputError(self.words("message.borrowed" if self.borrowed else "message.loading"))

    @contextmanager
    def _recording(self, step: str, gesture: object = None) -> Iterator[Document]:
        assert self.document
        document, before = self.document, None
        if not self.history.continues(gesture):
            twin = document.copy()
            before = Snapshot(self.input.source, (twin, self.player.run.copy(twin.machine)))
        yield document
        if before:
            self.history.record(before.step(step), gesture)
        document.version = next(_VERSIONS)
        self.reader.hurry()
        self._changed()

    def _remember_input(self, step: str, gesture: object) -> None:
        if not self.history.continues(gesture):
            self.history.record(Snapshot(self.input.source).step(step), gesture)

    def _restore(self, step: Step[Snapshot]) -> Step[Snapshot]:
        now = Snapshot(self.input.source)
        if step.state.work and self.activity:
            self._check_editable()
            now = now._replace(work=(self.activity.document, self.player.run))
            self.activity.document, run = step.state.work
            self.player.restore(run)
            self.reader.hurry()
            self.revision += 1
            self.window.rebuild()
        self.input.show(step.state.source)
        self.input.answer(self.machine if self.document else None)
        return now.step(step.name)

    def _changed(self) -> None:
        self.revision += 1
        self.input.answer(self.machine)
