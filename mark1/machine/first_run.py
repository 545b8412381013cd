"""Shortening the first run's wait, for the commands and the window.

numba compiles one kernel at a time. So when it has to begin, a second process takes the kernels
that are needed later, while this one takes those that find the ink. They meet in the cache.
"""

import atexit
import gc
import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

import numpy as np
from numba.core import event


def share_compiling(learning: bool, explain: Callable[[], object] = lambda: None) -> None:
    """Be ready to share the work if anything has to be compiled, and then to call `explain`.

    A caller that is `learning` waits for more kernels, and so takes the camera's too.
    """
    event.register("numba:compile", _Listener(learning, explain))


class _Listener(event.Listener):
    def __init__(self, learning: bool, explain: Callable[[], object]) -> None:
        self._learning, self._explain, self._begun = learning, explain, False
        self._was_collecting: list[bool] = []

    def on_start(self, started: event.Event) -> None:
        self._was_collecting.append(gc.isenabled())
        gc.disable()  # The compiler makes millions of objects, and searching them takes a tenth.
        if not self._begun:
            self._begun = True
            self._explain()
            if started.data["dispatcher"].stats.cache_path:
                _start_second_process(["learning"] * self._learning)

    def on_end(self, _: event.Event) -> None:
        if self._was_collecting and self._was_collecting.pop():
            gc.enable()


def _start_second_process(arguments: list[str]) -> None:
    if (os.cpu_count() or 1) > 1:
        command, unheard = [sys.executable, "-P", "-m", __name__, *arguments], subprocess.DEVNULL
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


def _use_later_kernels(learning: bool) -> None:
    from mark1.machine.machine import Machine
    from sensors.camera.distances import DistanceFields
    from sensors.camera.exposure import expose
    from sensors.camera.framing import FULL_FRAMING

    machine, retina = Machine.from_preset("modern", "ab", units=64), np.eye(20, dtype=bool)
    if learning:
        machine.teach(retina, "a")
    else:
        blank = DistanceFields(np.zeros((1, 2, 2), np.uint8), np.zeros((1, 9), np.float32))
        expose(blank, np.arange(1), FULL_FRAMING)
    use_kernel_for_lone_slides()


if __name__ == "__main__":
    gc.disable()
    _use_later_kernels("learning" in sys.argv)
