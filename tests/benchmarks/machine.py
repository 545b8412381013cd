"""The machine's speed and accuracy, each beside its peer in the same run.

    python tests/benchmarks/machine.py [MNIST folder] [--only train,cnn,record,small,scale]

The `cnn` row needs PyTorch, and is passed over without it.
"""

import argparse
import importlib.util
import time
import tracemalloc
from dataclasses import replace

import numpy as np
from peers import NumpyPerceptron, cnn_until

from mark1 import Machine
from sensors import Deck, load_deck
from sensors.camera.exposure import retinas


def best_time(work, repeats):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return min(times), result


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def race(work, ours, peer, target, accuracies=("", "")):
    unit, scale = ("s", 1) if peer > 0.5 else ("ms", 1e3) if peer > 0.005 else ("µs", 1e6)
    times = [
        f"{float(f'{t * scale:.3g}'):,g} {unit}{a}"
        for t, a in zip((ours, peer), accuracies, strict=True)
    ]
    row(work, *times, f"{peer / ours:.1f}×", f"{target}×")


def trained(preset, deck, epochs=None, jitter=None, **settings):
    machine = Machine.from_preset(preset, deck.classes, **settings)
    machine.train(deck, epochs=epochs, jitter=jitter)
    return machine


def train(source, deck, test):
    seen, unseen = retinas(deck), retinas(test)
    slides, tests = Deck.from_retinas(seen, deck.labels), Deck.from_retinas(unseen, test.labels)
    for units in (512, 8192):
        against_numpy(units, slides, seen, tests, unseen)


def against_numpy(units, slides, seen, tests, unseen):
    ours, machine = best_time(lambda: trained("modern", slides, 10, 0, units=units), 5)
    peer = NumpyPerceptron(machine)
    theirs, _ = best_time(lambda: peer.fit(seen, slides.targets), 3)
    our_batch, result = best_time(lambda: machine.evaluate(tests), 5)
    their_batch, answers = best_time(lambda: peer.predict(unseen), 3)
    accuracies = f", {result.accuracy:.2%}", f", {np.mean(answers == tests.targets):.2%}"
    race(f"Train on 60,000 retinas, ten passes, {units:,} units", ours, theirs, 30, accuracies)
    race(f"Classify 10,000 retinas, {units:,} units", our_batch, their_batch, 25)
    ours, _ = best_time(lambda: [machine.classify(one).label for one in unseen[:500]], 5)
    theirs, _ = best_time(lambda: [peer.predict(one[None]) for one in unseen[:500]], 3)
    race(f"Classify one retina, {units:,} units", ours / 500, theirs / 500, 10)


def cnn(source, deck, test):
    if not importlib.util.find_spec("torch"):
        row("MNIST files to 99.0%", "", "PyTorch is not installed", "", "25×")
        return
    ours, machine = best_time(lambda: trained("modern", load_deck(source)), 2)
    theirs, reached = cnn_until(0.99, deck, test)
    accuracies = f", {machine.evaluate(test).accuracy:.2%}", f", {reached:.2%}"
    race("MNIST files to 99.0%, against a two-layer CNN", ours, theirs, 25, accuracies)


def mean_of_seeds(work, target, deck, test, preset, **settings):
    began = time.perf_counter()
    scores = [trained(preset, deck, seed=s, **settings).evaluate(test).accuracy for s in range(3)]
    each = ", ".join(f"{score:.2%}" for score in scores)
    seconds = (time.perf_counter() - began) / 3
    row(work, f"{each}; {seconds:.1f} s each", "", f"{np.mean(scores):.2%}", target)


def record(source, deck, test):
    mean_of_seeds("MNIST, `large`, three seeds", "99.63%", deck, test, "large")


def small(source, deck, test):
    mean_of_seeds("MNIST, `modern`, three seeds", "99.0%", deck, test, "modern")
    mean_of_seeds("MNIST, `modern` with 512 units", "97.5%", deck, test, "modern", units=512)


def scale(source, deck, test):
    tenfold = deck.take(np.tile(np.arange(len(deck)), 10))
    once, _ = best_time(lambda: trained("modern", replace(deck), 3), 2)
    tracemalloc.start()
    ten_times, _ = best_time(lambda: trained("modern", tenfold, 3), 1)
    held = tracemalloc.get_traced_memory()[1] / tenfold.ink.nbytes
    tracemalloc.stop()
    result = f"{ten_times / once:.1f}× the time; reserves {held:.1f}× the slides' memory"
    row("600,000 slides against 60,000, three passes", f"{ten_times:.1f} s", "", result, "linear")


def main():
    parts = {part.__name__: part for part in (train, cnn, record, small, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mnist", nargs="?", default="mnist")
    parser.add_argument("--only", default=",".join(parts))
    options = parser.parse_args()
    deck, test = load_deck(options.mnist), load_deck(options.mnist, "test")
    trained("modern", test, 1).evaluate(test)  # Compile, or load the compiled kernels.
    row("Work", "Mark I", "Peer", "Result", "Target")
    row(*["---"] * 5)
    for name in options.only.split(","):
        parts[name](options.mnist, deck, test)


if __name__ == "__main__":
    main()
