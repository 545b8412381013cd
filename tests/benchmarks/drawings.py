"""Accuracy on real people's drawings, with default settings.

    python tests/benchmarks/drawings.py DATA

docs/performance.md lists what the folder DATA must hold.
"""

import sys
import time
import zipfile
from pathlib import Path

import numpy as np
from machine import row, trained
from PIL import Image

import mark1
from sensors import Deck, load_deck, read_slide


def letters_by_writer(path):
    """The deck, and each slide's writer: the number that ends its file's name."""
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.endswith(".png")]
        slides = [read_slide(Image.open(archive.open(name))) for name in names]
    writers = np.array([int(name[-6:-4]) for name in names])
    return Deck.from_slides(slides, [name[0] for name in names]), writers


def few_examples(work, target, splits):
    scores, seconds = [], []
    for deck, test in splits:
        began = time.perf_counter()
        machine = trained("modern", deck)
        seconds.append(time.perf_counter() - began)
        scores.append(machine.evaluate(test).accuracy)
    spread = f"{min(scores):.1%} to {max(scores):.1%} over {len(scores)} draws"
    row(work, f"{np.mean(scores):.1%} ({spread}), trained in {np.median(seconds):.1f} s", target)


def main(data):
    digits, shapes = mark1.load("digits"), mark1.load("shapes")
    mnist, mnist_test = load_deck(data / "mnist"), load_deck(data / "mnist", "test")
    mouse, paper, shapes_train, shapes_test = (
        load_deck(data / f"{name}.zip")
        for name in ("digits-mouse", "digits-paper", "shapes-train", "shapes-test")
    )
    row("Work", "Accuracy", "Target")
    row(*["---"] * 3)
    for work, machine, deck, target in (
        ("`digits` on digits drawn on screen", digits, mouse, "99.7%"),
        ("`digits` on digits from paper", digits, paper, "95%"),
        ("`digits` on the MNIST test set", digits, mnist_test, "99.1%"),
        ("`shapes` on hand-drawn shapes", shapes, shapes_test, "96%"),
        (
            "`modern` trained on other writers' shapes",
            trained("modern", shapes_train),
            shapes_test,
            "96%",
        ),
    ):
        row(work, f"{machine.evaluate(deck).accuracy:.2%}", target)

    draws = [(mnist.split(5, seed)[0], mnist_test) for seed in range(10)]
    few_examples("`modern`, five examples a digit, on the MNIST test set", "91%", draws)
    letters, writers = letters_by_writer(data / "letters.zip")
    groups = [(writers - 1) // 5 == group for group in range(4)]
    draws = [(letters.take(group), letters.take(~group)) for group in groups]
    few_examples("`modern`, five writers' letters, on the other fifteen", "85%", draws)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
