"""`mark1 classify`."""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple, TypeAlias

import typer

import mark1
from mark1.cli.tables import CsvOption, check_table, write_table
from mark1.cli.terminal import (
    JsonOption,
    MachineArgument,
    counted,
    explain_compiling,
    note,
    note_some,
    printable,
    progress_bar,
)
from sensors.support.errors import InputError

if TYPE_CHECKING:
    from mark1.machine.machine import Machine
    from mark1.machine.showing import Showing
    from sensors.readers.listing import ListedFile

_BATCH, _BATCH_BYTES = 1024, 2**22
"""The files answered together. Large ones go in smaller batches, so that answers keep coming."""
_FEW = 10
"""More answers than this are summed up."""


class _Answer(NamedTuple):
    """A row of the CSV file, and an entry of the JSON."""

    file: str
    label: str | None = None
    unsure: bool = True
    confidence: float | None = None
    reason: str | None = None
    runner_up: str | None = None
    margin: float | None = None
    error: str | None = None


_Entry: TypeAlias = "ListedFile | _Answer"
"""A picture to read, or the answer for a path that gave none."""


def classify(
    source: MachineArgument,
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH...", help="Pictures of one figure each, or folders or zips of them."
        ),
    ],
    csv: CsvOption = None,
    sort_into: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Copy the pictures into a folder for each answer."),
    ] = None,
    as_json: JsonOption = False,
    show: Annotated[bool, typer.Option("--show", help="Show what the retina saw.")] = False,
) -> None:
    """Say what each picture shows."""
    explain_compiling()
    machine = mark1.load(source)
    prints = as_json or show or not (csv or sort_into)
    answers: list[_Answer] = []
    with ExitStack() as stack:
        entries = [entry for path in paths for entry in _listed(path, source, stack)]
        if not prints and not _files(entries):
            raise InputError(_errors(entries)[0])
        sorter = None
        if sort_into and _files(entries):
            from mark1.cli.sorting import Sorter

            sorter = Sorter(sort_into, machine.classes, paths, _files(entries))
            if earlier := sorter.earlier:
                note(f"skipped {counted(len(earlier), 'picture')} already in {sort_into}")
                entries = [e for e in entries if isinstance(e, _Answer) or e.name not in earlier]
        if csv:
            check_table(csv, _Answer._fields)
        report = stack.enter_context(progress_bar("Reading", not (prints and sys.stdout.isatty())))
        for entry, answer, seen in _answered(machine, entries):
            answers.append(answer)
            if answer.error:
                note(f"mark1: {answer.error}")
            if sorter and seen and not isinstance(entry, _Answer):
                sorter.copy(entry, seen)
            retina = _drawn(seen) if show and seen else []
            if as_json:
                record = answer._asdict() | ({"retina": retina} if retina else {})
                sys.stdout.write(("[" if len(answers) == 1 else ",\n ") + json.dumps(record))
            elif prints and seen:
                lines = printable(f"{answer.file}: {_verdict(answer)}"), *retina, ""
                sys.stdout.write("\n".join(lines))
            report(len(answers), len(entries))
    if csv:
        write_table(csv, _Answer._fields, answers)
    if as_json:
        print("]")
    _sum_up(answers, source, [csv, sort_into], note if prints else _say)
    raise typer.Exit(1 if _errors(answers) else 0)


def _listed(path: str, source: str, stack: ExitStack) -> list[_Entry]:
    """The pictures at a path, which stay open with `stack`, and the answers for what cannot be."""
    from sensors.loading import open_pictures

    try:
        listing = stack.enter_context(open_pictures(path))
    except InputError as error:
        return [_Answer(path, error=str(error))]
    note_some("skipped", listing.skipped)
    if path.lower().endswith(".pdf") or any(".pdf: " in it.lower() for it in listing.skipped):
        note(f"For PDFs, use: mark1 read {source} FILE.pdf")
    failed = [_Answer(f.rsplit(": ", 1)[0], error=f"cannot read {f}") for f in listing.unreadable]
    return [*listing.files, *failed]


def _answered(
    machine: Machine, entries: Sequence[_Entry]
) -> Iterator[tuple[_Entry, _Answer, Showing | None]]:
    """Each entry with its answer, in order. Only two batches are in memory at a time."""
    from sensors.readers.picture_files import read_files
    from sensors.support.prefetch import behind

    reading = read_files(_files(entries))

    def classified(job: tuple[Sequence[_Entry], list]) -> tuple[Sequence[_Entry], Iterator]:
        batch, slides = job
        showings = iter(machine.classify_many([s for s in slides if not isinstance(s, str)]))
        return batch, (s if isinstance(s, str) else next(showings) for s in slides)

    jobs = ((batch, list(islice(reading, len(_files(batch))))) for batch in _batches(entries))
    for batch, results in behind(classified, jobs):
        for entry in batch:
            if isinstance(entry, _Answer):
                yield entry, entry, None
            elif isinstance(seen := next(results), str):
                error = f"cannot read {entry.name}: {seen}"
                yield entry, _Answer(entry.name, error=error), None
            else:
                yield entry, _answer(entry.name, seen), seen


def _batches(entries: Sequence[_Entry]) -> Iterator[Sequence[_Entry]]:
    start = size = 0
    for stop, entry in enumerate(entries, 1):
        size += 0 if isinstance(entry, _Answer) else entry.size
        if stop - start == _BATCH or size > _BATCH_BYTES or stop == len(entries):
            yield entries[start:stop]
            start, size = stop, 0


def _files(entries: Sequence[_Entry]) -> list[ListedFile]:
    return [entry for entry in entries if not isinstance(entry, _Answer)]


def _errors(entries: Sequence[_Entry]) -> list[str]:
    return [entry.error for entry in entries if isinstance(entry, _Answer) and entry.error]


def _answer(file: str, seen: Showing) -> _Answer:
    confidence, margin = round(seen.confidence, 4), round(seen.margin, 3)
    return _Answer(file, seen.label, seen.unsure, confidence, seen.reason, seen.runner_up, margin)


def _drawn(seen: Showing) -> list[str]:
    return ["".join("##" if lit else ". " for lit in row) for row in seen.retina]


def _verdict(answer: _Answer) -> str:
    if answer.label is None:
        return f"no answer ({answer.reason})" if answer.reason else "no answer"
    doubt = "unsure, " if answer.unsure else ""
    rival = "" if answer.runner_up is None else f", runner-up {answer.runner_up}"
    figures = f"margin {answer.margin:.1f}{rival}, confidence {answer.confidence:.2f}"
    return f"{answer.label} ({doubt}{figures})"


def _say(line: str) -> None:
    print(printable(line))


def _sum_up(
    answers: Sequence[_Answer],
    source: str,
    outputs: Sequence[Path | None],
    say: Callable[[str], None],
) -> None:
    kinds = Counter(map(_kind, answers))
    if any(outputs) or len(answers) > _FEW:
        counts = ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common())
        say(f"{counted(len(answers), 'picture')}: {counts}")
    for output in filter(None, outputs):
        say(f"Wrote {output}")
    if kinds["several figures"]:
        note(f"For pictures of several figures, use: mark1 read {source} PICTURE")


def _kind(answer: _Answer) -> str:
    if answer.error:
        return "unreadable"
    return answer.reason or ("unsure" if answer.unsure else "sure")
