"""Rebuild the shipped `shapes` machine from generated pen strokes alone.

The camera evens each figure's proportions, so every ellipse reaches the retina as a circle and
every rectangle as a square, at some angle. Give `save` a file name to keep the machine.
"""

from mark1 import Machine
from mark1.files import check_writable
from mark1.lab import Lab
from sensors import Framing, Jitter
from sensors.figures import pen_shapes


def run(
    lab: Lab, save: str = "", units: int = 16_384, drawn: int = 10_000, passes: int = 40
) -> None:
    if save:
        check_writable(save)
    deck = pen_shapes(drawn, seed=lab.seed)
    lab.slides(deck, "Generated shapes")
    machine = Machine.from_preset(
        "modern",
        deck.classes,
        seed=lab.seed,
        units=units,
        framing=Framing(upright=False, aspect=1),
        jitter=Jitter(turn=3.15, mirror=True),
    )
    lab.say(f"Learning {len(deck):,} shapes, turned to any angle.")
    training = lab.train(machine, deck, epochs=passes)

    curve = lab.plot("Training", x="pass", y="jittered slides read rightly", percent=True)
    for number, finished in enumerate(training.history, 1):
        curve.add(number, finished.accuracy)
    accuracy = machine.evaluate(pen_shapes(500, seed=lab.seed + 1)).accuracy
    lab.measure("fresh generated shapes", accuracy, percent=True)
    lab.expect(accuracy > 0.9, "It reads over 90% of fresh generated shapes")
    if save:
        machine.save(save)
