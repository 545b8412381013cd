"""Time reading pictures, each beside the plain library call that only decodes them.

    python -m tests.benchmarks.loading [MNIST_FOLDER]

With a folder of MNIST, it also shows how often the `digits` machine reads training digits rightly
when they are saved in each of the ways in tests/sensors/awkward.py.
"""

import io
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

import mark1
from sensors import load_deck, read_slide
from tests.sensors import awkward, pages

DIGITS_OF_EACH_KIND = 40


def seconds(work, repeats):
    """The least processor time that the work took."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def compare(name, ours, peer_name, peer, repeats=5):
    took, peer_took = seconds(ours, repeats), seconds(peer, repeats)
    times = f"{took * 1000:9.1f} ms  {peer_name:22}{peer_took * 1000:9.1f} ms"
    print(f"{name:34}{times}{took / peer_took:6.1f}×")


def decode(file):
    with Image.open(file) as image:
        return np.asarray(image)


def time_pictures(folder):
    rng = np.random.default_rng(0)
    figure = pages.drawn(pages.DIGITS["3"], 0.02, 1000)
    cover = pages.placed(figure, rng, (4000, 3000), (0.4, 0.5))
    squared = Image.fromarray(pages.ruled((750, 1000), rng, tilt=0.1, squared=True).astype("u1"))
    papers = {"plain": pages.CREAM, "squared": np.asarray(squared.resize((4000, 3000)))}
    photo = folder / "photo.jpg"
    for name, paper in papers.items():
        page = pages.shaded(pages.inked(cover, pages.BIRO, paper), rng)
        photo.write_bytes(pages.photographed(page, rng, quality=92))
        compare(
            f"12 MP JPEG, {name} paper", lambda: read_slide(photo), "Pillow", lambda: decode(photo)
        )
    pad = np.asarray(pages.drawn(pages.DIGITS["3"], 0.06, 280))
    png = pages.saved(pad)
    compare(
        "280 × 280 pad",
        lambda: read_slide(pad),
        "Pillow, from PNG",
        lambda: decode(io.BytesIO(png)),
        200,
    )


def measure_kinds(mnist):
    machine, deck = mark1.load("digits"), load_deck(mnist)
    rng = np.random.default_rng(0)
    shares = {}
    for name, kind in awkward.KINDS.items():
        places = rng.integers(len(deck), size=DIGITS_OF_EACH_KIND)
        right = 0
        for place in places:
            smooth = Image.fromarray(deck.ink[place]).resize((400, 400), Image.Resampling.BICUBIC)
            figure = smooth.point(lambda value: min(max(6 * (value - 107), 0), 255))
            slide = read_slide(io.BytesIO(kind(figure, rng)))
            right += machine.classify(slide).label == deck.classes[deck.targets[place]]
        shares[name] = right / len(places)
        print(f"{name:34}{shares[name]:7.1%}")
    print(f"{f'all {len(shares)} kinds':34}{np.mean(list(shares.values())):7.1%}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        time_pictures(Path(scratch))
    if len(sys.argv) > 1:
        measure_kinds(sys.argv[1])
