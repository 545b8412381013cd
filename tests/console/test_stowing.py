"""An activity that is left moves to the disk, and is found as it was."""

import gc
import mmap
import pickle
import threading
import weakref

import pytest

import mark1
import sensors
from mark1.console.state import stowing
from tests.console.driving import SEVEN, X


def is_mapped(array):
    while hasattr(array, "base"):
        array = array.base
    return isinstance(getattr(array, "obj", None), mmap.mmap)


def rack(activity):
    return activity.document.machine.potentiometers.rack.positions


@pytest.fixture
def working(taught):
    """With an example taught in the middle of a run, and safe in the recovery folder."""
    taught.teach("O", X)
    taught.console.keep_work()
    return taught


def test_a_left_activity_keeps_its_work_its_run_and_its_undo(working, tmp_path):
    activity, before = working.session.activity, pickle.dumps(working.machine)
    expected = working.machine.copy()
    activity.player.run.training.copy(expected).advance(30)
    files = sorted(tmp_path.rglob("*"))
    for _ in range(2):
        working.click("header.teach")
        assert is_mapped(rack(activity)) and sorted(tmp_path.rglob("*")) == files
        working.click("header.learn")
        assert pickle.dumps(working.machine) == before and activity.document.unsaved
    working.undo()
    assert not working.machine.drawings
    working.undo(redo=True)
    activity.player.run.training.advance(30)
    assert pickle.dumps(working.machine) == pickle.dumps(expected)


def test_an_example_can_be_taken_back_after_stowing(working):
    working.click("header.read")
    before = working.machine.potentiometers.positions
    working.teach("3", SEVEN)
    working.click("header.learn")
    working.click("header.read")
    working.console.teaching.delete(working.machine.drawings[0])
    assert (working.machine.potentiometers.positions == before).all()


def test_an_activity_that_is_taken_up_meanwhile_is_left_alone(working, monkeypatch):
    def slowly(parts, folder, stowed=stowing.stowed):
        moved = stowed(parts, folder)
        copied.set()
        assert changed.wait(60)
        return moved

    copied, changed = threading.Event(), threading.Event()
    working.click("header.teach")
    working.click("header.learn")
    monkeypatch.setattr(stowing, "stowed", slowly)
    working.console.choose("teach")
    assert copied.wait(60)
    working.console.choose("learn")
    working.session.zero()
    changed.set()
    working.settle()
    assert not rack(working.session.activity).any()


def test_a_full_or_missing_disk_leaves_it_in_memory(tmp_path, monkeypatch):
    machine = mark1.Machine.from_preset("1960", "ab")
    assert stowing.stowed(machine, tmp_path / "missing") is machine
    monkeypatch.setattr(stowing, "LEFT_FREE", 2**70)
    assert stowing.stowed(machine, tmp_path) is machine


def test_a_stowed_run_holds_nothing_of_the_old_one_but_its_rule(tmp_path):
    deck = sensors.figures.BUILT_IN["marks"](0)[:40]
    machine = mark1.Machine.from_preset("modern", deck.classes, units=256)
    machine.use_rule(lambda seen, machine: None)
    training = mark1.Training(machine, deck)
    training.step()
    twin = stowing.stowed(training, tmp_path)
    old = weakref.ref(training.deck), weakref.ref(training.machine)
    rule = machine.rule
    del deck, machine, training
    gc.collect()
    assert twin.machine.rule is rule and is_mapped(twin.deck.ink)
    assert [thing() for thing in old] == [None, None]
