from string import ascii_uppercase

import numpy as np
import pytest
from scipy import ndimage

from sensors import InputError, figures


def lit(deck):
    return deck.ink > 0


@pytest.mark.parametrize("name", figures.BUILT_IN)
def test_a_built_in_deck_is_balanced_inked_and_repeatable(name):
    deck, again = figures.BUILT_IN[name](3), figures.BUILT_IN[name](3)
    assert len(set(np.bincount(deck.targets))) == 1
    assert (deck.ink.max(axis=(1, 2)) > 200).all()
    assert np.array_equal(deck.ink, again.ink)
    assert deck.labels == again.labels


@pytest.mark.parametrize("name", ["marks", "digits", "shapes", "left_right", "square_circle"])
def test_another_seed_draws_other_slides(name):
    assert not np.array_equal(figures.BUILT_IN[name](0).ink, figures.BUILT_IN[name](1).ink)


def test_the_two_typefaces_have_52_different_letters_each_in_one_piece():
    deck = figures.printed_letters() + figures.printed_letters(typeface="italic")
    assert deck.are_retinas
    assert deck.classes == tuple(ascii_uppercase)
    assert len(np.unique(deck.ink, axis=0)) == 52
    assert {ndimage.label(retina, np.ones((3, 3)))[1] for retina in lit(deck)} == {1}


@pytest.mark.parametrize("height", [10, 14, 18])
def test_a_printed_letter_has_the_height_asked_for(height):
    assert lit(figures.printed_letters("E", height=height))[0].any(axis=1).sum() == height


def test_shifting_moves_a_letter_to_every_place_within_reach_and_keeps_its_form():
    plain = lit(figures.printed_letters("E"))[0]
    moves = [(down, across) for down in range(-2, 3) for across in range(-2, 3)]
    expected = {np.roll(plain, move, axis=(0, 1)).tobytes() for move in moves}
    assert {
        cells.tobytes() for cells in lit(figures.printed_letters("E", 400, shift=2))
    } == expected


def test_rotation_turns_a_letter_by_up_to_the_angle():
    leans = []
    for cells in lit(figures.printed_letters("I", 100, rotation=30)):
        (down, both), (_, across) = np.cov(np.nonzero(cells))
        leans.append(np.degrees(np.arctan2(2 * both, down - across)) / 2)
    assert -35 < min(leans) < -25
    assert 25 < max(leans) < 35


def test_noise_reverses_its_share_of_the_photocells():
    noisy = lit(figures.printed_letters("X", 100, noise=0.1))
    assert np.mean(noisy != lit(figures.printed_letters("X"))) == pytest.approx(0.1, abs=0.01)


def test_bars_wrap_round_so_that_every_photocell_is_lit_equally_often():
    deck = figures.bars()
    horizontal, vertical = lit(deck)[deck.targets == 0], lit(deck)[deck.targets == 1]
    assert deck.classes == ("horizontal", "vertical")
    assert (horizontal.all(axis=2).sum(axis=1) == 4).all()
    assert (vertical.all(axis=1).sum(axis=1) == 4).all()
    assert (lit(deck).sum(axis=0) == 8).all()


def test_a_card_is_marked_wholly_on_its_own_side():
    deck = figures.left_right(200)
    halves = lit(deck).reshape(-1, 20, 2, 10).sum(axis=(1, 3))
    assert np.array_equal(halves, 36 * np.eye(2)[deck.targets])


def test_squares_and_circles_differ_in_form_but_not_in_area():
    deck = figures.squares_and_circles(200)
    areas = lit(deck).sum(axis=(1, 2))
    frames = lit(deck).any(axis=1).sum(axis=1) * lit(deck).any(axis=2).sum(axis=1)
    assert np.array_equal(areas == frames, np.array(deck.labels) == "square")
    assert areas[deck.targets == 0].mean() == pytest.approx(areas[deck.targets == 1].mean(), abs=1)


@pytest.mark.parametrize(
    ("make", "options", "cause"),
    [
        (figures.printed_letters, {"letters": "e"}, "capitals from A to Z"),
        (figures.printed_letters, {"letters": ""}, "capitals from A to Z"),
        (figures.printed_letters, {"typeface": "roman"}, "typeface"),
        (figures.printed_letters, {"shift": -1}, "shift"),
        (figures.printed_letters, {"noise": 10}, "noise must be from 0 to 1"),
        (figures.left_right, {"per_class": 0}, "per_class"),
        (figures.left_right, {"mark": 11}, "mark must be from 1 to 10"),
        (figures.squares_and_circles, {"seed": -1}, "seed"),
        (figures.bars, {"width": 20}, "width"),
        (figures.pen_digits, {"side": 2}, "side"),
        (figures.pen_deck, {"figures": {}}, "figure"),
        (figures.Pen, {"width": (0.1, 0)}, "width"),
        (figures.Pen, {"wobble": -1}, "wobble"),
    ],
)
def test_an_impossible_deck_is_refused(make, options, cause):
    with pytest.raises(InputError, match=cause):
        make(**options)
