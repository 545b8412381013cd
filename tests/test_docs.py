"""The manual's examples run, and its tables agree with the code."""

import re
from pathlib import Path

import pytest
from msgspec import structs
from PIL import Image

from mark1.machine.settings import PRESETS
from sensors.figures import pen_digits

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda p: p.name)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    deck = pen_digits(4)
    for number, (ink, label) in enumerate(zip(deck.ink, deck.labels, strict=True)):
        Path("my-drawings", label).mkdir(parents=True, exist_ok=True)
        Image.fromarray(255 - ink).save(f"my-drawings/{label}/{number}.png")
    Image.fromarray(255 - deck.ink[deck.labels.index("7")]).save("seven.png")
    names = {"__name__": "example"}
    for example in examples(page):
        exec(compile(example, page.name, "exec"), names)
    assert len(names) > 2


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_table_of_constants_gives_every_setting_with_its_true_values():
    rows = re.findall(
        r"^\| `(\w+)` \|[^|]*\| ([^|]*) \| ([^|]*) \|",
        (ROOT / "docs/hardware.md").read_text(encoding="utf-8"),
        re.M,
    )
    documented = {name: values for name, *values in rows}
    for name in structs.asdict(PRESETS["modern"]):
        values = [getattr(PRESETS[preset], name) for preset in ("1960", "modern")]
        written = [f"{value:g}" if isinstance(value, float) else str(value) for value in values]
        assert documented[name] == [text.replace("None", "none") for text in written], name
