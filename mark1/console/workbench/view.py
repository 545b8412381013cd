"""The workbench: its layout, its pointer and its keys."""

from functools import partial
from pathlib import Path

import pygame
from pygame import Rect

from mark1.console.kit import palette as p
from mark1.console.kit.canvas import Canvas
from mark1.console.kit.controls import Control, Controls, Position
from mark1.console.kit.dialogs import Option
from mark1.console.kit.view import Chart, Key, View
from mark1.console.window import Window
from mark1.console.workbench import readouts
from mark1.console.workbench.instruments import Instruments
from mark1.console.workbench.plane import Plane, marker
from mark1.console.workbench.setting_up import SettingUp
from mark1.console.workbench.state import SPEEDS, WorkbenchState

ERASER = -1
DESK, ROOM_FOR_DESK = 500, 1100
"""The width of the desk, and the least in which it fits under the plane alone."""
TABLE_SUFFIXES = (".csv", ".tsv", ".txt")


class Workbench(View):
    """A model of the lineage learns points on a plane, a step at a time."""

    least = (700, 360)

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.state = WorkbenchState(window)
        self.pen = 0
        self._setting_up = SettingUp(self.state)
        self._built_for: object = None
        self._dragged: int | None = None
        self._grasped = self.state.sheet
        self.instruments = Instruments(self.state)
        self.guide: View | None = None
        """A scenario's panel, which takes the place of the choice of points."""

    def build(self, backdrop: Canvas, area: Rect, controls: Controls) -> None:
        grid = backdrop.grid
        self._built_for = self._layout_needs()
        width, height = area.width / grid.scale, area.height / grid.scale
        if height > width:
            top, instruments = grid.rows(area, None, 0.48 * height)
            left, middle = grid.columns(top, 224, None)
            plane, desk = grid.rows(middle, None, 60)
        elif width < ROOM_FOR_DESK:
            left, right = grid.columns(area, 204, None)
            top, desk = grid.rows(right, None, 54)
            plane, instruments = grid.columns(top, None, None)
        else:
            across = max(DESK, min(height - 116, 0.42 * width))
            left, middle, instruments = grid.columns(area, 224, across, None)
            plane, desk = grid.rows(middle, None, 60)
        self._setting_up.build(backdrop, left, controls, self.guide)
        self._build_plane(backdrop, plane, controls)
        self._build_desk(backdrop.panel(desk), controls)
        self.instruments.build(backdrop, instruments, controls)

    def update(self, seconds: float) -> bool:
        moving = self.state.update(seconds)
        if self._layout_needs() != self._built_for:
            self.window.rebuild()
        return moving

    def draw(self, canvas: Canvas) -> None:
        state, trial = self.state, self.state.trial
        moment = state.sheet, trial, trial and trial.model.steps
        draw_plane = partial(self.plane.draw, canvas, state.sheet, trial)
        self.instruments.paint(canvas, self.plane.rect, moment, draw_plane)
        self.instruments.draw(canvas)
        self._setting_up.draw(canvas)
        pace = "workbench.replay" if state.playing else "workbench.speed"
        canvas.text(self._speed, self.words(pace, value=SPEEDS[state.speed]), 12.5)

    def keys(self) -> list[Key]:
        state = self.state
        files = [
            Key("ctrl+o", "workbench.open", self._setting_up.ask_to_open),
            Key("ctrl+s", "workbench.save", self._setting_up.ask_to_save),
        ]
        return [
            Key("space", "workbench.run_key", state.run_or_pause),
            Key("s", "workbench.step_tip", partial(state.move, 1)),
            Key("b", "workbench.back_tip", partial(state.move, -1)),
            Key("r", "workbench.rewind_tip", partial(state.seek, 0)),
            Key("+", "workbench.faster", lambda: state.set_speed(state.speed + 1)),
            Key("-", "workbench.slower", lambda: state.set_speed(state.speed - 1)),
            Key("p", "workbench.next_pen", self._next_pen),
            Key("h", "workbench.test", state.toggle_test_points),
            Key("c", "workbench.clear_tip", state.clear),
            Key("u", "workbench.undo_tip", state.undo),
            Key("ctrl+z", "", state.undo),
            Key("ctrl+shift+z", "keys.redo", partial(state.undo, redo=True)),
            Key("ctrl+y", "", partial(state.undo, redo=True)),
            *([] if self.window.kiosk else files),
        ]

    def drop(self, path: Path) -> bool:
        if self.window.kiosk or path.suffix.lower() not in TABLE_SUFFIXES:
            return False
        self.state.open(path)
        return True

    def file_options(self) -> list[Option]:
        actions = {"open": self._setting_up.ask_to_open, "save": self._setting_up.ask_to_save}
        return [
            Option(self.words(f"workbench.{name}"), action, self.words(f"workbench.{name}_tip"))
            for name, action in actions.items()
        ]

    def is_running(self) -> bool:
        return self.state.running

    def run(self) -> None:
        if not self.state.running:
            self.state.run_or_pause()

    def chart(self) -> Chart | None:
        return readouts.figures(self.state.trial) if self.state.trial else None

    def _layout_needs(self) -> object:
        sheet = self.state.sheet
        return self.state.recipe.family, sheet.width, self._pens()

    def _pens(self) -> tuple[str, ...]:
        sheet = self.state.sheet
        return (self.words("workbench.add"),) if sheet.is_curve else sheet.pens

    def _build_plane(self, backdrop: Canvas, area: Rect, controls: Controls) -> None:
        grid, pens = backdrop.grid, self._pens()
        paper, foot = grid.rows(backdrop.panel(area, self.words("workbench.plane")), None, 30)
        self.plane = Plane(backdrop.paper(paper), grid)
        controls.add(
            Control("workbench.plane", self.plane.ruled, press=self._press, drag=self._drag)
        )
        self.pen = min(self.pen, len(pens) - 1)
        row, eraser = grid.columns(foot, None, 64)
        for pen, cell in enumerate(grid.cells(row, len(pens), 1, gap=4)):
            control = controls.button(
                cell,
                f"workbench.pen{pen}",
                partial(setattr, self, "pen", pen),
                text="",
                tip=self.words("workbench.pen_tip", name=pens[pen]),
                lit=partial(self._holds, pen),
            )
            name = pens[pen] if len(pens) <= 4 else ""
            control.overlay = partial(self._draw_pen, cell, pen, name)
        pick = partial(setattr, self, "pen", ERASER)
        controls.button(eraser, "workbench.eraser", pick, lit=partial(self._holds, ERASER))

    def _build_desk(self, area: Rect, controls: Controls) -> None:
        grid, state = controls.grid, self.state
        *cells, pace = grid.columns(area, 84, 78, 78, 88, None, gap=5)
        run, step, back, rewind = (cell.inflate(0, grid(34) - cell.height) for cell in cells)

        def verb() -> str:
            return "pause" if state.running else "run"

        def has_steps() -> bool:
            return bool(state.trial and state.trial.model.steps)

        def has_more() -> bool:
            return bool(state.ready and state.trial and not state.trial.model.done)

        controls.button(
            run, "workbench.run", state.run_or_pause, icon=verb, cream=True,
            text=lambda: self.words(f"workbench.{verb()}"), enabled=lambda: state.trial,
        )  # fmt: skip
        for rect, name, action, enabled in (
            (step, "step", partial(state.move, 1), has_more),
            (back, "back", partial(state.move, -1), has_steps),
            (rewind, "rewind", partial(state.seek, 0), has_steps),
        ):
            controls.button(rect, f"workbench.{name}", action, icon=name, enabled=enabled)
        self._speed, lever = grid.rows(grid.inset(pace, 5, 0), 15, None, gap=2)
        controls.slider(lever, "workbench.speed", len(SPEEDS), lambda: state.speed, state.set_speed)

    def _draw_pen(self, cell: Rect, pen: int, name: str, canvas: Canvas) -> None:
        grid, mark = canvas.grid, marker(pen, canvas.grid(5.5))
        place, caption = grid.columns(grid.inset(cell, 3, 0), 22, None, gap=0)
        canvas.surface.blit(mark, mark.get_rect(center=place.center if name else cell.center))
        canvas.text(caption, name, 12.5, p.INK if self._holds(pen) else p.CREAM, "centre", "bold")

    def _holds(self, pen: int) -> bool:
        return self.pen == pen

    def _next_pen(self) -> None:
        self.pen = self.pen + 1 if self.pen + 1 < len(self._pens()) else ERASER

    def _press(self, position: Position, button: int) -> None:
        """Add a point or take hold of one; with the eraser or another button, remove one."""
        state, sheet = self.state, self.state.sheet
        self._dragged = None
        under = self.plane.point_at(sheet, position)
        if button != pygame.BUTTON_LEFT or self.pen == ERASER:
            if under is not None:
                state.remember()
                state.edit(sheet.without(under))
        elif under is None:
            added = state.checked(sheet.adding(self.plane.place(sheet, position), self.pen))
            state.remember()
            state.edit(added)
        else:
            self._dragged, self._grasped = under, sheet

    def _drag(self, position: Position) -> None:
        state = self.state
        if self._dragged is None or len(state.sheet.places) != len(self._grasped.places):
            return
        if state.sheet is self._grasped:
            state.remember()
        state.edit(state.sheet.moving(self._dragged, self.plane.place(state.sheet, position)))
