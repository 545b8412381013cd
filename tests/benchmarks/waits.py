"""What a user waits for, apart from training on MNIST, each beside a baseline in the same run.

python tests/benchmarks/waits.py
"""

import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from machine import best_time, row, trained
from peers import NumpyPerceptron
from PIL import Image

import mark1
from sensors import Deck
from sensors.camera.exposure import retinas
from sensors.figures import pen_digits

SHARES = ("dead_cells", "stuck_cells", "pulled_wires", "failed_units", "stuck_motors")
EVERY_FAULT = dict.fromkeys(SHARES, 0.02) | {"backlash": 4, "wiper_noise": 2.0, "decay": 1e-4}
EVERY_FAULT |= dict.fromkeys(
    ("photocell_spread", "photocell_noise", "photocell_lag", "motor_spread"), 0.1
)


def compare(work, ours, baseline, theirs, repeats=5):
    mine, other = (best_time(each, repeats)[0] for each in (ours, theirs))
    row(work, f"{mine:.3f} s", baseline, f"{other:.3f} s", f"{mine / other:.2f}")


def python(*arguments, **variables):
    command = [sys.executable, *map(str, arguments)]
    return lambda: subprocess.run(
        command, env=os.environ | variables, check=True, capture_output=True
    )


def processes(folder):
    picture = folder / "digit.png"
    Image.fromarray(pen_digits(1, side=400).ink[0]).save(picture)
    classify = ("-m", "mark1", "classify", "digits", picture)
    compare(
        "`mark1 --help`",
        python("-m", "mark1", "--help"),
        "importing typer",
        python("-c", "import typer"),
    )
    for name, command in (
        ("classify", classify),
        ("train", ("-m", "mark1", "train", "marks", "-o", folder / "m.mark1")),
        ("open", ("-m", "mark1", "open", "--screenshot", folder / "window.png")),
    ):
        python(*command)()
        cold = python(*command, NUMBA_CACHE_DIR=str(folder / name))
        compare(f"The first `mark1 {name}`, compiling", cold, "a later one", python(*command), 1)


def classes(seen, count):
    deck = Deck.from_retinas(seen, np.arange(len(seen)) % count)
    peer = NumpyPerceptron(trained("modern", deck, 1, 0, units=4096))
    compare(
        f"Ten passes of 4,000 retinas in {count} arbitrary classes, 4,096 units",
        lambda: trained("modern", deck, 10, 0, units=4096),
        "NumPy and scikit-learn",
        lambda: peer.fit(seen, deck.targets),
        2,
    )


def files(folder):
    machine, path = mark1.load("digits"), folder / "digits.mark1"
    arrays, packed = (machine.plugboard.wires, machine.potentiometers.positions), io.BytesIO()
    compare(
        "Saving `digits`",
        lambda: machine.save(path),
        "`numpy.savez_compressed`",
        lambda: np.savez_compressed(io.BytesIO(), *arrays),
    )
    np.savez_compressed(packed, *arrays)
    compare(
        "Loading `digits`",
        lambda: mark1.load(path),
        "`numpy.load`",
        lambda: dict(np.load(io.BytesIO(packed.getvalue()))),
    )


def main(folder):
    row("Work", "Time", "Baseline", "Its time", "Ratio")
    row(*["---"] * 5)
    processes(folder)
    deck = pen_digits(400)
    for count in (2, 26, 200):
        classes(retinas(deck), count)
    compare(
        "`1960`, 100,000 slides, every imperfection on",
        lambda: trained("1960", deck, 25, **EVERY_FAULT),
        "with none",
        lambda: trained("1960", deck, 25),
    )
    files(folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
