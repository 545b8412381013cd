"""The single-layer rules, against updates worked by hand and against other libraries."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model

from mark1.lineage import (
    Adaline,
    GridSearch,
    Hebb,
    McCullochPitts,
    Perceptron,
    RandomSearch,
    gate,
    point_set,
)
from sensors import InputError

SEPARABLE_GATES = ["AND", "OR", "NOT", "NAND", "NOR"]


def line(layers):
    [(weights, biases)] = layers
    return [*weights[:, 0], *biases]


@pytest.mark.parametrize(
    ("name", "weights", "bias"),
    [("AND", [1, 1], -1.5), ("OR", [1, 1], 0), ("NOT", [-1], 0.5), ("OR", [0.984, 0.835], -0.386)],
)
def test_a_neuron_set_by_hand_computes_its_gate(name, weights, bias):
    inputs, labels = gate(name)
    assert_array_equal(McCullochPitts(weights, bias).predict(inputs), labels)


def test_a_sum_of_zero_on_paper_does_not_fire():
    assert McCullochPitts([0.1, 0.2], -0.3).predict([1, 1]).tolist() == [0]


def test_a_neuron_set_by_hand_does_not_learn():
    neuron = McCullochPitts([1, 1], -0.5).fit(*gate("XOR"))
    assert line(neuron.layers) == [1, 1, -0.5]
    assert neuron.stopped.endswith("1 mistake")
    with pytest.raises(InputError, match="takes 2 inputs"):
        neuron.fit(*gate("NOT"))


@pytest.mark.parametrize("search", [RandomSearch, GridSearch])
@pytest.mark.parametrize("name", SEPARABLE_GATES)
def test_a_search_finds_a_gate(search, name):
    model = search().fit(*gate(name))
    assert model.converged
    assert model.accuracy(*gate(name)) == 1
    assert (np.diff(model.history.errors) <= 0).all()


def test_the_grid_is_searched_whole_and_its_least_error_kept():
    inputs, labels = point_set("noisy", 30)
    model = GridSearch(levels=5).fit(inputs, labels)
    grid = itertools.product(np.linspace(-1, 1, 5), repeat=3)
    least = min(np.abs(labels - (inputs @ [a, b] + c > 0)).sum() for a, b, c in grid)
    assert (model.steps, model.outcome) == (125, "unsettled")
    assert model.history.errors[-1] == least == np.abs(labels - model.output(inputs)).sum()


def test_hebb_learns_and_as_worked_by_hand():
    model = Hebb().fit(*gate("AND"))
    assert [line(step.after) for step in model.history] == [
        [1, 1, -1], [2, 0, -2], [1, 1, -3], [2, 2, -2],
    ]  # fmt: skip
    assert model.history[1].arithmetic[2] == "w₂ = 1 + 1×(−1) = 0"


@pytest.mark.parametrize("name", SEPARABLE_GATES)
def test_hebb_learns_a_gate_in_either_coding(name):
    inputs, labels = gate(name)
    plain, signed = Hebb().fit(inputs, labels), Hebb().fit(2 * inputs - 1, 2 * labels - 1)
    assert plain.accuracy(inputs, labels) == 1
    assert line(plain.layers) == line(signed.layers)


def test_hebb_fails_on_a_separable_set_and_says_so():
    inputs = list(itertools.product([0, 1], repeat=3))
    labels = [all(row) for row in inputs]
    assert Perceptron().fit(inputs, labels).converged
    assert Hebb().fit(inputs, labels).stopped.endswith("gets 7 of 8 right")


def test_the_perceptron_rule_as_worked_by_hand():
    model = Perceptron(rate=0.5).start([[2, 1], [1, 3]], [1, 0])
    assert [line(model.step().after) for _ in range(3)] == [
        [1, 0.5, 0.5], [0.5, -1, 0], [1.5, -0.5, 0.5],
    ]  # fmt: skip
    assert model.corrections == 3
    assert model.history[1].arithmetic == (
        "sum = 1×1 + 0.5×3 + 0.5 = 3",
        "y = 1, t = 0: wrong, so t − y = −1",
        "w₁ = 1 + 0.5×(−1)×1 = 0.5",
        "w₂ = 0.5 + 0.5×(−1)×3 = −1",
        "b = 0.5 + 0.5×(−1)×1 = 0",
    )


@pytest.mark.parametrize("initial", ["zero", "random"])
@pytest.mark.parametrize("name", SEPARABLE_GATES)
def test_the_perceptron_rule_learns_a_gate_as_scikit_learn_does(name, initial):
    inputs, labels = gate(name)
    ours = Perceptron(initial=initial).fit(inputs, labels)
    theirs = linear_model.Perceptron(tol=None, shuffle=False).fit(inputs, labels)
    assert ours.converged
    assert_array_equal(ours.predict(inputs), theirs.predict(inputs))


@pytest.mark.parametrize("name", ["separable", "noisy", "three classes"])
@pytest.mark.parametrize("seed", range(3))
def test_the_perceptron_rule_ends_with_scikit_learns_weights(name, seed):
    """From a random start: scikit-learn counts a sum of exactly 0 as wrong for either class."""
    points = point_set(name, seed=seed)
    ours = Perceptron(initial="random", epochs=7, seed=seed).fit(*points)
    weights, biases = ours.at(0).layers[0]
    theirs = linear_model.Perceptron(eta0=0.1, max_iter=7, tol=None, shuffle=False)
    theirs.fit(*points, coef_init=weights.T.copy(), intercept_init=biases.copy())
    assert_allclose(ours.layers[0].weights, theirs.coef_.T, atol=1e-12)
    assert_allclose(ours.layers[0].biases, theirs.intercept_, atol=1e-12)


@pytest.mark.parametrize("points", [gate("XOR"), point_set("noisy")])
def test_the_perceptron_rule_says_when_it_never_settles(points):
    model = Perceptron().fit(*points)
    assert model.outcome == "unsettled"
    assert model.stopped.startswith("never settled")


def test_each_stopping_rule():
    points = point_set("separable")
    clean = Perceptron().fit(*points)
    assert clean.history.errors[-1] == 0 < clean.history.errors[:-1].min()
    assert Perceptron(tolerance=0.5).fit(*points).passes == 1
    assert Perceptron(max_steps=7).fit(*points).stopped == "reached its limit of 7 steps"
    assert Perceptron(epochs=3).fit(*gate("XOR")).steps == 12


def test_the_lms_rule_as_worked_by_hand():
    model = Adaline(rate=0.1, shuffle=False).start([[1, 2], [3, -1]], [0.5, 2.5])
    assert_allclose(line(model.step().after), [0.05, 0.1, 0.05])
    second = model.step()
    assert_allclose(line(second.after), [0.77, -0.14, 0.29])
    assert second.error == pytest.approx(2.4**2)


@pytest.mark.parametrize(("centre", "spread"), [(0, 1), (170, 10), (0, 1e-4), (1e6, 1e3)])
def test_adaline_approaches_least_squares_in_any_units(centre, spread):
    random = np.random.default_rng(1)
    inputs = random.normal(centre, spread, (200, 3))
    values = inputs @ [2, -1, 0.5] + 4 + random.normal(0, spread / 5, 200)
    best, [residue], *_ = np.linalg.lstsq(np.column_stack([inputs, np.ones(200)]), values)
    model = Adaline().fit(inputs, values)
    assert_allclose(model.weights, best[:3], atol=0.005)
    assert_allclose(inputs @ model.weights + model.bias, model.predict(inputs))
    assert model.mean_squared_error(inputs, values) == pytest.approx(residue / 200, rel=1e-3)


def test_adaline_ends_with_scikit_learns_weights():
    points = point_set("line")
    ours = Adaline(rate=0.05, epochs=4, shuffle=False).fit(*points)
    theirs = linear_model.SGDRegressor(
        penalty=None, learning_rate="constant", eta0=0.05, max_iter=4, tol=None, shuffle=False
    ).fit(*points)
    assert_allclose(line(ours.layers), [*theirs.coef_, *theirs.intercept_])


def test_adaline_reports_divergence_and_keeps_finite_weights():
    model = Adaline(rate=5)
    with pytest.raises(InputError, match=r"diverged at step \d+: lower the rate"):
        model.fit(*point_set("line"))
    assert model.outcome == "diverged"
    assert np.isfinite(model.parameters).all()
    assert np.isfinite(model.history[-1].error)
