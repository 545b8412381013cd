"""From pictures to slides."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from sensors.deck import UNLABELLED, Deck, Slide
from sensors.pages.decoding import ImageFile, RawPicture, decode, decode_stack, named
from sensors.pages.morphology import Planes
from sensors.pages.page import SHARP_FIGURE, Page
from sensors.pages.plain import read_plain
from sensors.support.errors import InputError
from sensors.support.prefetch import ahead, batches, default_threads

Picture: TypeAlias = RawPicture | Slide
"""Anything that `read_slide` reads."""
Other = TypeVar("Other")

BATCH_PIXELS = 2**18
"""Pictures of a stack are shared out between threads in batches of about this size."""
SMALL_PICTURE = 2**14
"""With no more bytes than this, calling the kernel takes a good share of a picture's time."""


def read_slide(picture: Picture) -> Slide:
    """Find the drawing in a picture and cut it out as a slide. A blank picture gives no ink.

    Args:
        picture: An image file's path, a Pillow image, or a grey, RGB or RGBA array of any range.

    Raises:
        InputError: The picture is missing, damaged or too large.
    """
    begun = _begin_named(picture)
    return begun if isinstance(begun, Slide) else _slides(begun[None])[0]


def read_slides(pictures: Iterable[Picture] | NDArray, threads: int | None = None) -> Deck:
    """An unlabelled deck of what `read_slide` gives for each picture, made on several threads."""
    threads = threads or default_threads()
    stack = decode_stack(pictures) if isinstance(pictures, np.ndarray) else None
    if stack is None:
        listed = list(pictures)
        jobs = [listed[part] for part in batches(len(listed), min(len(listed) // 16 + 1, 256))]
        done = ahead(lambda some: finish_reading([*map(_begin_named, some)]), jobs, threads)
        return Deck.from_slides([slide for slides in done for slide in slides])
    parts = batches(len(stack), BATCH_PIXELS // stack[0].size + 1)
    plain = ahead(lambda part: read_plain(stack[part]), parts, threads)
    ink, boxes = map(np.concatenate, zip(*plain, strict=True))
    others = {at: Page(stack[at]).whole() for at in np.flatnonzero(boxes[:, 2] == 0).tolist()}
    for at, slide in others.items():
        ink[at], boxes[at] = slide.ink, slide.box
    return Deck(
        *(ink, boxes.astype(np.float32), np.full(len(ink), UNLABELLED, np.int32), ()),
        figures={at: slide.figures for at, slide in others.items() if slide.figures > 1},
        uncleaned={at: slide.uncleaned for at, slide in others.items() if slide.uncleaned},
    )


def begin_reading(picture: ImageFile | RawPicture) -> Slide | Planes:
    """A picture's slide or, if it is small, its planes, to be finished together with others.

    An `InputError` gives the reason but not the file's name.
    """
    planes, full_side = decode(picture)
    is_whole = full_side == max(planes.shape)
    if is_whole and planes.size <= SMALL_PICTURE:
        return planes
    (slide,) = _slides(planes[None])
    left, top, side = slide.box
    if is_whole or side * max(planes.shape) > 1.2 * SHARP_FIGURE:
        return slide
    (sharper,) = _slides(decode(picture, window=(left - side, top - side, 3 * side)).planes[None])
    return replace(slide, ink=sharper.ink) if 0.2 < sharper.box[2] < 0.55 else slide


def finish_reading(begun: Sequence[Planes | Other]) -> list[Slide | Other]:
    """These, with a slide in place of each picture's planes."""
    finished: list[Any] = list(begun)
    shapes = defaultdict(list)
    for place, planes in enumerate(begun):
        if isinstance(planes, np.ndarray):
            shapes[planes.shape].append(place)
    for places in shapes.values():
        slides = _slides(np.array([begun[place] for place in places]))
        for place, slide in zip(places, slides, strict=True):
            finished[place] = slide
    return finished


def _begin_named(picture: Picture) -> Slide | Planes:
    try:
        return picture if isinstance(picture, Slide) else begin_reading(picture)
    except InputError as error:
        raise named(error, picture) from error


def _slides(stack: NDArray[np.uint8]) -> list[Slide]:
    ink, boxes = read_plain(stack)
    return [
        Slide(ink[at], tuple(box)) if box[2] else Page(stack[at]).whole()
        for at, box in enumerate(boxes.tolist())
    ]
