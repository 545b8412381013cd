"""Everything that one run recorded, and the files made from it."""

from __future__ import annotations

import base64
import os
import platform
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import msgspec

from mark1.lab.folder import Folder
from mark1.lab.plot import Plot
from mark1.lab.records import Comparison, Expectation, Measurement, Note, Picture, Table, as_text
from mark1.lab.spreadsheet import csv_bytes

if TYPE_CHECKING:
    from mark1.machine.machine import Machine

Record = Plot | Picture | Table | Note | Measurement | Comparison | Expectation
Kind = TypeVar("Kind")


class _Exhibit(NamedTuple):
    """A record as the page shows it: its kind, and its files' contents by extension."""

    kind: str
    record: Any
    files: dict[str, bytes]


@dataclass(eq=False, repr=False)
class Report:
    """The outcome of a scenario. In a notebook it shows itself as its page.

    Attributes:
        seed: The seed of the run, or None for a sweep; `seeds` are those of its repeats.
        records: What was recorded, in order, apart from the measurements.
        machines: The preset and settings of each different machine trained.
    """

    name: str
    summary: str
    question: str
    parameters: dict[str, Any]
    seed: int | None
    seeds: list[int] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    measurements: dict[str, Measurement] = field(default_factory=dict)
    machines: list[dict[str, Any]] = field(default_factory=list)

    @property
    def expectations(self) -> list[Expectation]:
        """Every claim the script made."""
        return self._all(Expectation)

    @property
    def failures(self) -> list[str]:
        """The claims that did not hold."""
        return [expectation.claim for expectation in self.expectations if not expectation.met]

    @property
    def passed(self) -> bool:
        """Whether every claim held."""
        return not self.failures

    @property
    def verdict(self) -> str:
        """How many claims held, in words."""
        count = len(self.expectations)
        if not count:
            return "no expectations stated"
        return f"{count - len(self.failures)} of {count} expectation{'s' * (count > 1)} met"

    @property
    def comparisons(self) -> list[Comparison]:
        """Our results beside the published ones."""
        return self._all(Comparison)

    @property
    def plots(self) -> dict[str, Plot]:
        """The plots, by title."""
        return {plot.title: plot for plot in self._all(Plot)}

    @property
    def tables(self) -> dict[str, Table]:
        """The tables, by title."""
        return {table.title: table for table in self._all(Table)}

    @property
    def slides(self) -> list[Picture]:
        """The sheets of sample slides."""
        return [picture for picture in self._all(Picture) if picture.kind == "slides"]

    def note_machine(self, machine: Machine) -> None:
        """Keep `machine`'s settings for `results.json`, unless they are there already."""
        entry = {"preset": machine.preset, "settings": machine.settings}
        if entry not in self.machines:
            self.machines.append(entry)

    def results(self) -> dict[str, Any]:
        """What `results.json` holds. It has no times or dates, so equal runs give equal files."""
        return {
            "scenario": self.name,
            "summary": self.summary,
            "passed": self.passed,
            "seed": self.seed,
            "seeds": self.seeds,
            "parameters": self.parameters,
            "expectations": msgspec.to_builtins(self.expectations),
            "comparisons": msgspec.to_builtins(self.comparisons),
            "measurements": {
                name: {"mean": measurement.mean, "values": measurement.values}
                for name, measurement in self.measurements.items()
            },
            "plots": [_plot_results(plot) for plot in self._all(Plot)],
            "tables": msgspec.to_builtins(self._all(Table)),
            "machines": msgspec.to_builtins(self.machines),
            "versions": versions(),
        }

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the page, each picture and CSV, and `results.json`; return the page's path."""
        folder = Folder(path)
        exhibits = self._exhibits()
        for exhibit in exhibits:
            if exhibit.files:
                folder.add(exhibit.record.title, exhibit.files)
        return folder.write(self._html("page.html", exhibits), self.results())

    def _repr_html_(self) -> str:
        return self._html("article.html", self._exhibits())

    def __repr__(self) -> str:
        return f"<Report of {self.name}: {self.verdict}>"

    def _all(self, kind: type[Kind]) -> list[Kind]:
        return [record for record in self.records if isinstance(record, kind)]

    def _exhibits(self) -> list[_Exhibit]:
        exhibits = []
        for record in self.records:
            match record:
                case Plot():
                    exhibits.append(_Exhibit("plot", record, _files(record.data, png=record.png())))
                case Picture():
                    files = _files(record.data, **{record.format: record.image})
                    exhibits.append(_Exhibit(record.kind, record, files))
                case Table():
                    exhibits.append(_Exhibit("table", record, _files(record)))
                case Note():
                    exhibits.append(_Exhibit("note", record, {}))
        return exhibits

    def _html(self, template: str, exhibits: list[_Exhibit]) -> str:
        import jinja2

        templates = jinja2.Environment(
            loader=jinja2.PackageLoader("mark1.lab"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.filters["base64"] = lambda content: base64.b64encode(content).decode()
        templates.filters["text"] = as_text
        return templates.get_template(template).render(
            report=self, exhibits=exhibits, versions=versions()
        )


def versions() -> dict[str, str]:
    """The versions of everything that could bear on a result."""
    libraries = ("mark1", "numpy", "numba", "scipy", "pillow")
    return {name: version(name) for name in libraries} | {"python": platform.python_version()}


def _files(data: Table | None, **images: bytes) -> dict[str, bytes]:
    return images if data is None else images | {"csv": csv_bytes(data.columns, data.rows)}


def _plot_results(plot: Plot) -> dict[str, Any]:
    series = {name: curve._asdict() for name, curve in plot.curves().items()}
    return {"title": plot.title, "x": plot.x, "y": plot.y, "series": series}
