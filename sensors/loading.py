"""Decks from the places where people keep them."""

import gzip
import os
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from sensors.deck import Deck
from sensors.errors import InputError
from sensors.pictures import read_slide
from sensors.readers.names import class_name


def load_deck(
    source: str | os.PathLike[str],
    split: str = "train",
    progress: Callable[[int, int], None] | None = None,
) -> Deck:
    """Read a deck. `progress` is called with the pictures read so far and their total."""
    path = Path(source)
    if not path.exists():
        from sensors.figures import BUILT_IN

        if str(source) in BUILT_IN:
            return BUILT_IN[str(source)](0 if split == "train" else 1)
        raise InputError(f"there is no deck called {source}")
    stem = "train" if split == "train" else "t10k"
    if (path / f"{stem}-images-idx3-ubyte.gz").exists():
        images = gzip.decompress((path / f"{stem}-images-idx3-ubyte.gz").read_bytes())
        labels = gzip.decompress((path / f"{stem}-labels-idx1-ubyte.gz").read_bytes())
        return Deck.from_ink(
            np.frombuffer(images, np.uint8, offset=16).reshape(-1, 28, 28).copy(),
            np.frombuffer(labels, np.uint8, offset=8),
        )
    root: Any = path if path.is_dir() else zipfile.Path(path)
    slides, names = [], []
    for folder in sorted((f for f in root.iterdir() if f.is_dir()), key=str):
        for file in sorted(folder.iterdir(), key=str):
            with file.open("rb") as stream:
                slides.append(read_slide(stream))
            names.append(class_name(folder.name))
    return Deck.from_slides(slides, names)
