import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mark1.lineage import Network, gate, point_set
from sensors import InputError

LABELS = {
    "values": [0.3, -1.2, 0.8, 0.1],
    "two values each": [[0.3, 1], [-1.2, 0], [0.8, 2], [0.1, 1]],
    "two classes": ["a", "b", "b", "a"],
    "three classes": ["a", "b", "c", "a"],
}


def loss(network, inputs, targets):
    outputs = network.signals(inputs[None])[-1][0]
    if network.classes is None:
        return ((outputs - targets) ** 2).sum() / 2
    if len(outputs) == 1:
        return -np.log(outputs[0] if targets[0] else 1 - outputs[0])
    return -np.log(outputs @ targets)


@pytest.mark.parametrize("labels", LABELS)
@pytest.mark.parametrize("hidden", [(), (5,), (19, 3, 4)])
@pytest.mark.parametrize("activation", ["sigmoid", "relu", "linear"])
def test_gradients_match_finite_differences(activation, hidden, labels):
    inputs = np.random.default_rng(0).normal(size=(4, 3)) * [1, 0, 1]
    network = Network(hidden, activation, rate=0.01).start(inputs, LABELS[labels])
    before = network.at(0)
    step = network.step()
    slopes = []
    for place, value in enumerate(before.parameters.copy()):
        losses = []
        for nudged in (value + 1e-6, value - 1e-6, value):
            before.parameters[place] = nudged
            losses.append(loss(before, step.inputs, step.targets))
        slopes.append((losses[0] - losses[1]) / 2e-6)
    assert_allclose((before.parameters - network.parameters) / 0.01, slopes, atol=1e-7)
    assert step.error == pytest.approx(losses[2])


def test_a_step_as_worked_by_hand():
    network = Network((1,), "relu", rate=0.1, shuffle=False).start([[2.0], [1.0]], [1.5, 0.5])
    network.parameters[:] = [0.5, 1, 2, -1]
    assert network.step().arithmetic == (
        "x = 2 gives y = 3; t = 1.5",
        "output δ = y − t = 1.5",
        "    w = 2 − 0.1×2×1.5 = 1.7",
        "layer 1 δ = slope×Wδ = 3",
        "    w = 0.5 − 0.1×2×3 = −0.1",
    )
    assert_allclose(network.parameters, [-0.1, 0.7, 1.7, -1.15])


@pytest.mark.parametrize("activation", ["sigmoid", "relu"])
@pytest.mark.parametrize("name", ["quadrants", "rings", "three classes"])
def test_the_defaults_learn_classes(name, activation):
    network = Network(activation=activation, epochs=500).fit(*point_set(name))
    assert network.accuracy(*point_set(name, seed=1)) > 0.95


def test_the_defaults_learn_a_curve_in_any_units():
    inputs, values = point_set("wave")
    inputs, values = 1990 + 30 * inputs, 5e4 + 1e3 * values
    assert Network().fit(inputs, values).mean_squared_error(inputs, values) < values.var() / 50


def test_without_biases_they_stay_zero():
    network = Network((4, 3), biases=False, epochs=20).fit(*point_set("rings"))
    assert not any(layer.biases.any() for layer in network.layers)


def test_a_relu_network_set_by_hand_computes_xor():
    network = Network.from_layers((np.ones((2, 2)), [0, -1]), ([1, -2], 0))
    assert_array_equal(network.predict(gate("XOR").inputs), [0, 1, 1, 0])
    with pytest.raises(InputError, match="only linear layers"):
        network.collapsed()
    with pytest.raises(InputError, match="shape"):
        Network.from_layers((np.ones((2, 3)), [0, -1]))


def test_linear_layers_collapse_into_one():
    inputs, values = point_set("line")
    network = Network((4, 3), "linear", rate=0.01, epochs=5).fit(inputs, values)
    weights, biases = network.collapsed()
    assert_allclose((inputs @ weights + biases)[:, 0], network.predict(inputs))


@pytest.mark.parametrize("name", ["wave", "spirals"])
def test_divergence_is_reported(name):
    network = Network((8, 8), "linear", rate=1e4)
    with pytest.raises(InputError, match="diverged"):
        network.fit(*point_set(name))
    assert np.isfinite(network.parameters).all()


def test_an_enormous_network_is_refused():
    with pytest.raises(InputError, match="the limit is"):
        Network((10**6, 10**6)).fit(*gate("XOR"))
