"""Whatever is pressed, in whatever order, the window goes on."""

import pickle
import random

import pytest

from tests.console.driving import fumble, operating


@pytest.mark.parametrize("kiosk", [False, True])
def test_random_use_breaks_nothing_and_can_all_be_undone_and_redone(kiosk):
    with operating(kiosk=kiosk) as operator:
        chance = random.Random(0)
        for _ in range(120):
            fumble(operator, chance)
        operator.settle()
        assert operator.session.ready and not operator.window.closed
        history = operator.session.history
        before, steps = pickle.dumps(operator.machine), len(history.past)
        operator.window.open(None)
        operator.shell.controls.focus_on(None)
        operator.undo(steps)
        assert not operator.session.document.version
        operator.undo(steps, redo=True)
        assert pickle.dumps(operator.machine) == before
