"""The commonest case, done for a whole stack in one call: a single clear mark on even paper.

No ruling, clutter or grouping is left to decide there, so the stages' own kernels run back to back.
"""

import math
import threading

import numpy as np
from numpy.typing import NDArray

from sensors.deck import SLIDE_SIDE
from sensors.pages.clutter import BOLD
from sensors.pages.crop import cut, room
from sensors.pages.light import COUNTS, SMALL_PAGE, on_even_paper
from sensors.pages.marks import MARGIN, label, labelling_room, stroke_threshold
from sensors.pages.polarity import COARSE_GRID
from sensors.pages.ruling import CELL_EDGE
from sensors.pages.scraps import IN_MARGINS
from sensors.support.jit import lean_kernel

MOST_WINDING = 4.5
"""A mark longer than this many times its size may have a box or a grid in it."""
_FIRST_MARK = np.array([False, True, False])
_latest = threading.local()


def read_plain(stack: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], NDArray[np.float64]]:
    """Slides' ink and boxes for (n, colours, height, width) bytes. A box is all 0 if not plain."""
    count, _, height, width = stack.shape
    slides, boxes = np.empty((count, SLIDE_SIDE, SLIDE_SIDE), np.uint8), np.zeros((count, 3))
    if max(height, width) > COARSE_GRID:
        _read(stack, _FIRST_MARK, *_rooms(height, width), slides, boxes)
    return slides, boxes


def _rooms(height: int, width: int) -> tuple[NDArray, ...]:
    """This thread's working space. Fresh memory for each picture would add a third to its time."""
    if getattr(_latest, "shape", None) != (height, width):
        ink, counts = np.empty((height, width), np.uint8), np.empty(COUNTS, np.int64)
        _latest.rooms = ink, counts, *labelling_room(height, width), *room(max(height, width))
        _latest.shape = height, width
    return _latest.rooms


@lean_kernel
def _read(
    stack: NDArray,
    is_own: NDArray,
    ink: NDArray,
    counts: NDArray,
    numbers: NDArray,
    table: NDArray,
    runs: NDArray,
    space: NDArray,
    sums: NDArray,
    slides: NDArray,
    boxes: NDArray,
) -> None:
    height, width = ink.shape
    side, mark = max(height, width), table[0]
    for at in range(len(stack)):
        level, floor = on_even_paper(stack[at], ink, counts)
        threshold = stroke_threshold(level, floor)
        if level < BOLD // 2 or label(ink, threshold, numbers, table, runs) != 1:
            continue
        top, left, bottom, right, area, edges, _, inner = mark
        down, across, length = bottom - top, right - left, edges * math.pi / 8
        extent = max(down, across)
        spans_page = down > CELL_EDGE * height or across > CELL_EDGE * width
        runs_off = min(top, left, height - bottom, width - right) == 0
        is_suspect = side >= SMALL_PAGE and (
            spans_page or runs_off or length > MOST_WINDING * extent
        )
        if not is_suspect and inner >= IN_MARGINS * area and extent > side / MARGIN:
            cut(ink, numbers, is_own, mark, threshold, space, sums, slides[at], boxes[at])
