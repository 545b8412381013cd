"""Drawings made in the window, which are kept with the machine."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sensors.deck import Deck


class Drawing(NamedTuple):
    """A labelled page as it was drawn: bytes, with 0 for paper and 255 for ink."""

    label: str
    ink: NDArray[np.uint8]


def deck_of(drawings: Sequence[Drawing]) -> Deck:
    """The drawings as slides, read like any other picture."""
    from sensors.pictures import read_slide

    slides = [read_slide(drawing.ink) for drawing in drawings]
    return Deck.from_slides(slides, [drawing.label for drawing in drawings])
