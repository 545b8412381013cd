"""The paper as it would look with no ink on it, when it is not of one colour.

Strokes are thin, so closing a picture wipes them out. What is broad stays, and may be a shadow, a
table, a coloured sheet or a filled shape. The rules here tell which, on a coarse grid of cells.
"""

import numpy as np
from numpy.typing import NDArray

from sensors.pages.marks import find_marks
from sensors.pages.morphology import (
    Planes,
    close,
    dilate,
    enlarge,
    erode,
    fill_pits,
    middle,
    pool,
    quantile,
    rim,
    spanned,
    subtract,
)
from sensors.pages.noise import BARE_SHARE
from sensors.pages.polarity import DARKEST_SHADOW

CELLS, HOLLOW_CELLS = 150, 48
"""Cells along the longer side of the page, and fewer for finding what is enclosed."""
WIDEST_PEN = 1 / 6
"""A patch wider than this share of the page is broad, and no stroke."""
SMALLEST_SHEET = 0.05
"""A coloured sheet covers at least this share of the picture."""
ROUGHER = 1.5
"""A table's grain is this many times the sheet's."""
SHARP = 20
"""A sharp edge changes by this much within a fiftieth of the page."""
CLEAR = 0.3
"""A step, a stroke or a hollow is clear if it has this share of the contrast around it."""
DIM, BLACK, TINTED = 0.75, 0.2, 0.68
"""Shares of the sheet's light: a shadow's or table's; a table's alone; a table's weakest colour."""


def bare_paper(planes: Planes) -> tuple[Planes, NDArray[np.bool_], int]:
    """For each cell, the paper under dark ink and whether it is on the sheet; and a cell's side."""
    cell = max(planes.shape) // CELLS + 1
    lightest, darkest = pool(_without_haloes(planes), cell), pool(planes, cell, smallest=True)
    radius = max(int(WIDEST_PEN / 2 * max(lightest.shape)), 4)
    # Light is taken to run on beyond the edge, but a hairline along the edge is not.
    paper = close(close(lightest, 3 // cell + 1), radius, run_on=True)
    if (carried := _under_strokes_at_edge(paper, darkest, radius)) is not None:
        paper, on_sheet = carried, np.ones(paper.shape[1:], bool)
    else:
        on_sheet = _explain_hollows(paper, darkest)
        if cell > 1:  # A smaller picture is cut from a sheet, and what is at its edge is ink.
            on_sheet &= ~_table(paper, darkest)
    if cell > 1:  # A cell that a shadow's edge crosses takes the darker side.
        paper = erode(paper, 1)
    return paper, on_sheet, cell


def _under_strokes_at_edge(paper: Planes, darkest: Planes, radius: int) -> Planes | None:
    """The paper carried out to the edge, if what is dark there is a stroke of a cropped figure.

    It is if it is as dark as any ink, too dark for a shadow, narrow, and not all the way round.
    """
    colour = np.ptp(darkest, axis=(1, 2)).argmax()
    ink, patch, lightest = int(darkest[colour].min()), paper[colour].min(), paper[colour].max()
    half = (ink + int(lightest)) // 2
    is_ink = ink < DARKEST_SHADOW * lightest and patch - ink < CLEAR * (lightest - ink)
    if not is_ink or not 0 < rim(paper[colour] < half).mean() < 0.5:
        return None
    carried = close(paper, 2 * radius)
    return carried if carried[colour].min() >= half else None


def _explain_hollows(paper: Planes, darkest: Planes) -> NDArray[np.bool_]:
    """Deal with broad dark patches that are enclosed and sharp-edged; say where ink may lie.

    One with strokes on it is a coloured sheet. One as deep as the strokes are is a filled shape,
    so the paper is carried across it.
    """
    anywhere, cell = np.ones(paper.shape[1:], bool), max(paper.shape) // HOLLOW_CELLS + 1
    bare, marked = (pool(some, cell, smallest=True) for some in (paper, darkest))
    if _steepest(bare) < SHARP:
        return anywhere
    filled = fill_pits(bare)
    depth = (filled - bare).max(axis=0)
    deepest, boldest = int(depth.max()), int(subtract(paper, darkest).max())
    if _steepest(depth) <= CLEAR * deepest:
        return anywhere
    within = erode(depth, 2) > quantile(depth[depth > deepest // 4], 0.5) // 2
    if within.mean() > SMALLEST_SHEET:
        usual = np.median(bare[:, within], axis=1, keepdims=True)
        if (np.minimum(bare[:, within], usual) - marked[:, within]).max() > CLEAR * deepest:
            sheet = spanned(within) | spanned(within.T).T
            is_written = subtract(bare, marked).max(axis=0) > CLEAR * boldest
            beyond = is_written & (dilate(sheet.view(np.uint8), 3) == 0)
            has_the_writing = beyond.sum() < (is_written & sheet).sum() / 4
            return enlarge(sheet, cell, paper.shape) if has_the_writing else anywhere
    if deepest > CLEAR * boldest:
        np.maximum(paper, enlarge(filled, cell, paper.shape), out=paper)
    return anywhere


def _table(paper: Planes, darkest: Planes) -> NDArray[np.bool_]:
    """What comes in from the edge, and is rougher, blacker or more coloured than a shadow."""
    brightness = paper.min(axis=0)
    is_lit = middle(brightness) >= quantile(middle(brightness), 0.7)
    sheet = middle(paper)[:, is_lit].mean(axis=1)[:, None, None] + 1
    dim = brightness < DIM * sheet.min()
    if not rim(dim).any():
        return np.zeros_like(dim)
    tint = (paper + np.float32(1)) / sheet.astype(np.float32)
    unlike = (tint.max(axis=0) < BLACK) | (tint.min(axis=0) < TINTED * tint.max(axis=0))
    strokes = subtract(paper, darkest).max(axis=0)
    calm = ROUGHER * (quantile(strokes[~dim], BARE_SHARE) + 5)
    if quantile(strokes[dim], BARE_SHARE) > calm:  # A shadow may lie next to a rough table.
        unlike |= erode(dilate(strokes, 2), 3) > calm
    if not rim(table := dim & unlike).any():
        return np.zeros_like(dim)
    numbers = find_marks(table.view(np.uint8), 0).numbers
    comes_in = np.zeros(numbers.max() + 1, np.uint8)
    comes_in[rim(numbers)] = rim(table)
    return dilate(comes_in.take(numbers), 2) > 0


def _steepest(planes: NDArray) -> int:
    return int((dilate(planes, 1) - planes).max())


def _without_haloes(planes: Planes) -> Planes:
    """Remove the thin bright fringes that a camera's sharpening puts round each stroke."""
    radius = min(max(planes.shape) // 250, 2)
    return erode(planes, radius) if radius else planes
