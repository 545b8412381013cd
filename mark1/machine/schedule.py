"""Which slides each pass of a run shows, and in what order.

A pass shows every slide of the deck once. Our extensions add turns for rare classes, for kept
slides of classes that the deck lacks, and for scribbles, which are none of the classes.
"""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mark1.machine.cabinets import Cabinets
from mark1.machine.reinforcement import EVEN, Emphasis
from sensors.camera.exposure import retinas
from sensors.camera.framing import NO_FRAMING, Framing, Jitter
from sensors.camera.neighbours import unlike
from sensors.deck import SLIDE_SIDE, Deck
from sensors.figures.scribbles import scribbles
from sensors.support.random_streams import shuffled, stream

_FAVOUR = 2.0
"""Margins by which a class of one example is favoured; sixteen examples get half of that."""
_RARE = 0.5
"""A class with less than this share of the usual number of slides gets more turns."""
_SCRIBBLES = 7
"""Scribbles in a pass, times the square root of its other slides."""
_SCRIBBLES_A_TURN, _MOST_SCRIBBLES = 16, 4096
"""So many scribbles share each of their turns, so that they cannot be learned by heart."""


class Schedule:
    """The slides of a run.

    Args:
        deck: The slides that were asked for.
        kept: Slides to rehearse beside them.
        others: Slides that are none of the classes, which join the scribbles with a turn each.

    Attributes:
        deck: All the slides: those asked for, then the kept ones, then those of no class.
        targets: Each one's R-unit.
        length: Slides in a pass.
        lessons: How many of those have a class.
        is_partial: The deck lacks classes that the machine has learned.
    """

    def __init__(
        self,
        cabinets: Cabinets,
        framing: Framing,
        jitter: Jitter,
        key: int,
        deck: Deck,
        kept: Deck | None = None,
        others: Deck | None = None,
    ) -> None:
        settings, classes = cabinets.settings, len(cabinets.classes)
        self._asked, self._key = len(deck), key
        self.deck = deck if kept is None else deck + _like(deck, kept, framing)
        self.targets = cabinets.targets_of(self.deck)
        given, had = (
            np.bincount(each, minlength=classes) for each in np.split(self.targets, [len(deck)])
        )
        usual = max(int(deck.usual_size), int(had.max()))
        rare = (given < _RARE * usual) & (given + had > 0) & (settings.kept_slides > 0)
        self._examples = np.where(rare, np.minimum(given + had, usual), usual)
        self._absent = (given == 0) & (kept is not None)
        self.is_partial = bool(self._absent.any())
        usual = min(usual, max(4 * len(deck), 4096) // max(rare.sum(), 1))  # For a long tail.
        turns = np.append(np.where(rare, np.maximum(usual - given, 0), 0), 0)
        self.lessons = len(deck) + int(turns.sum())
        if settings.declines:
            wanted = math.ceil(settings.scribbles * _SCRIBBLES * math.sqrt(self.lessons))
            unfit = _counter_examples(self.deck, others, wanted, framing, jitter, cabinets.seed)
            self.deck += unfit
            self.targets = np.append(self.targets, np.full(len(unfit), classes, np.int32))
            turns[classes] = min(wanted + (len(others) if others else 0), len(unfit))
        self.length = len(deck) + int(turns.sum())

        sizes = np.bincount(self.targets, minlength=classes + 1)
        owners = np.repeat(np.arange(classes + 1), turns)
        self._by_class = np.argsort(self.targets, kind="stable") if len(owners) else owners
        self._firsts, self._sizes = (np.cumsum(sizes) - sizes)[owners], sizes[owners]
        self._turns = turns[owners]
        self._ranks = np.arange(len(owners)) - (np.cumsum(turns) - turns)[owners]
        self._orders: dict[int, NDArray[np.int64]] = {}

    def emphasis(self, cabinets: Cabinets) -> Emphasis:
        """Absent classes keep their R-units as they are, and classes of few examples are favoured.

        The fewer its examples, the less the next picture of a class will resemble them.
        """
        settings, panel = cabinets.settings, cabinets.response.panel
        if panel.code:
            return EVEN
        more = (0, panel.r_units - len(self._absent))
        locked = (
            np.pad(self._absent, more, constant_values=True) if self.is_partial else EVEN.locked
        )
        if panel.mean:
            return Emphasis(locked)
        favours = _FAVOUR * settings.margin / np.sqrt(np.sqrt(self._examples))
        handicaps = np.pad(favours.round().astype(np.int32), more)
        return Emphasis(locked, handicaps if np.ptp(handicaps) else EVEN.handicaps)

    def order(self, number: int) -> NDArray[np.int64]:
        """The places in `deck` of the slides of a pass."""
        orders = self._orders  # It is replaced and never changed, since threads share it.
        if number not in orders:
            self._orders = orders = dict([*orders.items()][-3:]) | {number: self._shuffle(number)}
        return orders[number]

    def _shuffle(self, number: int) -> NDArray[np.int64]:
        """Each class's turns go round its slides."""
        order = shuffled(stream(self._key, number), self.length)
        if self.length == self._asked:
            return order
        extra = self._by_class[self._firsts + (number * self._turns + self._ranks) % self._sizes]
        return np.concatenate([np.arange(self._asked), extra])[order]


def _counter_examples(
    deck: Deck, others: Deck | None, turns: int, framing: Framing, jitter: Jitter, seed: int
) -> Deck:
    """Scribbles placed like the deck's figures, less any that could pass for one, and `others`."""
    count = max(min(_SCRIBBLES_A_TURN * turns, _MOST_SCRIBBLES), turns)
    side = SLIDE_SIDE if deck.are_retinas else deck.ink.shape[1]
    drawn = scribbles(1 << (count - 1).bit_length(), seed=seed, side=min(side, SLIDE_SIDE))
    drawn = replace(drawn, boxes=deck.boxes[np.arange(len(drawn)) % len(deck)])
    drawn = _like(deck, drawn, framing)
    drawn = drawn.take(unlike(drawn, deck, NO_FRAMING if deck.are_retinas else framing, jitter))
    if others is None:
        return drawn
    return drawn + _like(deck, Deck.of(others.ink, others.boxes, None), framing)


def _like(deck: Deck, more: Deck, framing: Framing) -> Deck:
    """Further slides in the form of a deck's own."""
    if deck.are_retinas and not more.are_retinas:
        return replace(more, ink=retinas(more, framing) * np.uint8(255), are_retinas=True)
    return more.resized(deck.ink.shape[1])
