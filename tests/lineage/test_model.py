"""What all the learners share: labels, stepping, history, decks and refusals."""

import pickle
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from PIL import Image, ImageDraw

import sensors
from mark1.lineage import (
    POINT_SETS,
    Adaline,
    GridSearch,
    Hebb,
    Network,
    Perceptron,
    RandomSearch,
    gate,
    history,
    point_set,
)
from sensors import Deck, InputError

RULES = [Hebb, Perceptron, Adaline, Network]
LEARNERS = [RandomSearch, GridSearch, *RULES]
AND = gate("AND")


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize(
    "pair", [(0, 1), (-1, 1), (False, True), ("no", "yes"), (0.0, 1.0), (7, 3)]
)
def test_answers_are_labels_of_the_kind_that_was_taught(learner, pair):
    labels = [pair[place] for place in AND.labels]
    answers = learner().fit(AND.inputs.tolist(), labels).predict(AND.inputs).tolist()
    assert answers == labels
    assert type(answers[0]) is type(labels[0])


@pytest.mark.parametrize("learner", RULES)
@pytest.mark.parametrize("label", [0, 1, -1, True])
def test_a_gate_that_never_changes(learner, label):
    assert learner().fit(AND.inputs, [label] * 4).accuracy(AND.inputs, [label] * 4) == 1


@pytest.mark.parametrize(
    ("labels", "task", "are_classes"),
    [
        ([1, 3, 5, 7, 9, 11], "auto", False),
        ([0.5, 1.5] * 3, "auto", False),
        ([0, 1, 2] * 2, "auto", True),
        ([0, 1, 2] * 2, "values", False),
        ([0, 1, 0, 1, 0, 2], "auto", True),
        ([1, 3, 5, 7, 9, 11], "classes", True),
    ],
)
def test_numbers_are_taken_as_classes_or_as_values(labels, task, are_classes):
    model = Adaline(task=task, epochs=1).fit(range(6), labels)
    assert (model.classes is not None) == are_classes


@given(st.sampled_from(LEARNERS), st.lists(st.integers(0, 60), max_size=6), st.integers(0, 99))
def test_stepping_and_rewinding_end_where_fitting_does(learner, moves, seed):
    make = partial(learner, seed=seed, shuffle=True, epochs=30)
    points = point_set("three classes" if seed % 2 else "separable", 7, seed)
    whole, slow = make().fit(*points), make().start(*points)
    for move in moves:
        slow.advance(move)
        slow.rewind(slow.steps * move // 60)
    while not slow.done:
        slow.step()
    assert_array_equal(slow.parameters, whole.parameters)
    assert_array_equal(slow.history.errors, whole.history.errors)
    assert (slow.steps, slow.stopped) == (whole.steps, whole.stopped)


def test_each_pass_shows_every_example_once_in_a_new_order():
    model = Adaline(epochs=2).fit(*point_set("noisy", 20))
    first, second = np.reshape([step.example for step in model.history], (2, 20)).tolist()
    assert sorted(first) == sorted(second) == list(range(20))
    assert first != second


def test_a_long_history_is_bounded_yet_gives_every_step(monkeypatch):
    monkeypatch.setattr(history, "MAX_CHECKPOINTS", 5)
    points = point_set("noisy", 77)
    model = Adaline(rate=0.01, epochs=5000).fit(*points)
    assert len(model.history.checkpoints) == 5
    assert len(model.history) == 385_000
    shorter = Adaline(rate=0.01, max_steps=234_567).fit(*points)
    assert_array_equal(model.history[234_566].after[0].weights, shorter.layers[0].weights)
    assert_array_equal(model.at(234_567).history.errors, shorter.history.errors)
    assert model.steps == 385_000


def test_changing_the_points_afterwards_does_not_change_the_history():
    inputs, labels = point_set("noisy")
    model = Perceptron(epochs=2).fit(inputs, labels)
    inputs[:] = 0
    assert_array_equal(model.history[-1].after[0].weights, model.layers[0].weights)


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_model_survives_pickling(learner):
    points = point_set("separable")
    model = learner(epochs=3).fit(points.inputs * 50, points.labels)
    twin = pickle.loads(pickle.dumps(model))
    assert_array_equal(twin.output(points.inputs), model.output(points.inputs))


def striped_deck(seed, classes):
    random = np.random.default_rng(seed)
    patterns = np.random.default_rng(0).random((classes, 20, 20)) < 0.5
    places = np.arange(60) % classes
    retinas = patterns[places] ^ (random.random((60, 20, 20)) < 0.05)
    return Deck.from_retinas(retinas, [f"class {place}" for place in places])


@pytest.mark.parametrize(
    ("learner", "classes"), [(RandomSearch, 2), *((rule, n) for rule in RULES for n in (2, 3))]
)
def test_a_deck_is_learned(learner, classes):
    model = learner(epochs=200).fit(striped_deck(1, classes))
    assert model.accuracy(striped_deck(2, classes)) > 0.8
    assert model.history[-1].arithmetic


def test_a_grid_search_takes_a_deck_and_gives_up():
    assert GridSearch(epochs=50).fit(striped_deck(1, 2)).outcome == "unsettled"


@pytest.mark.parametrize("name", POINT_SETS)
def test_a_point_set_follows_its_seed(name):
    assert_array_equal(point_set(name, 9, 1).inputs, point_set(name, 9, 1).inputs)
    assert not np.array_equal(point_set(name, 9, 1).inputs, point_set(name, 9, 2).inputs)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Perceptron().fit([], []), "no examples"),
        (lambda: Perceptron().fit([[0, 1], [1]], [0, 1]), "all of one length"),
        (lambda: Perceptron().fit([[0, np.nan], [1, 1]], [0, 1]), "missing"),
        (lambda: Perceptron().fit(AND.inputs), "give a label"),
        (lambda: Perceptron().fit(AND.inputs, [0, 1]), "4 examples"),
        (lambda: Perceptron().fit(AND.inputs, [0, 1, None, 1]), "every label"),
        (lambda: Hebb().fit([0, 1], np.array(["a", np.nan], object)), "every label"),
        (lambda: Adaline(rate=1, epochs=6).fit(3 * AND.inputs, AND.labels), "diverged"),
        (lambda: Perceptron().fit(AND.inputs, [0.1, 0.2, 0.3, 0.4]), "quantities"),
        (lambda: Perceptron().fit(AND.inputs, ["a"] * 4), "second class"),
        (lambda: Perceptron().fit(*AND).predict([[1, 2, 3]]), "has 2 inputs"),
        (lambda: Perceptron().fit(*AND).accuracy(AND.inputs, list("0001")), "none of these"),
        (lambda: Perceptron().fit(*AND).step(), "no next step"),
        (lambda: Perceptron().fit(*AND).rewind(999), "steps must be"),
        (lambda: Perceptron().predict([0, 1]), "call fit or start"),
        (lambda: Perceptron(rate=0), "rate must be"),
        (lambda: Perceptron(rate=None), "rate must be"),
        (lambda: Adaline(rate=float("nan")), "rate must be"),
        (lambda: Adaline(task="values").fit(AND.inputs, list("abcd")), "must be numbers"),
        (lambda: Hebb(epochs=0), "epochs must be"),
        (lambda: Network((4, 0)), "hidden layer"),
        (lambda: Network(activation="tanh"), "one of sigmoid, relu"),
        (lambda: gate("MAYBE"), "one of AND"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_history_can_be_sliced():
    history = Perceptron().fit(*gate("AND")).history
    assert [step.number for step in history[1:6:2]] == [2, 4, 6]


@pytest.mark.parametrize(("framing", "tells_sides"), [("off", True), ("full", False)])
def test_framing_is_named_as_for_the_machine_and_applies_to_pictures(
    framing, tells_sides, tmp_path
):
    pictures = [Image.new("L", (100, 100), 255) for _ in range(2)]
    for picture, left in zip(pictures, (10, 70), strict=True):
        ImageDraw.Draw(picture).ellipse([left, 40, left + 20, 60], outline=0, width=3)
    pictures[1].save(tmp_path / "right.png")
    deck = sensors.Deck.from_slides([*map(sensors.read_slide, pictures)], ["left", "right"])
    model = Perceptron(framing=framing).fit(deck)
    answers = [*model.predict(pictures[0]), *model.predict(tmp_path / "right.png")]
    assert (answers == ["left", "right"]) == tells_sides
    with pytest.raises(InputError, match="framing must be one of auto, full, off"):
        Perceptron(framing="none")
