"""The drawing pad, which also shows the current slide, and the keys that teach."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

import pygame
from pygame import Rect, Surface

from mark1.console.cabinets.cabinet import Cabinet, Probe
from mark1.console.kit import palette as p
from mark1.console.kit.canvas import Canvas
from mark1.console.kit.controls import Control, Controls, Position
from mark1.console.kit.dialogs import Option, Prompt
from mark1.console.kit.view import Key

if TYPE_CHECKING:
    from mark1.console.kit.stage import Stage
    from mark1.console.operating.session import Session
    from mark1.console.operating.teaching import Teaching


class Pad(Cabinet):
    def __init__(
        self, stage: Stage, session: Session, probe: Probe, teaching: Teaching | None
    ) -> None:
        super().__init__(stage, session, probe)
        self.teaching = teaching
        self._pictured: object = None

    def build(self, backdrop: Canvas, area: Rect, controls: Controls) -> None:
        grid, sketch = backdrop.grid, self.session.sketch
        inside = backdrop.panel(area, self.words("pad.title"))
        side = min(inside.width, inside.height * 0.6) / grid.scale
        paper, tools, rest = grid.rows(inside, side, self.key_height, None)
        paper = Rect(0, 0, paper.height, paper.height).move_to(center=paper.center)
        self.rect = backdrop.paper(paper)
        self._picture, self._pictured = Surface(self.rect.size), None
        controls.add(
            Control("pad.paper", self.rect, press=self._press, drag=self._drag, release=self._lift)
        )
        eraser, undo, clear = grid.cells(tools, 3, 1, gap=4)
        button = partial(controls.button, size=self.key_size)
        button(eraser, "pad.eraser", self._toggle_eraser, lit=lambda: sketch.erasing)
        button(undo, "pad.undo", self.undo, enabled=lambda: sketch.can_undo)
        button(clear, "pad.clear", self.clear)
        if self.teaching and self.session.bench:
            self._build_classes(backdrop, rest, controls, self.teaching)
        else:
            backdrop.paragraph(rest, self.words("pad.about"), 13, p.FAINT, "centre")

    def keys(self) -> list[Key]:
        return [
            Key("c", "keys.clear", self.clear),
            Key("e", "keys.eraser", self._toggle_eraser),
            Key("ctrl+z", "keys.undo", self.undo),
        ]

    def clear(self) -> None:
        self.session.sketch.clear()
        self.session.sketch.erasing = False
        self.session.sketch_changed()

    def undo(self) -> None:
        self.session.sketch.undo()
        self.session.sketch_changed()

    def ask_for_class(self) -> None:
        if self.teaching and self.session.editable:
            title, question = self.words("pad.new_class_title"), self.words("pad.new_class_hint")
            self.stage.open(Prompt(self.stage, title, question, "", self.teaching.add_class))

    def draw(self, canvas: Canvas) -> None:
        session, grid = self.session, canvas.grid
        viewing = session.viewing
        page = session.sketch.ink if session.on_pad or not viewing else viewing.page
        if self._pictured is not page:
            Canvas(self._picture, grid).ink(self._picture.get_rect(), page)
            self._pictured = page
        canvas.surface.blit(self._picture, self.rect)
        head, _, foot = grid.rows(grid.inset(self.rect, 4, 0), 18, None, 22)
        if not session.on_pad:
            canvas.text(head, self.words("pad.slide"), 9.5, p.INK_FAINT, face="plate")
            canvas.slab(grid.inset(foot, 30, 1), p.lighter(p.AMBER, 0.3), p.AMBER, 10)
            canvas.text(
                grid.inset(foot, 36, 0), self.words("pad.invite"), 13, p.INK, "centre", "bold"
            )
        elif viewing is None and not page.any():
            canvas.text(self.rect, self.words("pad.invite"), 22, p.INK_FAINT, "centre")

    def _build_classes(
        self, backdrop: Canvas, area: Rect, controls: Controls, teaching: Teaching
    ) -> None:
        grid, machine = backdrop.grid, self.session.machine
        caption, room = grid.rows(area, 18, None, gap=3)
        backdrop.text(caption, self.words("pad.teach"), 12.5, p.CREAM, "centre")
        if teaching.bench.deck is None and not self.stage.kiosk:
            room, foot = grid.rows(room, None, self.key_height, gap=4)
            controls.button(foot, "pad.new_class", self.ask_for_class, enabled=self._editable)
        names = [self.words.class_name(label) for label in machine.classes]
        longest = min(max(map(len, names)), 9)
        most_across = max(2, int(room.width / grid(22 + 8 * longest)))
        most_down = max(1, int(room.height / grid(self.key_height - 3)))
        count = min(len(names), most_across * most_down)
        down = max(math.ceil(count / most_across), min(2, most_down, math.ceil(count / 3)))
        room.height = min(room.height, grid(down * 90))
        cells = grid.cells(room, math.ceil(count / down), down, gap=4)
        options = [
            Option(name, partial(teaching.teach, label), self.words("pad.class_tip", name=name))
            for label, name in zip(machine.classes, names, strict=True)
        ]
        if count < len(options):
            self.stage.menu_button(controls, cells[-1], "pad.more", lambda: options[count - 1 :])
        size = min(22 if longest < 3 else 15, cells[0].height / grid.scale * 0.55)
        for cell, option in zip(cells, options[: count - (count < len(options))], strict=False):
            controls.button(
                cell,
                "class." + option.text,
                option.action,
                text=option.text,
                tip=option.tip,
                enabled=self._editable,
                cream=True,
                size=size,
            )

    def _editable(self) -> bool:
        return self.session.editable

    def _toggle_eraser(self) -> None:
        self.session.sketch.erasing = not self.session.sketch.erasing

    def _point(self, position: Position) -> tuple[float, float]:
        rect = self.rect
        return (position[0] - rect.left) / rect.width, (position[1] - rect.top) / rect.height

    def _press(self, position: Position, button: int) -> None:
        session, sketch = self.session, self.session.sketch
        rubbing = sketch.erasing or button == pygame.BUTTON_RIGHT
        if rubbing and session.viewing and not session.on_pad:
            sketch.replace(session.viewing.page)
        elif session.sketch_is_spent and not rubbing:
            sketch.clear()
        sketch.begin(self._point(position), rubbing)
        session.sketch_changed()

    def _drag(self, position: Position) -> None:
        self.session.sketch.extend(self._point(position))
        self.session.sketch_changed()

    def _lift(self) -> None:
        self.session.sketch.end()
        self.session.sketch_changed()
