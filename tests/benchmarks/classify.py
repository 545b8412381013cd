"""Classifying with `digits`, beside OpenCV and a CNN in ONNX Runtime in the same run.

    python tests/benchmarks/classify.py [MNIST] [--share 0.1] [--processor-time]

It needs onnx, onnxruntime and opencv-python-headless. The pictures are MNIST's test digits, dark on
light. Each time is the best of five, with ours and the peer's taken in turn.
"""

import argparse
import contextlib
import io
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import cnn_peer
import numpy as np
from machine import race, row
from PIL import Image, ImageOps

import mark1
from mark1.cli import app
from sensors import load_deck

CREAM = "#FAF6EC"
SMALLEST_NUMBA_PROGRAM = "import numba\n@numba.njit(cache=True)\ndef zero(): return 0\nzero()\n"


def processor_time():
    return time.process_time() + os.times().children_user + os.times().children_system


def best_times(clock, *works):
    times = []
    for work in works * 6:
        time.sleep(0.1)  # ONNX Runtime's threads spin for a while after their work.
        began = clock()
        work()
        times.append(clock() - began)
    return np.reshape(times, (6, -1))[1:].min(axis=0)


def write_pictures(folder, pictures, ending="png"):
    folder.mkdir()
    for number, picture in enumerate(pictures):
        picture.save(folder / f"{number}.{ending}")
    return folder


def as_drawn(ink):
    """Blue on cream, 400 pixels a side."""
    large = Image.fromarray(ink).resize((400, 400), Image.Resampling.BICUBIC)
    return ImageOps.colorize(large, CREAM, "#1A2A6C", blackpoint=100, whitepoint=140)


def as_exported(ink):
    """Black on nothing, as a web page's canvas gives it."""
    picture = Image.new("RGBA", (280, 280))
    large = Image.fromarray(ink).resize(picture.size, Image.Resampling.BICUBIC)
    picture.putalpha(large.point(lambda tone: 6 * (tone - 100)))
    return picture


def as_photographed(ink, size):
    """With grain, in light that falls off to one side."""
    paper = Image.new("RGB", size, CREAM)
    side = min(size) * 7 // 10
    paper.paste(as_drawn(ink).resize((side, side)), [(whole - side) // 2 for whole in size])
    light = np.linspace(0.9, 0.6, size[0], dtype=np.float32)[:, None]
    grain = np.random.default_rng(0).standard_normal((*size[::-1], 1), np.float32)
    return Image.fromarray((paper * light + 3 * grain).clip(0, 255).astype(np.uint8))


OTHER_FILES = {
    "clean JPEG files of 400 × 400": (400, "jpg", as_drawn),
    "transparent PNG files of 280 × 280": (400, "png", as_exported),
    "shaded photographs of 400 × 400": (300, "jpg", partial(as_photographed, size=(400, 400))),
    "shaded photographs of 1,600 × 1,200": (40, "jpg", partial(as_photographed, size=(1600, 1200))),
    "shaded photographs of 12 megapixels": (12, "jpg", partial(as_photographed, size=(4000, 3000))),
}


def command(folder):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        app(["classify", "digits", str(folder)], standalone_mode=False)


def python(*arguments):
    return lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def main(scratch, source, share, clock):
    ink = load_deck(source, "test").ink[: round(10_000 * share)]
    arrays = 255 - ink
    small = write_pictures(scratch / "small", map(Image.fromarray, arrays))
    large = write_pictures(scratch / "large", map(as_drawn, ink[: len(ink) // 10]))
    cnn_peer.write_model(model := scratch / "cnn.onnx")
    machine, peer = mark1.load("digits"), cnn_peer.CnnPeer(model)

    row("Work", "Ours", "Peer", "Times its speed", "Target")
    row(*["---"] * 5)
    for work, ours, theirs, target in (
        (
            f"`mark1 classify` on {len(ink):,} PNG files of 28 × 28, start-up apart",
            lambda: command(small),
            lambda: peer.classify_files(map(str, sorted(small.iterdir()))),
            1,
        ),
        (
            f"The same on {len(ink) // 10:,} RGB files of 400 × 400",
            lambda: command(large),
            lambda: peer.classify_files(map(str, sorted(large.iterdir()))),
            2,
        ),
        (
            f"`classify_many` on {len(ink):,} arrays",
            lambda: machine.classify_many(arrays),
            lambda: peer.classify_arrays(arrays),
            3,
        ),
    ):
        race(work, *best_times(clock, ours, theirs), target)
    singly = best_times(
        clock,
        lambda: [machine.classify(array) for array in arrays[:500]],
        lambda: [peer.classify_arrays([array]) for array in arrays[:500]],
    )
    race("`classify` on one array", *singly / len(arrays[:500]), 0.7)
    for kind, (count, ending, make) in OTHER_FILES.items():
        some = ink[: max(round(count * share), 1)]
        folder = write_pictures(scratch / kind, map(make, some), ending)
        works = (
            partial(command, folder),
            partial(peer.classify_files, [*map(str, folder.iterdir())]),
        )
        race(f"`mark1 classify` on {len(some):,} {kind}", *best_times(clock, *works), 2)

    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    os.environ["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")
    (smallest := scratch / "smallest.py").write_text(SMALLEST_NUMBA_PROGRAM)
    ours, theirs, floor = best_times(
        clock,
        python("-m", "mark1", "classify", "digits", large / "0.png"),
        python(cnn_peer.__file__, model, large / "0.png"),
        python(smallest),
    )
    race("One `mark1 classify` as a whole process", ours, theirs, round(theirs / floor / 1.1, 2))
    race("The same, beside the smallest cached numba program", ours, floor, 0.91)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mnist", nargs="?", default="mnist")
    parser.add_argument("--share", type=float, default=1, help="of the usual number of pictures")
    parser.add_argument("--processor-time", action="store_true", help="for a busy computer")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        timer = processor_time if options.processor_time else time.perf_counter
        main(Path(folder), options.mnist, options.share, timer)
