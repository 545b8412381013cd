"""What a machine keeps of the decks that it has learned, beside its potentiometers."""

from dataclasses import dataclass, replace

import numpy as np

from sensors.deck import SLIDE_SIDE, Deck

MOST_KEPT = 8192
"""Slides kept in all, however many classes there are."""


@dataclass(frozen=True, eq=False)
class Experience:
    """Our extension: the real machine kept nothing.

    Attributes:
        kept: A few slides of each class, to rehearse when a later deck lacks that class.
        blank_class: The class whose pictures were blank, which a blank picture is answered with.
        most_figures: How many separate figures a picture of one class may seem to hold.
    """

    kept: Deck | None = None
    blank_class: str | None = None
    most_figures: int = 1

    def after(self, deck: Deck, keep: int) -> "Experience":
        """This, having learned `deck` too, and keeping up to `keep` slides of each class."""
        sizes = np.bincount(deck.targets)
        blanks = np.bincount(deck.targets[deck.blank], minlength=len(sizes))
        blank = deck.classes[blanks.argmax()] if (2 * blanks > sizes).any() else self.blank_class
        return Experience(self._keeping(deck, keep), blank, max(self.most_figures, _figures(deck)))

    def renamed(self, old: str, new: str | None) -> "Experience":
        """This with a class renamed or, for None, left out."""
        kept = self.kept
        if kept is not None:
            labels = [new if label == old else label for label in kept.labels]
            kept = kept.take(np.array([label is not None for label in labels]))
            kept = kept.labelled(name for name in labels if name is not None) if len(kept) else None
        blank = new if self.blank_class == old else self.blank_class
        return replace(self, kept=kept, blank_class=blank)

    def _keeping(self, deck: Deck, keep: int) -> Deck | None:
        if not keep:
            return self.kept
        some = deck.take(deck.sample(keep))
        some = some.resized(min(some.ink.shape[1], SLIDE_SIDE))
        some = Deck.of(some.ink, some.boxes, some.labels, are_retinas=some.are_retinas)
        both = some if self.kept is None else self.kept + some
        slides = zip(both.labels, map(np.ndarray.tobytes, both.ink), strict=True)
        both = both.take([*{slide: at for at, slide in enumerate(slides)}.values()])
        return both.take(both.sample(min(keep, MOST_KEPT // len(both.classes))))


def _figures(deck: Deck) -> int:
    """The most figures that a good share of some class's pictures seem to hold."""
    counts = np.ones(len(deck), np.int64)
    counts[[*deck.figures]] = [*deck.figures.values()]
    usual = [
        np.quantile(counts[deck.targets == target], 0.85, method="higher")
        for target in np.unique(deck.targets[counts > 1])
    ]
    return int(max(usual, default=1))
