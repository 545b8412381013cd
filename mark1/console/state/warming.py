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
    from mark1.machine.first_run import share_compiling, two_bars, use_kernel_for_lone_slides

    share_compiling(("motors", "pages"))
    bars = two_bars()
    drawings = [Drawing("one", bars * (np.arange(len(bars)) < 32)), Drawing("two", bars)]
    machine = mark1.Machine.from_preset("1960", [drawing.label for drawing in drawings])
    machine.classify(drawings[0].ink)
    use_kernel_for_lone_slides()
    machine.train(deck_of(drawings), epochs=1)
    machine.add_drawing(drawings[0])
    machine.projection()  # It imports part of SciPy.
