import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from mark1.checking import check_deck
from sensors import Deck, load_deck, read_slide
from sensors.figures import marks, pen_digits


def spoiled(deck, count, seed):
    """The deck with some labels changed, and the true label at each of those places."""
    random, targets, classes = np.random.default_rng(seed), deck.targets.copy(), len(deck.classes)
    places = random.choice(len(deck), count, replace=False).tolist()
    targets[places] = (targets[places] + random.integers(1, classes, count)) % classes
    return replace(deck, targets=targets), {place: deck[place].label for place in places}


def suggestions(deck):
    return {each.place: each.suggested for each in check_deck(deck).findings if each.suggested}


def test_wrong_labels_are_found_and_put_right():
    deck, truth = spoiled(pen_digits(20), 6, 0)
    found = suggestions(deck)
    assert truth.items() <= found.items() and len(found) <= 9


@pytest.mark.parametrize("seed", [10, 11])
def test_of_15_wrong_labels_among_300_real_digits_14_are_found(data, seed):
    deck, truth = spoiled(load_deck(data / "mnist").split(30, seed)[0], 15, seed)
    found = suggestions(deck).keys()
    assert len(found & truth) >= 14 and len(found - truth) <= 5


def test_of_two_copies_with_different_labels_only_the_wrong_one_is_named():
    deck = marks().split(8)[0]
    place = deck.labels.index("O")
    (finding,) = check_deck(deck.take([place]).labelled("X") + deck).findings
    assert finding == (None, "X", "O", "mislabelled", 0, place + 1)


def test_classes_that_cannot_be_judged_are_named_instead_of_their_slides():
    deck = marks().split(16)[0]
    labels = [f"O{at % 2}" if label == "O" else label for at, label in enumerate(deck.labels)]
    labels[labels.index("X")] = "rare"
    findings, unchecked = check_deck(deck.labelled(labels))
    assert findings == [] and unchecked.keys() == {"O0", "O1", "rare"}


def test_a_picture_saved_again_as_jpeg_is_a_copy():
    pages = [Image.fromarray(255 - ink) for ink in pen_digits(1, side=120).ink]
    pages[3].save(file := io.BytesIO(), "JPEG", quality=85)
    deck = Deck.from_slides([*map(read_slide, [*pages, Image.open(file)])], "01234567893")
    assert check_deck(deck).findings == [(None, "3", None, "duplicate", 10, 3)]


def test_straight_strokes_are_not_copies_of_each_other():
    ink = np.zeros((4, 48, 48), np.uint8)
    for page, end in zip(ink, (0, 60, 120, 180), strict=True):
        page[4:44, 22:26], page[44, 22:26] = 255, end
    assert check_deck(Deck.from_ink(ink, "1111")).findings == []


def test_a_deck_too_small_to_judge_still_shows_its_blanks_and_copies():
    ink = marks().ink[:1] * np.uint8([1, 1, 0, 0, 0])[:, None, None]
    findings = check_deck(Deck.from_ink(ink, ["a", "a", "a", "empty", "empty"])).findings
    assert [(each.problem, each.place) for each in findings] == [("duplicate", 1), ("blank", 2)]


def test_judging_a_class_at_a_time_finds_the_same(monkeypatch):
    deck, _ = spoiled(marks().split(12)[0], 3, 0)
    together = check_deck(deck)
    monkeypatch.setattr("mark1.checking._SUMS_AT_ONCE", 1)
    assert together.findings and check_deck(deck) == together
