"""Chooses framing and jitter from a deck, so that neither erases what separates its classes."""

from sensors.deck import Deck
from sensors.framing import FULL_FRAMING, NO_FRAMING, Framing, Jitter


def choose_framing(deck: Deck) -> tuple[Framing, tuple[str, ...]]:
    return NO_FRAMING if deck.are_retinas else FULL_FRAMING, ()


def choose_jitter(deck: Deck, framing: Framing) -> tuple[Jitter, tuple[str, ...]]:
    return Jitter(), ()
