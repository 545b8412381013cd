import io

import numpy as np
import pytest
from PIL import Image, ImageSequence

from mark1 import lab
from mark1.lineage import Points
from scenarios.perceptron_rule import bound

SCENARIOS = [
    "mcculloch_pitts",
    "hebb",
    "perceptron_rule",
    "adaline",
    "xor",
    "backprop",
    "universal_approximation",
    "width_versus_depth",
]


@pytest.fixture(autouse=True)
def short_films(monkeypatch):
    monkeypatch.setattr("mark1.lab.boundaries.FRAMES", 3)


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scenario_meets_its_claims_and_films_a_moving_boundary(name):
    report = lab.run(name, seed=5)
    assert report.expectations
    assert not report.failures
    films = [record for record in report.records if getattr(record, "kind", "") == "animation"]
    frames = ImageSequence.all_frames(Image.open(io.BytesIO(films[0].image)))
    first, last = (np.asarray(frames[place].convert("L"), int) for place in (0, -1))
    assert (np.abs(first - last) > 4).mean() > 0.005


def test_through_the_years_sets_every_learner_beside_the_machine():
    report = lab.run("through_the_years", seed=5)
    assert not report.failures
    assert len(report.measurements) == 7


def test_through_the_years_takes_other_drawings():
    report = lab.run("through_the_years", data="left_right", epochs=3)
    assert report.measurements["Perceptron rule"].mean > 0.9


def test_the_novikoff_bound_as_worked_by_hand():
    """The best line is x = 0, with margin 2; the longest example is (3, 1) with its bias input."""
    points = Points(np.array([[-2.0], [2.0], [3.0]]), np.array([0, 1, 1]))
    assert bound(points) == pytest.approx(10 / 4)
