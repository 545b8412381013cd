"""Decks and piles of pictures from the places where people keep them."""

import difflib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from sensors.deck import Deck, natural_order
from sensors.readers import idx
from sensors.readers.kinds import read_listing
from sensors.readers.listing import (
    ListedFile,
    Listing,
    is_source,
    listed_file,
    named_in_errors,
    open_source,
)
from sensors.readers.mnist import fetch_mnist
from sensors.readers.picture_files import is_picture
from sensors.readers.request import Grid, LabelColumn, Progress, Request
from sensors.support.errors import InputError

SPLITS = ("train", "test")


def load_deck(
    source: str | os.PathLike[str],
    split: str = "train",
    progress: Progress | None = None,
    label_column: LabelColumn = None,
    *,
    grid: Grid = None,
    labels: str | None = None,
    keep_blanks: bool = False,
) -> Deck:
    """Read a deck of labelled slides.

    Args:
        source: A file, folder or zip, or a path within a zip; the name of a built-in deck; or
            "mnist". A path that exists wins over a name.
        split: "train" or "test". A source that is not split gives the same deck for both.
        progress: Called with the number of pictures read so far, and their total.
        label_column: A table's column of labels: its name, or its number from 1 (−1 is the last).
            For labels in file names, the number of that part of the name.
        grid: The width and height of images kept as rows of pixels, as (5, 7) or "5x7".
        labels: What a sheet says, or every sheet of a folder, in place of its .txt file.
        keep_blanks: Keep even the stray blank pictures that the training split would skip.

    Raises:
        InputError: There is no such deck, or it is empty, damaged, ambiguous or past a limit.
    """
    if split not in SPLITS:
        raise InputError(f"split must be 'train' or 'test', not {split!r}")
    name = os.fspath(source)
    if not is_source(name):
        return _named_deck(name, split)
    with named_in_errors(f"cannot read {name}"), open_source(name) as listing:
        return read_listing(
            listing, Request(split, progress, label_column, grid, labels, keep_blanks)
        )


@contextmanager
def open_pictures(source: str | os.PathLike[str]) -> Iterator[Listing]:
    """List the pictures of a file, folder or zip, in natural order, without reading them.

    Each file's `name` begins with `source`. It can be opened until the `with` block ends.

    Raises:
        InputError: The source is missing or damaged, is past a limit, or holds no picture.
    """
    name = os.fspath(source)
    with ExitStack() as stack:
        with named_in_errors(f"cannot read {name}"):
            listing = stack.enter_context(open_source(name))
            pictures, others = [], []
            for file in listing.files:
                if is_picture(file) or listing.is_one_file:
                    pictures.append(ListedFile(file.parts, file.size, file.open, listing.root))
                else:
                    others.append(f"{file.name}: not a picture")
            if not pictures:
                raise InputError("it holds no pictures")
        pictures.sort(key=lambda file: [*map(natural_order, file.parts)])
        yield replace(
            listing,
            files=pictures,
            skipped=sorted(listing.root + note for note in listing.skipped + others),
            unreadable=[listing.root + note for note in listing.unreadable],
        )


def _named_deck(name: str, split: str) -> Deck:
    if name == "mnist":
        images, labels = map(listed_file, fetch_mnist(split))
        return idx.read_pair(images, [labels])
    from sensors.figures import BUILT_IN

    if name in BUILT_IN:
        return BUILT_IN[name](SPLITS.index(split))
    names = [*BUILT_IN, "mnist"]
    close = difflib.get_close_matches(name.lower(), names, 1, 0.75)
    hint = f"did you mean {close[0]}?" if close else f"the built-in decks are {', '.join(names)}"
    raise InputError(f"there is no file, folder or deck called {name!r}; {hint}")
