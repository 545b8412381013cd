"""What the window offers to a view."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from mark1.console.kit.dialogs import Dialog, Menu, Option
from mark1.console.operating.chores import Chores
from mark1.files import check_writable

if TYPE_CHECKING:
    from pathlib import Path

    from pygame import Rect

    from mark1.console.kit.controls import Control, Controls, Position
    from mark1.console.words import Words


class Stage:
    """Words, messages, dialogs and slow jobs.

    Attributes:
        pointer: Where the mouse is, in pixels, or None if it is away or a dialog is open.
        kiosk: Controls should suit fingers, and offer no files.
        touches: Rises with every click, drag and key press.
    """

    def __init__(self, words: Words, kiosk: bool = False) -> None:
        self.words = words
        self.kiosk = kiosk
        self.chores = Chores()
        self.pointer: Position | None = None
        self.message = ""
        self.warning = False
        self.dialog: Dialog | None = None
        self.stale = True
        self.closed = False
        self.touches = 0
        self.full_screen = False
        self.photograph_to: Path | None = None

    def say(self, message: str, warning: bool = False) -> None:
        """Put a line in the message strip."""
        self.message, self.warning = message, warning

    def rebuild(self) -> None:
        """Have the view built again before the next frame."""
        self.stale = True

    def open(self, dialog: Dialog | None) -> None:
        """Show a dialog in place of any other."""
        self.dialog = dialog

    def toggle_full_screen(self) -> None:
        self.full_screen = not self.full_screen

    def photograph(self, path: Path) -> None:
        """Have the next frame written to a PNG file."""
        check_writable(path)
        self.photograph_to = path

    def menu_button(
        self,
        controls: Controls,
        rect: Rect,
        name: str,
        options: Callable[[], Sequence[Option]],
        text: Callable[[], str] | None = None,
        enabled: Callable[[], object] = lambda: True,
    ) -> Control:
        """Add a button that opens a menu."""

        def drop_down() -> None:
            self.open(Menu(self, rect, options()))

        return controls.button(rect, name, drop_down, text=text, icon="menu", enabled=enabled)
