"""Opening the window. Nothing here imports numba, so the first frame comes at once."""

from __future__ import annotations

import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from mark1.console.background import refuse_huge_pages
from mark1.console.exhibit.plan import Plan
from mark1.console.exhibit.sound import Sounds
from mark1.console.state.input import Source
from mark1.console.state.recovery import Recovery, usual_folder
from mark1.console.window import Window
from mark1.files import STOP_SIGNALS, check_writable
from sensors.support.errors import InputError

if TYPE_CHECKING:
    from mark1.console.console import Console
    from mark1.console.scenario.playback import Play
    from mark1.console.shell import Shell
    from mark1.console.state.session import Session

SCREENSHOT_SIZE = (1920, 1080)
SCREENSHOT_SLIDES = 150
NO_DISPLAY = (
    "there is no display to open the window on. These commands need none: "
    "train, test, classify, info, scenarios, run (without --watch) and open --screenshot"
)
WRONG_PYGAME = (
    "the original pygame has been installed over pygame-ce. To mend it, run: "
    "pip uninstall pygame pygame-ce, and then: pip install pygame-ce"
)
_HINTS = {
    "SDL_WINDOWS_DPI_AWARENESS": "permonitorv2",
    "SDL_IME_SHOW_UI": "1",  # Otherwise Chinese and Japanese typing shows no candidates.
    "SDL_MAC_CTRL_CLICK_EMULATE_RIGHT_CLICK": "1",
    "SDL_MOUSE_FOCUS_CLICKTHROUGH": "1",
    "SDL_NO_SIGNAL_HANDLERS": "1",  # SDL would turn SIGTERM into a close, which a kiosk ignores.
}


def open_window(
    plan: Plan, until: Callable[[], object] = lambda: False, screenshot: Path | None = None
) -> None:
    """Run the console until it is closed or, given `screenshot`, draw it to that file."""
    if screenshot:
        check_writable(screenshot, ".png")
    folder = None if plan.kiosk or screenshot else usual_folder()
    with opened(plan, off_screen=bool(screenshot), recovery=folder) as (shell, console):
        begin(console, plan)
        if not _is_ready(shell, console.session, until):
            return
        if screenshot:
            _pose(shell, console)
            shell.photograph(screenshot)
            return
        del console  # A kiosk replaces it, and a visitor's drawings must go with it.
        shell.forget_pointer()  # Where it happened to lie should not start an inspection.
        shell.run(until)


def watch(play: Play) -> None:
    """Run the console with a scenario playing. `play(observer)` is called on another thread."""
    with opened(Plan(), recovery=usual_folder()) as (shell, console):
        console.start(play)
        shell.run()


@contextmanager
def opened(
    plan: Plan, *, off_screen: bool = False, recovery: Path | None = None
) -> Iterator[tuple[Shell, Console]]:
    """A console in its window, not yet begun. A kiosk has a new `shell.view` for each visitor."""
    if not getattr(pygame, "IS_CE", False):
        raise InputError(WRONG_PYGAME)
    from mark1.console.console import Console
    from mark1.console.exhibit.attendant import Attendant
    from mark1.console.shell import Shell

    def new_console() -> Console:
        window.light = plan.theme == "light"
        return Console(window, Recovery(recovery), plan.home, plan.header)

    def present() -> Console:
        assert isinstance(shell.view, Console)
        return shell.view

    def renew() -> None:
        present().camera.switch(False, patience=1)
        shell.view = new_console()
        shell.forget_pointer()
        begin(present(), plan)
        window.say(window.words("message.loading"))

    window = Window(plan.new_words(), plan.kiosk)
    refuse_huge_pages()
    _start_pygame(off_screen)
    pygame.display.set_allow_screensaver(not plan.kiosk)
    window.full_screen = plan.kiosk and not (plan.size or off_screen)
    usual_size = SCREENSHOT_SIZE if off_screen else _comfortable_size(window.full_screen)
    window.rule = plan.rule
    shell = Shell(window, new_console(), plan.size or usual_size)
    if plan.kiosk:
        window.tickers.append(Attendant(present, plan, renew).tick)
    if plan.sound:
        window.tickers.append(Sounds(lambda: _session_in_view(present())).tick)
    # While numba compiles on another thread, a frame waits this long each time it needs Python.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(0.0005)
    # A request to stop closes the window between two frames, so that its work is kept whole.
    heeded = [number for number in STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    handlers = {number: signal.signal(number, lambda *_: window.close()) for number in heeded}
    try:
        shell.frame([], 0)
        yield shell, present()
    finally:
        console = present()
        console.keep_work()
        console.camera.switch(False, patience=1)
        for number, handler in handlers.items():
            signal.signal(number, handler)
        sys.setswitchinterval(interval)
        shell.close()
        if console.scenario:
            console.scenario.playback.stop(patience=5)


def begin(console: Console, plan: Plan) -> None:
    """Open the plan's machine, its camera and its first activity."""
    console.start()
    if plan.lesson:
        console.lesson.open(plan.lesson)
    if plan.camera is not None:
        console.camera.ask_for(plan.camera)
    if plan.header[:1] in (("lesson",), ("workbench",)):
        console.window.background.add(lambda: plan.header[0], console.choose)


def _session_in_view(console: Console) -> Session:
    view = console.lesson.scene if console.shown is console.lesson else console.shown
    return getattr(view, "session", console.session)


def _is_ready(shell: Shell, session: Session, until: Callable[[], object]) -> bool:
    """Wait for the first machine, unless the window is closed first."""
    shell.run(lambda: until() or not session.busy)
    if shell.window.closed or session.busy:
        return False
    if session.document is None:
        raise InputError(shell.window.message)
    return True


def _start_pygame(off_screen: bool) -> None:
    """Start only the display and the fonts: a sound card is left alone unless it is wanted."""
    for name, value in _HINTS.items():
        os.environ.setdefault(name, value)
    if off_screen:
        os.environ["SDL_VIDEODRIVER"] = "dummy"
    asked_for = os.environ.get("SDL_VIDEODRIVER")
    if not asked_for and sys.platform == "linux" and "XDG_RUNTIME_DIR" not in os.environ:
        os.environ["SDL_VIDEODRIVER"] = "x11,kmsdrm,offscreen"  # Wayland would print a complaint.
    try:
        pygame.display.init()
    except pygame.error as error:
        raise InputError(f"{error}: {NO_DISPLAY}") from None
    if not asked_for and pygame.display.get_driver() in ("offscreen", "dummy", "evdev"):
        raise InputError(NO_DISPLAY)
    if pygame.display.get_driver() == "x11":
        # Shared memory is quick everywhere; OpenGL is very slow without a graphics card.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    pygame.font.init()


def _comfortable_size(full_screen: bool) -> tuple[int, int]:
    """Most of the desktop, at 16:9. With no window manager, nothing else would fill the screen."""
    width, height = pygame.display.get_desktop_sizes()[0]
    if full_screen:
        return width, height
    fits = min(width / 16, height / 9)
    step = int(min(fits, max(80, fits * 0.85)))
    return 16 * step, 9 * step


def _pose(shell: Shell, console: Console) -> None:
    """Bring the console to the same telling moment every time, with its needles at rest."""
    session, document = console.session, console.teaching.document
    if session.player.run.training:
        while session.player.run.under_way and session.player.run.slides < SCREENSHOT_SLIDES:
            session.step()
    elif document.has_slides:
        session.input.show(Source.of_slide(document.training_deck(), 0))
    while shell.window.background.waiting:
        shell.frame([], 0)
        time.sleep(0.01)
    for _ in range(4):
        shell.frame([], 1)
