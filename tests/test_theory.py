from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from mark1 import Machine
from mark1.theory import p_active, p_conditional, p_correct_limit
from sensors import InputError

shares = st.floats(0.05, 0.95)
wires = st.integers(0, 3)


@pytest.mark.parametrize(
    ("unit", "expected"),
    [
        ((7, 3, 1, 0.5), 0.828125),
        ((5, 5, 1, 0.5), 0.376953),
        ((10, 0, 5, 0.5), 0.623047),
        ((3, 1, 2, 0.2), 0.0848),
        ((3, 1, 4, 0.5), 0),
        ((3, 1, -1, 0.5), 1),
        ((3, 1, 1, 0), 0),
        ((3, 1, 2, 1), 1),
    ],
)
def test_pa_has_the_reference_value(unit, expected):
    assert p_active(*unit) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("unit", "expected"),
    [
        ((7, 3, 1, 0.5), 0.792453),
        ((5, 5, 1, 0.5), 0),
        ((5, 5, 1, 0.2), 0.237063),
        ((10, 0, 3, 0.2), 0.207921),
        ((3, 1, 2, 0.2), 0),
    ],
)
def test_pc_of_disjoint_stimuli_has_the_reference_value(unit, expected):
    lit = unit[-1]
    assert p_conditional(*unit, 1, lit / (1 - lit)) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("overlap", "expected"), [(0.25, 0.009481), (0.5, 0.0247), (0.75, 0.048431), (1, 0.0848)]
)
def test_overlapping_bars_share_the_reference_number_of_units(overlap, expected):
    lost = 1 - overlap
    both = p_active(3, 1, 2, 0.2) * p_conditional(3, 1, 2, 0.2, lost, lost / 4)
    assert both == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("units", "expected"), [(200, 0.96365), (500, 0.99776)])
def test_the_limit_is_that_of_figure_11(units, expected):
    assert p_correct_limit(units) == pytest.approx(expected, abs=1e-5)


@given(wires, wires, st.integers(-1, 3), shares, shares, shares)
def test_the_formulas_agree_with_listing_every_wiring(x, y, theta, lit, lost, gained):
    assume(theta <= x)
    chances = {
        (1, 1): lit * (1 - lost),
        (1, 0): lit * lost,
        (0, 1): (1 - lit) * gained,
        (0, 0): (1 - lit) * (1 - gained),
    }
    first = both = 0
    for cells in product(chances, repeat=x + y):
        active = np.array([1] * x + [-1] * y) @ np.reshape(cells, (-1, 2)) >= theta
        chance = np.prod([chances[cell] for cell in cells])
        first += chance * active[0]
        both += chance * active.all()
    assert p_active(x, y, theta, lit) == pytest.approx(first)
    assert p_conditional(x, y, theta, lit, lost, gained) == pytest.approx(both / first)


@pytest.mark.parametrize(("x", "y", "theta"), [(7, 3, 1), (5, 5, 1), (10, 0, 3), (3, 1, 2)])
@pytest.mark.parametrize(("lit", "lost", "gained"), [(200, 200, 200), (80, 40, 40), (120, 30, 100)])
def test_the_emulators_a_units_fire_as_often_as_the_formulas_say(x, y, theta, lit, lost, gained):
    units = 100_000
    machine = Machine.from_preset(
        "1960", "ab", units=units, excitatory=x, inhibitory=y, threshold=theta, fan_out=None
    )
    ranks = np.random.default_rng(0).permutation(400).reshape(20, 20)
    first = machine.classify(ranks < lit).active
    second = machine.classify((lost <= ranks) & (ranks < lit + gained)).active
    pa = p_active(x, y, theta, lit / 400)
    pc = p_conditional(x, y, theta, lit / 400, lost / lit, gained / (400 - lit))
    for counted, chance in ((first, pa), (second[first], pc)):
        standard_error = np.sqrt(chance * (1 - chance) / len(counted))
        assert counted.mean() == pytest.approx(chance, abs=5 * standard_error)


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (p_active, (-1, 1, 1, 0.5), "x must"),
        (p_active, (3, 1.5, 1, 0.5), "y must"),
        (p_active, (10**9, 1, 1, 0.5), "x must"),
        (p_active, (3, 1, float("nan"), 0.5), "theta must"),
        (p_active, (3, 1, 1, np.linspace(0, 1, 3)), "lit must"),
        (p_active, (3, 1, 1, 20), "lit must"),
        (p_active, (3, 1, 1, float("nan")), "lit must"),
        (p_conditional, (3, 1, 1, 0.5, 0.5, -0.1), "gained must"),
        (p_conditional, (3, 1, 4, 0.5, 0.5, 0.5), "undefined"),
        (p_correct_limit, (1,), "two or more units"),
    ],
)
def test_senseless_arguments_are_refused(function, arguments, cause):
    with pytest.raises(InputError, match=cause):
        function(*arguments)
