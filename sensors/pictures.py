"""From a picture to a slide."""

import os
from typing import Any, BinaryIO, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from sensors.deck import SLIDE_SIDE, Slide
from sensors.errors import InputError

Picture: TypeAlias = str | os.PathLike[str] | BinaryIO | Image.Image | NDArray[Any] | Slide
"""Anything that `read_slide` reads."""


def read_slide(picture: Picture) -> Slide:
    """Find the drawing in a picture and cut it out as a slide. A blank picture gives no ink."""
    if isinstance(picture, Slide):
        return picture
    if isinstance(picture, np.ndarray):
        values = picture.astype(np.float32)
        image = Image.fromarray((values * (255 / max(values.max(), 1e-9))).astype(np.uint8))
    elif isinstance(picture, Image.Image):
        image = picture
    else:
        try:
            image = ImageOps.exif_transpose(Image.open(picture))
        except OSError as error:
            raise InputError(f"cannot read {picture}: {error}") from error
    if image.mode == "I;16":
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    colours = np.asarray(image.convert("RGBA")).astype(np.float32)
    colours[..., :3] *= colours[..., 3:] / 255
    ink = np.abs(colours - np.median(colours[::4, ::4], axis=(0, 1))).max(axis=2)
    if ink.max() < 16:
        return Slide(np.zeros((SLIDE_SIDE, SLIDE_SIDE), np.uint8))
    rows, columns = np.nonzero(ink > ink.max() / 2)
    side = 1.2 * (max(np.ptp(rows), np.ptp(columns)) + 1)
    left = (columns.min() + columns.max() + 1 - side) / 2
    top = (rows.min() + rows.max() + 1 - side) / 2
    pad = int(side) + 1
    square = Image.fromarray(np.pad(ink, pad)).resize(
        (SLIDE_SIDE, SLIDE_SIDE),
        Image.Resampling.BILINEAR,
        (left + pad, top + pad, left + pad + side, top + pad + side),
    )
    cut = np.asarray(square)
    height, width = ink.shape
    page = max(height, width)
    box = ((left + (page - width) / 2) / page, (top + (page - height) / 2) / page, side / page)
    return Slide(np.minimum(cut * (300 / cut.max()), 255).astype(np.uint8), box)
