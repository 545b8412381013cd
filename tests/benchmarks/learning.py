"""What training with the defaults makes of small and imperfect decks.

python tests/benchmarks/learning.py DATA [--only small,strangers,imperfect,classes]
"""

import argparse
import logging
import time
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from cost import cost

import mark1
from sensors import load_deck
from sensors.figures.scribbles import scribbles


def only(deck, names):
    some = deck[np.isin(deck.labels, list(names))]
    return some.labelled(some.labels)


def trained(deck, seed=0, **settings):
    machine = mark1.Machine.from_preset("modern", deck.classes, seed=seed, **settings)
    machine.train(deck)
    return machine


def row(work, *shares, began=None, runs=1):
    """Print the mean and range of each list of shares, and the time that a run took."""
    cells = [
        f"{np.mean(some):.1%}" + (f" ({min(some):.1%} to {max(some):.1%})" if some[1:] else "")
        for some in shares
    ]
    taken = f"{(time.perf_counter() - began) / runs:.1f} s" if began else ""
    print(f"| {work} | {'; '.join(cells)} | {taken} |", flush=True)


def accuracies(work, pairs):
    began = time.perf_counter()
    machines = [trained(deck, seed) for seed, (deck, _) in enumerate(pairs)]
    taken = time.perf_counter() - began
    scores = [m.evaluate(test).accuracy for m, (_, test) in zip(machines, pairs, strict=True)]
    row(work, scores, began=time.perf_counter() - taken, runs=len(pairs))


def small(data, mnist, test):
    shapes = load_deck(data / "shapes-train.zip"), load_deck(data / "shapes-test.zip", "test")
    accuracies("1,542 shapes, on other writers' 540; three seeds", [shapes] * 3)
    draws = [(mnist.split(5, seed)[0], test) for seed in range(10)]
    accuracies("Five examples a digit, on the MNIST test set; ten draws", draws)
    letters = load_deck(data / "letters.zip")
    accuracies(
        "Five examples of a to z, on the other fifteen", [letters.split(5, s) for s in range(4)]
    )
    with TemporaryDirectory() as folder, zipfile.ZipFile(data / "one-example.zip") as archive:
        archive.extractall(folder)
        tasks = [
            (load_deck(task), load_deck(task, "test")) for task in sorted(Path(folder).iterdir())
        ]
    accuracies("One example of each of 20 classes; ten tasks", tasks)


def strangers(data, mnist, test):
    doodles, random = (
        only(load_deck(data / "not-digits.zip"), ["doodles"]),
        np.random.default_rng(1),
    )
    for name, source in ("letters", load_deck(data / "letters.zip")), ("digits", test[:1000]):
        own, others = [], []
        for seed in range(20):
            few, rest = only(source, random.choice(source.classes, 3, False)).split(8, seed)
            machine = trained(few, seed)
            for shares, deck in (own, rest), (others, doodles):
                shares.append(np.mean([not seen.unsure for seen in machine.classify_many(deck)]))
        row(f"Eight examples of three {name}: sure of new ones; of doodles", own, others)


def imperfect(data, mnist, test):
    random, some = np.random.default_rng(0), mnist.split(30)[0]
    wrong = (some.targets + random.integers(1, 10, 300) * (random.permutation(300) < 60)) % 10
    accuracies("300 digits, a fifth of them mislabelled", [(some.labelled(wrong), test)])
    for name, machine in ("300 digits", trained(some)), ("`digits`", mark1.load("digits")):
        before, after, new, old = machine.evaluate(test).accuracy, [], [], []
        for digit in "358":
            (twin := machine.copy()).train(only(mnist[50_000:], digit)[:200])
            after.append(twin.evaluate(test).accuracy)
        row(f"A machine of {name}; after 200 more of one class", [before], after)
        for letter in "akmx":
            few, rest = only(load_deck(data / "letters.zip"), letter).split(10)
            (twin := machine.copy()).add_class(letter)
            twin.train(few)
            new.append(twin.evaluate(rest).accuracy)
            old.append(twin.evaluate(test).accuracy)
        row("The same, taught a letter from ten examples: the letter; the digits", new, old)
    pairs = [
        (only(mnist, usual)[:1000] + only(mnist, rare)[5 * n : 5 * n + 5], only(test, rare))
        for usual, rare in ("35", "49", "17")
        for n in range(3)
    ]
    accuracies("1,000 of one digit and five of a like one: the rare digit", pairs)


def classes(data, mnist, test):
    for count in (410, 4096):
        figures = scribbles(count, seed=3).labelled(range(count))
        deck = figures.take(np.tile(np.arange(count), 12))
        machine, spent = cost(trained, deck)
        size = f"{machine.settings.units:,} units, {machine.slides_shown:,} slides shown"
        work = f"{count:,} classes of twelve slides, on the same: {size}, {spent}"
        row(work, [machine.evaluate(figures).accuracy])


def main():
    parts = {part.__name__: part for part in (small, strangers, imperfect, classes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", default=",".join(parts))
    options = parser.parse_args()
    logging.disable(logging.WARNING)  # Training names classes that look alike.
    mnist, test = (load_deck(options.data / "mnist", split) for split in ("train", "test"))
    trained(mnist[:20]).evaluate(mnist[:20])  # Compile, or load the compiled kernels.
    for name in options.only.split(","):
        parts[name](options.data, mnist, test)


if __name__ == "__main__":
    main()
