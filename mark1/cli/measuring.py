"""`mark1 test` and `mark1 check`."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import mark1
from mark1.cli.decks import DataArgument, GridOption, LabelColumnOption, LabelsOption, read_deck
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
from mark1.files import check_writable, replacing

if TYPE_CHECKING:
    from mark1.checking import Finding
    from mark1.machine.evaluation import Evaluation
    from sensors.deck import Deck

SheetOption = Annotated[
    Path | None,
    typer.Option("--contact-sheet", metavar="PNG", help="Draw the slides that are named."),
]

_WIDEST_TABLE = 30
"""With more classes than this, only the commonest confusions are listed."""
_MOST_NAMED, _MOST_DRAWN = 100, 1200


def test(
    source: MachineArgument,
    data: DataArgument,
    sheet: SheetOption = None,
    as_json: JsonOption = False,
    labels: LabelsOption = None,
    label_column: LabelColumnOption = None,
    grid: GridOption = None,
) -> None:
    """Measure a machine on a deck, and name what it misreads."""
    explain_compiling()
    machine = mark1.load(source)
    if sheet:
        check_writable(sheet, ".png")
    deck = read_deck(data, "test", labels, label_column=label_column, grid=grid)
    with progress_bar("Testing") as report:
        result = machine.evaluate(deck, report)
    count, right = result.count + len(deck.unreadable), result.count - len(result.misread)
    wrong, places = deck.take(result.misread), result.misread.tolist()
    answers = [(*result.classes, None)[answer] for answer in result.answers[places]]
    misread = [
        {"file": slide.file, "place": place, "label": slide.label, "answer": answer}
        for slide, place, answer in zip(wrong, places, answers, strict=True)
    ]
    if sheet:
        heading = f"Misread: {len(wrong):,} of {result.count:,}, as label → answer"
        _draw(sheet, deck, places, [answer or "?" for answer in answers], heading)
    if as_json:
        figures = {"accuracy": right / count, "count": count, "preset": machine.preset}
        figures |= {"classes": result.classes, "confusion": result.confusion.tolist()}
        print(json.dumps(figures | {"misread": misread, "unreadable": deck.unreadable}))
    else:
        for slide, place, answer in zip(wrong, places[:_MOST_NAMED], answers, strict=False):
            verdict = "got no answer" if answer is None else f"read as {answer}"
            print(printable(f"{_name(deck, place)}: {slide.label} {verdict}"))
        if len(wrong) > _MOST_NAMED:
            print(f"and {len(wrong) - _MOST_NAMED:,} more, which --json lists")
        _print_confusion(result)
        lost = f", of which {len(deck.unreadable):,} could not be read" if deck.unreadable else ""
        share = f"{right / count:.2%} ({right:,} of {count:,}{lost})"
        print(printable(f"Accuracy {share}, preset {machine.preset}"))
    raise typer.Exit(1 if deck.unreadable else 0)


def check(
    data: DataArgument,
    sheet: SheetOption = None,
    as_json: JsonOption = False,
    labels: LabelsOption = None,
    label_column: LabelColumnOption = None,
    grid: GridOption = None,
) -> None:
    """Find a deck's mislabelled, duplicated and blank examples."""
    from mark1.checking import check_deck
    from mark1.machine.cabinets import quoted

    explain_compiling(learning=True)
    if sheet:
        check_writable(sheet, ".png")
    deck = read_deck(data, "train", labels, label_column=label_column, grid=grid, keep_blanks=True)
    with progress_bar("Checking") as report:
        findings, unchecked = check_deck(deck, report)
    by_reason = defaultdict(list)
    for name, reason in unchecked.items():
        by_reason[reason].append(name)
    unjudged = [f"{quoted(names)}: {reason}" for reason, names in by_reason.items()]
    note_some("could not check the labels of", unjudged)
    problems = Counter(finding.problem for finding in findings)
    counts = ", ".join(f"{count:,} {problem}" for problem, count in problems.items())
    summary = (
        f"{counted(len(deck), 'slide')}: {f'probably {counts}' if counts else 'nothing found'}"
    )
    if sheet:
        remarks = [each.suggested or each.problem.replace("duplicate", "copy") for each in findings]
        _draw(sheet, deck, [finding.place for finding in findings], remarks, summary)
    if as_json:
        print(json.dumps([finding._asdict() for finding in findings]))
    else:
        for finding in findings:
            print(printable(f"{_name(deck, finding.place)}: {_in_words(finding, deck)}"))
        print(summary)
    raise typer.Exit(1 if deck.unreadable else 0)


def _name(deck: Deck, place: int) -> str:
    return deck[place].file or f"slide {place + 1}"


def _in_words(finding: Finding, deck: Deck) -> str:
    words = [] if finding.copy_of is None else [f"the same as {_name(deck, finding.copy_of)}"]
    if finding.suggested is not None:
        words.insert(0, f"labelled {finding.label}, but looks like {finding.suggested}")
    return "; ".join(words) or finding.problem


def _draw(path: Path, deck: Deck, places: list[int], remarks: list[str], heading: str) -> None:
    """Write a contact sheet of some slides, each above its label, a remark and its name."""
    from sensors.tiles import sheet_of, slide_tile

    slides = [deck[place] for place in places[:_MOST_DRAWN]]
    captions = [
        (f"{slide.label}", f"→ {remark}", Path(_name(deck, place)).stem.removeprefix("slide "))
        for slide, place, remark in zip(slides, places, remarks, strict=False)
    ]
    heading += f"; the first {_MOST_DRAWN:,}" if len(places) > _MOST_DRAWN else ""
    tiles = [slide_tile(slide.ink, slide.is_retina) for slide in slides]
    picture = sheet_of(tiles, captions, [heading])
    with replacing(path, ".png") as file:
        picture.save(file, "PNG")
    note(f"Wrote {path}")


def _print_confusion(result: Evaluation) -> None:
    import numpy as np
    from rich import box
    from rich.console import Console
    from rich.table import Table

    names, counts = [*map(printable, result.classes), "(none)"], result.confusion
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    if len(result.classes) <= _WIDEST_TABLE:
        table.add_column("true \\ answer")
        for name in names:
            table.add_column(name, justify="right")
        for name, row in zip(names, counts, strict=False):
            table.add_row(name, *(str(count or ".") for count in row))
    else:
        for heading in ("true", "answer", "slides"):
            table.add_column(heading)
        mistakes = counts.copy()
        np.fill_diagonal(mistakes, 0)
        for true, answer in sorted(np.argwhere(mistakes), key=lambda at: -counts[tuple(at)])[:20]:
            table.add_row(names[true], names[answer], str(counts[true, answer]))
    if table.rows:
        Console(markup=False, emoji=False, highlight=False, width=10_000).print(table)
