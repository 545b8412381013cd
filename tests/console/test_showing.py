"""The kiosk's controls, and how every view is laid out."""

import itertools

import pygame
import pytest

from mark1.console.kit import lettering
from tests.console.driving import T, operating


def test_the_kiosk_has_large_targets_no_files_and_no_accidental_exit(tmp_path):
    with operating(kiosk=True) as operator:
        buttons = [control for control in operator.shell.controls.all if control.click]
        assert min(min(control.rect.size) for control in buttons) >= 44
        operator.machine.save(tmp_path / "other.mark1")
        document = operator.session.document
        operator.drop(tmp_path / "other.mark1")
        operator.post(pygame.QUIT)
        for key in "osq":
            operator.key(key, ctrl=True)
        operator.key("escape")
        assert operator.session.document is document
        assert not (operator.window.closed or operator.window.dialog)
        operator.key("q", ctrl=True, shift=True)
        assert operator.window.closed


@pytest.mark.parametrize(
    "size", [(1280, 720), (1280, 1024), (3840, 2160), (1080, 1920), (800, 480)]
)
def test_every_control_has_a_tooltip_and_a_place_of_its_own(size):
    def check():
        layer, whole = operator.shell.layer, pygame.Rect((0, 0), size)
        for control in layer.all:
            assert whole.contains(control.rect) and min(control.rect.size) > 8, control.name
            assert layer.tip(control), control.name
        for first, second in itertools.combinations(layer.all, 2):
            assert not first.rect.colliderect(second.rect), (first.name, second.name)

    with operating(size=size) as operator:
        operator.teach("T", T)
        for key in ("2", "3", "4", "5", "6", "?", "escape", "f2", "1", "f6", "f4", "f5"):
            operator.key(key)
            check()
        operator.key("f1")
        menus = "header.scenarios", "header.file", "header.view", "switches.deck", "switches.wear"
        for menu in filter(operator.shell.layer.find, menus):
            operator.click(menu)
            check()
            operator.key("escape")


def test_a_tooltip_appears_where_the_pointer_rests(taught):
    taught.rest()
    taught.point("header.learn")
    above = taught.shell.display.get_surface().copy()
    taught.rest()
    x, y = taught.place("header.learn", 0.5, 1.4)
    assert taught.shell.display.get_surface().get_at((x, y)) != above.get_at((x, y))


def test_the_window_can_be_resized_with_a_dialog_open(own):
    own.click("pad.new_class")
    own.post(pygame.TEXTINPUT, text="cro")
    own.settle()
    own.shell.display.size = (1600, 900)
    own.settle()
    assert own.shell.controls.find("header.keys").rect.right > 1500
    assert own.window.dialog.entry.get_text() == "cro"


def test_a_button_acts_when_the_left_button_is_let_go_inside_it(taught):
    run, away = taught.place("desk.run"), taught.place("desk.step")
    shown = taught.machine.slides_shown
    taught.drag(run, away)
    taught.drag(run, button=3)
    taught.post(pygame.MOUSEBUTTONDOWN, pos=run, button=1)
    taught.post(pygame.WINDOWFOCUSLOST)
    taught.post(pygame.MOUSEBUTTONUP, pos=run, button=1)
    taught.settle()
    assert not taught.session.player.running and taught.machine.slides_shown == shown
    taught.post(pygame.MOUSEBUTTONDOWN, pos=away, button=1)
    taught.key("?")  # The dialog hears the button go up.
    taught.post(pygame.MOUSEBUTTONUP, pos=away, button=1)
    taught.key("escape")
    taught.drag(run, away, run)
    assert taught.session.player.running


def test_a_button_looks_different_at_rest_pointed_at_and_pushed(taught):
    def face():
        taught.settle()
        return taught.pixel("desk.step", 0.5, 0.15)

    taught.point("pad.paper")
    resting = face()
    taught.point("desk.step")
    pointed_at = face()
    taught.post(pygame.MOUSEBUTTONDOWN, pos=taught.place("desk.step"), button=1)
    assert len({resting, pointed_at, face()}) == 3
    taught.point("pad.paper")
    assert face() == resting


def test_lettering_keeps_its_size_though_sizes_share_a_font(operator):
    def height(text, pixels):
        return lettering.line(text, pixels, (0, 0, 0), "plain", 999).height

    small, large = 14, 14 + lettering.FONTS_A_FILE
    assert height("one", small) == height("three", small) < height("two", large)
    assert height("four", small) == height("one", small)
