"""Everything that can be pointed at, pressed, or reached with the Tab key."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

import pygame
from pygame import Event, Rect
from pygame_gui import UIManager

from mark1.console.kit import palette as p
from mark1.console.kit.canvas import Canvas
from mark1.console.kit.faces import Pose, draw_caption, draw_key, draw_lever
from mark1.console.kit.grid import Grid
from mark1.console.kit.text_line import TextLine
from mark1.console.kit.theme import new_manager
from mark1.console.words import Words

Action = Callable[[], object]
Position = tuple[int, int]
Text = str | Callable[[], str]
ARROWS = {
    pygame.K_LEFT: (-1, 0),
    pygame.K_RIGHT: (1, 0),
    pygame.K_UP: (0, -1),
    pygame.K_DOWN: (0, 1),
}
ENTER = (pygame.K_RETURN, pygame.K_KP_ENTER)


@dataclass(eq=False)
class Control:
    """A place on the console. `name` is a key in the words file, and NAME_tip is its tooltip.

    An instrument gives the handlers that it needs. `press` gets the position and the mouse button;
    `drag` and `release` follow it even outside `rect`. `click` is for the left button, pressed and
    let go inside. `key` gets key presses while the control has the focus, and says whether it used
    them; without it the Tab key passes the control by. `overlay` is drawn on top of `draw`.
    """

    name: str
    rect: Rect
    tip: Text | None = None
    enabled: Callable[[], object] = lambda: True
    press: Callable[[Position, int], object] | None = None
    drag: Callable[[Position], object] | None = None
    release: Action | None = None
    click: Action | None = None
    wheel: Callable[[int], object] | None = None
    key: Callable[[Event], bool] | None = None
    draw: Callable[[Canvas], object] | None = None
    overlay: Callable[[Canvas], object] | None = None
    entry: TextLine | None = field(default=None, repr=False)
    grid: Grid = field(init=False, repr=False)


class Controls:
    """One layer of controls: the view's, or a dialog's. A mouse's point is `density` pixels."""

    def __init__(self, size: Position, grid: Grid, words: Words, density: float = 1) -> None:
        self.grid, self.words = grid, words
        self.all: list[Control] = []
        self.focus: Control | None = None
        self.held: Control | None = None
        self._held_by = 0
        self._pointer: Position | None = None
        self._new_manager = partial(new_manager, size, grid, density)
        self._manager: UIManager | None = None  # It is large and slow, and only typing needs it.

    def add(self, control: Control) -> Control:
        control.grid = self.grid
        self.all.append(control)
        return control

    def button(
        self,
        rect: Rect,
        name: str,
        action: Action,
        *,
        text: Text | None = None,
        tip: Text | None = None,
        icon: Text = "",
        lit: Callable[[], object] = lambda: False,
        enabled: Callable[[], object] = lambda: True,
        cream: bool = False,
        size: float = 12.5,
    ) -> Control:
        """A push button, captioned with the word `name` unless `text` is given.

        `text`, `lit` and `enabled` are asked afresh for each frame. The main actions are `cream`.
        """

        def draw(canvas: Canvas) -> None:
            colour = draw_key(canvas, rect, self._pose(name, rect, enabled(), lit()), cream)
            caption = self.words(name) if text is None else _said(text)
            draw_caption(canvas, rect, caption, _said(icon), size, colour)

        def key(event: Event) -> bool:
            if event.key in ENTER:
                action()
            return event.key in ENTER

        return self.add(Control(name, rect, tip, enabled, click=action, key=key, draw=draw))

    def slider(
        self,
        rect: Rect,
        name: str,
        notches: int,
        notch: Callable[[], int],
        move: Callable[[int], object],
    ) -> Control:
        """A lever that clicks into one of `notches` places."""
        track = self.grid.inset(rect, 9, 0)

        def move_to(wanted: float) -> None:
            move(max(0, min(notches - 1, round(wanted))))

        def drag(position: Position, _button: int = 1) -> None:
            move_to((position[0] - track.left) / track.width * (notches - 1))

        def key(event: Event) -> bool:
            if event.key in ARROWS:
                across, down = ARROWS[event.key]
                move_to(notch() + across - down)
            return event.key in ARROWS

        def wheel(turn: int) -> None:
            move_to(notch() + turn)

        def draw(canvas: Canvas) -> None:
            draw_lever(canvas, track, notches, notch())

        return self.add(Control(name, rect, press=drag, drag=drag, wheel=wheel, key=key, draw=draw))

    def entry(self, rect: Rect, name: str, text: str, done: Callable[[str], object]) -> Control:
        """A line to type in; Enter calls `done`."""
        self._manager = self._manager or self._new_manager()
        line = TextLine(rect, self._manager)
        line.set_text(text)

        def key(event: Event) -> bool:
            if event.key in ENTER:
                done(line.get_text())
            return event.key not in (pygame.K_ESCAPE, pygame.K_UP, pygame.K_DOWN)

        return self.add(Control(name, rect, key=key, entry=line))

    def clear(self) -> None:
        self.focus_on(None)
        with self.rebuilding():
            pass

    @contextmanager
    def rebuilding(self) -> Iterator[None]:
        """Clear the layer. The focus, and what the mouse holds, pass to new controls by name."""
        focus, held = self.focus, self.held
        self.focus_on(None)
        for entry in filter(None, (control.entry for control in self.all)):
            entry.kill()
        self.all = []
        yield
        if focus:
            self.focus_on(self.find(focus.name) or self.focus)
        self.held = self.find(held.name) if held else None

    @contextmanager
    def on(self, grid: Grid) -> Iterator[None]:
        """Add controls that are drawn at another scale."""
        usual, self.grid = self.grid, grid
        yield
        self.grid = usual

    def find(self, name: str) -> Control | None:
        return next((control for control in self.all if control.name == name), None)

    def at(self, position: Position) -> Control | None:
        return next((c for c in reversed(self.all) if c.rect.collidepoint(position)), None)

    def tip(self, control: Control) -> str:
        if control.tip is None:
            return self.words.get(control.name + "_tip")
        return _said(control.tip)

    def focus_on(self, control: Control | None) -> None:
        self.focus = control
        if self._manager:
            self._manager.set_focus_set(control.entry if control else None)

    def move_focus(self, step: int) -> None:
        stops = [c for c in self.all if c.key and (c.enabled() or c is self.focus)]
        if stops:
            start = stops.index(self.focus) if self.focus in stops else -(step > 0)
            self.focus_on(stops[(start + step) % len(stops)])

    def handle(self, event: Event, pointer: Position) -> bool:
        """Act on an event, and say whether it was used up."""
        if event.type == pygame.KEYDOWN and event.key == pygame.K_TAB:
            self.move_focus(-1 if event.mod & pygame.KMOD_SHIFT else 1)
            return True
        if self._manager:
            self._manager.process_events(event)
        if event.type == pygame.KEYDOWN:
            focus = self.focus
            return bool(focus and focus.key and focus.enabled() and focus.key(event))
        return self._handle_mouse(event, pointer)

    def _handle_mouse(self, event: Event, pointer: Position) -> bool:
        under = self.at(pointer)
        if under and not under.enabled():
            under = None
        if event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
            self.focus_on(under if under and under.entry else None)
            # A button that is pressed again was let go unheard, as behind a dialog.
            if under and (not self.held or event.button == self._held_by):
                self._take_hold(under, pointer, event.button)
            return under is not None
        if event.type == pygame.MOUSEMOTION and self.held and self.held.drag:
            self.held.drag(pointer)
        elif self.held and self._lets_go(event):
            held, self.held = self.held, None
            if held.release:
                held.release()
            is_inside = under and under.name == held.name
            if held.click and is_inside and event.type == pygame.MOUSEBUTTONUP:
                held.click()
        elif event.type == pygame.MOUSEWHEEL and under and under.wheel:
            under.wheel(event.y)
        else:
            return False
        return True

    def _take_hold(self, control: Control, pointer: Position, button: int) -> None:
        if control.press or (control.click and button == pygame.BUTTON_LEFT):
            self.held, self._held_by = control, button
        if control.press:
            control.press(pointer, button)

    def _lets_go(self, event: Event) -> bool:
        if event.type == pygame.MOUSEBUTTONUP:
            return event.button == self._held_by
        return event.type == pygame.WINDOWFOCUSLOST

    def _pose(self, name: str, rect: Rect, enabled: object, lit: object) -> Pose:
        if not enabled:
            return "disabled"
        if self._pointer and rect.collidepoint(self._pointer):
            if self.held and self.held.name == name:
                return "pushed"
            if not (lit or self.held):
                return "pointed at"
        return "lit" if lit else "resting"

    def draw(self, canvas: Canvas, seconds: float, pointer: Position | None = None) -> None:
        self._pointer = pointer
        if self._manager:
            self._manager.update(seconds)
            self._manager.draw_ui(canvas.surface)
        for control in self.all:
            for draw in filter(None, (control.draw, control.overlay)):
                draw(canvas.on(control.grid))
        if self.focus:
            canvas.outline(self.grid.inset(self.focus.rect, -2), p.lighter(p.BLUE, 0.3), 2)


def _said(text: Text) -> str:
    return text if isinstance(text, str) else text()
