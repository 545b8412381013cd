"""Shortening the first run's wait, for the commands and the window.

numba compiles one kernel at a time. So when it has to begin, a second process takes the kernels
that are needed last. The two meet in the cache.
"""

import atexit
import gc
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np
from numba.core import event
from numpy.typing import NDArray


def share_compiling(parts: Sequence[str], explain: Callable[[], object] = lambda: None) -> None:
    """Be ready to share the work if anything has to be compiled, and then to call `explain`.

    The second process takes these of `_PARTS`, in order.
    """
    event.register("numba:compile", _Listener(parts, explain))


class _Listener(event.Listener):
    def __init__(self, parts: Sequence[str], explain: Callable[[], object]) -> None:
        self._parts, self._explain, self._begun = parts, explain, False
        self._was_collecting: list[bool] = []

    def on_start(self, started: event.Event) -> None:
        self._was_collecting.append(gc.isenabled())
        gc.disable()  # The compiler makes millions of objects, and searching them takes a tenth.
        if not self._begun:
            self._begun = True
            self._explain()
            if started.data["dispatcher"].stats.cache_path:
                _start_second_process(self._parts)

    def on_end(self, _: event.Event) -> None:
        if self._was_collecting and self._was_collecting.pop():
            gc.enable()


def _start_second_process(parts: Sequence[str]) -> None:
    if (os.cpu_count() or 1) > 1:
        command, unheard = [sys.executable, "-P", "-m", __name__, *parts], subprocess.DEVNULL
        with suppress(OSError):
            process = subprocess.Popen(command, stdin=unheard, stdout=unheard, stderr=unheard)
            atexit.register(process.wait)
            atexit.register(process.kill)


def use_kernel_for_lone_slides() -> None:
    """Have it ready, for a caller that must not pause at some later slide."""
    from mark1.machine.association import WORTH_A_TABLE
    from mark1.machine.machine import Machine

    machine = Machine.from_preset("modern", "ab", units=64)
    for _ in range(WORTH_A_TABLE):
        machine.classify(np.eye(20, dtype=bool))


def two_bars() -> NDArray[np.uint8]:
    """A picture that is not plain, and so takes the stages that any drawing may."""
    bars = np.zeros((64, 64), np.uint8)
    bars[8:56, 8:14] = bars[8:56, 50:56] = 255
    return bars


def _use_camera() -> None:
    from sensors.camera.distances import DistanceFields
    from sensors.camera.exposure import expose
    from sensors.camera.framing import FULL_FRAMING

    blank = DistanceFields(np.zeros((1, 2, 2), np.uint8), np.zeros((1, 9), np.float32))
    expose(blank, np.arange(1), FULL_FRAMING)


def _use_motors() -> None:
    from mark1.machine.machine import Machine

    Machine.from_preset("modern", "ab", units=64).teach(np.eye(20, dtype=bool), "a")


def _use_page_stages() -> None:
    from sensors.pages.page import Page

    Page(two_bars()[None]).whole()


_PARTS = {
    "camera": _use_camera,
    "answers": use_kernel_for_lone_slides,
    "motors": _use_motors,
    "pages": _use_page_stages,
}

if __name__ == "__main__":
    gc.disable()
    for part in sys.argv[1:]:
        _PARTS[part]()
