"""The stages, run in order on one picture."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from sensors.deck import SLIDE_SIDE, Slide
from sensors.pages.boxes import boxes_of, find_frames, innermost
from sensors.pages.clutter import find_writing, marks_of
from sensors.pages.crop import crop
from sensors.pages.decoding import WORKING_SIDE, ImageFile, RawPicture, decode, named, tiff_pages
from sensors.pages.figures import count_figures, group, one_figure, part_rows, writing_size
from sensors.pages.light import even_the_light
from sensors.pages.marks import Mark
from sensors.pages.morphology import Planes
from sensors.pages.pdf import is_pdf, pdf_pages
from sensors.pages.rows import find_rows
from sensors.pages.ruling import remove_ruling
from sensors.support.errors import InputError

SHARP_FIGURE = 32
"""Figures with fewer pixels than this, on a page that was shrunk, are decoded again."""
CROWD = 1000
"""So many marks show the writing's size without being grouped into figures, which takes time."""
LARGEST_SIDE = 2400
"""A page is never worked on at much more than this many pixels a side."""
MAX_FIGURES = 10_000
"""Figures and boxes on one page."""
PEN_LIKE = 0.6
"""A removed line with this share of the boldest ink could have been made by the pen."""


@dataclass(eq=False)
class Page:
    """What each stage made of a picture.

    Attributes:
        planes: The decoded picture.
        scale: The picture's own pixels for each one here.
        number: Its place in a PDF or a TIFF of several pages, from 0.
        only_boxes: Its figures are only those that lie in boxes.
        turns: The quarter turns, anticlockwise, that `planes` has been given since it was decoded.
        lit: Its ink, once the light is even.
        unruled: That ink without printed lines; the lines, and the boxes that they form.
        writing: The marks that were written.
        scraps: The marks that were taken for the edge of a box or a border.
        boxes: The boxes to write in, of printed lines or of single marks.
    """

    planes: Planes
    scale: float = 1.0
    number: int | None = None
    only_boxes: bool = False
    turns: int = 0

    def __post_init__(self) -> None:
        self.lit = even_the_light(self.planes)
        self.unruled = remove_ruling(self.lit)
        self.writing, self.scraps = find_writing(self.unruled.ink)
        self._frames = find_frames(self.writing)
        self.boxes = innermost(self.unruled.boxes + self._frames)

    @cached_property
    def figures(self) -> list[Mark]:
        """The marks in groups, each a figure or a piece of one."""
        frames = set(self._frames)
        marks = [mark for mark in self.writing.marks if mark not in frames]
        if self.only_boxes:
            marks = list(compress(marks, boxes_of(marks, self.boxes)))
        return part_rows(self.writing, group(marks))

    @cached_property
    def rows(self) -> list[list[Mark]]:
        """The figures and empty boxes, in reading order."""
        if len(self.figures) + len(self.boxes) > MAX_FIGURES:
            raise InputError(f"the page has more than {MAX_FIGURES:,} figures")
        return find_rows(self.figures, self.boxes)

    def turned(self, turns: int) -> "Page":
        """The page after so many more quarter turns, anticlockwise."""
        planes = np.ascontiguousarray(np.rot90(self.planes, turns, axes=(1, 2)))
        return replace(self, planes=planes, turns=(self.turns + turns) % 4)

    def box(self, mark: Mark) -> tuple[int, int, int, int]:
        """A mark's left, top, right and bottom, in the picture's own pixels."""
        sides = mark.left, mark.top, mark.right, mark.bottom
        for turn in range(self.turns):  # Each is undone by a turn clockwise.
            height = self.planes.shape[1 + turn % 2]
            sides = height - sides[3], sides[0], height - sides[1], sides[2]
        left, top, right, bottom = (int(side * self.scale) for side in sides)
        return left, top, right, bottom

    def slide(self, figure: Mark) -> Slide:
        """The slide of one figure."""
        return crop(self.unruled.ink.plane, self.writing, figure)

    def whole(self) -> Slide:
        """The slide of all the writing, taken as one figure."""
        if not self.writing.marks:
            slide = Slide(np.zeros((SLIDE_SIDE, SLIDE_SIDE), np.uint8))
        else:
            slide = self.slide(one_figure(self.writing.marks))
        return replace(slide, figures=count_figures(self.figures), uncleaned=self._uncleaned())

    def _uncleaned(self) -> Slide | None:
        removed = [line.strength for line in self.unruled.lines]
        removed += [scrap.peak for scrap in self.scraps if not scrap.is_dot]
        if not removed or max(removed) < PEN_LIKE * self.lit.plane.max():
            return None
        found = marks_of(self.lit)
        return crop(self.lit.plane, found, one_figure(found.marks)) if found.marks else None


def open_pages(picture: RawPicture | ImageFile, only_boxes: bool = False) -> Iterator[Page]:
    """The page of a picture, or each page of a PDF or a TIFF, with its rows found."""
    try:
        several = pdf_pages(picture) if is_pdf(picture) else tiff_pages(picture)
        for number, source in enumerate(several) if several else [(None, picture)]:
            page = _page(source, WORKING_SIDE, number, only_boxes)
            marks = page.writing.marks if len(page.writing.marks) > CROWD else page.figures
            size = writing_size(marks) if marks else 0
            if size < SHARP_FIGURE * 0.8 and page.scale > 1:
                side = max(page.planes.shape) * math.ceil(SHARP_FIGURE / max(size, 1))
                page = _page(source, min(side, LARGEST_SIDE), number, only_boxes)
            _ = page.rows
            yield page
    except InputError as error:
        raise named(error, picture) from error


def _page(picture: RawPicture | ImageFile, side: int, number: int | None, only_boxes: bool) -> Page:
    planes, full_side = decode(picture, side)
    return Page(planes, full_side / max(planes.shape[1:]), number, only_boxes)
