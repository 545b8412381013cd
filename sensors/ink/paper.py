"""Telling ink from paper, whatever their colours and however the page is lit."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sensors.ink.marks import find_marks
from sensors.ink.morphology import (
    Plane,
    Planes,
    close,
    dilate,
    erode,
    fill_pits,
    pool,
    quantile,
    rim,
    spanned,
    subtract,
)

LEAST_CHALK = 3000
"""Dark ink is the commoner, so light strokes must score this much: a short, faint line."""


def grain(planes: Planes) -> float:
    """The standard deviation of the picture's noise; 0 for a drawing made on a screen."""
    plane = planes[len(planes) // 2]
    if min(plane.shape) < 16:
        return 0.0
    rows = plane[:: len(plane) // 48 + 1].astype(np.int16)
    # Second differences ignore shading. Neighbours share their noise, so skip one if there is room.
    gap = 2 if min(plane.shape) >= 100 else 1
    bends = np.abs(rows[:, : -2 * gap] - 2 * rows[:, gap:-gap] + rows[:, 2 * gap :])
    # Strokes bend the picture too, and may cover most of a small one. Each divisor makes the
    # quantile a standard deviation.
    return quantile(bends, 0.4) / 1.28 if gap == 2 else quantile(bends, 0.25) / 0.78


def paper_colour(planes: Planes) -> NDArray[np.uint8]:
    """The colour of evenly lit paper."""
    _, height, width = planes.shape
    if (
        _is_sliver((height, width))
        and planes.max() < 100
        and 0 < np.ptp(planes[0]) < 32
        and min(height, width) < 32
    ):
        return np.full(len(planes), 255, np.uint8)
    corner = planes[:, 0, 0]
    sample = planes[:, :: height // 32 + 1, :: width // 32 + 1]
    as_corner = (sample == corner[:, None, None]).all(axis=0)
    if np.count_nonzero(as_corner) > 0.7 * as_corner.size and not _is_sliver((height, width)):
        edge = rim(planes) == corner[:, None]
        if np.count_nonzero(edge) > 0.7 * edge.size:
            return corner
    if (step := max(height, width) // 200 + 1) > 1:
        # The sample takes in the last row and column, where a thin border may lie.
        rows, columns = ([*range(0, side - 1, step), side - 1] for side in (height, width))
        planes = planes.take(rows, axis=1).take(columns, axis=2)
    plane = planes[np.ptp(planes, axis=(1, 2)).argmax() if len(planes) > 1 else 0]
    light = plane > (int(plane.min()) + int(plane.max())) // 2
    is_paper = light if paper_is_light(light) else ~light
    return np.array([quantile(colour[is_paper], 0.5) for colour in planes], np.uint8)


def paper_is_light(light: NDArray[np.bool_]) -> bool:
    """Which of a picture's two tones is the paper, given where the lighter one is.

    Paper has most of the edge, unless the figure is tightly cropped. Then it tends to have most of
    the area, and to be cut into more pieces than the ink is.
    """
    edge, area = (np.count_nonzero(part) / part.size for part in (rim(light), light))
    if area in (0, 1):
        return bool(area)
    if _is_sliver(light.shape):
        has_light_corners = light[[0, 0, -1, -1], [0, -1, 0, -1]].all()
        if has_light_corners or (edge > 0 and min(light.shape) <= 8):
            return True
    if edge > 0.95 or (edge > 0.7 and area > 0.6):
        return bool(area > 0.12)
    if edge < 0.05 or (edge < 0.3 and area < 0.3):
        return bool(area > 0.8)
    light_pieces, dark_pieces = (
        len(find_marks(tone.view(np.uint8), 0)[1]) for tone in (light, ~light)
    )
    return bool(edge + area + 0.35 * np.sign(light_pieces - dark_pieces) > 0.95)


def _is_sliver(shape: tuple[int, ...]) -> bool:
    """Whether a picture could be one stroke, cropped so tightly that it is nearly all ink."""
    return max(shape) >= 5 * min(shape) and min(shape) < 100


def ink_on_even_paper(planes: Planes, paper: NDArray[np.uint8]) -> Planes:
    """How far each pixel is from the paper's colour."""
    colour = paper[:, None, None]
    return np.maximum(planes, colour) - np.minimum(planes, colour)


def widest_pen(shape: tuple[int, ...]) -> int:
    """Half the width past which a patch is a shadow, a table or a filled shape, not a stroke."""
    return max(max(shape) // 12, 4)


def strokes_are_light(planes: Planes, noise: float) -> bool:
    """Whether the picture's thin features are lighter than their surroundings, as chalk is."""
    shrink = max(planes.shape) // 250 + 1  # This also smooths away the grain within a stroke.
    small = [np.asarray(Image.fromarray(plane).reduce(shrink)) for plane in planes]
    allowance = min(int(4 * noise / shrink) + 1, 255)

    def thinness(plane: Plane) -> float:
        """Roughly the dark strokes' length in pen widths, times the square of their contrast."""
        score, widest = 0.0, widest_pen(plane.shape)
        for radius in sorted({1, max(widest // 4, 1), widest // 2, widest}):
            thin = subtract(close(plane, radius) - plane, allowance)
            score += float(np.square(thin, dtype=np.float32).sum()) / (2 * radius + 1) ** 2
        return max(score - 1.5 * float(thin.max()) ** 2, 0)  # One spot may be a hole in a shape.

    light = sum(thinness(~plane) for plane in small)
    return light > LEAST_CHALK and light > 1.2 * sum(map(thinness, small))


def ink_in_uneven_light(planes: Planes, noise: float) -> Planes:
    """The share of the light that dark ink takes away at each pixel.

    Closing the picture wipes out the strokes and leaves the bare paper, with the edges of shadows
    and of the sheet where they were.
    """
    paper = np.stack([close(_without_haloes(plane), widest_pen(plane.shape)) for plane in planes])
    on_sheet = _explain_hollows(paper, planes)
    depths = subtract(paper, planes)
    on_sheet &= ~_table(depths.max(axis=0), paper)
    light = paper.max(axis=0)
    gain = np.float32(255) / np.maximum(light, max(int(light.max()) // 3, 64))
    gain *= on_sheet
    for depth in depths:
        # Grain is taken off before the gain, or it would pass for ink in a shadow.
        crest = quantile(depth[::4, ::4], 0.3)
        allowance = min(int(crest + max(2 * noise, 0.6 * crest)), 255) if noise else 0
        depth[:] = subtract(depth, allowance) * gain
    return depths


def _without_haloes(plane: Plane) -> Plane:
    """Remove the thin bright fringes that a camera's sharpening puts round each stroke."""
    radius = min(max(plane.shape) // 250, 2)
    return dilate(erode(plane, radius), radius)


def _explain_hollows(paper: Planes, planes: Planes) -> NDArray[np.bool_]:
    """Deal with broad dark patches that are enclosed and sharp-edged; say where ink may lie.

    One with strokes on it is a coloured sheet. One as deep as the strokes are is a filled shape,
    so the paper is carried across it.
    """
    _, height, width = planes.shape
    cell = max(height, width) // 48 + 1

    def enlarged(coarse: NDArray) -> NDArray:
        return coarse.repeat(cell, -1).repeat(cell, -2)[..., :height, :width]

    coarse = np.stack([~pool(~bare, cell) for bare in paper])
    filled = np.stack([fill_pits(bare) for bare in coarse])
    depth = (filled - coarse).max(axis=0)
    deepest, boldest = int(depth.max()), int(subtract(paper, planes).max())
    if (dilate(depth, 1) - depth).max() > max(0.3 * deepest, 12):
        within = erode(depth, 2) > quantile(depth[depth > deepest // 4], 0.5) // 2
        darkest = np.stack([~pool(~plane, cell) for plane in planes])
        if within.mean() > 0.05 and _writing(coarse[:, within], darkest[:, within]) > 0.3 * deepest:
            return enlarged(spanned(within) | spanned(within.T).T)
        if deepest > 0.3 * boldest:
            np.maximum(paper, enlarged(filled), out=paper)
    return np.ones((height, width), bool)


def _writing(bare: NDArray[np.uint8], darkest: NDArray[np.uint8]) -> float:
    """How much darker than a patch, given as (colours, cells), the boldest stroke on it is."""
    usual = np.median(bare, axis=1, keepdims=True)
    return float((np.minimum(bare, usual) - darkest).max())


def _table(strokes: Plane, paper: Planes) -> NDArray[np.bool_]:
    """Where it is darker than the sheet, and rougher, blacker or more coloured than a shadow."""
    brightness = paper.min(axis=0)
    dim = brightness < 0.7 * quantile(brightness[::4, ::4], 0.95)
    is_dim, strokes, paper = dim[::4, ::4], strokes[::4, ::4], paper[:, ::4, ::4]
    if rim(is_dim).mean() < 0.1:
        return np.zeros_like(dim)
    outer = erode(np.ones_like(strokes), max(is_dim.shape) // 12 + 1, beyond=0) == 0
    roughness = quantile(strokes[is_dim & outer], 0.7)
    is_rougher = roughness > 1.5 * quantile(strokes[~is_dim], 0.5) + 5
    colours = [paper[:, part].mean(axis=1) + 1 for part in (is_dim, ~is_dim)]
    dim_hue, sheet_hue = (colour / colour.max() for colour in colours)
    is_black = colours[0].max() < 0.2 * colours[1].max()
    if is_black or is_rougher or np.abs(dim_hue - sheet_hue).max() > 0.35:
        return dilate(dim.view(np.uint8), max(dim.shape) // 100 + 1) > 0
    return np.zeros_like(dim)
