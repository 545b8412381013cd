"""Rebuild the shipped `capitals` machine from generated pen strokes and fonts.

It learns no real handwriting: each capital is drawn in the many ways that people form it, and
printed in twenty fonts. This takes a few minutes. Give `save` a file name to keep the machine.
"""

from string import ascii_uppercase

from mark1 import Machine
from mark1.files import check_writable
from mark1.lab import Lab
from mark1.machine.saving import losing_work
from sensors import Framing
from sensors.figures import counter_examples, lettering

UNLIKE = "3479#%&+=?"
"""Characters that nobody's capitals resemble."""


def run(lab: Lab, save: str = "", units: int = 32_768, drawn: int = 7000, passes: int = 60) -> None:
    if save:
        check_writable(save, losing_work())
    deck = lettering(ascii_uppercase, drawn, seed=lab.seed, side=40)
    lab.slides(deck, "Generated capitals")
    others = counter_examples(deck, UNLIKE, 2 * drawn, seed=lab.seed)
    lab.slides(others, "Counter-examples")

    framing = Framing(zoom=0.9)  # Wide letters keep their corners.
    machine = Machine.from_preset(
        "large",
        deck.classes,
        seed=lab.seed,
        units=units,
        framing=framing,
        jitter=1,
        final_jitter=0.2,
        effort=170,
        looks=24,
        close_call=0.75,
        clear_look=1.5,
        benefit=2,
    )
    lab.say(f"Learning {len(deck):,} capitals, each jittered afresh in every pass.")
    lab.train(machine, deck, epochs=passes, others=others)
    unseen = lettering(ascii_uppercase, 300, seed=lab.seed + 1)
    machine.calibrate(unseen)

    accuracy = machine.evaluate(unseen).accuracy
    lab.measure("capitals that it did not learn", accuracy, percent=True)
    lab.expect(accuracy > 0.85, "It reads over 85% of them")
    if save:
        machine.save(save)
