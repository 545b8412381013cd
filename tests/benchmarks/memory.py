"""The window's resident memory, on Linux: `python -m tests.benchmarks.memory [kiosk] [MINUTES]`.

It is drawn off the screen at 1920 × 1080, and the minutes are simulated. An operator presses
something at random every second, and saves nothing. In a kiosk, each visitor takes a language and
presses, drags and draws at random in three activities, and is then left to be forgotten.
"""

import contextlib
import gc
import random
import sys
import tempfile
from pathlib import Path

import numpy as np

from mark1.console.exhibit.plan import ACTIVITIES
from mark1.console.languages import switch_language
from tests.benchmarks.cost import megabytes
from tests.console.driving import SEVEN, L, T, X, fumble, operating

ACTIONS, ACTION_TIME, FRAME = 8, 2, 0.5
"""In each of a visitor's activities, so many actions of so many seconds, in frames this long."""
PRESSES = 120
PERIODS = 6


def operate(operator, chance):
    """Return the seconds that pass."""
    for _ in range(PRESSES):
        fumble(operator, chance)
    operator.settle()
    return PRESSES


def act(operator, chance):
    controls = [c for c in operator.shell.layer.all if not c.name.startswith("header.")]
    if operator.shell.layer.find("pad.paper") and chance.random() < 0.5:
        operator.draw(chance.choice((L, T, X, SEVEN)), chance.random() / 8)
        controls = [c for c in operator.shell.layer.all if c.name.startswith("class.")]
    if controls:
        name = chance.choice(controls).name
        operator.drag(*(operator.place(name, chance.random(), chance.random()) for _ in "ab"))
    operator.wait(ACTION_TIME, FRAME)


def visit(operator, chance):
    """Return the seconds that pass until the visitor is forgotten."""
    switch_language(operator.window, chance.choice(operator.window.words.offered))
    for name in chance.sample(ACTIVITIES, 3):
        operator.window.open(None)
        operator.console.choose(name)
        operator.settle()
        for _ in range(ACTIONS):
            act(operator, chance)
    seconds = 3 * ACTIONS * ACTION_TIME
    while operator.window.touches:
        operator.wait(10, 2)
        seconds += 10
    return seconds


def main(kiosk, minutes):
    chance, clock = random.Random(0), 0
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        kinds = {"recovery": Path(folder) / "unsaved"}, {"kiosk": True, "activities": ACTIVITIES}
        with operating(size=(1920, 1080), **kinds[kiosk]) as operator:
            print(f"Opened in {megabytes()[0]:.0f} MB.\n")
            print("| To minute | MB at rest, median | MB, peak | Open activities | Objects |")
            print("|---|---|---|---|---|")
            for period in range(1, PERIODS + 1):
                readings = []
                while not readings or clock < 60 * minutes * period / PERIODS:
                    clock += (visit if kiosk else operate)(operator, chance)
                    readings.append(megabytes())
                rest, peak = np.transpose(readings)
                count = len(operator.console.library.activities)
                objects = len(gc.get_objects()) + gc.get_freeze_count()
                row = f"{clock / 60:.0f} | {np.median(rest):.0f} | {peak.max():.0f} | {count}"
                print(f"| {row} | {objects:,} |", flush=True)


if __name__ == "__main__":
    main("kiosk" in sys.argv, float(sys.argv[-1]) if sys.argv[-1].isdigit() else 60)
