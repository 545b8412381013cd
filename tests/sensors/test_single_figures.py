import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image, ImageDraw
from scipy import ndimage

from sensors import Slide, read_slide
from sensors.pages import morphology
from sensors.pages.marks import find_marks
from tests.sensors import awkward, pages
from tests.sensors.awkward import KINDS
from tests.sensors.pages import DIGITS, arc, drawn, inked, likeness, saved

PLANES = arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=15))


def read(contents):
    return read_slide(io.BytesIO(contents))


def plainly_cut(figure):
    """The slide of a clean figure, made without any search."""
    left, top, right, bottom = figure.point(lambda value: value > 127).getbbox()
    x, y, half = (left + right) / 2, (top + bottom) / 2, 0.6 * max(right - left, bottom - top)
    square = figure.crop((x - half, y - half, x + half, y + half)).resize((48, 48), Image.BOX)
    return Slide(np.where(np.asarray(square) > 40, 255, 0))


@pytest.mark.parametrize("kind", KINDS)
def test_the_figure_is_found_however_it_was_saved(kind):
    rng = np.random.default_rng(list(kind.encode()))
    for digit, pen in zip(rng.permutation(list(DIGITS)), (0.02, 0.045, 0.09), strict=False):
        figure = drawn(DIGITS[digit], pen)
        slide = read(KINDS[kind](figure, rng))
        assert likeness(slide, plainly_cut(figure)) > 0.9, (digit, pen)
        assert slide.ink.max() == 255


@pytest.mark.parametrize(
    "kind",
    [
        *("clean", "transparent", "sixteen_bit", "dithered", "noisy", "salt_and_pepper"),
        *("soft_shadow", "hard_shadow", "shadow_of_a_finger", "vignette", "dim_room", "chalk"),
        *("ruled_paper", "pencil_on_squared_paper", "dark_ruling", "dotted_paper"),
        *("chequered_backdrop", "sheet_on_a_table"),
    ],
)
def test_an_empty_page_is_blank(kind):
    rng = np.random.default_rng(list(kind.encode()))
    assert not read(KINDS[kind](Image.new("L", (400, 400)), rng)).ink.any()


def square(low, high):
    return [(low, low), (high, low), (high, high), (low, high), (low, low)]


def filled(shape, *arguments):
    figure = Image.new("L", (400, 400))
    getattr(ImageDraw.Draw(figure), shape)(*arguments)
    return figure


EYES = [(0.35, 0.38)], [(0.65, 0.38)]
STROKES = {
    "i": [[(0.5, 0.4), (0.5, 0.9)], [(0.5, 0.15)]],
    "j": [[(0.55, 0.35), *arc(0.4, 0.75, 0.15, 0.15, 0, 160)], [(0.55, 0.12)]],
    "equals": [[(0.1, 0.35), (0.9, 0.35)], [(0.1, 0.65), (0.9, 0.65)]],
    "divide": [[(0.1, 0.5), (0.9, 0.5)], [(0.5, 0.2)], [(0.5, 0.8)]],
    "colon": [[(0.5, 0.3)], [(0.5, 0.7)]],
    "die": [square(0.08, 0.92), [(0.3, 0.3)], [(0.5, 0.5)], [(0.7, 0.7)]],
    "pips": [[(x, y)] for x in (0.25, 0.75) for y in (0.2, 0.5, 0.8)],
    "smiley": [arc(0.5, 0.5, 0.43, 0.43), arc(0.5, 0.55, 0.2, 0.2, 20, 160), *EYES],
    "rectangle": [square(0.05, 0.95)],
    "crossed box": [square(0.08, 0.92), [(0.08, 0.08), (0.92, 0.92)], [(0.08, 0.92), (0.92, 0.08)]],
    "target": [arc(0.5, 0.5, 0.43, 0.43), arc(0.5, 0.5, 0.2, 0.2)],
    "dashed ring": [arc(0.5, 0.5, 0.4, 0.4, start, start + 15) for start in range(0, 360, 36)],
    "upright": [[(0.5, 0), (0.5, 1)]],
    "plus": [[(0.5, 0), (0.5, 1)], [(0, 0.5), (1, 0.5)]],
    "hash": [line for at in (0.33, 0.66) for line in ([(at, 0), (at, 1)], [(0, at), (1, at)])],
    "E": [[(0.8, 0.1), (0.2, 0.1), (0.2, 0.9), (0.8, 0.9)], [(0.2, 0.5), (0.8, 0.5)]],
    "three bars": [[(0.1, y), (0.9, y)] for y in (0.2, 0.5, 0.8)],
}
FIGURES = {name: drawn(strokes, 0.05) for name, strokes in STROKES.items()} | {
    "large disc": filled("ellipse", (10, 10, 390, 390), 255),
    "triangle": filled("polygon", (200, 10, 390, 390, 10, 390), 255),
    "thick ring": filled("ellipse", (20, 20, 380, 380), None, 255, 110),
}


def on_shaded_paper(figure, rng):
    cover = np.pad(np.asarray(figure), 80)[..., None] / 255
    page = pages.shaded(inked(cover, pages.BIRO, pages.CREAM), rng)
    return pages.photographed(page, rng)


WAYS = {
    "dark": lambda figure, rng: saved(255 - np.asarray(figure)),
    "light": lambda figure, rng: saved(figure),
    "cropped": awkward.tightly_cropped,
    "photographed": on_shaded_paper,
    "28 pixels": lambda figure, rng: saved(figure.resize((28, 28), Image.BOX)),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", FIGURES)
def test_no_part_of_a_figure_is_taken_for_clutter(name, way):
    slide = read(WAYS[way](FIGURES[name], np.random.default_rng(0)))
    assert likeness(slide, plainly_cut(FIGURES[name])) > 0.99


@pytest.mark.parametrize("way", ["dark", "light", "photographed", "28 pixels"])
def test_a_filled_square_may_cover_most_of_the_page(way):
    figure = filled("rectangle", (30, 30, 370, 370), 255)
    assert (read(WAYS[way](figure, np.random.default_rng(0))).ink[6:42, 6:42] > 127).all()


@pytest.mark.parametrize("pen", [0.01, 0.05, 0.12])
def test_an_upright_stroke_cropped_to_its_edges_is_ink(pen):
    figure = drawn([[(0.5, 0.1), (0.5, 0.9)]], pen)
    assert (read(awkward.tightly_cropped(figure, None)).ink[6:42, 24] > 127).all()


@pytest.mark.parametrize("shape", [(1, 1), (10, 100), (300, 300)])
@pytest.mark.parametrize("tone", [0, 90, 255])
def test_a_picture_of_one_tone_is_blank(shape, tone):
    assert not read_slide(np.full(shape, tone, np.uint8)).ink.any()


def test_bold_stripes_are_a_figure_and_not_ruling():
    stripes = drawn([[(0, y), (1, y)] for y in np.arange(0.1, 1, 0.16)], 0.01)
    assert ndimage.label(read_slide(stripes).ink > 127)[1] == 6


@pytest.mark.parametrize("faintness", [255, 20])
@pytest.mark.parametrize("side", [60, 300, 2000])
def test_a_hairline_is_widened_and_unbroken(side, faintness):
    page = Image.new("L", (side, side))
    ImageDraw.Draw(page).ellipse((side // 10, side // 5, side * 0.9, side * 0.8), None, faintness)
    ink = read_slide(page).ink
    assert ndimage.label(ink <= 127)[1] == 2
    assert 1.5 <= ink[:24, 24].sum() / 255 <= 2.7


def test_a_hairline_beside_a_filled_shape_survives():
    figure = filled("ellipse", (100, 20, 300, 220), 255)
    ImageDraw.Draw(figure).line((200, 200, 200, 390), 255, 1)
    assert (read_slide(figure).ink[5:43, 23:25].max(axis=1) > 127).all()


@pytest.mark.parametrize("pen", [0.06, 0.1, 0.2])
def test_a_broad_stroke_keeps_its_width(pen):
    ink = read_slide(drawn([[(0.5, 0.1 + pen / 2), (0.5, 0.9 - pen / 2)]], pen)).ink
    assert ink[24].sum() / 255 == pytest.approx(pen * 50, abs=0.2)


@pytest.mark.parametrize("side", [8, 20, 28])
@pytest.mark.parametrize("digit", "0237")
def test_tiny_pictures_read_the_same_in_either_polarity(digit, side):
    page = np.asarray(drawn(DIGITS[digit], 0.13).resize((side, side), Image.BOX))
    assert likeness(read_slide(page), read_slide(255 - page), within=0) > 0.95
    assert likeness(read_slide(page), plainly_cut(drawn(DIGITS[digit], 0.13)), within=5) > 0.95


@given(PLANES, st.integers(0, 9))
def test_morphology_agrees_with_scipy(plane, radius):
    size = 2 * radius + 1
    largest = ndimage.maximum_filter(plane, size, mode="constant")
    smallest = ndimage.minimum_filter(plane, size, mode="constant", cval=255)
    assert np.array_equal(morphology.dilate(plane, radius), largest)
    assert np.array_equal(morphology.erode(plane, radius), smallest)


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


def tall_eight(page):
    pen = ImageDraw.Draw(page)
    pen.ellipse((375, 230, 425, 390), outline=0, width=18)
    pen.ellipse((375, 375, 425, 560), outline=0, width=18)
    return page


@pytest.mark.parametrize(
    "strips",
    [
        [(0, 0, 799, 119), (0, 680, 799, 799)],
        [(at, 0, at, 799) for at in range(22, 800, 40)]
        + [(0, at, 799, at) for at in range(9, 800, 40)],
    ],
    ids=["black bands", "a black grid that the figure hides much of"],
)
def test_black_print_is_left_out(strips):
    page = Image.new("L", (800, 800), 255)
    clean = read_slide(tall_eight(page.copy()))
    for strip in strips:
        ImageDraw.Draw(page).rectangle(strip, 0)
    assert likeness(read_slide(tall_eight(page)), clean) > 0.9
