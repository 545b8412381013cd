"""The recovery folder, where work that is in no saved file outlasts a close or a crash.

Each piece of work is a `Note` in KEY.json, and its data in KEY.mark1 or KEY.npz. Keys are random,
so two windows cannot disturb each other. Version 0.1 kept only drawings, each as a PNG whose text
holds its origin and class; they are found too.
"""

import json
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import platformdirs

from mark1.console.state.origin import Origin
from mark1.files import replacing
from mark1.machine.drawings import Drawing
from sensors.support.errors import InputError

REST = 0.5
"""The least seconds between two writes, as during a drag or a run."""
REST_A_SECOND = 30
"""The same for each second of processor time that the last one took."""


class Note(msgspec.Struct):
    """What a piece of work is. One with no `origin` is the workbench's points."""

    origin: Origin | None = None
    count: int = 0
    """Drawings or points."""
    path: str | None = None
    stamp: str | None = None
    own: bool = False
    must_relearn: bool = False

    @property
    def suffix(self) -> str:
        return ".mark1" if self.origin else ".npz"


class Draft(NamedTuple):
    """Work in a certain `state`. `take` copies it, and gives what writes the copy to a path."""

    state: object
    take: Callable[[], tuple[Note, Callable[[Path], object]]]


class Found(NamedTuple):
    """Work that another window left, in `data` or as `drawings`. `files` gives their times."""

    note: Note
    files: dict[Path, int]
    data: Path | None = None
    drawings: tuple[Drawing, ...] = ()

    @property
    def time(self) -> float:
        return max(self.files.values()) / 1e9


def usual_folder() -> Path:
    return platformdirs.user_data_path("mark1", appauthor=False) / "unsaved"


class Recovery:
    """Writes on a thread of its own. With no folder, it keeps nothing.

    Attributes:
        found: What `read` found, the newest first.
        problems: Why the work of each key could not be written.
    """

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.found: list[Found] = []
        self.problems: dict[str, str] = {}
        self._written: dict[str, object] = {}
        self._taken_over: dict[str, Found] = {}
        self._writer = ThreadPoolExecutor(1, "recovery")
        self._job: Future[None] = self._writer.submit(lambda: None)
        self._due = 0.0

    @property
    def home(self) -> Path | None:
        """The folder that holds this one, and the window's other records."""
        return self.folder and self.folder.parent

    def read(self) -> None:
        """Look for what other windows left. A file that cannot be read stays where it is."""
        found = []
        for path in self._files("*.json"):
            with suppress(OSError, ValueError):
                note = msgspec.convert(json.loads(path.read_bytes()), Note)
                data = path.with_suffix(note.suffix)
                found.append(Found(note, _times([path, data]), data))
        found += _loose_drawings(self._files("*.png"))
        self.found = sorted(found, key=lambda work: -work.time)

    def keep(self, drafts: dict[str, Draft | None], at_once: bool = False) -> None:
        """Bring each key's files up to date, when it is time. None is nothing to keep."""
        if not self.folder or not (at_once or (self._job.done() and time.monotonic() > self._due)):
            return
        for key, draft in drafts.items():
            if draft is None:
                self.forget(key)
            elif self._is_stale(key, draft, at_once):
                self._written[key] = draft.state
                self._job = self._writer.submit(self._write, self.folder / key, *draft.take())
        if at_once:
            self._job.result()

    def forget(self, key: str) -> None:
        if self._written.pop(key, None) is not None or key in self._taken_over:
            self._job = self._writer.submit(self._erase, key)

    def take_over(self, work: Found, key: str) -> None:
        """Found work goes on under `key`. Its files stay until it is safe there."""
        self.found = [other for other in self.found if other is not work]
        self._taken_over[key] = work

    def discard(self, work: Found) -> None:
        self.found = [other for other in self.found if other is not work]
        _delete(work)

    def _is_stale(self, key: str, draft: Draft, retry: bool) -> bool:
        """Its files may also be gone, if another window took them over."""
        if self._written.get(key) != draft.state:
            return True
        return retry if key in self.problems else not Path(f"{self.folder}/{key}.json").exists()

    def _write(self, stem: Path, note: Note, write: Callable[[Path], object]) -> None:
        began = time.thread_time()
        try:
            stem.parent.mkdir(parents=True, exist_ok=True)
            with replacing(stem.with_suffix(".json"), ".json") as file:
                file.write(json.dumps(msgspec.to_builtins(note)).encode())
            write(stem.with_suffix(note.suffix))
        except (OSError, InputError) as error:
            self.problems[stem.name] = str(error)
        else:
            self._settle(stem.name)
        self._due = time.monotonic() + max(REST, REST_A_SECOND * (time.thread_time() - began))

    def _erase(self, key: str) -> None:
        for path in self._files(f"{key}.*"):
            with suppress(OSError):
                path.unlink()
        self._settle(key)

    def _settle(self, key: str) -> None:
        self.problems.pop(key, None)
        if work := self._taken_over.pop(key, None):
            _delete(work)

    def _files(self, pattern: str) -> list[Path]:
        return list(self.folder.glob(pattern)) if self.folder else []


def _times(paths: list[Path]) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in paths}


def _delete(work: Found) -> None:
    """Unless it has changed since it was found, in a window that was still open."""
    with suppress(OSError):
        if _times(list(work.files)) == work.files:
            for path in work.files:
                path.unlink()


def _loose_drawings(paths: list[Path]) -> list[Found]:
    from PIL import Image

    groups = defaultdict(list)
    for path in paths:
        with (
            suppress(OSError, KeyError, ValueError, TypeError, SyntaxError),
            Image.open(path) as png,
        ):
            origin, label = json.loads(png.info["mark1"])
            drawing = Drawing(label, 255 - np.asarray(png.convert("L")))
            groups[Origin(*origin.split(":", 1))].append((path.stat().st_mtime_ns, path, drawing))
    found = []
    for origin, group in groups.items():
        times, files, drawings = zip(*sorted(group), strict=True)
        note = Note(origin, len(group))
        found.append(Found(note, dict(zip(files, times, strict=True)), None, drawings))
    return found
