"""Looks after an exhibit that nobody is using."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from mark1.console.operating.bench import FIRST
from mark1.console.operating.sketch import Sketch

if TYPE_CHECKING:
    from mark1.console.kit.stage import Stage
    from mark1.console.operating.library import Library

CLEAR_AFTER = 20
RESET_AFTER = 60
"""Seconds without a touch."""
LESSON = 40
SLIDE_TIME = 1.5


class Attendant:
    """Clears the pad; later forgets the visitor altogether, and demonstrates until the next one.

    The demonstration is the `home` machine reading slides or, if it is untrained or has no slides
    to read, the 1960 machine learning.
    """

    def __init__(
        self, stage: Stage, library: Library, home: str, tidy: Callable[[], object]
    ) -> None:
        self.stage, self.library, self.home, self.tidy = stage, library, home, tidy
        self.session = library.session
        self._cleared = False
        self._reset_at: float | None = 0
        self._since_slide = SLIDE_TIME
        self._random = np.random.default_rng()

    def update(self, seconds: float) -> bool:
        session, alone = self.session, self.stage.untouched
        if self._reset_at is not None and alone < self._reset_at + seconds:
            self._reset_at = None
        self._cleared &= alone >= CLEAR_AFTER
        if not session.ready:
            return False
        if self._reset_at is not None:
            return self._demonstrate(seconds, alone - self._reset_at)
        if alone >= RESET_AFTER:
            self._reset()
        elif alone >= CLEAR_AFTER and not self._cleared:
            self._cleared, session.sketch = True, Sketch()
            session.sketch_changed()
            self.stage.rebuild()
        return False

    def _reset(self) -> None:
        library = self.library
        for origin in library.recovery.origins():
            library.recovery.forget_all(origin)
        library.own, self.session.sketch, self.session.viewing = None, Sketch(), None
        self._reset_at = self.stage.untouched
        self.stage.open(None)
        self.tidy()
        library.open(self.home)

    def _demonstrate(self, seconds: float, so_far: float) -> bool:
        session, bench = self.session, self.library.teaching.bench
        if bench.origin == FIRST:
            if so_far >= LESSON:
                self._reset()
            return False
        if not (bench.has_slides and bench.machine.slides_shown):
            if so_far >= CLEAR_AFTER:
                self.library.open(FIRST)
            return False
        self._since_slide += seconds
        if self._since_slide < SLIDE_TIME:
            return False
        self._since_slide = 0
        deck = bench.training_deck() if bench.deck is None else bench.deck
        session.look_at_slide(deck, int(self._random.integers(len(deck))))
        return True
