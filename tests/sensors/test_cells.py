"""Pictures cut from forms, pictures of several figures, and pictures read in bulk."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw

from sensors import InputError, read_slide
from sensors.figures import pen_digits
from sensors.pages.page import Page
from sensors.pages.plain import read_plain
from sensors.pictures import read_slides
from tests.sensors.pages import BIRO, CREAM, DIGITS, drawn, inked, likeness, photographed, saved
from tests.sensors.sheets import written

EDGES = {"l": (0, 0, 2, 139), "r": (87, 0, 89, 139), "t": (0, 0, 89, 2), "b": (0, 137, 89, 139)}


def cell(sides, digit=None, left=10):
    picture = Image.new("RGB", (90, 140), "white")
    if digit:
        picture.paste((40, 70, 200), (left, 30), drawn(DIGITS[digit], 0.04, 80))
    for side in sides:
        ImageDraw.Draw(picture).rectangle(EDGES[side], (50, 50, 50))
    return picture


@pytest.mark.parametrize("size", [(90, 140), (28, 28)])
@pytest.mark.parametrize("sides", ["l", "b", "lt", "tb", "lrb"])
def test_an_empty_cell_is_blank(sides, size):
    assert not read_slide(cell(sides).resize(size, Image.BOX)).ink.any()


def test_a_thin_l_cropped_to_its_ink_is_no_corner_of_a_cell():
    figure = drawn([[(0.2, 0.1), (0.15, 0.85), (0.7, 0.9)]], 0.015)
    assert likeness(read_slide(figure.crop(figure.getbbox())), read_slide(figure)) == 1


def test_an_unanswered_box_is_blank():
    box = Image.new("L", (200, 200), 255)
    ImageDraw.Draw(box).rectangle((3, 3, 196, 196), outline=0, width=2)
    assert not read_slide(box).ink.any()


@pytest.mark.parametrize("left", [5, -14], ids=["clear", "touching"])
@pytest.mark.parametrize("sides", ["l", "r", "lb", "lrtb"])
@pytest.mark.parametrize("digit", "0248")
def test_the_edge_of_the_box_is_left_out(digit, sides, left):
    assert likeness(read_slide(cell(sides, digit, left)), read_slide(cell("", digit)), 3) > 0.9


def test_a_bold_stroke_along_the_edge_of_a_photograph_is_kept():
    figure = drawn(DIGITS["2"], 0.1, 80)
    cover = np.asarray(figure)[:74, 16:, None] / 255
    slide = read_slide(
        io.BytesIO(photographed(inked(cover, BIRO, CREAM), np.random.default_rng(0), 8))
    )
    assert likeness(slide, read_slide(figure), 3) > 0.9


def test_what_was_cleaned_away_is_kept_for_training():
    plus = [[(0.5, 0.3), (0.5, 0.7)], [(0.3, 0.5), (0.7, 0.5)]]
    box = [(0.08, 0.08), (0.92, 0.08), (0.92, 0.92), (0.08, 0.92), (0.08, 0.08)]
    boxed, bare = (read_slide(drawn(strokes, 0.02)) for strokes in ([*plus, box], plus))
    assert likeness(boxed, bare) == 1
    assert bare.uncleaned is None
    assert boxed.uncleaned.box[2] > 2 * boxed.box[2]


@pytest.mark.parametrize("seed", range(4))
def test_tally_marks_are_not_ruling(seed):
    marks = [[(x, 0.25), (x, 0.75)] for x in np.arange(0.25, 0.8, 0.1)]
    page = inked(np.asarray(drawn(marks, 0.015, 200))[..., None] / 255, BIRO, CREAM)
    slide = read_slide(io.BytesIO(photographed(page, np.random.default_rng(seed), 1 + seed)))
    assert (np.diff(slide.ink[24] > 127).sum(), slide.uncleaned) == (12, None)


@pytest.mark.parametrize("rows", [["11"], ["42"], ["305"], ["42", "73"]])
def test_figures_are_counted(rows):
    assert read_slide(written(*rows)).figures == len("".join(rows))


def test_a_broken_figure_is_one():
    picture = written("0")
    ImageDraw.Draw(picture).rectangle((68, 0, 72, 180), 255)
    assert read_slide(picture).figures == 1


@pytest.mark.parametrize("form", [np.uint8, np.float32, list])
def test_a_picture_gives_the_same_slide_alone_as_in_a_batch(form):
    stack = pen_digits(12).resized(28).ink.copy()
    stack[0], stack[1], stack[2] = 0, stack[1] > 127, 255 - stack[2]
    stack[3, :, :2], stack[4] = 255, 255 - np.asarray(written("11").resize((28, 28), Image.BOX))
    pictures = list(stack) if form is list else stack.astype(form)
    for slide, picture in zip(read_slides(pictures, threads=2), pictures, strict=True):
        alone = read_slide(picture)
        assert np.array_equal(slide.ink, alone.ink)
        assert (slide.figures, bool(slide.uncleaned)) == (alone.figures, bool(alone.uncleaned))
        assert slide.box == pytest.approx(alone.box)


@pytest.mark.parametrize("side", [28, 200])
def test_the_shortcut_for_plain_pictures_gives_what_the_stages_give(side):
    stack = np.stack([np.asarray(drawn(DIGITS[digit], 0.08, side)) for digit in "0238"])[:, None]
    stack = np.pad(stack, ((0, 0), (0, 0), (side // 6,) * 2, (side // 6,) * 2))
    for planes, ink, box in zip(stack, *read_plain(stack), strict=True):
        slide = Page(planes).whole()
        assert np.array_equal(slide.ink, ink)
        assert slide.box == tuple(box)


@pytest.mark.parametrize("digits", ["023", "1478", "008"])
def test_a_stack_of_pictures_is_not_taken_for_colours(digits):
    stack = np.stack([np.asarray(drawn(DIGITS[digit], 0.08, 28)) for digit in digits])
    with pytest.raises(InputError, match="classify_many"):
        read_slide(stack)


def test_colours_may_come_first():
    picture = inked(np.asarray(drawn(DIGITS["2"]))[..., None] / 255, (250, 30, 200), (20, 200, 90))
    assert likeness(read_slide(picture.transpose(2, 0, 1)), read_slide(picture)) == 1


@pytest.mark.parametrize("format", ["DIB", "AVIF"])
def test_rarer_formats(format):
    assert (
        likeness(read_slide(io.BytesIO(saved(written("2"), format))), read_slide(written("2"))) == 1
    )
