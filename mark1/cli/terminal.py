"""What the commands share: arguments, notes and progress on standard error, and safe text."""

import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Annotated, Any, TextIO

import typer

MachineArgument = Annotated[
    str,
    typer.Argument(metavar="MACHINE", help="A .mark1 file, or digits, capitals or shapes."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]

_MOST_LISTED = 10
_PATIENCE = 0.3
"""Seconds of work before a progress bar appears."""
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Expendable:
    """A stream of remarks, whose loss, as when its terminal is closed, never stops the work."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        with suppress(OSError):
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that no name can steer the terminal."""
    return _CONTROL.sub(lambda control: repr(control[0])[1:-1], text)


def note(line: str) -> None:
    """Print one line on standard error."""
    print(printable(line), file=sys.stderr)


def note_some(heading: str, entries: Sequence[str]) -> None:
    """Note the first few entries, and how many more there are."""
    for entry in entries[:_MOST_LISTED]:
        note(f"{heading} {entry}")
    if len(entries) > _MOST_LISTED:
        note(f"{heading} {len(entries) - _MOST_LISTED:,} more")


def counted(count: int, noun: str) -> str:
    """Such as "1 picture" or "1,200 pictures"."""
    ending = "" if count == 1 else "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{ending}"


@contextmanager
def progress_bar(title: str, wanted: bool = True) -> Iterator[Callable[..., None]]:
    """Give `report(done, total, remark="")`, which draws a bar for slow work on a terminal."""
    due = time.monotonic() + _PATIENCE if wanted and sys.stderr.isatty() else float("inf")
    bar = None

    def report(done: int, total: int, remark: str = "") -> None:
        nonlocal bar
        if time.monotonic() < due:
            return
        if bar is None:
            from rich.console import Console
            from rich.progress import Progress, TextColumn

            columns = (*Progress.get_default_columns(), TextColumn("{task.fields[remark]}"))
            console = Console(stderr=True)
            bar = Progress(*columns, console=console, transient=True, redirect_stdout=False)
            bar.add_task(title, completed=done, total=total, remark=remark)
            shown.enter_context(bar)
        bar.update(bar.task_ids[0], completed=done, total=total, remark=remark)

    with ExitStack() as shown:
        yield report


def explain_compiling(learning: bool = False) -> None:
    """Shorten a first run's pause and, if a person is watching, say what it is for."""
    from mark1.machine.first_run import share_compiling

    def explain() -> None:
        if sys.stderr.isatty():
            note("Compiling for this computer; later runs will be quicker")

    share_compiling(("motors" if learning else "camera", "answers"), explain)
