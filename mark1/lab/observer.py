"""Following a run while it happens."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mark1.lab.report import Record, Report
    from mark1.machine.machine import Machine
    from mark1.machine.training import Training
    from sensors.deck import Deck


class Stopped(BaseException):
    """Raised by an observer to abandon the run. A script's `except Exception` lets it through."""


class Observer:
    """Override the events you want. Each is called on the thread that runs the scenario.

    The scenario waits while an event is handled, so an observer sets the pace by taking its time.
    As long as it changes nothing but through `Training.step` and `Training.advance`, the results
    are those of an unwatched run.
    """

    def begin(self, report: Report) -> None:
        """The run starts. `report` has its summary, question and parameters, and fills up."""

    def say(self, caption: str) -> None:
        """The script says what happens next."""

    def train(self, training: Training, machine: Machine, deck: Deck) -> None:
        """A training is ready. Step or advance it at will; whatever is left runs on return."""

    def fitted(self, learner: Any, inputs: Any, targets: Any) -> None:
        """A `mark1.lineage` learner has been fitted, and holds the history of its steps."""

    def record(self, record: Record) -> None:
        """Something was recorded. A plot or measurement comes again whenever it grows."""
