import numpy as np
import pytest

from mark1 import lab
from scenarios.parity import parity_deck
from scenarios.trainer_errors import mislabelled
from sensors import InputError
from sensors.figures import printed_letters

WITH_PUBLISHED_RESULTS = [
    "left_right",
    "alphabet",
    "two_typefaces",
    "eight_letters",
    "e_versus_x",
    "damage",
    "square_circle",
    "spontaneous",
    "theory",
    "parity",
]


@pytest.mark.parametrize(
    "name", [*WITH_PUBLISHED_RESULTS, "bars", "trainer_errors", "worn_hardware"]
)
def test_the_experiment_meets_its_expectations_and_writes_a_report(name, tmp_path):
    report = lab.run(name, seed=1958)
    assert not report.failures
    assert report.measurements and report.slides
    assert bool(report.comparisons) == (name in WITH_PUBLISHED_RESULTS)
    report.save(tmp_path)
    assert list(tmp_path.glob("*.csv"))


def test_mnist_improves_with_units(data):
    report = lab.run("mnist", data=str(data / "mnist"), sizes=(128, 1024), passes=1, repeats=1)
    assert not report.failures
    assert report.measurements["modern, 1,024 units"].mean > 0.96


def test_mnist_names_a_missing_folder(tmp_path):
    with pytest.raises(InputError, match="absent"):
        lab.run("mnist", data=str(tmp_path / "absent"))


@pytest.mark.parametrize(
    ("name", "handicap"),
    [
        ("left_right", {"units": 4}),
        ("two_typefaces", {"units": 64}),
        ("spontaneous", {"mark": 2}),
        ("theory", {"units": 300}),
    ],
)
def test_a_handicapped_machine_fails_the_expectations(name, handicap):
    assert lab.run(name, repeats=2, **handicap).failures


def test_the_parity_deck_holds_every_pattern_with_its_parity():
    deck = parity_deck(4)
    stripes = deck.ink[:, 0, ::5] > 0
    assert len(np.unique(stripes, axis=0)) == 16
    assert deck.labels == ["odd" if lit % 2 else "even" for lit in stripes.sum(axis=1)]


def test_the_trainer_gets_exactly_the_stated_share_wrong():
    deck = printed_letters("EX", 100)
    assert np.mean(mislabelled(deck, 0.3, seed=0).targets != deck.targets) == 0.3
