"""The workbench, driven by the events that a mouse and a keyboard would post."""

import random

import numpy as np
import pygame
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mark1 import lab
from mark1.console.kit import palette
from mark1.console.workbench.recipe import FAMILIES
from mark1.lineage import GATES, POINT_SETS, Adaline, Hebb, Perceptron, gate, point_set, read_table
from sensors import Deck
from tests.console.driving import Operator, operating


class Hands(Operator):
    """An operator who has gone to the workbench."""

    def __init__(self, shell):
        super().__init__(shell)
        self.click("header.workbench")
        self.view, self.state = self.console.workbench, self.console.workbench.state
        self.settle()

    @property
    def model(self):
        return self.state.trial.model

    def press(self, name):
        self.click(f"workbench.{name}")

    def pick(self, menu, word):
        self.choose(f"workbench.{menu}", self.window.words.get(f"workbench.{word}", word))

    def on_plane(self, place):
        return tuple(self.view.plane.pixels(self.state.sheet, np.array(place)).round().astype(int))

    def tap(self, place, button=1):
        self.drag(self.on_plane(place), button=button)

    def keys(self, *names):
        for name in names:
            self.key(name)

    def drop_text(self, path, text):
        path.write_text(text, encoding="utf-8")
        self.drop(path)

    def run_to_the_end(self):
        self.click("workbench.speed", 0.99)
        self.press("run")
        self.until(lambda: not self.state.running, seconds=1)

    def picture(self):
        return pygame.surfarray.array3d(self.shell.display.get_surface()).astype(int)


@pytest.fixture
def hands():
    with operating() as operator:
        yield Hands(operator.shell)


def test_run_ends_with_the_librarys_own_weights(hands):
    hands.run_to_the_end()
    assert hands.model.converged
    assert_array_equal(hands.model.weights, Perceptron().fit(*point_set("separable", 60)).weights)


def test_step_back_and_rewind(hands):
    hands.pick("points", "AND")
    hands.pick("model", "hebb")
    start = hands.picture()[hands.view.plane.rect.left : hands.view.plane.rect.right, 150:400]
    for _ in range(4):
        hands.press("step")
    assert hands.state.trial.last.arithmetic[-1] == "b = −3 + 1×1 = −2"
    hands.press("back")
    assert (hands.model.steps, hands.model.bias, hands.state.trial.last.number) == (3, -3, 3)
    hands.press("rewind")
    assert hands.state.trial.last is None
    again = hands.picture()[hands.view.plane.rect.left : hands.view.plane.rect.right, 150:400]
    assert_array_equal(start, again)


def test_the_keys(hands):
    hands.keys("s", "s", "s", "b")
    assert hands.model.steps == 2
    hands.keys("r", "-", "space")
    hands.frame(1)
    hands.keys("space")
    assert hands.model.steps == 16
    assert not hands.view.update(1)


def test_dragging_along_the_chart_goes_back_and_forth(hands):
    hands.pick("points", "XOR")
    hands.run_to_the_end()
    assert hands.model.outcome == "unsettled"
    chart = hands.shell.controls.find("workbench.errors").rect
    hands.drag(chart.midleft, chart.center)
    assert 60 < hands.model.steps < 110
    hands.drag(chart.center, (chart.right + 50, chart.centery))
    assert hands.model.steps == 200


def test_each_class_is_shaded_on_its_own_side(hands):
    hands.press("clear")
    hands.tap((-0.8, 0.6))
    hands.press("pen1")
    hands.tap((0.2, 0.9))
    hands.run_to_the_end()
    hands.settle()
    picture = hands.picture()
    for place in ((-0.9, -0.9), (0.9, 0.7), (-0.9, 0.3), (0.9, -0.1)):
        red, _, blue = picture[hands.on_plane(place)] - palette.CREAM
        assert (red > blue) == hands.model.predict(place)[0]


def test_points_are_added_moved_removed_and_brought_back(hands):
    hands.press("clear")
    hands.tap((-0.5, 0.25))
    assert "two classes" in hands.state.problem
    hands.press("pen2")
    hands.tap((0.5, -0.75))
    assert_allclose(hands.state.sheet.places, [(-0.5, 0.25), (0.5, -0.75)], atol=0.011)
    hands.run_to_the_end()
    assert hands.model.predict(hands.state.sheet.inputs).tolist() == [0, 2]
    hands.drag(hands.on_plane((0.5, -0.75)), hands.on_plane((0.9, 0.9)))
    assert_allclose(hands.state.sheet.places[1], (0.9, 0.9), atol=0.011)
    hands.tap((-0.5, 0.25), button=3)
    hands.press("eraser")
    hands.tap((0.9, 0.9))
    assert not len(hands.state.sheet.places)
    hands.keys("u", "u", "u")
    assert_allclose(hands.state.sheet.places, [(-0.5, 0.25), (0.5, -0.75)], atol=0.011)


def test_your_own_points_outlast_other_sets_and_a_scenario(hands):
    hands.tap((0.6, 0.6))
    mine = hands.state.sheet.places
    hands.pick("points", "rings")
    assert hands.state.play(Hebb().fit(*gate("OR")), *gate("OR"))
    hands.settle()
    hands.pick("points", "own")
    assert_array_equal(hands.state.sheet.places, mine)


def test_the_levers_set_the_1943_neuron(hands):
    hands.pick("points", "OR")
    hands.pick("model", "neuron")
    assert hands.state.trial.wrong.sum() == 2
    hands.tab_to("workbench.b")
    hands.keys(*["right"] * 10)
    assert (hands.model.bias, hands.state.trial.wrong.sum()) == (-0.5, 0)


def test_a_network_learns_xor_as_it_comes(hands):
    hands.pick("points", "XOR")
    hands.pick("model", "network")
    hands.pick("hidden", "Hidden units: 4")
    hands.run_to_the_end()
    assert (hands.model.hidden, hands.model.accuracy(*gate("XOR"))) == ((4,), 1)


def test_divergence_stops_the_run(hands):
    hands.pick("points", "line")
    lever = hands.shell.controls.find("workbench.rate").rect
    hands.drag(lever.center, lever.midright)
    hands.run_to_the_end()
    assert hands.model.outcome == "diverged"
    assert hands.state.trial.last.number == hands.model.steps


@pytest.mark.parametrize("family", FAMILIES)
def test_each_model_takes_every_set_or_says_why_not(hands, family):
    for name in (*GATES, *POINT_SETS):
        hands.state.choose_points(name)
        hands.state.choose_model(family)
        hands.settle()
        hands.keys("s")
        assert hands.state.problem or hands.model.steps == 1
    assert all(map(hands.shell.controls.tip, hands.shell.controls.all))


FLOWERS = "length,width,mass,kind\n150,31,7,iris\n152,33,8,iris\n171,30,7,=rose\n174,34,9,=rose\n"


def test_a_dropped_table_is_learned_and_saved_in_its_own_units(hands, tmp_path):
    hands.drop_text(tmp_path / "flowers.csv", FLOWERS)
    assert "learning kind from length, width" in hands.window.message
    hands.pick("points", "length, mass")
    hands.run_to_the_end()
    assert hands.model.converged
    hands.press("save")
    hands.type(tmp_path / "saved.csv")
    assert (tmp_path / "saved.csv").read_text().splitlines()[::4] == [
        "length,mass,class",
        "174.0,9.0,'=rose",
    ]
    assert_allclose(read_table(tmp_path / "saved.csv").inputs[:, 0], [150, 152, 171, 174])


def test_a_table_of_values_is_fitted_by_adaline(hands, tmp_path):
    hands.drop_text(tmp_path / "sales.csv", "year,sales\n2001,500\n2002,700\n2003,900\n2004,1100\n")
    hands.run_to_the_end()
    assert hands.state.trial.readings[hands.model.steps] < 0.001


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y,class\n1,2,a\n3,oops,b\n4,5,b\n", "line 3 has 'oops' for y"),
        ("x,y,class\n" + "".join(f"{n},1,c{n}\n" for n in range(11)), "11 classes"),
    ],
)
def test_a_bad_table_gives_a_message_and_changes_nothing(hands, tmp_path, text, cause):
    before = hands.state.sheet
    hands.drop_text(tmp_path / "bad.csv", text)
    assert cause in hands.window.message
    assert hands.state.sheet is before


def test_other_files_and_decks_are_left_to_the_machine(hands, tmp_path):
    deck = Deck.from_retinas(np.eye(2, 400).reshape(2, 20, 20), "ab")
    assert not hands.view.drop(tmp_path / "seven.png")
    assert not hands.state.play(Hebb().fit(deck), deck, None)


@pytest.mark.parametrize("name", ["mcculloch_pitts", "hebb", "adaline", "xor", "backprop"])
def test_a_scenario_plays_to_its_learners_final_weights(hands, name):
    played = []

    class Watcher(lab.Observer):
        def fitted(self, learner, inputs, targets):
            assert hands.state.play(learner, inputs, targets)
            assert hands.model.steps == 0
            while hands.state.playing:
                hands.frame(2.6)
            played.append(np.array_equal(hands.model.parameters, learner.parameters))

    lab.Scenario.find(name).run(
        {"repeats": 1} if name == "backprop" else {}, 0, Watcher(), pictures=False
    )
    assert played
    assert all(played)


def test_pausing_a_scenarios_replay_holds_the_scenario(hands):
    learner = Perceptron().fit(*gate("NAND"))
    hands.state.play(learner, *gate("NAND"))
    hands.keys("space", "s", "s")
    hands.frame(60)
    assert (hands.state.playing, hands.model.steps) == (True, 2)
    hands.key("space")
    hands.until(lambda: not hands.state.playing, seconds=1)
    assert hands.model.steps == learner.steps


def test_random_use_never_breaks_it(hands):
    luck = random.Random(0)
    for _ in range(60):
        controls = [
            c
            for c in hands.shell.layer.all
            if c.name.startswith(("workbench.", "option."))
            and c.name not in ("workbench.open", "workbench.save")
        ]
        rect = luck.choice(controls).rect
        start, end = (
            (luck.randrange(rect.left, rect.right), luck.randrange(rect.top, rect.bottom))
            for _ in "ab"
        )
        hands.drag(start, end, button=luck.choice([1, 1, 1, 3]))
        hands.keys(luck.choice(["s", "space", "right", "p", "b", "u"]))
        assert bool(hands.state.trial) != bool(hands.state.problem)
        assert not hands.window.warning


def test_undone_points_can_be_redone(hands):
    hands.tap((0.8, 0.9))
    mine = hands.state.sheet
    hands.undo()
    assert len(hands.state.sheet.places) == len(mine.places) - 1
    hands.click("pad.redo")
    assert hands.state.sheet is mine


def test_points_outlast_a_close_until_they_are_saved(tmp_path):
    with operating(recovery=tmp_path / "unsaved") as operator:
        hands = Hands(operator.shell)
        hands.drop_text(tmp_path / "flowers.csv", FLOWERS)
        hands.tap((0.5, 0.25))
        mine = hands.state.sheet
        hands.pick("points", "XOR")
        hands.close()
    with operating(recovery=tmp_path / "unsaved") as later:
        later.restore("Workbench")
        assert later.console.workbench.state.sheet.table() == mine.table()
        later.key("s", ctrl=True)
        later.key("return")
        later.close()
    assert len(read_table(tmp_path / "points.csv").inputs) == 5
    assert not list((tmp_path / "unsaved").iterdir())


def test_export_chart_writes_the_workbenchs_own(hands, tmp_path):
    hands.run_to_the_end()
    hands.choose("header.file", "Export chart…")
    hands.type("errors")
    head, *_, last = (tmp_path / "errors.csv").read_text().splitlines()
    assert head.startswith("steps,share_wrong") and last.startswith(f"{hands.model.steps},0.0")


@pytest.mark.parametrize("points", ["noisy", "line"])
def test_test_points_are_scored_but_never_learned_from(hands, points):
    hands.pick("points", points)
    hands.pick("model", "adaline")
    hands.press("test")
    hands.run_to_the_end()
    inputs, labels = point_set(points, 60)
    held, trial = hands.state.sheet.held, hands.state.trial
    assert held.sum() == 20 and hands.state.own is None
    alone = Adaline(rate=0.01, epochs=400).fit(inputs[~held], labels[~held])
    assert_allclose(hands.model.weights, alone.weights)
    if points == "line":
        expected = alone.mean_squared_error(inputs[held], labels[held])
    else:
        expected = np.mean(alone.predict(inputs[held]) != labels[held])
    assert trial.tests[hands.model.steps] == pytest.approx(expected)
    assert hands.view.chart().rows[-1][-1] == pytest.approx(expected)
    hands.key("u")
    assert not hands.state.trial.tests


def test_a_large_network_overfits_mislabelled_points(hands):
    hands.pick("points", "mislabelled")
    hands.state.seek(20 * 42)
    trial = hands.state.trial
    early = trial.tests[20 * 42]
    assert not trial.overfitted
    hands.run_to_the_end()
    assert trial.overfitted
    assert trial.readings[hands.model.steps] == 0 and trial.tests[hands.model.steps] > early


def test_a_gate_has_too_few_points_to_hold_back(hands):
    hands.pick("points", "XOR")
    hands.press("test")
    assert "three points" in hands.window.message and not hands.state.sheet.held.any()


def test_the_pen_in_hand_is_lit(hands):
    def face(pen):
        return tuple(hands.pixel(f"workbench.pen{pen}", 0.5, 0.12))

    hands.click("workbench.pen0")
    hands.point("workbench.plane")
    lit, resting = face(0), face(1)
    hands.click("workbench.pen1")
    hands.point("workbench.plane")
    assert (face(0), face(1)) == (resting, lit) and lit[0] > resting[0] + 100
