"""`mark1 train`."""

from __future__ import annotations

import os
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import mark1
from mark1.cli.decks import DataArgument, GridOption, LabelColumnOption, LabelsOption, read_deck
from mark1.cli.describing import camera_lines
from mark1.cli.terminal import (
    counted,
    explain_compiling,
    note,
    note_some,
    printable,
    progress_bar,
)
from mark1.files import beside, check_writable, read_toml, stamp, uninterrupted
from sensors.support.errors import InputError

if TYPE_CHECKING:
    from mark1.machine.machine import Machine
    from mark1.machine.training import Training
    from sensors.deck import Deck


def train(
    data: DataArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The .mark1 file to write.")
    ],
    preset: Annotated[
        str | None, typer.Option(metavar="P", help="1960, modern (the default) or large.")
    ] = None,
    units: Annotated[int | None, typer.Option(metavar="N", help="How many A-units.")] = None,
    epochs: Annotated[
        int | None,
        typer.Option(metavar="N", help="The most passes. By default, more for a smaller deck."),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", help="Picks the wiring, order and jitter (default 0)."),
    ] = None,
    framing: Annotated[
        str | None,
        typer.Option(metavar="F", help="auto (chosen from the deck, the default), full or off."),
    ] = None,
    jitter: Annotated[
        float | None,
        typer.Option(metavar="X", help="Times the usual jitter; 0 for none. By default chosen."),
    ] = None,
    settings: Annotated[
        Path | None,
        typer.Option(metavar="TOML", help="A file of changes to the preset's settings."),
    ] = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="MACHINE", help="Go on training this machine.")
    ] = None,
    rule: Annotated[
        Path | None,
        typer.Option(metavar="PY", help="Reinforce by this file's function rule(seen, machine)."),
    ] = None,
    labels: LabelsOption = None,
    label_column: LabelColumnOption = None,
    grid: GridOption = None,
) -> None:
    """Train a machine on a deck, and save it."""
    from mark1.machine.own_rule import load_rule
    from mark1.machine.saving import losing_work

    explain_compiling(learning=True)
    options: dict[str, Any] = {"preset": preset, "seed": seed, "units": units, "epochs": epochs}
    options |= {"framing": framing, "jitter": jitter}
    changes = read_toml(settings) if settings else {}
    changes |= {name: value for name, value in options.items() if value is not None}
    this_run = {name: changes.pop(name) for name in changes.keys() & {"epochs", "jitter"}}

    # The output, the settings and the rule are checked before the deck is read.
    found = stamp(output) or "nothing"
    earlier = _adjusted(start, changes) if start else None
    check_writable(output, losing_work(earlier.drawings if earlier else ()))
    build = (lambda _: earlier) if earlier else _builder(changes)
    mark1.Settings().changed(**this_run)
    own_rule = load_rule(rule) if rule else None
    deck = read_deck(data, "train", labels, output.parent, label_column=label_column, grid=grid)
    machine = build(deck.classes)
    machine.use_rule(own_rule)
    deck = machine.with_drawings(deck)
    for name in deck.classes:
        if name not in machine.classes:
            machine.add_class(name)
            note(f"Added the class {name}")

    note(f"Training on {counted(len(deck), 'slide')} in {counted(len(deck.classes), 'class')}")
    began = time.perf_counter()
    run, saved = _train_and_save(machine, deck, this_run, output, found)

    last = run.history[-1]
    print(f"Preset {machine.preset}, {machine.settings.units:,} A-units")
    print(*map(printable, camera_lines(machine)), sep="\n")
    print(f"Stopped after {time.perf_counter() - began:.1f} s because {run.stopped}")
    corrections = counted(last.corrections, "correction")
    print(f"The last pass read {last.accuracy:.2%} rightly, with {corrections}")
    note_some("Warning:", run.warnings)
    print(printable(f"Saved {saved}"))
    raise typer.Exit(1 if deck.unreadable or saved != output else 0)


def _builder(changes: dict[str, Any]) -> Callable[[Sequence[str]], Machine]:
    """Check the settings now, and give what builds the machine once its classes are known."""
    from mark1.machine.settings import preset_settings

    preset, seed = str(changes.pop("preset", "modern")), changes.pop("seed", 0)
    preset_settings(preset, **changes)
    return partial(mark1.Machine.from_preset, preset, seed=seed, **changes)


def _adjusted(start: str, changes: dict[str, Any]) -> Machine:
    if changes.keys() & {"preset", "seed"}:
        raise InputError("--from keeps the machine's own preset and seed; leave those out")
    machine = mark1.load(start)
    machine.adjust(**changes)
    return machine


def _train_and_save(
    machine: Machine, deck: Deck, this_run: dict[str, Any], output: Path, found: str
) -> tuple[Training, Path]:
    """Once anything is learned, a request to stop waits for the end of a batch, and for a save."""
    with ExitStack() as until_saved, progress_bar("Training") as report:
        requests: list[int] | None = None

        def keep(how: str) -> None:
            other = beside(output, "interrupted-", 1) if stamp(output) else output
            path = _save_somewhere(machine, other, "nothing")
            note(f"{how}. What was learned is in {path}; go on from it with --from")

        def after_batch(run: Training) -> None:
            nonlocal requests
            if requests is None:
                requests = until_saved.enter_context(uninterrupted())
            if requests and not run.done:
                keep("Interrupted")
                raise KeyboardInterrupt
            passes = run.history
            remark = f"pass {len(passes):,}: {passes[-1].accuracy:.1%}" if passes else ""
            report(run.shown, run.total, remark)

        run = mark1.Training(machine, deck, **this_run)
        try:
            run.advance(run.total, after_batch)
        except Exception:  # Such as a slip in the user's own rule.
            if run.shown:
                keep("Stopped")
            raise
        saved = _save_somewhere(machine, output, found)
        if requests:
            note(f"Training had finished, and is saved in {saved}")
    return run, saved


def _save_somewhere(machine: Machine, path: Path, found: str) -> Path:
    """Save at `path` or, if that can no longer be written, in the nearest place that can."""
    try:
        return machine.save(path, expected=found)
    except InputError as error:
        for folder in (path.parent, "", os.path.expanduser("~"), tempfile.gettempdir()):  # noqa: PTH111
            with suppress(InputError):
                saved = machine.save(beside(Path(folder, path.name), "rescued-", 1))
                note(f"mark1: {error}; the machine is in {saved} instead")
                return saved
        raise
