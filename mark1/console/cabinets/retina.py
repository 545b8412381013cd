"""The retina's 400 lamps and switches, and the plugboard that wires them to the A-units."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from pygame import Event, Rect, Surface

from mark1.console.cabinets.cabinet import Cabinet
from mark1.console.kit import palette as p
from mark1.console.kit import sprites
from mark1.console.kit.canvas import Canvas
from mark1.console.kit.controls import ARROWS, ENTER, Control, Controls, Position
from mark1.console.kit.grid import square
from mark1.console.state.player import Stage
from sensors.deck import CELLS, SIDE

IDLE_CORDS = 60
LIVE_CORDS = 20
TERMINALS = 16
REPLUGGING = 0.08
"""Seconds between changes of the cords, which are slow to draw."""
_ALONG_A_CORD = np.linspace(0, 1, 17)[:, None]


class Retina(Cabinet):
    cursor = (SIDE // 2, SIDE // 2)
    _painting = True

    def build(self, backdrop: Canvas, area: Rect, controls: Controls) -> None:
        self.rect = square(backdrop.glass(square(backdrop.panel(area, self.words("retina.title")))))
        self.pitch = self.rect.width / SIDE
        self.places = _lattice(self.rect)
        _stamp(backdrop, self.places, sprites.lamp(self.pitch * 0.4, p.AMBER, False))
        self._controls = controls
        self._control = controls.add(
            Control(
                "retina.lamps",
                self.rect,
                enabled=lambda: self.session.document,
                press=self._press,
                drag=self._drag,
                key=self._key,
            )
        )

    def draw(self, canvas: Canvas) -> None:
        lit, unit = self.input.retina.ravel(), self.probe.unit
        colour = p.AMBER if unit is None else p.darker(p.CREAM_SHADE, 0.45)
        _stamp(canvas, self.places[lit], sprites.lamp(self.pitch * 0.38, colour, True))
        if self._controls.focus is self._control:
            centre = self.places[self.cursor[0] * SIDE + self.cursor[1]].tolist()
            canvas.disc(centre, self.pitch / canvas.grid.scale * 0.8, p.CREAM, 1.5)

    def draw_wires(self, canvas: Canvas, unit: int) -> None:
        """A unit's wires, from its photocells to its place in the rack."""
        wires, lit = list(_wires(self, unit)), self.input.retina.ravel()
        for cell, colour in sorted(wires, key=lambda wire: bool(lit[wire[0]])):
            cord = _cord(self.places[cell], self.probe.places[unit], 0.12)
            canvas.line(
                cord, colour if lit[cell] else p.mix(colour, p.GLASS, 0.55), 1 + 0.8 * lit[cell]
            )
        radius = self.pitch / canvas.grid.scale * 0.68
        for cell, colour in wires:
            centre = self.places[cell].tolist()
            canvas.disc(centre, radius, colour if lit[cell] else p.GLASS)
            canvas.disc(centre, radius, colour, 1)
            arm, ink = self.pitch * 0.38, p.INK if lit[cell] else colour
            for reach in [(arm, 0), (0, arm)][: 2 if colour == p.AMBER else 1]:
                canvas.line([np.subtract(centre, reach), np.add(centre, reach)], ink, 1.2)

    def _cell(self, position: Position) -> tuple[int, int]:
        column, row = np.clip(np.subtract(position, self.rect.topleft) // self.pitch, 0, SIDE - 1)
        return int(row), int(column)

    def _flip(self, cell: tuple[int, int]) -> None:
        self._painting = not self.input.retina[cell]
        self.cursor = cell
        self.input.switch_photocell(cell, self._painting)

    def _press(self, position: Position, _button: int) -> None:
        self._flip(self._cell(position))

    def _drag(self, position: Position) -> None:
        if self._cell(position) != self.cursor:
            self.cursor = self._cell(position)
            self.input.switch_photocell(self.cursor, self._painting)

    def _key(self, event: Event) -> bool:
        if event.key in ARROWS:
            across, down = ARROWS[event.key]
            self.cursor = ((self.cursor[0] + down) % SIDE, (self.cursor[1] + across) % SIDE)
        elif event.key in ENTER:
            self._flip(self.cursor)
        return event.key in (*ARROWS, *ENTER)


class Plugboard(Cabinet):
    """A socket for each photocell, and a terminal for each sixteenth of the A-units.

    There are thousands of cords, so it shows a sample of the real ones: dull for any unit, and
    bright where a lit photocell feeds a unit that fires.
    """

    _look: object = None

    def build(self, backdrop: Canvas, area: Rect, controls: Controls) -> None:
        grid = backdrop.grid
        self.rect = backdrop.glass(backdrop.panel(area, self.words("plugboard.title")))
        board = self.rect.move_to(topleft=(0, 0))
        sockets, self._strip = grid.columns(board, None, 12, gap=14)
        if sockets.width > sockets.height > grid(150):  # Square, with room for the cords to hang.
            sockets.size = (sockets.height * 3 // 4,) * 2
        self.sockets = _lattice(sockets)
        self.terminals = np.array(
            [cell.center for cell in grid.cells(self._strip, 1, TERMINALS, 0)]
        )
        if self._look != (look := (board.size, grid, p.is_light)):  # The board is slow to paint.
            self._look = look
            self._idle = Canvas(Surface(board.size), grid)
            self._layer = Canvas(Surface(board.size), grid)
            self._wired: object = self
        self._shown: object = None
        self._waited = 0.0
        controls.add(Control("plugboard.cords", self.rect))

    def update(self, seconds: float) -> bool:
        self._waited += seconds
        return self._shown != (self.revealed(Stage.UNITS), self.probe.unit)

    def draw(self, canvas: Canvas) -> None:
        session = self.session
        wires = session.machine.plugboard.wires if session.document else None
        if wires is not self._wired:
            self._wired, self._shown = wires, None
            self._paint_board(self._idle)
        if self._shown is None or (self.update(0) and self._waited >= REPLUGGING):
            self._shown, self._waited = (self.revealed(Stage.UNITS), self.probe.unit), 0
            self._layer.surface.blit(self._idle.surface)
            for unit, cell, colour in self._live_cords():
                self._plug(self._layer, unit, cell, colour, 1.2)
        canvas.surface.blit(self._layer.surface, self.rect)

    def _paint_board(self, canvas: Canvas) -> None:
        canvas.surface.fill(p.GLASS)
        canvas.slab(self._strip, p.ENAMEL, p.ENAMEL_SHADE, 3)
        for socket in self.sockets.tolist():
            canvas.disc(socket, 2.2, p.lighter(p.GLASS_LINE, 0.08), 1)
        for terminal in self.terminals.tolist():
            canvas.disc(terminal, 2.6, p.GLASS)
        units = self.session.machine.settings.units if self.session.document else 0
        for unit in _sample(np.arange(units), IDLE_CORDS):
            if wires := list(_wires(self, unit)):
                cell, colour = wires[unit % len(wires)]
                self._plug(canvas, unit, cell, p.mix(p.GLASS_LINE, colour, 0.2), 1)

    def _live_cords(self) -> Iterator[tuple[int, int, p.Colour]]:
        showing, inspected = self.revealed(Stage.UNITS), self.probe.unit
        if inspected is not None:
            yield from ((inspected, *wire) for wire in _wires(self, inspected))
        elif showing:
            lit = showing.retina.ravel()
            for unit in _sample(np.flatnonzero(showing.active), LIVE_CORDS):
                if live := [wire for wire in _wires(self, unit) if lit[wire[0]]]:
                    yield unit, *live[unit % len(live)]

    def _plug(self, canvas: Canvas, unit: int, cell: int, colour: p.Colour, width: float) -> None:
        terminal = self.terminals[unit * TERMINALS // self.session.machine.settings.units]
        canvas.line(_cord(self.sockets[cell], terminal, 0.3), p.darker(colour, 0.12), width)
        for end in (self.sockets[cell], terminal):
            canvas.disc(end.tolist(), 2.2, colour)


def _wires(cabinet: Cabinet, unit: int) -> Iterator[tuple[int, p.Colour]]:
    """The photocell at the end of each plugged wire: amber excites and blue inhibits."""
    board = cabinet.session.machine.plugboard
    for cells, colour in ((board.excitatory, p.AMBER), (board.inhibitory, p.BLUE)):
        yield from ((cell, colour) for cell in cells[unit].tolist() if cell < CELLS)


def _sample(units: NDArray[np.int64], most: int) -> list[int]:
    return units[np.linspace(0, len(units) - 1, min(most, len(units))).astype(int)].tolist()


def _cord(start: NDArray, end: NDArray, sag: float) -> NDArray[np.float64]:
    """Points along a cord that hangs between two plugs."""
    droop = np.array([0, 2 * sag * abs(end[0] - start[0])])
    return start + (end - start + droop * (1 - _ALONG_A_CORD)) * _ALONG_A_CORD


def _lattice(rect: Rect) -> NDArray[np.float64]:
    """(400, 2): the (x, y) of each photocell, numbered row × 20 + column."""
    rows, columns = np.divmod(np.arange(CELLS), SIDE)
    return (np.column_stack([columns, rows]) + 0.5) * rect.size / SIDE + rect.topleft


def _stamp(canvas: Canvas, centres: NDArray[np.float64], picture: Surface) -> None:
    corners = (centres - picture.width / 2).round().tolist()
    canvas.surface.fblits([(picture, corner) for corner in corners])
