"""The kernels that find the ink, each against SciPy or a few lines of NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image, ImageDraw
from scipy import ndimage

from sensors.pages import light, lines, morphology, noise, polarity
from sensors.pages.marks import find_marks
from sensors.pages.paper import bare_paper


def bytes_of(dimensions, least=1):
    shapes = array_shapes(
        min_dims=dimensions[0], max_dims=dimensions[1], min_side=least, max_side=15
    )
    noisy = st.builds(
        lambda shape, seed: np.random.default_rng(seed).integers(256, size=shape, dtype=np.uint8),
        shapes,
        st.integers(0, 999),
    )
    return arrays(np.uint8, shapes) | noisy


PLANES, STACKS = bytes_of((2, 2)), bytes_of((2, 3))


@given(STACKS, st.integers(0, 9))
def test_morphology_agrees_with_scipy(planes, radius):
    square = {"size": 2 * radius + 1, "axes": (-2, -1), "mode": "constant"}
    largest = ndimage.maximum_filter(planes, **square)
    assert np.array_equal(morphology.dilate(planes, radius), largest)
    smallest = ndimage.minimum_filter(planes, **square, cval=255)
    assert np.array_equal(morphology.erode(planes, radius), smallest)


@given(PLANES, st.integers(1, 5))
def test_a_closing_may_take_the_edges_to_run_on(plane, radius):
    wide = np.pad(plane, 2 * radius, mode="edge")
    closed = ndimage.grey_closing(wide, 2 * radius + 1)[(slice(2 * radius, -2 * radius),) * 2]
    assert np.array_equal(morphology.close(plane, radius, run_on=True), closed)


@given(STACKS, st.integers(1, 17), st.booleans())
def test_a_cell_takes_its_largest_or_smallest_value(planes, cell, smallest):
    expected, extreme = planes, np.minimum if smallest else np.maximum
    for axis in (-1, -2):
        expected = extreme.reduceat(expected, range(0, planes.shape[axis], cell), axis)
    assert np.array_equal(morphology.pool(planes, cell, smallest), expected)


@given(STACKS, st.sampled_from([0.125, 0.25, 0.5, 0.75, 1]))
def test_quantiles_agree_with_numpy(planes, share):
    values = planes[..., ::2]
    assert morphology.quantile(values, share) == np.quantile(values, share, method="inverted_cdf")


@given(PLANES)
def test_marks_agree_with_scipy(plane):
    numbers, marks, *_ = find_marks(plane, 100)
    expected, count = ndimage.label(plane > 100, np.ones((3, 3)))
    assert np.array_equal(numbers, expected)
    assert len(marks) == count
    for mark in marks:
        own = expected == mark.numbers[0]
        box = slice(mark.top, mark.bottom), slice(mark.left, mark.right)
        assert box == ndimage.find_objects(own.astype(int))[0]
        assert (mark.area, mark.peak) == (own.sum(), plane[own].max())
        assert mark.edges == sum(np.diff(np.pad(own, 1), axis=axis).sum() for axis in (0, 1))


@given(bytes_of((2, 2), least=2))
def test_despeckling_keeps_a_pixel_within_its_neighbours(plane):
    around = {"footprint": np.arange(9).reshape(3, 3) != 4, "mode": "mirror"}
    least, most = ndimage.minimum_filter(plane, **around), ndimage.maximum_filter(plane, **around)
    assert np.array_equal(noise.despeckled(plane), plane.clip(least, most))


@given(bytes_of((2, 2), least=2))
def test_roughness_is_the_tapered_sum_of_squared_steps(plane):
    steps = np.diff(plane.astype(int), axis=0)[:, 1:] ** 2 + np.diff(plane.astype(int))[1:] ** 2
    down, across = (np.hanning(side + 2)[1:-1] + 0.05 for side in steps.shape)
    assert polarity._roughness(plane) == pytest.approx(down @ steps @ across, rel=0.002)


@pytest.mark.parametrize("shape", [(1, 70, 90), (3, 70, 90), (3, 311, 203), (1, 40, 460)])
def test_ink_in_uneven_light_is_its_share_of_the_papers_light(shape):
    shade = np.linspace(90, 230, shape[2]) + np.random.default_rng(0).normal(0, 3, shape)
    shade[-1, 10:30, 20:24] /= 4
    planes = shade.astype(np.uint8)
    *cells, cell = bare_paper(planes)
    paper, on_sheet = (morphology.enlarge(each, cell, shape) for each in cells)
    depths = (paper.astype(int) - planes).clip(0)
    depth = (2 * depths.max(axis=0) + depths.min(axis=0)) // 3
    darkest = max(paper.max() // light.MOST_GAIN, light.DARK)
    share = (depth - noise.grain(depth.astype(np.uint8))).clip(0) / paper.max(axis=0).clip(darkest)
    ink = light._in_uneven_light(planes).plane
    assert np.abs(ink - 255 * share * on_sheet).max() < 1.01 and ink.max() > 100


@pytest.mark.parametrize("is_level", [False, True])
@pytest.mark.parametrize(("width", "tone", "drift"), [(1, 255, 0), (3, 120, 25), (2, 60, -12)])
def test_a_line_is_measured_as_it_was_drawn_beside_a_broad_stroke(is_level, width, tone, drift):
    page = Image.new("L", (200, 240))
    ImageDraw.Draw(page).line((120, 20, 120 + drift, 219), tone, width)
    ImageDraw.Draw(page).rectangle((20, 10, 70, 230), 255)
    plane = np.array(page).T.copy() if is_level else np.array(page)
    (line,) = lines.find_lines(light.Ink(plane, 8))
    assert (line.is_level, line.strength) == (is_level, tone) and line.is_straight
    assert (line.start, line.stop, line.thickness) == pytest.approx((20, 220, width), abs=1.01)
    assert np.abs(line.course - np.linspace(120, 120 + drift, lines.KNOTS)).max() < 1.1
