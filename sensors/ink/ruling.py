"""Rubbing out the printed lines of ruled and squared paper, at any tilt."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sensors.ink.morphology import Plane, Planes, dilate, subtract

PROBES = 64
"""Lines are looked for where they cross this many columns."""


class Line(NamedTuple):
    """A thin straight line at row = middle + slope × (column − half the width)."""

    middle: float
    slope: float
    start: int
    stop: int
    crosses_page: bool


def without_ruling(ink: Planes, floor: int) -> Planes | None:
    """The ink less the page's ruling, or None if the page is not ruled.

    Ruling is three or more thin parallel lines from edge to edge, or six that stop short, as on a
    sheet that lies on a table. Strokes that cross a line, or are darker than it, are kept.
    """
    if min(ink.shape[1:]) < 64:
        return None
    strongest = ink.max(axis=0)
    faintest = max(floor // 2, int(strongest.max()) // 12)
    views = strongest, strongest.T
    if not any(_is_striped(view, faintest) for view in views):
        return None
    found = [_find_lines(view, faintest) for view in views]
    ruled = [sum(line.crosses_page for line in lines) >= 3 or len(lines) >= 6 for lines in found]
    if not any(ruled):
        return None
    ink = ink.copy()
    for way, planes in enumerate((ink, ink.transpose(0, 2, 1))):
        # The drawing's own straight strokes are shorter than the ruled area is wide.
        if ruled[way]:
            span = np.median([line.stop - line.start for line in found[way]])
        else:
            span = np.ptp([line.middle for line in found[1 - way]])
        for line in found[way]:
            if line.crosses_page or line.stop - line.start > max(
                0.85 * span, 0.45 * planes.shape[2]
            ):
                _rub_out(planes, line)
    return ink


def _is_striped(ink: Plane, faintest: int) -> bool:
    """A quick first look: do many columns cross three lines?"""
    inked = ink[:, :: ink.shape[1] // 16] > faintest
    crossings = (inked[1:] > inked[:-1]).sum(axis=0)
    return bool((crossings >= 3).mean() > 0.8 or (crossings >= 6).mean() > 0.3)


def _find_lines(ink: Plane, faintest: int) -> list[Line]:
    """The long lines within 45° of level that are roughly parallel, by a Hough transform."""
    height, width = ink.shape
    probes = np.linspace(0, width - 1, PROBES).astype(int)
    rows, columns = _crests(ink[:, probes], faintest, reach=max(ink.shape) // 100 + 2)
    if not len(rows):
        return []
    across = probes[columns] - width / 2
    slopes = np.linspace(-1, 1, 2 * (width // 4) + 1)
    votes = np.empty((len(slopes), height + width + 2), np.int16)
    for tally, slope in zip(votes, slopes, strict=True):
        middles = (rows - slope * across + width / 2 + 0.5).astype(np.intp)
        tally[:] = np.bincount(middles, minlength=len(tally))
    votes[:, 1:-1] = votes[:, :-2] + votes[:, 1:-1] + votes[:, 2:]
    tilt = slopes[np.square(np.square(votes, dtype=np.float32)).sum(axis=1).argmax()]
    parallel = np.abs(slopes - tilt) < 0.15
    slopes, votes = slopes[parallel], votes[parallel]
    best = votes.max(axis=0)
    free = np.ones(len(rows), bool)
    lines = []
    for place in np.argsort(-best, kind="stable")[: (best >= PROBES // 8).sum()]:
        slope, middle = slopes[votes[:, place].argmax()], place - width / 2
        misses = np.abs(rows - middle - slope * across)
        on_line = free & (misses <= 2)
        hit = np.flatnonzero(np.bincount(columns[on_line]))
        if len(hit) < PROBES // 8:
            continue
        spanned = probes[hit[0] : hit[-1] + 1]
        course = np.rint(middle + slope * (spanned - width / 2)).astype(int)
        near = np.clip(course + np.arange(-2, 3)[:, None], 0, height - 1)
        is_unbroken = (ink[near, spanned] > faintest).any(axis=0).all()  # A stroke may hide it.
        if len(hit) < 0.6 * len(spanned) and not (is_unbroken and len(hit) > 0.3 * PROBES):
            continue
        on_page = np.abs(middle + slope * (probes - width / 2) - height / 2) < height / 2
        crosses_page = hit[-1] - hit[0] + 1 >= 0.93 * int(on_page.sum())
        if crosses_page or len(hit) >= 0.3 * PROBES:
            slope, middle = np.polyfit(across[on_line], rows[on_line], 1)
            lines.append(Line(middle, slope, probes[hit[0]], probes[hit[-1]], crosses_page))
            free &= misses > 3
    return lines


def _crests(columns: Plane, faintest: int, reach: int) -> tuple[NDArray, NDArray]:
    """The row and column of the middle of each thin line that the columns cross."""
    ink = np.pad(columns.astype(np.int16), ((reach + 1, reach + 1), (0, 0)))
    smooth = ink[:-2] + 2 * ink[1:-1] + ink[2:]
    here = smooth[reach:-reach]
    aside = np.maximum(smooth[: -2 * reach], smooth[2 * reach :])
    is_crest = (here >= smooth[reach - 1 : -reach - 1]) & (here > smooth[reach + 1 : 1 - reach])
    rows, places = np.nonzero(is_crest & (here - aside > 2 * faintest))
    return rows, places


def _rub_out(ink: Planes, line: Line) -> None:
    _, height, width = ink.shape
    reach = max(height, width) // 100 + 4
    columns = np.arange(width)
    course = np.rint(line.middle + line.slope * (columns - width / 2)).astype(int)
    rows = np.clip(course + np.arange(-reach, reach + 1)[:, None], 0, height - 1)
    bands = ink[:, rows, columns]
    # Each colour has its own profile, so grey pencil outlasts a blue line that it runs along.
    samples = bands[:, :, line.start : line.stop + 1 : width // 128 + 1]
    profiles = np.sort(samples, axis=2)[:, :, samples.shape[2] // (2 if line.crosses_page else 4)]
    strongest = profiles.max(axis=0).astype(int)
    strongest -= strongest.min()
    radius = int((strongest > strongest.max() / 4).sum()) // 2 + 1
    aside = min(radius + 1, reach)
    above, below = bands[:, reach - aside], bands[:, reach + aside]
    # A stroke that crosses the line, at whatever lean, shows on both sides of it.
    sides = [
        np.minimum(np.roll(above, lean, axis=1), np.roll(below, -lean, axis=1))
        for lean in (-2 * aside, -aside, -aside // 2, 0, aside // 2, aside, 2 * aside)
    ]
    crossing = np.minimum(bands, np.max(sides, axis=0)[:, None])
    printed = np.stack([dilate(profile[:, None], 1) for profile in profiles])
    printed = np.minimum(1.25 * printed, 255).astype(np.uint8)
    ink[:, rows, columns] = np.maximum(subtract(bands, printed), crossing)
