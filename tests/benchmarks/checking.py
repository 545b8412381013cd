"""How many wrong labels `mark1 check` finds, and how its time and memory grow.

    python tests/benchmarks/checking.py DATA [DRAWS]

docs/performance.md lists what the folder DATA must hold.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from cost import cost
from machine import row

from mark1.checking import check_deck
from sensors import load_deck
from sensors.figures.scribbles import scribbles


def found_and_others(deck, wrong, seed):
    """Change so many labels at random. Count those that are named, and the other slides named."""
    random, targets, classes = np.random.default_rng(seed), deck.targets.copy(), len(deck.classes)
    places = random.choice(len(deck), wrong, replace=False)
    targets[places] = (targets[places] + random.integers(1, classes, wrong)) % classes
    findings = check_deck(replace(deck, targets=targets)).findings
    named = {finding.place for finding in findings if finding.suggested}
    return len(named & {*places}), len(named - {*places})


def main(data, draws):
    row("Deck", "Slides", "Found of 15: mean", "Fewest", "Others named: mean", "Most")
    row(*["---"] * 6)
    for name, each in (
        ("mnist", 30),
        ("digits-mouse.zip", 30),
        ("digits-paper.zip", 30),
        ("letters.zip", 20),
        ("shapes-test.zip", 100),
    ):
        deck = load_deck(data / name, "test")
        found, others = np.transpose(
            [found_and_others(deck.split(each, seed)[0], 15, seed) for seed in range(draws)]
        )
        figures = f"{found.mean():.1f}", found.min(), f"{others.mean():.1f}", others.max()
        row(name, *map(str, (each * len(deck.classes), *figures)))

    mnist = load_deck(data / "mnist")
    print()
    row("Slides", "Found", "Others named", "Processor time, peak memory")
    row(*["---"] * 4)
    for size in (6000, 60_000):
        (found, others), spent = cost(found_and_others, mnist[:size], size // 100, 0)
        row(f"{size:,} of MNIST", f"{found} of {size // 100}", f"{others}", spent)
    for count in (410, 4096):
        deck = scribbles(12 * count).labelled(np.arange(12 * count) % count)
        row(f"{len(deck):,} scribbles in {count:,} classes", "", "", cost(check_deck, deck)[1])


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 10)
