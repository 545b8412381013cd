"""Slow jobs, done in order on one thread while the window goes on drawing."""

import atexit
import ctypes
import gc
import queue
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

Result = TypeVar("Result")
TIDY_AFTER = 5
"""Seconds without a job."""
_PATIENCE = 3
"""Seconds for a last job. Python would end it wherever it stood, which inside NumPy can abort."""
_PR_SET_THP_DISABLE = 41


class Background:
    """A job must touch nothing that the window is using: give it copies."""

    def __init__(self) -> None:
        self.waiting = 0
        self._jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._finished: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._work, name="background", daemon=True)
        self._thread.start()

    def add(
        self,
        job: Callable[[], Result],
        then: Callable[[Result], object] = lambda _: None,
        failed: Callable[[], object] = lambda: None,
    ) -> None:
        """Do `job` in the background. Later, `collect` passes its result to `then`."""
        self.waiting += 1
        self._jobs.put((job, then, failed))

    def collect(self) -> bool:
        """Follow up one finished job, if there is one. A job's error is raised here."""
        if self._finished.empty():
            return False
        self.waiting -= 1
        self._finished.get()()
        return True

    def close(self) -> None:
        """Drop the waiting jobs, and let the present one end before the program does."""
        with suppress(queue.Empty):
            while True:
                self._jobs.get_nowait()
        self._jobs.put(None)
        atexit.register(self._thread.join, _PATIENCE)

    def _work(self) -> None:
        for job, then, failed in iter(self._next_job, None):
            try:
                self._finished.put(partial(then, job()))
            except Exception as error:
                self._finished.put(partial(_fail, failed, error))

    def _next_job(self) -> Any:
        while True:
            with suppress(queue.Empty):
                return self._jobs.get(timeout=TIDY_AFTER)
            return_free_memory()


def refuse_huge_pages() -> None:
    """Linux would fill the gaps that `return_free_memory` has emptied, two megabytes at a time."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_THP_DISABLE, *map(ctypes.c_ulong, (1, 0, 0, 0)))


def collect_everything() -> None:
    """Collect all garbage, which takes several frames, and spare later collections what survives.

    That is mostly the libraries' own objects, so those collections fit well within a frame.
    """
    gc.unfreeze()
    gc.collect()
    gc.freeze()


def tidy() -> None:
    """Give back what a large job has left behind."""
    gc.collect()
    return_free_memory()


def return_free_memory() -> None:
    """glibc would keep hundreds of megabytes that were freed between longer-lived arrays."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _fail(failed: Callable[[], object], error: Exception) -> None:
    failed()
    raise error
