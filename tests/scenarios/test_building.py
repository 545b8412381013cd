"""The scripts that rebuild the shipped machines, at a fraction of their size."""

import mark1
from mark1 import lab


def rebuilt(name, folder, **parameters):
    path = folder / "built.mark1"
    assert lab.Scenario.find(f"build_{name}").run({"save": str(path), **parameters}, 0).passed
    built, shipped = mark1.load(path), mark1.load(name)
    assert built.classes == shipped.classes
    assert built.settings.changed(units=shipped.settings.units) == shipped.settings
    return built


def test_shapes_is_rebuilt_from_generated_strokes(tmp_path):
    assert rebuilt("shapes", tmp_path, units=4096, drawn=1000).slides_shown == 3000 * 40


def test_digits_is_rebuilt_from_mnist_and_generated_strokes(tmp_path, data):
    machine = rebuilt("digits", tmp_path, data=str(data / "mnist"), units=8192, drawn=100, passes=3)
    assert machine.slides_shown == 61_000 * 3
