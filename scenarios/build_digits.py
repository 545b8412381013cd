"""Rebuild the shipped `digits` machine from MNIST, generated pen strokes and fonts.

MNIST (LeCun, Cortes and Burges) was written in the United States, so it has few of the continental
1, 4, 7 and 9, and no print. Generated figures supply those, and the counter-examples. This takes a
few minutes and needs the data: `data` is its folder, or "mnist" to download it once. Its last
`held` training images are kept back for calibration. Give `save` a file name to keep the machine.
"""

from string import digits

from mark1 import Machine
from mark1.files import check_writable
from mark1.lab import Lab
from mark1.lab.historical import MNIST
from mark1.machine.experience import Experience
from mark1.machine.saving import losing_work
from sensors import load_deck
from sensors.figures import counter_examples, lettering

UNLIKE = "ACEFHKLMNPRTUVWXYadefhkmnpruvwxy#%&+="
"""Characters that nobody's digits resemble."""


def run(
    lab: Lab,
    data: str = MNIST,
    save: str = "",
    units: int = 32_768,
    drawn: int = 8000,
    passes: int = 260,
    held: int = 2000,
) -> None:
    if save:
        check_writable(save, losing_work())
    lab.say("Reading MNIST. If it is not on this computer, it is downloaded once (12 MB).")
    mnist = load_deck(data)
    learned, unseen = mnist[:-held], mnist[-held:]
    generated = lettering(digits, drawn, seed=lab.seed, side=28)
    lab.slides(generated, "Generated digits")
    deck = learned + learned + generated  # Real hands count double.
    others = counter_examples(deck, UNLIKE, 2 * drawn, seed=lab.seed)
    lab.slides(others, "Counter-examples")

    machine = Machine.from_preset(
        "large",
        deck.classes,
        seed=lab.seed,
        units=units,
        framing="full",
        jitter=1,
        final_jitter=0.2,
        effort=170,
        looks=24,
        close_call=0.6,
        clear_look=1.5,
        benefit=2.5,
    )
    lab.say(f"Learning {len(deck):,} digits, each jittered afresh in every pass.")
    lab.train(machine, deck, epochs=passes, others=others)
    # The file keeps a few slides for rehearsal, and should hold nobody's drawings.
    machine.experience = Experience().after(generated, machine.settings.kept_slides)
    unseen += lettering(digits, 300, seed=lab.seed + 1, side=28)
    machine.calibrate(unseen)

    accuracy = machine.evaluate(unseen).accuracy
    lab.measure("digits that it did not learn", accuracy, percent=True)
    lab.expect(accuracy > 0.93, "It reads over 93% of them")
    if save:
        machine.save(save)
