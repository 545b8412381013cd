"""The search for a drawing: first as if the page were evenly lit, then as a photograph."""

import numpy as np
from numpy.typing import NDArray

from sensors.ink import paper
from sensors.ink.figure import SMALLEST_CLUTTERED_PAGE, Figure, find_figure
from sensors.ink.marks import covered
from sensors.ink.morphology import (
    Plane,
    Planes,
    corners,
    dilate,
    erode,
    polygon_area,
    quantile,
    rim,
    spanned,
    subtract,
)
from sensors.ink.ruling import without_ruling

FAINTEST_INK = 8
"""The least difference from the paper, out of 255, that counts as ink on a noiseless page."""


def find_drawing(planes: Planes) -> Figure | None:
    """The drawing in a picture, or None if the picture is blank."""
    planes, noise = _denoised(planes)
    colour = paper.paper_colour(planes)
    inks = paper.ink_on_even_paper(planes, colour)
    ink = inks.max(axis=0)
    level = int(ink.max())
    broadest = int(erode(ink, paper.widest_pen(ink.shape), beyond=0).max())
    if broadest <= max(2, level // 25):
        return _figure(inks, noise, photographed=noise > 0)

    # Something broad differs from the paper: a filled shape, a shadow, a table or the sheet.
    solid = ink > level // 2
    could_be_ink = _could_be_ink(ink, level, int(max(colour.max(), planes.max())), noise)
    is_sheet = broadest > level // 2 and _is_rectangle(solid)
    is_enclosed = not is_sheet and not rim(ink > level // 8).any()
    if could_be_ink and (is_enclosed or max(ink.shape) < SMALLEST_CLUTTERED_PAGE):
        return _figure(inks, noise, photographed=noise > 0)
    is_white_sheet = is_sheet and noise > 0 and planes[:, solid].mean() > colour.mean()
    if not is_white_sheet and paper.strokes_are_light(planes, noise):
        planes = ~planes
    gain = 255 / max(int(planes.max()), 64)  # Relighting a dim page brings up its noise too.
    figure = _figure(paper.ink_in_uneven_light(planes, noise), noise * gain, photographed=True)
    if could_be_ink and not is_white_sheet and not (figure and _is_whole(figure, planes)):
        return _figure(inks, noise, photographed=False)
    return figure


def _is_whole(figure: Figure, planes: Planes) -> bool:
    """Whether strokes are a drawing by themselves, not the thin end of something broad."""
    if not figure.stands_alone:
        return False
    inked = covered(figure.numbers, figure.mark) & (figure.ink > figure.threshold)
    strokes = inked.view(np.uint8)
    beside = dilate(strokes, 4) > dilate(strokes, 2)
    darkest = [~dilate(~plane * strokes, 6)[beside] for plane in planes]
    contrast = subtract(planes[:, beside], np.stack(darkest)).max(axis=0)
    return bool((contrast < quantile(contrast, 0.5) / 5).mean() < 0.02)


def _figure(inks: Planes, noise: float, photographed: bool) -> Figure | None:
    ink = inks.max(axis=0)
    floor = FAINTEST_INK
    if photographed:
        usual = quantile(ink[:: len(ink) // 64 + 1], 0.3)
        floor = min(int(max(2 * FAINTEST_INK, usual + 5 * noise, 2.5 * usual)), 255)
    unruled = without_ruling(inks, floor)
    if unruled is None:
        return _unless_doubtful(find_figure(ink, floor, photographed), 3 * floor * photographed)
    printed = (ink - unruled.max(axis=0))[::2, ::2]
    strength = quantile(printed[printed > printed.max() // 4], 0.7) if printed.any() else 0
    figure = find_figure(unruled.max(axis=0), max(floor, strength // 2), photographed=True)
    if strength > 200 and not photographed and not (figure and figure.stands_alone):
        return find_figure(ink, floor, photographed)  # Bold stripes are a figure themselves.
    return _unless_doubtful(figure, max(3 * floor, 2 * strength))


def _unless_doubtful(figure: Figure | None, sure: int) -> Figure | None:
    """Ink fainter than `sure` could be the paper's own, so it must look like a drawing."""
    if figure is None or figure.mark.peak >= sure:
        return figure
    mark = figure.mark
    is_most_of_the_ink = mark.area > 0.5 * (figure.ink > figure.threshold).sum()
    is_in_few_pieces = len(mark.numbers) <= 16 and mark.length > 0.7 * mark.extent
    is_clear = is_most_of_the_ink and is_in_few_pieces and mark.pen > 1.2
    return figure if is_clear and mark.extent > 0.04 * max(figure.ink.shape) else None


def _denoised(planes: Planes) -> tuple[Planes, float]:
    """The picture without speckle or heavy grain, and the noise that is left."""
    noise = paper.grain(planes)
    if min(planes.shape[1:]) < 64:
        return planes, noise
    if _is_speckled(planes[0]):
        planes = np.stack([_despeckled(plane) for plane in planes])
    if noise > 3:
        planes = _blurred(planes)
        noise = max(paper.grain(planes), 0.4 * noise)
    return planes, noise


def _is_speckled(plane: Plane) -> bool:
    strip = plane[len(plane) // 8 :][:32]
    return bool((np.abs(strip.astype(np.int16) - _despeckled(strip))[1:-1] > 64).mean() > 0.001)


def _despeckled(plane: Plane) -> Plane:
    """Bring each pixel within the range of its eight neighbours, which spares a hairline."""
    height, width = plane.shape
    padded = np.pad(plane, 1, mode="reflect")
    shifts = [(y, x) for y in range(3) for x in range(3) if (y, x) != (1, 1)]
    around = np.stack([padded[y : y + height, x : x + width] for y, x in shifts])
    return np.minimum(np.maximum(plane, around.min(axis=0)), around.max(axis=0))


def _blurred(planes: Planes) -> Planes:
    sums = np.pad(planes, ((0, 0), (1, 1), (1, 1)), mode="reflect").astype(np.uint16)
    sums = sums[:, :-2] + 2 * sums[:, 1:-1] + sums[:, 2:]
    sums = sums[:, :, :-2] + 2 * sums[:, :, 1:-1] + sums[:, :, 2:]
    return ((sums + 8) >> 4).astype(np.uint8)


def _could_be_ink(ink: Plane, level: int, brightest: int, noise: float) -> bool:
    """Whether all that differs from the paper is sharp-edged and bolder than a shadow."""
    sample = ink[:: len(ink) // 64 + 1]
    bold, middling = (sample > 0.6 * level).sum(), (sample > 0.3 * level).sum()
    if middling > 2 * bold:
        return False
    broad = erode(ink, paper.widest_pen(ink.shape))
    if broad.max() > level // 2:
        level = int(broad.max())
        if (dilate(broad, max(ink.shape) // 50 + 2) - broad).max() < level // 2:
            return False
    is_flat_colour = noise == 0 and (sample == ink.max()).sum() > 0.7 * bold
    is_flat_colour &= rim(ink > level // 2).mean() < 0.3 or broad.max() <= level // 2
    return bool(is_flat_colour or level > 0.6 * brightest)


def _is_rectangle(solid: NDArray[np.bool_]) -> bool:
    """Whether a patch, with any holes in it, is four-sided and clear of the picture's edge."""
    if rim(solid).any() or solid.mean() < 0.1:
        return False
    whole = np.count_nonzero(spanned(solid))
    area = polygon_area(corners(solid)) + 2 * whole**0.5  # Corners are the middles of pixels.
    return bool(0.85 * whole < area < 1.1 * whole and np.count_nonzero(solid) > 0.65 * whole)
