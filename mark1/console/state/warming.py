"""Having the kernels ready before the window needs them. Only a first run has to compile them."""

from functools import cache

import numpy as np

import mark1
from mark1.machine.drawings import Drawing, deck_of


@cache
def warm_up() -> None:
    """Use the kernels that a frame may need: to answer the pad, and to learn a slide.

    Those that read a whole page, or survey a deck, are only ever used in the background.
    """
    from mark1.machine.first_run import share_compiling, use_kernel_for_lone_slides

    share_compiling(learning=True)
    bar = np.zeros((64, 64), np.uint8)
    bar[8:56, 8:14] = 255
    drawings = [Drawing("one", bar), Drawing("two", bar | bar[:, ::-1])]
    deck = deck_of(drawings)
    machine = mark1.Machine.from_preset("1960", deck.classes)
    machine.classify(bar)
    machine.train(deck, epochs=1)
    machine.add_drawing(drawings[0])
    machine.projection()  # It imports part of SciPy.
    use_kernel_for_lone_slides()
