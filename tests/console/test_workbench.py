"""The workbench, driven by the events that a mouse and a keyboard would post."""

import random
import time

import numpy as np
import pygame
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pygame import Event

from mark1 import lab
from mark1.console.kit import palette
from mark1.console.kit.stage import Stage
from mark1.console.shell import Shell
from mark1.console.words import Words
from mark1.console.workbench.recipe import FAMILIES
from mark1.console.workbench.view import Workbench
from mark1.lineage import GATES, POINT_SETS, Hebb, Perceptron, gate, point_set, read_table
from sensors import Deck


class Hands:
    """A user at the workbench."""

    def __init__(self, shell):
        self.shell, self.stage, self.view = shell, shell.stage, shell.view
        self.bench = shell.view.bench
        self.post()

    @property
    def model(self):
        return self.bench.trial.model

    def post(self, *events, seconds=1 / 60):
        for event in events:
            pygame.event.post(event)
        self.shell.frame(pygame.event.get(), seconds)
        while self.stage.chores.waiting:
            time.sleep(0.005)
            self.shell.frame([], 0)

    def drag(self, start, end, button=1):
        self.post(
            Event(pygame.MOUSEMOTION, pos=start),
            Event(pygame.MOUSEBUTTONDOWN, pos=start, button=button),
            *[Event(pygame.MOUSEMOTION, pos=end)] * (end != start),
        )
        self.post(Event(pygame.MOUSEBUTTONUP, pos=end, button=button))

    def press(self, name):
        centre = self.shell.layer.find(name if "." in name else f"workbench.{name}").rect.center
        self.drag(centre, centre)

    def choose(self, menu, text):
        self.press(menu)
        self.press("option." + self.stage.words.get(f"workbench.{text}", text))

    def pixel(self, place):
        return tuple(self.view.plane.pixels(self.bench.sheet, np.array(place)).round().astype(int))

    def click(self, place, button=1):
        self.drag(self.pixel(place), self.pixel(place), button)

    def type(self, *names):
        for name in names:
            self.post(Event(pygame.KEYDOWN, key=pygame.key.key_code(name), mod=0, unicode=name))

    def drop(self, path, text):
        path.write_text(text, encoding="utf-8")
        self.post(Event(pygame.DROPFILE, file=str(path)))

    def run_to_the_end(self):
        self.bench.speed = 7
        self.press("run")
        while self.bench.running:
            self.post(seconds=1)

    def picture(self):
        return pygame.surfarray.array3d(self.shell.window.get_surface()).astype(int)


@pytest.fixture
def hands(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "offscreen")
    pygame.display.init()
    pygame.font.init()
    stage = Stage(Words())
    shell = Shell(stage, Workbench(stage))
    yield Hands(shell)
    shell.close()
    pygame.event.clear()


def test_run_ends_with_the_librarys_own_weights(hands):
    hands.run_to_the_end()
    assert hands.model.converged
    assert_array_equal(hands.model.weights, Perceptron().fit(*point_set("separable", 60)).weights)


def test_step_back_and_rewind(hands):
    hands.choose("points", "AND")
    hands.choose("model", "hebb")
    start = hands.picture()[hands.view.plane.rect.left : hands.view.plane.rect.right, 100:400]
    for _ in range(4):
        hands.press("step")
    assert hands.bench.trial.last.arithmetic[-1] == "b = −3 + 1×1 = −2"
    hands.press("back")
    assert (hands.model.steps, hands.model.bias, hands.bench.trial.last.number) == (3, -3, 3)
    hands.press("rewind")
    assert hands.bench.trial.last is None
    again = hands.picture()[hands.view.plane.rect.left : hands.view.plane.rect.right, 100:400]
    assert_array_equal(start, again)


def test_the_keys(hands):
    hands.type("s", "s", "s", "b")
    assert hands.model.steps == 2
    hands.type("r", "-", "space")
    hands.post(seconds=1)
    hands.type("space")
    assert hands.model.steps == 16
    assert not hands.view.update(1)


def test_dragging_along_the_chart_goes_back_and_forth(hands):
    hands.choose("points", "XOR")
    hands.run_to_the_end()
    assert hands.model.outcome == "unsettled"
    chart = hands.shell.controls.find("workbench.errors").rect
    hands.drag(chart.midleft, chart.center)
    assert 60 < hands.model.steps < 110
    hands.drag(chart.center, (chart.right + 50, chart.centery))
    assert hands.model.steps == 200


def test_each_class_is_shaded_on_its_own_side(hands):
    hands.press("clear")
    hands.click((-0.8, 0.6))
    hands.press("pen1")
    hands.click((0.2, 0.9))
    hands.run_to_the_end()
    hands.post()
    picture = hands.picture()
    for place in ((-0.9, -0.9), (0.9, 0.7), (-0.9, 0.3), (0.9, -0.1)):
        red, _, blue = picture[hands.pixel(place)] - palette.CREAM
        assert (red > blue) == hands.model.predict(place)[0]


def test_points_are_added_moved_removed_and_brought_back(hands):
    hands.press("clear")
    hands.click((-0.5, 0.25))
    assert "two classes" in hands.bench.problem
    hands.press("pen2")
    hands.click((0.5, -0.75))
    assert_allclose(hands.bench.sheet.places, [(-0.5, 0.25), (0.5, -0.75)], atol=0.011)
    hands.run_to_the_end()
    assert hands.model.predict(hands.bench.sheet.inputs).tolist() == [0, 2]
    hands.drag(hands.pixel((0.5, -0.75)), hands.pixel((0.9, 0.9)))
    assert_allclose(hands.bench.sheet.places[1], (0.9, 0.9), atol=0.011)
    hands.click((-0.5, 0.25), button=3)
    hands.press("eraser")
    hands.click((0.9, 0.9))
    assert not len(hands.bench.sheet.places)
    hands.type("u", "u", "u")
    assert_allclose(hands.bench.sheet.places, [(-0.5, 0.25), (0.5, -0.75)], atol=0.011)


def test_your_own_points_outlast_other_sets_and_a_scenario(hands):
    hands.click((0.6, 0.6))
    mine = hands.bench.sheet.places
    hands.choose("points", "rings")
    assert hands.view.play(Hebb().fit(*gate("OR")), *gate("OR"))
    hands.post()
    hands.choose("points", "own")
    assert_array_equal(hands.bench.sheet.places, mine)


def test_the_levers_set_the_1943_neuron(hands):
    hands.choose("points", "OR")
    hands.choose("model", "neuron")
    assert hands.bench.trial.wrong.sum() == 2
    hands.shell.controls.focus_on(hands.shell.controls.find("workbench.b"))
    hands.type(*["right"] * 10)
    assert (hands.model.bias, hands.bench.trial.wrong.sum()) == (-0.5, 0)


def test_a_network_learns_xor_as_it_comes(hands):
    hands.choose("points", "XOR")
    hands.choose("model", "network")
    hands.choose("hidden", "Hidden units: 4")
    hands.run_to_the_end()
    assert (hands.model.hidden, hands.model.accuracy(*gate("XOR"))) == ((4,), 1)


def test_divergence_stops_the_run(hands):
    hands.choose("points", "line")
    lever = hands.shell.controls.find("workbench.rate").rect
    hands.drag(lever.center, lever.midright)
    hands.run_to_the_end()
    assert hands.model.outcome == "diverged"
    assert hands.bench.trial.last.number == hands.model.steps


@pytest.mark.parametrize("family", FAMILIES)
def test_each_model_takes_every_set_or_says_why_not(hands, family):
    for name in (*GATES, *POINT_SETS):
        hands.bench.choose_points(name)
        hands.bench.choose_model(family)
        hands.post()
        hands.type("s")
        assert hands.bench.problem or hands.model.steps == 1
    assert all(map(hands.shell.controls.tip, hands.shell.controls.all))


FLOWERS = "length,width,mass,kind\n150,31,7,iris\n152,33,8,iris\n171,30,7,=rose\n174,34,9,=rose\n"


def test_a_dropped_table_is_learned_and_saved_in_its_own_units(hands, tmp_path):
    hands.drop(tmp_path / "flowers.csv", FLOWERS)
    assert "learning kind from length, width" in hands.stage.message
    hands.choose("points", "length, mass")
    hands.run_to_the_end()
    assert hands.model.converged
    hands.press("save")
    hands.stage.dialog.submit(str(tmp_path / "saved.csv"))
    assert (tmp_path / "saved.csv").read_text().splitlines()[::4] == [
        "length,mass,class",
        "174.0,9.0,'=rose",
    ]
    assert_allclose(read_table(tmp_path / "saved.csv").inputs[:, 0], [150, 152, 171, 174])


def test_a_table_of_values_is_fitted_by_adaline(hands, tmp_path):
    hands.drop(tmp_path / "sales.csv", "year,sales\n2001,500\n2002,700\n2003,900\n2004,1100\n")
    hands.run_to_the_end()
    assert hands.bench.trial.readings[hands.model.steps] < 0.001


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y,class\n1,2,a\n3,oops,b\n4,5,b\n", "line 3 has 'oops' for y"),
        ("x,y,class\n" + "".join(f"{n},1,c{n}\n" for n in range(11)), "11 classes"),
    ],
)
def test_a_bad_table_gives_a_message_and_changes_nothing(hands, tmp_path, text, cause):
    before = hands.bench.sheet
    hands.drop(tmp_path / "bad.csv", text)
    assert cause in hands.stage.message
    assert hands.bench.sheet is before


def test_other_files_and_decks_are_left_to_the_machine(hands, tmp_path):
    deck = Deck.from_retinas(np.eye(2, 400).reshape(2, 20, 20), "ab")
    assert not hands.view.drop(tmp_path / "seven.png")
    assert not hands.view.play(Hebb().fit(deck), deck, None)


@pytest.mark.parametrize("name", ["mcculloch_pitts", "hebb", "adaline", "xor", "backprop"])
def test_a_scenario_plays_to_its_learners_final_weights(hands, name):
    played = []

    class Watcher(lab.Observer):
        def fitted(self, learner, inputs, targets):
            assert hands.view.play(learner, inputs, targets)
            assert hands.model.steps == 0
            while hands.view.playing:
                hands.post(seconds=2.6)
            played.append(np.array_equal(hands.model.parameters, learner.parameters))

    lab.Scenario.find(name).run(
        {"repeats": 1} if name == "backprop" else {}, 0, Watcher(), pictures=False
    )
    assert played
    assert all(played)


def test_random_use_never_breaks_it(hands):
    luck = random.Random(0)
    for _ in range(150):
        controls = [c for c in hands.shell.layer.all if c.name[10:] not in ("open", "save")]
        rect = luck.choice(controls).rect
        start, end = (
            (luck.randrange(rect.left, rect.right), luck.randrange(rect.top, rect.bottom))
            for _ in "ab"
        )
        hands.drag(start, end, luck.choice([1, 1, 1, 3]))
        hands.type(luck.choice(["s", "space", "tab", "right", "p", "b", "u"]))
        assert bool(hands.bench.trial) != bool(hands.bench.problem)
        assert not hands.stage.warning
