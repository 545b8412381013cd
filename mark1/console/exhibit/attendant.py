"""Looks after an exhibit that nobody is using."""

import math
from collections.abc import Callable

import numpy as np

from mark1.console.background import collect_everything
from mark1.console.console import Console
from mark1.console.exhibit.plan import Plan
from mark1.console.languages import switch_language
from mark1.console.state.input import Source
from mark1.console.state.origin import FIRST

NOTICE = 10
"""Seconds of warning before a visitor is forgotten."""
REPLAY_AFTER = 50
SLIDE_TIME = 1.5


class Attendant:
    """Clears the pad; later forgets the visitor altogether, and demonstrates until the next one.

    Forgetting is `renew`, which puts a new console in the window, so nothing can be left over.
    The demonstration is the machine reading slides or, if it is untrained or has no slides to
    read, the 1960 machine learning.
    """

    def __init__(
        self, console: Callable[[], Console], plan: Plan, renew: Callable[[], object]
    ) -> None:
        self._console, self.plan, self._renew = console, plan, renew
        self.window = self.console.window
        self.demonstrating = True
        self._touches = self.window.touches
        self._alone = 0.0
        self._since_slide = SLIDE_TIME
        self._message: tuple[str, bool] | None = None
        self._notice = ""
        self._random = np.random.default_rng()

    @property
    def console(self) -> Console:
        return self._console()

    def tick(self, seconds: float) -> bool:
        """Let time pass, and say whether there is anything new to draw."""
        window, plan = self.window, self.plan
        if window.touches != self._touches:
            self._touches, self._alone, self.demonstrating = window.touches, 0, False
            if self._message and window.message == self._notice:
                window.say(*self._message)
            self._message = None
        if not self.console.session.ready:
            return False
        before, self._alone = self._alone, self._alone + seconds
        if self.demonstrating:
            return self._demonstrate(seconds)
        if before < plan.clear_after <= self._alone:
            self.console.session.input.clear()
            self.console.session.history.clear()
        is_reading = self.console.shown is self.console.lesson
        left = plan.forget_after * (2 if is_reading else 1) - self._alone
        is_over = left <= 0 or window.visitor_done
        if is_over and not window.background.waiting:  # A job would report to the old console.
            self._forget()
            return True
        return 0 < left <= min(NOTICE, plan.forget_after / 2) and self._warn(math.ceil(left))

    def _warn(self, left: int) -> bool:
        window, self._notice = self.window, self.window.words("kiosk.leaving", seconds=left)
        self._message = self._message or (window.message, window.warning)
        is_new = window.message != self._notice
        window.say(self._notice, warning=True)
        return is_new

    def _forget(self) -> None:
        self._alone, self.demonstrating, self._message = 0, True, None
        self.window.touches = self._touches = 0
        self.window.visitor_done = False
        self.window.open(None)
        switch_language(self.window, self.window.words.first)
        # The old console can be collected once it is out of view.
        self.window.background.add(lambda: None, lambda _: collect_everything())
        self._renew()

    def _demonstrate(self, seconds: float) -> bool:
        console, session = self.console, self.console.session
        document = console.teaching.document
        if console.shown is not console.machine_view or session.input.source.by_hand:
            return False
        if document.origin == FIRST:
            if self._alone >= REPLAY_AFTER:
                self._begin_learning()
            return False
        if not (document.has_slides and document.machine.slides_shown):
            may_learn = not self.plan.activities or "learn" in self.plan.activities
            if may_learn and self._alone >= self.plan.clear_after:
                self._begin_learning()
            return False
        self._since_slide += seconds
        if self._since_slide < SLIDE_TIME:
            return False
        self._since_slide = 0
        deck = document.training_deck() if document.deck is None else document.deck
        session.input.show(Source.of_slide(deck, int(self._random.integers(len(deck)))))
        return True

    def _begin_learning(self) -> None:
        self._alone = 0
        self.console.library.open(FIRST)
