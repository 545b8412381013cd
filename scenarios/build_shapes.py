"""Rebuild the shipped `shapes` machine from generated pen strokes and people's drawings.

The camera evens each figure's proportions, so every ellipse reaches the retina as a circle and
every rectangle as a square, at some angle. The shipped machine had shapes-train.zip as its `data`:
a sample of Hand-drawn Shapes (Francois Robert, CC BY 4.0), of which every tenth is kept back for
calibration. Without `data` it learns generated shapes alone, and is nearly as good. Give `save` a
file name to keep the machine.
"""

from dataclasses import replace

import numpy as np

from mark1 import Machine
from mark1.files import check_writable
from mark1.lab import Lab
from mark1.machine.experience import Experience
from mark1.machine.saving import losing_work
from sensors import Framing, Jitter, load_deck
from sensors.figures import counter_examples, pen_shapes
from sensors.figures.shapes import SHAPE_PEN

UNLIKE = "BEFGHKMNRSTWXYZ2358#%&+=?"
"""Characters that nobody's shapes resemble."""


def run(
    lab: Lab,
    data: str = "",
    save: str = "",
    units: int = 32_768,
    drawn: int = 16_000,
    passes: int = 80,
) -> None:
    if save:
        check_writable(save, losing_work())
    shaky = replace(SHAPE_PEN, wobble=0.8)
    generated = pen_shapes(drawn, seed=lab.seed, rough=1.3)
    generated += pen_shapes(drawn // 3, seed=lab.seed + 1, rough=0.8, pen=shaky)
    lab.slides(generated, "Generated shapes")
    deck, unseen = generated, pen_shapes(300, seed=lab.seed + 2)
    if data:
        real = load_deck(data)
        places = np.arange(len(real))
        deck += real[places[places % 10 > 0].repeat(8)]  # A real drawing counts eight times.
        unseen += real[::10]
    others = counter_examples(deck, UNLIKE, drawn * 3 // 4, seed=lab.seed)
    lab.slides(others, "Counter-examples")

    machine = Machine.from_preset(
        "large",
        deck.classes,
        seed=lab.seed,
        units=units,
        window=10,
        margin=15,
        effort=170,
        final_jitter=0.2,
        close_call=1,
        benefit=4,
        looks=48,
        clear_look=4,
        scribbles=0.35,
        framing=Framing(upright=False, aspect=1, zoom=0.8),  # With room for overshoots.
        jitter=Jitter(turn=3.15, mirror=True).times(0.5),
    )
    lab.say(f"Learning {len(deck):,} shapes, turned to any angle.")
    lab.train(machine, deck, epochs=passes, others=others)
    # The file keeps a few slides for rehearsal, and should hold nobody's drawings.
    machine.experience = Experience().after(generated, machine.settings.kept_slides)
    machine.calibrate(unseen)

    accuracy = machine.evaluate(unseen).accuracy
    lab.measure("shapes that it did not learn", accuracy, percent=True)
    lab.expect(accuracy > 0.85, "It reads over 85% of them")
    if save:
        machine.save(save)
