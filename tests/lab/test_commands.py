import json
import sys
import types
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from mark1 import lab
from mark1.cli import main

CLAIM = '''
    """Is it small?"""
    def run(lab, size: int = 1):
        open("ran", "w").close()
        lab.say("Looking")
        lab.measure("inverse", 1 / size)
        lab.expect(size < 5, "It is \\x1b[1msmall")
'''


@pytest.fixture
def command(script, monkeypatch, capsys):
    """Run `mark1` beside `mine.py`; give its exit status, output and errors."""
    script(CLAIM)

    def call(line):
        monkeypatch.setattr(sys, "argv", ["mark1", *line.split()])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return call


@pytest.fixture
def window(monkeypatch):
    launch = types.ModuleType("mark1.console.launch")
    monkeypatch.setitem(sys.modules, launch.__name__, launch)
    return launch


def test_scenarios_lists_a_line_each(command):
    status, out, _ = command("scenarios")
    assert status == 0
    assert [line.split(maxsplit=1) for line in out.splitlines()] == [
        [name, summary] for name, summary in lab.shipped().items()
    ]


def test_scenarios_describes_one_without_running_it(command):
    assert "Parameters: size=1" in command("scenarios mine.py")[1]
    assert not Path("ran").exists()


def test_run_takes_a_seed_and_parameters(command):
    status, out, errors = command("run mine.py size=2 --seed 7")
    assert (status, errors) == (0, "Looking\n")
    assert "inverse: 0.5" in out
    results = json.loads(Path("reports/mine/results.json").read_bytes())
    assert (results["seed"], results["parameters"]) == (7, {"size": 2})


def test_a_failed_expectation_gives_status_1_and_still_a_report(command):
    status, out, _ = command("run mine.py size=9 --out here")
    assert status == 1
    assert r"NOT MET  It is \x1b[1msmall" in out
    assert "not met" in Path("here/report.html").read_text(encoding="utf-8")


def test_an_error_gives_the_line_and_no_report(command):
    status, _, errors = command("run mine.py size=0")
    assert status == 2
    assert errors.endswith("mark1: mine.py, line 5: ZeroDivisionError: division by zero\n")
    assert not Path("reports").exists()


@pytest.mark.parametrize(
    "line",
    [
        "run mine.py --out mine.py",
        "run mine.py --out mine.py/below",
        "run mine.py --seed -1",
        "run mine.py size=1,2",
        "run mine.py colour=red",
        "sweep mine.py size=1,x",
        "sweep mine.py --out mine.py",
    ],
)
def test_an_unusable_call_is_refused_before_the_run(command, line):
    status, out, errors = command(line)
    assert (status, out, errors.count("\n")) == (2, "", 1)
    assert not Path("ran").exists()


@pytest.mark.parametrize(("size", "status"), [(1, 0), (9, 1), (0, 2)])
def test_a_watched_run_ends_as_an_unwatched_one(command, window, size, status):
    def watch(play):
        with ThreadPoolExecutor() as worker:
            worker.submit(play, lab.Observer())

    window.watch = watch
    watched = command(f"run mine.py size={size} --watch")
    assert watched[:2] == command(f"run mine.py size={size}")[:2]
    assert watched[0] == status


def test_closing_the_window_early_leaves_no_report(command, window):
    window.watch = lambda play: None
    assert "closed before the end" in command("run mine.py --watch")[2]
    assert not Path("reports").exists()


def test_sweep_fails_only_for_an_error_and_resumes(command):
    status, out, _ = command("sweep mine.py size=1,9 --seeds 2")
    assert status == 0
    assert "4 runs, 2 with an expectation not met" in out
    status, _, errors = command("sweep mine.py size=0,1,9 --seeds 2")
    assert status == 1
    assert "kept: 4" in errors
    assert "size=0 seed=1: mine.py, line 5" in errors
    assert len(Path("reports/mine-sweep/sweep.csv").read_bytes().splitlines()) == 7
