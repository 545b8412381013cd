"""How quick the window is: `python tests/benchmarks/frames.py`.

It uses the display if there is one (try `xvfb-run -s "-screen 0 1920x1080x24"`), and otherwise
draws off the screen. The peer is the least that any frame costs: filling the window and showing it.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from mark1.console import launch
from mark1.console.exhibit.plan import Plan
from mark1.console.state.origin import DIGITS
from mark1.console.state.player import SPEEDS

SIZE = (1920, 1080)
FRAME = 1 / 60
FIRST_FRAME = """
import os
from mark1.cli import main
from mark1.console.shell import Shell

def first(shell, *_, frame=Shell.frame):
    frame(shell, [], 0)
    os._exit(0)

Shell.frame = first
main()
"""


def first_frame():
    """Seconds from starting Python to the first frame, with no compiled kernel in the cache."""
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | {"NUMBA_CACHE_DIR": empty}
        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", FIRST_FRAME], env=environment, check=True)
        return time.perf_counter() - began


def milliseconds(action, count):
    """Of processor time on the window's own thread."""
    times = []
    for number in range(count):
        began = time.thread_time()
        action(number)
        times.append(1000 * (time.thread_time() - began))
    return np.array(times)


def measure(shell, console):
    import pygame

    session = console.session

    def settle():
        shell.run(until=lambda: not shell.window.background.waiting)

    def bare(_):
        shell.display.get_surface().fill("grey")
        shell.display.flip()

    def frame(_):
        shell.frame(pygame.event.get(), FRAME)

    def stroke(number):
        pad = shell.controls.find("pad.paper").rect
        place = pad.center + pygame.Vector2(pad.width / 3, 0).rotate(3 * number)
        kind = pygame.MOUSEMOTION if number else pygame.MOUSEBUTTONDOWN
        shell.frame([pygame.Event(kind, pos=place, button=1)], FRAME)

    def teach(number):
        console.teaching.teach("08"[number % 2])
        frame(number)

    def turn_tab(number):

        console.row.association.show(
            ("dials", "weights", "arithmetic", "examples", "why")[number % 5]
        )
        frame(number)

    def report(name, times):
        median, slow = np.percentile(times, (50, 99))
        print(f"{name:40} {median:5.1f} ms ({median / peer:.1f} × peer), 99% within {slow:5.1f} ms")

    settle()
    shell.forget_pointer()
    peer = np.median(milliseconds(bare, 100))
    print(f"{'peer':40} {peer:5.1f} ms")
    report("frame, 1960 learning", milliseconds(frame, 400))

    console.library.choose_deck("digits")
    settle()
    console.library.choose_preset("modern")
    settle()
    session.player.set_speed(len(SPEEDS) - 1)
    began = time.perf_counter()
    times = []
    while session.player.running and len(times) < 600:
        times += list(milliseconds(frame, 1))
    report(f"frame, {session.machine.settings.units:,} units flat out", times)
    print(
        f"{'':40} {session.player.run.slides / (time.perf_counter() - began):,.0f} slides a second"
    )

    console.library.open(DIGITS)
    settle()
    report("frame with a stroke, read by digits", milliseconds(stroke, 110))

    shell.frame([pygame.Event(pygame.WINDOWFOCUSLOST)], 1)
    report("frame that teaches digits an example", milliseconds(teach, 20))
    settle()
    report("frame that turns to another tab", milliseconds(turn_tab, 40))
    settle()
    began, used = time.perf_counter(), time.process_time()
    shell.run(until=lambda: time.perf_counter() > began + 5)
    print(f"{'idle':40} {(time.process_time() - used) / 5:5.1%} of a core")


def main():
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        os.environ["SDL_VIDEODRIVER"] = "dummy"
    print(f"{'first frame, on a first run':40} {min(first_frame() for _ in range(3)):5.2f} s")
    with (
        tempfile.TemporaryDirectory() as unsaved,
        launch.opened(Plan(), recovery=Path(unsaved)) as (shell, console),
    ):
        shell.display.size = SIZE
        console.start()
        measure(shell, console)


if __name__ == "__main__":
    main()
