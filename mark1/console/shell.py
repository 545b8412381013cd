"""The window itself: its events, its frames, and drawing only when something has changed."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pygame
from pygame import Event, Surface

from mark1.console.kit import palette as p
from mark1.console.kit import sprites
from mark1.console.kit.canvas import Canvas, use_theme
from mark1.console.kit.controls import ARROWS, Controls, Position
from mark1.console.kit.dialogs import Dialog, KeyList, Menu
from mark1.console.kit.grid import ROOM, SMALLEST, Grid
from mark1.console.kit.keyboard import spells
from mark1.console.kit.tooltip import draw_tooltip
from mark1.console.kit.view import Fitted, View
from mark1.console.window import Window
from mark1.files import replacing
from sensors.support.errors import InputError

FRAME_RATE = 60
LONGEST_FRAME = 0.2
NAP_FRAMES = 6
SHARP = 3840
BLINK = 0.1
DIMMED = (105, 105, 105)
TIP_DELAY, TIP_END = 0.55, 10
"""Seconds for which the pointer or the focus has rested."""
# A touch also arrives as a mouse event, and only that one is heard. A notch of the wheel also
# arrives as a button above the right one, and that is not.
HEARD = {
    *(pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEMOTION, pygame.MOUSEWHEEL),
    *(pygame.KEYDOWN, pygame.KEYUP, pygame.TEXTINPUT, pygame.DROPFILE, pygame.QUIT),
    *(pygame.WINDOWCLOSE, pygame.WINDOWLEAVE, pygame.WINDOWFOCUSLOST),
    *(pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED),
}


class Shell:
    """Shows one view, with any dialog and tooltip over it."""

    def __init__(self, window: Window, view: View, size: Position = ROOM["wide"]) -> None:
        self._full_screen = window.full_screen
        self.window, self.view = window, view
        self.display = pygame.Window(
            window.words("header.title"),
            size,
            resizable=True,
            allow_high_dpi=True,
            fullscreen_desktop=window.full_screen,
        )
        self.display.minimum_size = (min(size[0], SMALLEST[0]), min(size[1], SMALLEST[1]))
        self.display.get_surface()
        self.display.set_icon(sprites.dial(64, 14, True))
        self._size = (0, 0)
        self._pointer: Position = (-1, -1)
        self._dialog: Dialog | None = None
        self._rested = self._undrawn = 0.0
        self._moving = True

    def run(self, until: Callable[[], object] = lambda: False) -> None:
        clock, seconds = pygame.Clock(), 0.0
        while not (self.window.closed or until()):
            self.frame(pygame.event.get(), seconds)
            self._nap()
            seconds = min(clock.tick(FRAME_RATE) / 1000, LONGEST_FRAME)

    def frame(self, events: list[Event], seconds: float) -> None:
        """Act on `events`, let `seconds` pass, and draw if anything has changed."""
        window = self.window
        changed = self._build_if_needed()
        for event in events:
            if event.type in HEARD and getattr(event, "button", 0) <= pygame.BUTTON_RIGHT:
                changed = True
                with self._reporting():
                    self._handle(event)
                self._build_if_needed()
        window.pointer = None if window.dialog or self._pointer[0] < 0 else self._pointer
        moving = True
        with self._reporting():
            ticked = [tick(seconds) for tick in window.tickers]
            changed |= self._build_if_needed()  # A ticker may have changed the view.
            moving = any(ticked) | window.background.collect() | self.view.update(seconds)
        changed |= self._build_if_needed()
        if window.dialog:
            window.dialog.update(seconds)
        tip_was_due = self._tip_is_due
        self._rested += seconds
        changed |= self._tip_is_due != tip_was_due
        self._undrawn += seconds
        blinking = self.layer.focus and self.layer.focus.entry and self._undrawn >= BLINK
        if changed or moving or self._moving or blinking:
            self._draw(self._undrawn)
            self._undrawn = 0
        if window.photograph_to:
            (path, panel), window.photograph_to = window.photograph_to, None
            with self._reporting():
                self.photograph(path, panel)
                window.say(window.words("message.saved", name=str(path)))
        # pygame_gui shows a change of state a frame late, so one more frame always follows.
        self._moving = changed or moving

    @property
    def layer(self) -> Controls:
        """The controls that get the input."""
        return self.over if self._dialog else self.controls

    @property
    def _tip_is_due(self) -> bool:
        return TIP_DELAY <= self._rested < TIP_END and not (self.window.kiosk or self.layer.held)

    def forget_pointer(self) -> None:
        """Treat the mouse as away until it next moves."""
        self._pointer = (-1, -1)

    def photograph(self, path: Path, panel: str | None = None) -> None:
        picture = self._sharp(panel) if panel else self.display.get_surface()
        with replacing(path, ".png") as file:
            pygame.image.save(picture, file, "window.png")

    def close(self) -> None:
        if self.window.clip:
            self.window.clip.end(wait=True)
        self.window.background.close()
        self.display.destroy()

    def _sharp(self, panel: str) -> Surface:
        """One panel, cut from the view drawn again off the screen at `SHARP` pixels."""
        zoom = max(SHARP / max(self._size), 1)
        size = round(self._size[0] * zoom), round(self._size[1] * zoom)
        grid = replace(self._backdrop.grid, scale=self._backdrop.grid.scale * zoom)
        canvas, controls = Canvas(Surface(size), grid), Controls(size, grid, self.window.words)
        canvas.surface.fill(p.ROOM)
        _build(self.view, canvas, controls)
        self.window.pointer = None
        self.view.update(0)
        self.view.draw(canvas)
        controls.draw(canvas, 0)
        self.window.rebuild()
        return canvas.surface.subsurface(dict(canvas.panels).get(panel, canvas.surface.get_rect()))

    def _nap(self) -> None:
        """While all is still, only look for events. `pygame.event.wait` looks far more often."""
        for _ in range(NAP_FRAMES):
            if self._moving or self.window.background.waiting or pygame.event.peek():
                return
            time.sleep(1 / FRAME_RATE)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (InputError, OSError) as error:
            self.window.say(str(error), warning=True)

    def _build_if_needed(self) -> bool:
        window = self.window
        if window.full_screen != self._full_screen:
            self._toggle_full_screen()
        surface = self.display.get_surface()
        if surface.size != self._size or window.light != p.is_light:
            use_theme(window.light)
            if self._size != (0, 0) and self._dialog and self._dialog.fleeting:
                window.open(None)
            self._resize(surface)
        stale, window.stale = window.stale, False
        if stale:
            self._backdrop.surface.fill(p.ROOM)
            self._backdrop.panels.clear()
            window.panels = self._backdrop.panels
            _build(self.view, self._backdrop, self.controls)
        if window.dialog is self._dialog and not stale:
            return False
        if window.dialog is not self._dialog:
            self.over.clear()
        self._dialog = window.dialog
        if self._dialog:
            self._dialog_backdrop.surface.fill((0, 0, 0, 0))
            self._dialog_backdrop.panels.clear()
            self._fitted_dialog = Fitted(self._dialog, self._dialog.least)
            _build(self._fitted_dialog, self._dialog_backdrop, self.over)
            if self.controls.focus and not self.over.focus:
                self.over.move_focus(1)
        return True

    def _toggle_full_screen(self) -> None:
        """With no window manager, only moving and sizing the window makes it fill the screen."""
        display, desktops = self.display, pygame.display.get_desktop_sizes()
        self._full_screen = not self._full_screen
        if self._full_screen:
            self._windowed = display.position, display.size
            if len(desktops) == 1:
                display.position, display.size = (0, 0), desktops[0]
            display.set_fullscreen(True)
        else:
            display.set_windowed()
            display.position, display.size = self._windowed

    def _resize(self, surface: Surface) -> None:
        self._size, grid = surface.size, Grid.for_window(surface.size)
        self._backdrop, self.window.layout = Canvas(surface.copy(), grid), grid.layout
        self._dialog_backdrop = Canvas(Surface(self._size, pygame.SRCALPHA), grid)
        # On a high-DPI screen the mouse reports points, which are larger than pixels.
        self._density = surface.width / self.display.size[0]
        self.controls = Controls(self._size, grid, self.window.words, self._density)
        self.over = Controls(self._size, grid, self.window.words, self._density)
        self.window.rebuild()

    def _handle(self, event: Event) -> None:
        window = self.window
        if event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEMOTION):
            self._pointer = int(event.pos[0] * self._density), int(event.pos[1] * self._density)
            hovering = event.type == pygame.MOUSEMOTION and not self.layer.held
            self._rested = 0 if hovering else TIP_END
            window.touches += not hovering
        elif event.type == pygame.KEYDOWN:
            self._rested = 0 if event.key == pygame.K_TAB else TIP_END
            window.touches += 1
        elif event.type == pygame.WINDOWLEAVE:
            self.forget_pointer()

        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.view.ask_to_close()
        elif event.type == pygame.DROPFILE:
            self.view.drop(Path(event.file))
        elif self.layer.handle(event, self._pointer):
            return
        elif self._dialog:
            self._handle_in_dialog(self._dialog, event)
        elif event.type == pygame.KEYDOWN:
            self._shortcut(event)

    def _handle_in_dialog(self, dialog: Dialog, event: Event) -> None:
        if event.type == pygame.KEYDOWN and event.key in ARROWS:
            self.over.move_focus(sum(ARROWS[event.key]))
        elif event.type == pygame.KEYDOWN and (event.key == pygame.K_ESCAPE or spells(event, "?")):
            dialog.close()
        elif event.type == pygame.MOUSEBUTTONDOWN and not dialog.rect.collidepoint(self._pointer):
            if dialog.fleeting:
                dialog.close()
        elif event.type == pygame.MOUSEWHEEL:
            dialog.pager.turn(-event.y)

    def _shortcut(self, event: Event) -> None:
        keys = self.view.keys()
        if event.key == pygame.K_ESCAPE:
            self.controls.focus_on(None)
        if spells(event, "?"):
            self.window.open(KeyList(self.window, keys))
        elif key := next((key for key in keys if spells(event, key.keys)), None):
            key.action()

    def _draw(self, seconds: float) -> None:
        canvas = Canvas(self.display.get_surface(), self._backdrop.grid)
        canvas.surface.blit(self._backdrop.surface)
        self.view.draw(canvas)
        self.controls.draw(canvas, seconds, self.window.pointer)
        if self.window.clip:
            self.window.clip.capture(canvas.surface, seconds)
        if self._dialog:
            if not isinstance(self._dialog, Menu):
                canvas.surface.fill(DIMMED, special_flags=pygame.BLEND_RGB_MULT)
            place = canvas.grid.inset(self._dialog.rect, -2).clip(canvas.surface.get_rect())
            canvas.surface.blit(self._dialog_backdrop.surface, place, place)
            self._fitted_dialog.draw(canvas)
            self.over.draw(canvas, seconds, self._pointer)
        explained = self.layer.focus or self.layer.at(self._pointer)
        if explained and self._tip_is_due:
            menu = self._dialog.rect if isinstance(self._dialog, Menu) else None
            draw_tooltip(canvas, explained, self.layer.tip(explained), menu)
        self.display.flip()


def _build(view: View | Fitted, backdrop: Canvas, controls: Controls) -> None:
    with controls.rebuilding():
        view.build(backdrop, backdrop.surface.get_rect(), controls)
