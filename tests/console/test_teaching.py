"""The operator's own classes, and files."""

import csv
import shutil

import numpy as np
import pygame
import pytest
from PIL import Image

import mark1
import sensors
from mark1.console.state.saving import export_drawings
from tests.console.driving import L, T, X, operating


def labels(machine):
    return [drawing.label for drawing in machine.drawings]


def test_two_examples_of_each_class_teach_it(own):
    assert own.machine.classes == ("tee", "ell")
    assert own.session.player.run.slides == own.machine.slides_shown
    own.draw(L, shift=-0.08)
    assert own.answer == "ell"
    own.click("pad.clear")
    own.draw(T, shift=0.1)
    assert own.answer == "tee"


def test_one_click_corrects_a_wrong_answer(taught):
    taught.teach("L", T)
    assert taught.answer == "L"
    taught.click("class.T")
    assert taught.answer == "T" and labels(taught.machine) == ["T"]


def test_examples_can_be_reviewed_and_deleted(own):
    first = own.machine.drawings[0]
    own.click("example.tee.0")
    assert own.session.input.source.page is first.ink
    own.click("examples.delete")
    assert labels(own.machine) == ["tee", "ell", "ell"]


def test_classes_can_be_added_renamed_and_removed(own):
    own.name_class("cross")
    own.teach("cross", X)
    own.choose("examples.class.tee", "Rename…")
    own.type("capital T")
    own.choose("examples.class.ell", "Remove class")
    own.click("option.Remove class")
    assert own.machine.classes == ("capital T", "cross")
    assert labels(own.machine) == ["capital T", "capital T", "cross"]
    assert own.answer == "cross"


@pytest.mark.parametrize("name", ["tee", "  ", "x" * 41])
def test_a_bad_name_is_asked_for_again(operator, name):
    operator.click("header.teach")
    operator.name_class("tee")
    operator.name_class(name)
    assert operator.window.dialog.problem
    assert operator.machine.classes == ("tee", "Class 2")


def test_awkward_names_stay_text_and_export_as_folders(operator, tmp_path):
    names = ["<b>pygame-gui.OK $name %{x}", "../猫"]
    operator.click("header.teach")
    for name, figure in zip(names, (T, L), strict=True):
        operator.name_class(name)
        operator.teach(name, figure)
    assert names[1] in operator.window.message
    operator.choose("header.file", "Export drawings…")
    operator.key("return")
    assert sorted(sensors.load_deck(tmp_path / "drawings").labels) == sorted(names)


def test_save_and_open_keep_machine_and_drawings_in_one_file(own, tmp_path):
    own.key("s", ctrl=True)
    own.type("mine")
    own.teach("tee", T, shift=-0.05)
    own.key("s", ctrl=True)
    assert len(mark1.load(tmp_path / "mine.mark1").drawings) == 5

    own.click("header.learn")
    own.choose("header.file", "Open…")
    own.click("option.mine.mark1")
    assert len(own.machine.drawings) == 5 and own.session.document.own


def test_a_machine_trained_elsewhere_is_never_learned_afresh(taught, tmp_path):
    taught.teach("T", T)
    taught.machine.save(tmp_path / "marks.mark1")
    shown = taught.machine.slides_shown
    taught.drop(tmp_path / "marks.mark1")
    taught.teach("L", L)
    assert shown < taught.machine.slides_shown < shown + 50


def test_a_file_is_replaced_only_after_asking(taught, tmp_path):
    (tmp_path / "machine.mark1").write_text("precious")
    taught.key("s", ctrl=True, shift=True)
    taught.key("return")
    assert (tmp_path / "machine.mark1").read_text() == "precious"
    taught.click("option.Replace")
    assert mark1.load(tmp_path / "machine.mark1").preset == "1960"


def test_the_chart_and_the_window_export(taught, tmp_path):
    for item in ("Export chart…", "Export window…"):
        taught.choose("header.file", item)
        taught.key("return")
    with (tmp_path / "accuracy.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert int(rows[-1]["slides"]) == taught.machine.slides_shown
    with Image.open(tmp_path / "window.png") as picture:
        assert picture.size == (1280, 720)
        assert picture.getpixel(taught.place("pad.paper", 0.97, 0.03))[0] > 200


def test_dropped_pictures_folders_and_zips(own, tmp_path):
    export_drawings(own.machine, tmp_path / "deck")
    own.drop(next((tmp_path / "deck" / "tee").iterdir()))
    assert own.answer == "tee"
    for deck in (tmp_path / "deck", shutil.make_archive("deck", "zip", tmp_path / "deck")):
        own.click("header.learn")
        own.drop(deck)
        assert own.machine.classes == ("ell", "tee") and own.session.player.running


@pytest.mark.parametrize("name", ["bad.png", "bad.zip", "bad.mark1", "bad.csv", "gone", "empty"])
def test_a_bad_file_gives_a_message_and_the_window_goes_on(taught, tmp_path, name):
    (tmp_path / "empty").mkdir()
    if "." in name:
        (tmp_path / name).write_bytes(np.random.default_rng(0).bytes(300))
    taught.drop(tmp_path / name)
    assert taught.window.warning and name in taught.window.message
    taught.teach("T", T)
    assert taught.answer == "T"


@pytest.mark.parametrize("name", ["三角形", "ひらがな", "한글", "Ωμέγα"])
def test_the_name_box_shows_other_scripts(operator, name):
    operator.click("header.teach")
    operator.click("pad.new_class")
    operator.post(pygame.TEXTINPUT, text=name)
    operator.settle()
    font = operator.window.dialog.entry.font
    glyphs = {
        pygame.image.tobytes(font.render_premul(c, pygame.Color("black")), "RGBA") for c in name
    }
    assert len(glyphs) == len(name)  # Missing characters would all be the same box.
    operator.key("return")
    assert name in operator.machine.classes


def test_saving_during_a_lesson_saves_the_finished_machine(own, tmp_path):
    own.draw(X)
    own.console.teaching.teach("tee")
    own.console.library.save(tmp_path / "hasty.mark1")
    own.settle()
    saved = mark1.load(tmp_path / "hasty.mark1")
    assert np.array_equal(saved.potentiometers.table, own.machine.potentiometers.table)


def test_deleting_an_example_takes_back_its_lesson(taught):
    before = taught.machine.potentiometers.positions
    taught.teach("O", X)
    assert taught.answer == "O"
    taught.click("tabs.examples")
    taught.click("example.O.0")
    taught.click("examples.delete")
    assert taught.answer == "X"
    assert np.array_equal(taught.machine.potentiometers.positions, before)


def test_a_correction_that_failed_is_reported_with_its_cause(taught):
    taught.choose("switches.rule", "Spontaneous")
    taught.teach("O", X)
    assert taught.answer == "X" and taught.window.warning
    assert "still does not answer O" in taught.window.message
    assert "spontaneous" in taught.window.message


def test_two_windows_that_save_one_file_both_keep_their_drawings(taught, tmp_path):
    taught.key("s", ctrl=True)
    taught.key("return")
    with operating("machine.mark1") as second:
        second.teach("X", X)
        second.key("s", ctrl=True)
    taught.teach("T", T)
    for _ in range(2):
        taught.key("s", ctrl=True)
    saved = {path.name: labels(mark1.load(path)) for path in tmp_path.glob("*.mark1")}
    assert saved.pop("machine.mark1") == ["X"] and list(saved.values()) == [["T"]]


def test_a_zeroed_machine_replaces_its_file_only_after_asking(taught, tmp_path):
    taught.key("s", ctrl=True)
    taught.key("return")
    taught.key("z")
    taught.key("s", ctrl=True)
    taught.key("return")
    assert taught.shell.layer.find("option.Replace")
    assert mark1.load(tmp_path / "machine.mark1").slides_shown


def test_teaching_lays_the_window_out_again_only_to_show_the_example(taught):
    pad = taught.shell.controls.find("pad.paper")
    taught.teach("O", T)
    assert taught.shell.controls.find("pad.paper") is pad
    taught.key("5")
    taught.teach("O", L)
    assert taught.shell.controls.find("example.O.1")
