"""The trimmed compiler gives what numba's own would, and compiles nothing twice."""

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba.core import event

from sensors.support.jit import inlined, kernel


def extremes(first, second, third):
    return min(first, second), max(first, second, third), min(max(first, 3), 7.5), int(third)


OURS, STOCK = kernel(extremes), numba.njit(extremes)


@pytest.mark.parametrize(
    "kinds",
    [
        (np.uint8, np.uint8, np.uint8),
        (np.int16, np.uint8, np.int64),
        (np.float32, np.int32, np.float64),
    ],
)
@given(numbers=st.tuples(*[st.floats(-300, 300)] * 3))
def test_min_max_and_int_give_what_numbas_own_do(kinds, numbers):
    given = [
        np.float64(number).astype(kind if issubclass(kind, np.floating) else int).astype(kind)
        for kind, number in zip(kinds, numbers, strict=True)
    ]
    ours, stock = OURS(*given), STOCK(*given)
    assert ours == stock and [*map(type, ours)] == [*map(type, stock)]


def test_a_function_is_compiled_once_whatever_constants_it_is_passed():
    @inlined
    def clipped(number, most):
        return min(number, most)

    @kernel
    def inner(number):
        return clipped(number, 2) + clipped(number, 5)

    @kernel
    def outer(number):
        return inner(number) + inner(3)

    for each in (inner, outer):
        each._cache = numba.core.caching.NullCache()
    with event.install_recorder("numba:compile") as recorder:
        assert outer(4) == (2 + 4) + (2 + 3)
    begun = [seen.data["dispatcher"].__name__ for _, seen in recorder.buffer if seen.is_start]
    assert begun == ["outer", "inner", "clipped"]
    assert inner(9) == 7
