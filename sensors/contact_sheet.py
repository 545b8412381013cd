"""A picture of a few slides from each class of a deck."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from sensors.deck import Deck

COLUMNS = 12
USUAL_SLIDES = 36
MOST_SLIDES = 96
TILE = 80
GAP = 8
LABEL_HEIGHT = 24
LAMP_OFF, LAMP_ON = "#23282B", "#FFB940"
PAPER, INK = "#F1EDE2", "#22201C"


def contact_sheet(deck: Deck) -> Image.Image:
    """Labelled slides in rows: retinas as lit lamps, drawings as ink on paper."""
    chosen = _sample(deck)
    rows = max(1, -(-len(chosen) // COLUMNS))
    sheet = Image.new(
        "RGB", (COLUMNS * (TILE + GAP) - GAP, rows * (TILE + LABEL_HEIGHT + GAP) - GAP), "white"
    )
    pen = ImageDraw.Draw(sheet)
    font = _label_font()
    for place, index in enumerate(chosen):
        row, column = divmod(place, COLUMNS)
        left, top = column * (TILE + GAP), row * (TILE + LABEL_HEIGHT + GAP)
        sheet.paste(_tile(deck, index), (left, top))
        label = _shortened(deck.classes[deck.targets[index]], font)
        pen.text((left + TILE / 2, top + TILE + 3), label, INK, font, anchor="ma")
    return sheet


def _sample(deck: Deck) -> list[int]:
    """Evenly spaced slides of each class, as decks are often sorted by size, place or writer."""
    present = np.unique(deck.targets)[:MOST_SLIDES]
    each = max(1, min(COLUMNS, USUAL_SLIDES // max(1, len(present))))
    chosen: list[int] = []
    for target in present:
        slides = np.flatnonzero(deck.targets == target)
        chosen += slides[
            np.linspace(0, len(slides) - 1, min(each, len(slides)), dtype=int)
        ].tolist()
    return chosen


def _tile(deck: Deck, index: int) -> Image.Image:
    ink = Image.fromarray(deck.ink[index])
    if deck.are_retinas:
        return ImageOps.colorize(
            ink.resize((TILE, TILE), Image.Resampling.NEAREST), LAMP_OFF, LAMP_ON
        )
    return ImageOps.colorize(ink.resize((TILE, TILE), Image.Resampling.BICUBIC), PAPER, INK)


def _label_font() -> ImageFont.FreeTypeFont:
    """Matplotlib's DejaVu Sans, which has far more alphabets than Pillow's own font."""
    from matplotlib import get_data_path

    return ImageFont.truetype(Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"), 15)


def _shortened(label: str, font: ImageFont.FreeTypeFont) -> str:
    text = " ".join(label.split())[:TILE]
    while font.getlength(text) > TILE:
        text = text.removesuffix("…")[:-1] + "…"
    return text
