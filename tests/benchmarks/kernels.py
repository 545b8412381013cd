"""Each kernel on one core, beside a rough count of the fewest cycles that its work needs.

    python tests/benchmarks/kernels.py [MNIST folder]

The counts suppose AVX2, with four vector operations, one vector store, three loads and 32 bytes
from the second-level cache in each cycle. The clock is timed by a chain of multiplications.
"""

import sys

import numba
import numpy as np
from machine import best_time, row, trained

from mark1.machine.reinforcement import EVEN, Rule, reinforce
from sensors import Jitter, load_deck
from sensors.camera.distances import distance_fields
from sensors.camera.exposure import expose

SLIDES = 1024


@numba.njit
def chain(links, factor):
    """Four cycles a link: a multiplication takes three, and an exclusive or one."""
    value = 1
    for link in range(links):
        value = value * factor ^ link
    return value


def main(source):
    deck = load_deck(source).take(slice(10_000))
    machine, fields, slides = trained("modern", deck), distance_fields(deck), np.arange(SLIDES)
    packed = machine.photocells.sense(expose(fields, slides, machine.framing))
    activity, rack = machine.association.fire(packed), machine.potentiometers.rack
    units, active = machine.settings.units, activity.counts.mean()
    always = Rule.of(machine.settings.changed(margin=2047), 0)
    arguments = machine.response.panel, rack, activity, deck.targets[:SLIDES], EVEN, 0, 1, 10**6
    kernels = {
        "Camera, with jitter": (
            lambda: expose(fields, slides, machine.framing, Jitter()),
            400 * 2 / 3 + 400 / 8 * 70 / 4,
            "two loads and 70 vector operations for each cell",
        ),
        "A-layer": (
            lambda: machine.association.fire(packed, activity.units),
            units * (3 * 10 + 18) / 256 / 4 + units / 16,
            "counting, transposing, and a store for each 16 units",
        ),
        "Sums": (
            lambda: machine.response.respond(rack, activity, 1, 0, 0),
            active,
            "32 bytes from the cache for each active unit",
        ),
        "Sums and a correction": (
            lambda: reinforce(always, *arguments),
            3 * active,
            "the same, and two stores",
        ),
    }
    hertz = 4 * 10**7 / best_time(lambda: chain(10**7, 12345), 9)[0]
    print(f"{hertz / 1e9:.1f} GHz; {active:.0f} of {units:,} units active\n")
    row("Kernel", "ns a slide", "Times the limit", "The limit counts")
    row(*["---"] * 4)
    for name, (work, cycles, counted) in kernels.items():
        seconds = best_time(work, 30)[0] / SLIDES
        row(name, f"{seconds * 1e9:,.0f}", f"{seconds * hertz / cycles:.1f}", counted)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "mnist")
