"""A training run at the pace of the speed lever, and the record for its strip chart."""

from __future__ import annotations

import math
import time
from bisect import bisect_right
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from mark1.machine.machine import Machine
    from mark1.machine.showing import Showing
    from mark1.machine.training import Training

PERIOD, FLAT_OUT = 0.0, math.inf
SPEEDS = (PERIOD, 1.0, 4.0, 12.0, 60.0, 500.0, 5000.0, FLAT_OUT)
"""Slides a second. At `PERIOD` speed the machine clock keeps real time."""
GLANCE = 0.24
"""Seconds for which a slide stays in view. Those shown meanwhile go by unseen."""
FRAME_BUDGET = 0.004
FEWEST_AVERAGED = 20


class Reading(NamedTuple):
    """A point on the chart: totals so far, and the share of recent slides answered rightly."""

    slides: int
    right: int
    accuracy: float


class Run:
    """Everything since the machine was last zeroed or rewound.

    Attributes:
        start: The machine as it was before, for rewinding.
        earlier: The readings of the run that was rewound, for comparison.
    """

    def __init__(self, earlier: list[Reading] | None = None) -> None:
        self.training: Training | None = None
        self.start: Machine | None = None
        self.readings: list[Reading] = []
        self.earlier = earlier or []
        self.slides = self._right = 0
        self._owed = 1.0
        self._since_glance = GLANCE
        self._batch = 32

    @property
    def under_way(self) -> bool:
        return self.training is not None and not self.training.done

    def step(self) -> Showing:
        assert self.training
        showing = self.training.step()
        self._count(1, showing.label == showing.target)
        self._since_glance = 0
        return showing

    def update(self, seconds: float, speed: float) -> Showing | None:
        """Show the slides that are due. Return the last, if it is time to look at another."""
        assert self.training
        machine, clock = self.training.machine, self.training.machine.clock
        self._since_glance += seconds
        if speed == PERIOD:
            self._owed = min(self._owed + seconds, 1)
            if self._owed <= 0:
                return None
            showing = self.step()
            self._owed -= machine.clock - clock
            return showing
        earned = math.inf if speed == FLAT_OUT else seconds * speed
        self._owed = min(max(self._owed, 0) + earned, self._batch + 1)
        due = int(self._owed)
        self._owed -= due
        glance = due > 0 and self._since_glance >= GLANCE
        if not (glance and speed == FLAT_OUT):  # A new slide takes the frame's spare time to draw.
            self._advance(due - glance)
        return self.step() if glance and self.under_way else None

    def take_history(self, training: Training) -> None:
        """Chart a training that has been done elsewhere."""
        self.training = training
        for finished in training.history:
            self._count(len(training.deck), round(finished.accuracy * len(training.deck)))

    def _advance(self, slides: int) -> None:
        """Show slides in bulk, and learn how many fit into a frame."""
        training = self.training
        if not training or slides <= 0:
            return
        shown, right, began = training.shown, training.right, time.perf_counter()
        training.advance(slides)
        fit = slides * FRAME_BUDGET / max(time.perf_counter() - began, 1e-6)
        if slides >= self._batch:
            self._batch = max(1, int(min(max(fit, self._batch * 0.7), self._batch * 1.5 + 1)))
        self._count(training.shown - shown, training.right - right)

    def _count(self, slides: int, right: int) -> None:
        self.slides += slides
        self._right += right
        readings = self.readings
        window = max(FEWEST_AVERAGED, self.slides // 10)
        place = bisect_right(readings, self.slides - window, key=lambda reading: reading.slides)
        then = readings[place - 1] if place else Reading(0, 0, 0)
        accuracy = (self._right - then.right) / max(1, self.slides - then.slides)
        if len(readings) > 1 and readings[-1].slides < readings[-2].slides * 1.01:
            readings.pop()  # A long run keeps a reading for each 1% of its length.
        readings.append(Reading(self.slides, self._right, accuracy))
