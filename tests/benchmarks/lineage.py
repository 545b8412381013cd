"""Time the lineage's learners against scikit-learn's on the same work.

    python tests/benchmarks/lineage.py

Both sides take the same float64 examples, rate and number of passes, on one thread. The times are
the least processor time of several whole calls of `fit`, after a first call that compiles. The
large problems use MNIST if MARK1_DATA names a folder holding `mnist/`, and otherwise noisy
patterns of the same size and density. Exits with 1 if a target is missed.
"""

import os
import sys
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from sklearn import linear_model, neural_network
from threadpoolctl import threadpool_limits

import sensors
from mark1.lineage import Adaline, Network, Perceptron, gate, point_set

SMALL_TARGET, LARGE_TARGET = 2, 1


def perceptrons(epochs):
    theirs = linear_model.Perceptron(eta0=0.1, max_iter=epochs, tol=None, shuffle=False)
    return Perceptron(0.1, epochs=epochs), theirs


def adalines(epochs, rate):
    theirs = linear_model.SGDRegressor(
        penalty=None, learning_rate="constant", eta0=rate, max_iter=epochs, tol=None, random_state=0
    )
    return Adaline(rate=rate, epochs=epochs, task="values"), theirs


def networks(epochs, hidden, rate, batch):
    """With a batch of 1 the updates are ours. A larger one is less work, at a rate to match."""
    theirs = neural_network.MLPClassifier(
        (hidden,), "relu", solver="sgd", alpha=0, momentum=0, batch_size=batch, max_iter=epochs,
        learning_rate_init=rate * batch**0.5, n_iter_no_change=epochs, random_state=0,
    )  # fmt: skip
    return Network((hidden,), "relu", rate=rate, epochs=epochs), theirs


def large_problem():
    folder = Path(os.environ.get("MARK1_DATA", "")) / "mnist"
    if folder.is_dir():
        deck = sensors.load_deck(folder)
        return "MNIST", deck.ink.reshape(len(deck), -1) / 255, deck.targets
    random = np.random.default_rng(0)
    labels = random.integers(10, size=60_000)
    lit = (random.random((10, 784)) < 0.1)[labels] ^ (random.random((60_000, 784)) < 0.1)
    return "patterns", lit.astype(float), labels


def cases():
    noisy, rings = point_set("noisy"), point_set("rings")
    yield "Perceptron, XOR, 100 passes", perceptrons(100), gate("XOR"), SMALL_TARGET
    yield "Perceptron, 100 points, 100 passes", perceptrons(100), noisy, SMALL_TARGET
    yield "Adaline, 100 points, 100 passes", adalines(100, 0.01), point_set("line"), SMALL_TARGET
    yield "Network 2-8-1, XOR, 200 passes", networks(200, 8, 0.1, 1), gate("XOR"), SMALL_TARGET
    yield "Network 2-8-1, 100 points, 20 passes", networks(20, 8, 0.05, 1), rings, SMALL_TARGET
    yield "  against batches of 100", networks(20, 8, 0.05, 100), rings, SMALL_TARGET
    name, pixels, labels = large_problem()
    whole, tenth = (pixels, labels), (pixels[:6000], labels[:6000])
    yield f"Perceptron, {name}, 5 passes", perceptrons(5), whole, LARGE_TARGET
    yield f"Adaline, {name}, 5 passes", adalines(5, 0.001), whole, LARGE_TARGET
    yield (
        f"Network 784-100-10, 6,000 {name}, 1 pass",
        networks(1, 100, 0.01, 1),
        tenth,
        LARGE_TARGET,
    )
    yield "  all 60,000 against batches of 200", networks(1, 100, 0.01, 200), whole, LARGE_TARGET


def least_time(work, budget=0.5):
    work()
    times = []
    while sum(times) < budget:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def main():
    warnings.simplefilter("ignore")
    print(f"{'':44}{'ours':>12}{'scikit-learn':>14}{'ratio':>8}{'target':>8}")
    missed = False
    for name, models, data, target in cases():
        with threadpool_limits(1):
            ours, theirs = (least_time(partial(model.fit, *data)) for model in models)
        print(f"{name:44}{ours * 1e3:9.2f} ms{theirs * 1e3:11.2f} ms{theirs / ours:8.1f}{target:8}")
        missed |= theirs / ours < target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
