"""Reading pages and cells with the shipped machines, beside RapidOCR if it is installed.

    python -m tests.benchmarks.pages DATA

DATA holds sheets.zip, digits-forms.zip, digits-printed.zip, not-digits.zip and mnist/. The peer
needs rapidocr and onnxruntime. Spaces are ignored, since the sheets' labels have none.
"""

import io
import sys
import tempfile
import time
import zipfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image

import mark1
from sensors import load_deck
from sensors.pictures import read_slide
from tests.benchmarks.cost import cost
from tests.sensors.sheets import KINDS, Writer, mistakes


def row(*cells):
    print("|", " | ".join(cells), "|")


def timed(read, pictures):
    """The texts, and the wall time and processor time for each picture once started."""
    read(pictures[0])
    wall, processor = time.perf_counter(), time.process_time()
    texts = [read(picture) for picture in pictures]
    spent = np.array([time.perf_counter() - wall, time.process_time() - processor])
    return texts, spent / len(pictures)


def scores(found, texts):
    pairs = [["".join(text.split()) for text in pair] for pair in zip(found, texts, strict=True)]
    right = np.array([max(1 - mistakes(*pair) / len(pair[1]), 0) for pair in pairs])
    return f"{right.mean():.1%} of figures; {np.mean(right == 1):.1%} of {len(pairs)} exactly"


def text_of(picture):
    return picture.with_suffix(".txt").read_text(encoding="utf-8")


def real_sheets(folder, digits):
    capitals = mark1.load("capitals")
    pictures = sorted(file for file in folder.iterdir() if file.suffix in (".png", ".jpg"))
    texts = [text_of(picture) for picture in pictures]
    machines = {it: digits if text_of(it)[0].isdigit() else capitals for it in pictures}
    found, ours = timed(lambda picture: machines[picture].read(picture).text, pictures)
    row("Real sheets", scores(found, texts), "{:.3f} s; processor {:.3f} s".format(*ours))
    if find_spec("rapidocr"):
        from rapidocr import RapidOCR

        engine = RapidOCR(params={"Global.log_level": "error"})
        found, peers = timed(lambda picture: "".join(engine(str(picture)).txts or ()), pictures)
        ratios = "{:.0f} times ours; processor {:.0f} times".format(*(peers / ours))
        row("The same, RapidOCR", scores(found, texts), f"{peers[0]:.2f} s, {ratios}")

    found, texts = [], []
    for sheet in (picture for picture in pictures if len(text_of(picture)) > 25):
        deck = load_deck(sheet)
        machine = mark1.Machine.from_preset("modern", deck.classes)
        machine.train(deck)
        for word in pictures:
            is_own = word != sheet and word.name[:2] == sheet.name[:2]
            if is_own and set("".join(text_of(word).split())) <= set(deck.classes):
                found.append(machine.read(word).text)
                texts.append(text_of(word))
    row("Trained on one sheet, its writer's others", scores(found, texts), "")


def cells(data, digits):
    for name in ("digits-forms", "digits-printed"):
        row(name, f"{digits.evaluate(load_deck(data / f'{name}.zip')).accuracy:.1%}", "")
    with zipfile.ZipFile(data / "not-digits.zip") as archive:
        names = [name for name in archive.namelist() if "empty" in name and name[-1] != "/"]
        blank = sum(not read_slide(archive.open(name)).ink.any() for name in names)
    row("Empty cells", f"{blank} of {len(names)} blank", "")


def generated(digits, deck):
    for name, kind in KINDS.items():
        pages, texts = zip(*(kind(Writer(deck, seed)) for seed in range(100, 104)), strict=True)
        found = [digits.read(Image.open(io.BytesIO(page))).text for page in pages]
        row(f"Generated: {name}", scores(found, texts), "")


def growth(folder, digits, deck):
    writer = Writer(deck)
    for name, write, sizes in (
        ("sheet", partial(writer.rows, size=28, pitch=1.4), ((5, 10), (20, 25), (62, 81))),
        ("form", partial(writer.boxes, side=44), ((15, 15), (45, 50))),
    ):
        for rows, count in sizes:
            write(rows, count)
            page, text = Image.open(io.BytesIO(writer.scan()[0])), "".join(writer.lines)
            digits.read(page)
            reading, spent = cost(digits.read, page)
            row(f"A {name} of {len(text):,} figures", scores([reading.text], [text]), spent)
    writer.rows(10, 10)
    page, scan = Image.open(io.BytesIO(writer.scan()[0])), folder / "scan.pdf"
    for count in (1, 10, 100):
        page.save(scan, save_all=True, append_images=[page] * (count - 1))
        row(f"A PDF of {count} × 100 figures", "", cost(digits.read, scan)[1])


def main(data):
    digits = mark1.load("digits")
    row("Work", "Read rightly", "Time a picture, and peak memory")
    row(*["---"] * 3)
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(data / "sheets.zip") as sheets:
        sheets.extractall(folder)
        real_sheets(Path(folder), digits)
        cells(data, digits)
        generated(digits, mnist := load_deck(data / "mnist", "test"))
        growth(Path(folder), digits, mnist)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
