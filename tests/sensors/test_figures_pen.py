import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mark1 import Machine
from sensors import InputError, load_deck
from sensors.figures import Pen, marks, pen_deck, pen_digits, pen_letters, pen_shapes
from sensors.figures.ink import ink_paths
from sensors.figures.skeleton import parse


def ruler(**options):
    """A pen with no human failings."""
    steady = dict.fromkeys(["stray", "stretch", "slant", "turn", "wobble", "mouse"], 0)
    return Pen(**{"width": (0.1, 0.1), "size": (0.5, 0.5)} | steady | options)


def extent(page):
    rows, columns = np.nonzero(page > 127)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


@given(st.integers(0, 1000))
def test_ink_matches_the_distance_to_the_path_even_off_the_page(seed):
    rng = np.random.default_rng(seed)
    path, radius = rng.uniform(-6, 22, (4, 2)), rng.uniform(0.5, 3)
    along = np.linspace(path[:-1], path[1:], 600).reshape(-1, 1, 1, 2)
    pixels = np.indices((16, 16)).T + 0.5
    distance = np.linalg.norm(pixels - along, axis=-1).min(axis=0)
    page = ink_paths(path[None], np.full((1, 4), radius), 16)[0]
    assert np.abs(page - 255 * (radius + 0.5 - distance).clip(0, 1)).max() < 10


def test_a_stroke_is_straight_between_corners_and_bulges_without_them():
    (cornered,), (smooth,) = parse("0,0 0,10! 6,10"), parse("0,0 0,10 6,10")
    x, y = cornered.path.T
    assert (np.isclose(x, 0) | np.isclose(y, 10)).all()
    assert smooth.path[:, 0].min() < -0.5
    assert np.allclose(smooth.path[[0, -1]], [(0, 0), (6, 10)])


def test_the_pen_draws_at_its_size_place_and_width():
    page = ruler(centre=(0.25, 0.5)).draw("3,0 3,10", side=80)[0]
    assert extent(page) == (18, 18, 22, 62)


def test_the_pen_lifts_between_strokes():
    page = ruler().draw("0,0 0,10 ; 10,0 10,10", side=80)[0]
    assert page[:, :30].any() and page[:, 50:].any()
    assert not page[:, 30:50].any()


def test_an_optional_stroke_is_drawn_about_half_the_time():
    pages = ruler().draw("0,0 0,10 ; ? -5,5 5,5", 300)
    assert 0.4 < pages[:, :, 15].any(axis=1).mean() < 0.6


def test_a_sliding_point_takes_the_places_between_its_ends():
    pages = ruler().draw("0,0 0,10! 2,10>10,10", 200, side=80)
    widths = {right - left for left, _, right, _ in map(extent, pages)}
    assert min(widths) < 16 and max(widths) > 40
    assert len(widths) > 12


def test_a_deck_draws_each_class_from_all_of_its_figures():
    deck = pen_deck({"either": ["0,0 0,10", "0,0 10,0"], "flat": "0,0 10,0"}, 40, pen=ruler())
    flat = deck.ink[:, 24, 15] > 0
    assert flat[deck.targets == 1].all()
    assert 8 < flat[deck.targets == 0].sum() < 32


@pytest.mark.parametrize("make", [pen_digits, pen_shapes, pen_letters])
def test_drawings_stay_on_the_page_and_never_repeat(make):
    deck = make(per_class=60, side=28)
    assert deck.ink.shape[1:] == (28, 28)
    assert not deck.are_retinas
    assert len(np.unique(deck.ink, axis=0)) == len(deck)
    assert np.mean(deck.ink[:, [0, -1]].max(axis=(1, 2)) > 127) < 0.01


def test_a_machine_that_has_seen_only_pen_digits_reads_real_handwriting(data):
    drawn = pen_digits(500)
    machine = Machine.from_preset("modern", drawn.classes, units=4096, framing="full")
    machine.train(drawn, epochs=5)
    assert machine.evaluate(load_deck(data / "mnist").take(slice(-5000, None))).accuracy > 0.9


def test_the_1960_machine_soon_reads_marks_from_a_rougher_hand():
    deck = marks()
    machine = Machine.from_preset("1960", deck.classes)
    machine.train(deck, epochs=3)
    assert machine.evaluate(pen_letters(deck.classes, 200, seed=1)).accuracy > 0.9


@pytest.mark.parametrize(
    "skeleton",
    ["", "1,1", "0,0 0,0", "0,0 five", "0,0 1,2,3", "0,0 1,1 ;", "0,0 1e9,0", "0,0 nan,1"],
)
def test_a_faulty_skeleton_is_refused(skeleton):
    with pytest.raises(InputError, match="point"):
        Pen().draw(skeleton)
