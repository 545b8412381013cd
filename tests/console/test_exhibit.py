"""An exhibit that runs alone."""

import gc
import random
import weakref

import numpy as np
import pygame
import pytest

from mark1.console.exhibit import attendant, sound
from mark1.console.exhibit.plan import Plan, checked_size
from sensors.support.errors import InputError
from tests.console.driving import SEVEN, T, operating

MUSEUM = """
activities = ["read", "teach", "workbench"]
languages = ["de", "en"]
clear_after = 10
forget_after = 30
size = "1280x720"
theme = "light"
sound = false
camera = false

[text.de]
kiosk.about = "Saal 4"
message.digits = "Willkommen"
"""


def read(tmp_path, text):
    (tmp_path / "exhibit.toml").write_text(text, "utf-8-sig")
    return Plan.read(tmp_path / "exhibit.toml")


def test_one_file_sets_activities_languages_text_and_time_outs(tmp_path):
    with operating(**vars(read(tmp_path, MUSEUM))) as operator:
        names = [control.name for control in operator.shell.controls.all if control.click]
        header = [name for name in names if name.startswith("header.")]
        assert header == ["header.read", "header.teach", "header.workbench"]
        assert (operator.window.message, operator.window.words.offered) == (
            "Willkommen",
            ["de", "en"],
        )
        operator.choose("language.code", "English")
        assert operator.window.message.startswith("Write a digit")
        operator.draw(SEVEN)
        operator.wait(11, frame=1)
        assert operator.session.input.source.empty and not operator.session.history.past
        operator.wait(20, frame=1)
        assert operator.window.message == "Willkommen"


def test_files_are_looked_for_beside_the_exhibits(tmp_path):
    (hall := tmp_path / "hall").mkdir()
    (hall / "loop.mp4").touch()
    plan = read(hall, 'machine = "ours.mark1"\ncamera = "loop.mp4"\nwords = "it.toml"')
    assert (plan.machine, plan.camera) == (str(hall / "ours.mark1"), str(hall / "loop.mp4"))
    assert plan.words == hall / "it.toml"
    plan = read(hall, 'machine = "shapes"\ncamera = 0\nactivities = "teach"')
    assert (plan.machine, plan.camera, plan.header) == ("shapes", "0", ("home", "teach"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('langauges = ["de"]', "did you mean languages"),
        ('languages = ["it"]', "languages: there is no language 'it'.*en, de, fr, es"),
        ('activities = ["shape"]', "did you mean shapes"),
        ("activities = []", "at least one"),
        ('forget_after = "60"', "forget_after: give seconds"),
        ("clear_after = nan", "seconds from 5"),
        ('sound = "yes"', "true or false"),
        ("size = 800", "in quotes"),
        ('size = "80x48"', "from 480"),
        ('text = "Hello"', r"\[text.en\]"),
        ('[text.en]\nkiosk.abuot = "x"', "did you mean kiosk.about"),
        ("[text.en]\nsound = true", "top of the file"),
        ('languages = ["en"]\n[text.fr]\nkiosk.about = "x"', "text for fr"),
        ("theme = light", "line 1"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"exhibit.toml: .*{cause}"):
        read(tmp_path, text)


def test_any_file_gives_a_plan_or_a_one_line_message(tmp_path):
    luck, refused = random.Random(0), 0
    names = [*vars(Plan()), "text.de", "text.fr.kiosk", "text.es.kiosk.about", "text.en.classes.a"]
    values = [
        *("0", "-1", "1e999", "true", "1960-06-23", "[]", "[[]]", "{}", "[1, 2]", "{a = {b = 1}}"),
        *('""', '"de"', '["DE", "en"]', '"\\u0000"', '"~nobody-at-all/x"', '"$x $"', '"a\\nb"'),
        *(f'"{"9" * 5000}x480"', f'"{"n" * 5000}.mark1"', '"."', '["teach"]', "30"),
    ]
    for _ in range(1500):
        lines = MUSEUM.splitlines() if luck.random() < 0.3 else []
        place = luck.randrange(len(lines) + 1)
        lines[place : place + 1] = [f"{luck.choice(names)} = {luck.choice(values)}"]
        try:
            plan = read(tmp_path, "\n".join(lines))
            assert plan.home and plan.new_words()("kiosk.about") is not None
        except InputError as error:
            refused += 1
            assert "\n" not in str(error)
    assert 100 < refused < 1450


@pytest.mark.parametrize("text", ["800x480", "800X480", " 800 × 480 "])
def test_a_size_is_read_as_people_type_it(text):
    assert checked_size(text) == (800, 480)


def test_nothing_of_a_visitor_reaches_the_next_or_the_disk(tmp_path):
    with operating(kiosk=True) as operator:
        operator.click("header.teach")
        operator.teach("Class 1", T)
        kept = [operator.console, operator.machine, operator.machine.drawings[0].ink]
        kept = [weakref.ref(thing) for thing in kept]
        operator.wait(55, frame=1)
        assert operator.window.message.startswith("Still there?")
        operator.key("a")
        assert operator.window.message.startswith("Kept as example 1")
        operator.wait(59, frame=1)
        assert operator.machine.drawings
        operator.wait(2, frame=1)
        assert operator.machine.preset == "1960" and operator.session.player.running
        gc.collect()
        assert [thing() for thing in kept] == [None] * 3
        first = operator.session.document
        operator.wait(attendant.REPLAY_AFTER + 1, frame=1)
        assert operator.session.document is not first
    assert not list(tmp_path.iterdir())


def test_a_visitor_who_is_done_is_forgotten_at_once():
    with operating(kiosk=True, activities=("teach",)) as operator:
        operator.teach("Class 1", T)
        operator.click("kiosk.done")
        operator.wait(1, 0.5)
        assert not operator.machine.drawings and operator.session.input.source.empty


def test_an_exhibit_can_rest_on_the_lesson_whose_readers_get_twice_as_long():
    with operating(kiosk=True, activities=("lesson", "learn"), forget_after=10) as operator:
        lesson = operator.console.lesson
        assert operator.console.shown is lesson
        operator.click("lesson.next")
        operator.wait(19, frame=1)
        assert operator.console.shown is lesson and lesson.place == 1
        operator.wait(2, frame=1)
        operator.wait(1, frame=1)
        assert operator.console.shown is operator.console.lesson is not lesson


def test_no_activity_of_a_kiosk_opens_or_saves_a_file():
    with operating(kiosk=True, activities=("teach", "workbench", "lesson")) as operator:
        for name in ("teach", "workbench", "lesson"):
            operator.console.choose(name)
            operator.settle()
            for key in "os":
                operator.key(key, ctrl=True)
                assert operator.window.dialog is None
            names = [control.name for control in operator.shell.controls.all]
            assert not [name for name in names if name.endswith((".open", ".save", ".file"))]


def test_a_kiosk_invites_no_one_to_what_it_lacks():
    words = Plan(kiosk=True, activities=("learn", "read")).new_words()
    assert "Lesson" not in words("message.first") and "drop" not in words("message.digits")
    assert "Lesson" in Plan(kiosk=True).new_words()("message.first")


def test_a_kiosk_with_a_trained_machine_reads_slides_until_it_is_touched():
    with operating("digits", kiosk=True) as operator:
        shown = operator.machine.slides_shown
        operator.wait(4, frame=1)
        assert operator.session.input.source.kind == "slide"
        operator.draw(SEVEN)
        operator.wait(4, frame=1)
        assert operator.answer == "7" and operator.machine.slides_shown == shown


@pytest.mark.parametrize("kiosk", [False, True])
def test_only_a_kiosk_blocks_the_screensaver_and_none_starts_the_sound_card(kiosk):
    with operating(kiosk=kiosk):
        assert pygame.display.get_allow_screensaver() != kiosk
        assert pygame.mixer.get_init() is None


@pytest.mark.parametrize(
    ("driver", "heard"), [("dummy", {"click", "hum"}), ("absent", set()), ("", None)]
)
def test_learning_clicks_and_hums_if_there_is_a_sound_device(monkeypatch, capfd, driver, heard):
    """The driver "" is this computer's own, which may have a device or not."""
    monkeypatch.setenv("SDL_AUDIODRIVER", driver)
    played = []

    class Overheard(pygame.Sound):
        def play(self):
            played.append("hum" if self.get_length() > 0.2 else "click")

    monkeypatch.setattr(pygame, "Sound", Overheard)
    try:
        with operating(sound=True) as operator:
            operator.wait(6, 0.25)
            operator.click("desk.run")
            count = len(played)
            operator.wait(3, 0.25)
    finally:
        pygame.mixer.quit()
    assert heard in (set(played), None) and len(played) == count
    assert capfd.readouterr() == ("", "")


def test_the_hum_is_of_the_mains_and_neither_sound_ends_with_a_pop():
    spectrum = np.abs(np.fft.rfft(sound.hum()))
    assert spectrum.argmax() / sound.HUM_TIME == sound.MAINS
    assert all(abs(wave[-1]) < 1e-3 < abs(wave).max() < 1 for wave in (sound.hum(), sound.click()))
