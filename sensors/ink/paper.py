"""Telling ink from paper, whatever their colours and however the page is lit."""

import numpy as np
from numpy.typing import NDArray

from sensors.ink.marks import find_marks
from sensors.ink.morphology import (
    Plane,
    Planes,
    close,
    dilate,
    fill_pits,
    pool,
    quantile,
    rim,
    subtract,
)


def grain(planes: Planes) -> float:
    """The standard deviation of the picture's noise; 0 for a drawing made on a screen."""
    plane = planes[len(planes) // 2]
    if min(plane.shape) < 16:
        return 0.0
    rows = plane[:: len(plane) // 48 + 1].astype(np.int16)
    # Second differences ignore shading. Neighbours share their noise, so skip one if there is room.
    gap = 2 if min(plane.shape) >= 100 else 1
    bends = np.abs(rows[:, : -2 * gap] - 2 * rows[:, gap:-gap] + rows[:, 2 * gap :])
    return quantile(bends, 0.4) / 1.28


def paper_colour(planes: Planes) -> NDArray[np.uint8]:
    """The colour of evenly lit paper."""
    edge = rim(planes)
    if (edge == edge[:, :1]).all():
        middle = planes[:, :: planes.shape[1] // 16 + 1, :: planes.shape[2] // 16 + 1]
        if (middle[0] == edge[0, 0]).mean() > 0.4:
            return edge[:, 0]
    plane = planes[np.ptp(planes, axis=(1, 2)).argmax()]
    step = max(plane.shape) // 200 + 1
    # The sample takes in the first and last rows and columns, where a thin border lies.
    rows, columns = (np.r_[0 : side - 1 : step, side - 1] for side in plane.shape)
    light = plane[rows][:, columns] > (int(plane.min()) + int(plane.max())) // 2
    is_paper = light if paper_is_light(light) else ~light
    samples = planes[:, rows][:, :, columns]
    return np.array([quantile(sample[is_paper], 0.5) for sample in samples], np.uint8)


def paper_is_light(light: NDArray[np.bool_]) -> bool:
    """Which of a picture's two tones is the paper, given where the lighter one is.

    Paper has most of the edge, unless the figure is tightly cropped. Then it tends to have most of
    the area, and to be cut into more pieces than the ink is.
    """
    edge, area = rim(light).mean(), light.mean()
    if area in (0, 1):
        return bool(area)
    if edge > 0.95:
        return bool(area > 0.12)
    if edge < 0.05:
        return bool(area > 0.8)
    light_pieces, dark_pieces = (
        len(find_marks(tone.view(np.uint8), 0)[1]) for tone in (light, ~light)
    )
    return bool(edge + area + 0.35 * np.sign(light_pieces - dark_pieces) > 0.95)


def ink_on_even_paper(planes: Planes, paper: NDArray[np.uint8]) -> Planes:
    """How far each pixel is from the paper's colour."""
    colour = paper[:, None, None]
    return np.maximum(planes, colour) - np.minimum(planes, colour)


def widest_pen(shape: tuple[int, ...]) -> int:
    """Half the width past which a patch is a shadow, a table or a filled shape, not a stroke."""
    return max(max(shape) // 12, 4)


def strokes_are_light(planes: Planes, noise: float) -> bool:
    """Whether the picture's thin features are lighter than their surroundings, as chalk is."""
    plane = planes[np.ptp(planes, axis=(1, 2)).argmax()] if len(planes) > 1 else planes[0]
    scores = []
    for dark in (plane, ~plane):
        score, radius = 0.0, 1
        while radius <= widest_pen(plane.shape):
            thin = subtract(close(dark, radius) - dark, min(int(4 * noise), 255))
            score += np.square(thin[::2, ::2], dtype=np.float32).sum() / (2 * radius + 1) ** 2
            radius *= 3
        scores.append(score)
    return scores[1] > 1.5 * scores[0]


def ink_in_uneven_light(planes: Planes) -> Planes:
    """The share of the light that dark ink takes away at each pixel.

    Closing the picture wipes out the strokes and leaves the bare paper, with the edges of shadows
    and of the sheet where they were.
    """
    paper = np.stack([close(plane, widest_pen(plane.shape)) for plane in planes])
    _cover_filled_shapes(paper, int((paper - planes).max()))
    ink = np.empty_like(planes)
    for out, plane, bare in zip(ink, planes, paper, strict=True):
        light = np.maximum(bare, max(int(bare.max()) // 3, 48))
        out[:] = (bare - plane) * np.float32(255) / light
    _leave_out_table(ink, paper.min(axis=0))
    return ink


def _cover_filled_shapes(paper: Planes, stroke_depth: int) -> None:
    """Carry the paper across dark patches that are enclosed, sharp-edged and as deep as ink."""
    _, height, width = paper.shape
    cell = max(height, width) // 48 + 1
    for bare in paper:
        coarse = ~pool(~bare, cell)
        filled = fill_pits(coarse)
        depth = filled - coarse
        deepest = int(depth.max())
        is_sharp = (dilate(depth, 1) - depth).max() > 0.3 * deepest
        if deepest > 0.6 * stroke_depth and is_sharp:
            np.maximum(bare, filled.repeat(cell, 0).repeat(cell, 1)[:height, :width], out=bare)


def _leave_out_table(ink: Planes, brightness: Plane) -> None:
    """Clear what is both darker and rougher than the sheet. A shadow is only darker."""
    dim = brightness < 0.7 * quantile(brightness[::4, ::4], 0.95)
    sample, sample_dim = ink[:, ::4, ::4].max(axis=0), dim[::4, ::4]
    if not sample_dim.any():
        return
    if quantile(sample[sample_dim], 0.5) > 3 * quantile(sample[~sample_dim], 0.5) + 4:
        ink *= dilate(dim.view(np.uint8), max(dim.shape) // 200 + 1) == 0
