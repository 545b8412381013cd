import textwrap

import pytest


@pytest.fixture
def script(tmp_path, monkeypatch):
    """Write a scenario into an empty working folder, and give its path."""
    monkeypatch.chdir(tmp_path)

    def write(text, name="mine.py"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def learning(script):
    """A scenario that trains real machines, with noise so that every seed tells."""
    return script('''
        """Can it learn letters?

        The question.
        """
        import mark1, sensors

        def run(lab, units: int = 64, noise: float = 0.3):
            deck = sensors.load_deck("letters")
            lab.slides(deck)
            curve = lab.plot("Learning", "pass", "accuracy", percent=True)
            for seed in lab.seeds(2):
                lab.say("A new machine")
                machine = mark1.Machine.from_preset(
                    "1960", deck.classes, seed=seed, units=units, photocell_noise=noise
                )
                history = lab.train(machine, deck, epochs=3).history
                curve.add([1, 2, 3], [done.accuracy for done in history])
                lab.measure("travel", abs(machine.potentiometers.positions).sum())
            lab.expect(lab.mean("travel") > 0, "The motors turn")
    ''')
