import shlex
import sys

import pytest
from PIL import Image

from mark1 import cli
from mark1.machine import first_run
from sensors.figures import marks


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Runs `mark1` in a folder that holds `drawn/`, and gives (status, output, errors)."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "_collect_garbage_later", lambda: None)
    monkeypatch.setattr(first_run, "share_compiling", lambda *_: None)
    deck = marks().split(6)[0]
    for number, (ink, label) in enumerate(zip(deck.ink, deck.labels, strict=True)):
        (tmp_path / "drawn" / label).mkdir(parents=True, exist_ok=True)
        Image.fromarray(255 - ink).save(f"drawn/{label}/{number}.png")
        Image.fromarray(255 - ink).save(f"{label}.png")

    def run(line):
        monkeypatch.setattr(sys, "argv", ["mark1", *shlex.split(line)])
        with pytest.raises(SystemExit) as ending:
            cli.main()
        return ending.value.code, *capsys.readouterr()

    return run
