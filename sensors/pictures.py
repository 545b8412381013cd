"""From a picture to a slide."""

import os
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sensors.deck import SLIDE_SIDE, Slide
from sensors.decoding import planes_from_array, planes_from_file, planes_from_image
from sensors.errors import InputError
from sensors.ink.morphology import Planes
from sensors.ink.mount import mount
from sensors.ink.search import find_drawing

Picture: TypeAlias = str | os.PathLike[str] | Image.Image | NDArray[Any] | Slide
"""Anything that `read_slide` reads."""


def read_slide(picture: Picture) -> Slide:
    """Find the drawing in a picture and cut it out as a slide. A blank picture gives no ink.

    Args:
        picture: An image file's path, a Pillow image, or a grey, RGB or RGBA array of any range.

    Raises:
        InputError: The picture is missing, damaged or too large.
    """
    if isinstance(picture, Slide):
        return picture
    if isinstance(picture, Image.Image):
        return slide_from_planes(planes_from_image(picture))
    if not isinstance(picture, str | os.PathLike):
        return slide_from_planes(planes_from_array(picture))
    try:
        planes = planes_from_file(picture)
    except InputError as error:
        raise InputError(f"cannot read {os.fspath(picture)}: {error}") from error
    return slide_from_planes(planes)


def slide_from_planes(planes: Planes) -> Slide:
    """The slide of a decoded picture."""
    figure = find_drawing(planes)
    return mount(figure) if figure else Slide(np.zeros((SLIDE_SIDE, SLIDE_SIDE), np.uint8))
