"""`mark1 open`."""

from pathlib import Path
from typing import Annotated

import typer


def open_(
    machine: Annotated[
        str | None,
        typer.Argument(
            metavar="[MACHINE]",
            help="A .mark1 file, digits or shapes. By default a new 1960 machine.",
        ),
    ] = None,
    kiosk: Annotated[
        bool, typer.Option("--kiosk", help="Full screen for a museum, with no file access.")
    ] = False,
    screenshot: Annotated[
        Path | None, typer.Option(metavar="PNG", help="Draw the ready window to a file and exit.")
    ] = None,
    words: Annotated[
        Path | None, typer.Option(metavar="TOML", help="A translation of the window's words.")
    ] = None,
) -> None:
    """Open the simulator's window."""
    from mark1.console.launch import open_window

    open_window(machine, kiosk=kiosk, screenshot=screenshot, words=words)
