"""Plays a scenario's cues, each for as long as it takes to follow."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from pygame import Rect

from mark1.console.cabinets.desk import Desk
from mark1.console.cabinets.row import Row
from mark1.console.cabinets.view import MachineView
from mark1.console.kit.canvas import Canvas
from mark1.console.kit.controls import Controls
from mark1.console.kit.view import Key, View
from mark1.console.operating.bench import Bench
from mark1.console.operating.playback import Cue, Play, Playback
from mark1.console.operating.run import SPEEDS
from mark1.console.operating.session import Session
from mark1.console.operating.warming import warm_up
from mark1.console.scenario.board import Board

if TYPE_CHECKING:
    from mark1.console.kit.stage import Stage
    from mark1.machine.training import Training

FIRST_NOTCH = SPEEDS.index(4)
NOTCH_TIME = 1.6
"""Seconds after which a training goes a notch faster, until the operator takes the lever."""
LINGER = 1.2
PICTURE_TIME = 3.0
READING_SPEED = 30
"""Characters a second."""


class ScenarioView(View):
    """Shows the cabinets while a machine trains, the workbench for a learner, or else the board."""

    def __init__(self, stage: Stage, play: Play, make_workbench: Callable[[], Any]) -> None:
        super().__init__(stage)
        self.playback = Playback(play)
        self.session = Session(stage, borrowed=True)
        self.session.running = True
        self.cabinets = MachineView(
            Row(stage, self.session), Desk(stage, self.session, _Side(self))
        )
        to_machine = partial(self.show, self.cabinets)
        self.board = Board(stage, self.playback, self.session, self.skip, to_machine)
        self.shown: View = self.board
        self.cue: Cue | None = None
        self.ended = False
        self._make_workbench = make_workbench
        self._workbench: Any = None
        self._time_left = self._reading_left = 0.0
        self._notch: int | None = FIRST_NOTCH

    def show(self, view: View) -> None:
        if view is not self.shown:
            self.shown = view
            self.stage.rebuild()

    def build(self, backdrop: Canvas, area: Rect, controls: Controls) -> None:
        self.shown.build(backdrop, area, controls)

    def keys(self) -> list[Key]:
        return [*self.shown.keys(), Key("n", "keys.skip", self.skip)]

    def draw(self, canvas: Canvas) -> None:
        self.shown.draw(canvas)

    def skip(self) -> None:
        self._reading_left = 0
        if self.cue and not self.session.busy:
            self._finish_cue()

    def update(self, seconds: float) -> bool:
        session, was_running = self.session, self.session.running
        moving = self.shown.update(seconds)
        if self.shown is not self.cabinets:
            session.update(seconds)
        session.running &= not self.ended
        if self.ended or not (was_running or self.cue is None):
            return moving
        self._reading_left -= seconds
        self._time_left -= seconds
        if self.cue is None:
            moving |= self._next_cue()
        elif not session.busy and self._is_over(self.cue):
            self._finish_cue()
            return True
        return moving

    def _next_cue(self) -> bool:
        finished = self.playback.finished
        self.cue, self._time_left = self.playback.next_cue(), 0
        if self.cue is None:
            if finished:
                self._end()
            elif self.board.has_news and self._reading_left < -LINGER:
                self.show(self.board)
            return finished
        kind, subject = self.cue
        if kind == "training":
            self._begin_training(subject)
        elif kind == "learner":
            self._begin_learner(subject)
        elif kind == "record" or self.board.has_news:
            self.show(self.board)
            self._time_left = PICTURE_TIME
        return True

    def _is_over(self, cue: Cue) -> bool:
        if cue.kind == "training":
            return self._pace_training()
        if cue.kind == "learner":
            return not (
                self._workbench and self._workbench.playing and self.shown is self._workbench
            )
        return self._time_left <= 0 and (cue.kind == "record" or self._reading_left <= 0)

    def _finish_cue(self) -> None:
        """A caption's cue is the wait before it, while what went before is taken in."""
        assert self.cue
        session = self.session
        if self.cue.kind == "caption":
            self.stage.say(self.cue.subject)
            self._reading_left = 1 + len(self.cue.subject) / READING_SPEED
        elif self.cue.kind == "training" and session.bench:
            session.bench.machine, session.run.training = session.machine.copy(), None
        self.cue, session.running = None, True
        self.playback.release()

    def _begin_training(self, training: Training) -> None:
        session, bench = self.session, Bench("", training.machine, training.deck)

        def begin(_: None) -> None:
            session.install(bench)
            session.run.training, session.running = training, True
            if self._notch is not None:
                session.notch = self._notch = FIRST_NOTCH
            self._time_left = NOTCH_TIME
            self.show(self.cabinets)

        session.prepare(warm_up, begin)

    def _pace_training(self) -> bool:
        """Speed up notch by notch; once flat out, leave the rest to the scenario."""
        session = self.session
        if session.notch != self._notch:
            self._notch = None
        if not session.run.under_way:
            self._time_left = min(self._time_left, LINGER)
            return self._time_left <= 0 and self._reading_left <= 0
        if self._time_left > 0:
            return False
        self._time_left = NOTCH_TIME
        if session.notch == len(SPEEDS) - 1:
            return True
        if self._notch is not None:
            session.notch = self._notch = self._notch + 1
        return False

    def _begin_learner(self, fitted: tuple[Any, Any, Any]) -> None:
        def begin(workbench: Any) -> None:
            self._workbench = workbench
            if workbench.play(*fitted):
                self.show(workbench)

        self.session.prepare(lambda: self._workbench or self._make_workbench(), begin)

    def _end(self) -> None:
        report, error = self.playback.report, self.playback.error
        self.ended, self.session.running = True, False
        self.show(self.board)
        self.stage.rebuild()
        if error:
            self.stage.say(str(error), warning=True)
        elif report:
            count, failed = len(report.expectations), len(report.failures)
            self.stage.say(
                self.words("scenario.ended", met=count - failed, count=count), failed > 0
            )


class _Side(View):
    """The desk's right-hand panel, which says what is being played."""

    def __init__(self, scenario: ScenarioView) -> None:
        super().__init__(scenario.stage)
        self.scenario = scenario

    def build(self, backdrop: Canvas, area: Rect, controls: Controls) -> None:
        grid, scenario, report = backdrop.grid, self.scenario, self.scenario.playback.report
        text, keys = grid.columns(
            backdrop.panel(area, report.name.replace("_", " ") if report else ""), None, 110
        )
        backdrop.paragraph(text, report.summary.replace("`", "") if report else "", 15)
        skip, results = grid.rows(keys, None, None)
        controls.button(skip, "scenario.skip", scenario.skip, enabled=lambda: not scenario.ended)
        controls.button(results, "scenario.results", lambda: scenario.show(scenario.board))
