"""Moving activities that were left from memory to the disk, where they stay ready for use."""

from __future__ import annotations

import io
import mmap
import pickle
import shutil
import tempfile
from pathlib import Path
from typing import Any, TypeVar

import mark1
from mark1.console.background import Background, tidy
from mark1.console.state.activity import Activity

Thing = TypeVar("Thing")
LEFT_FREE = 2**30
"""Bytes of the disk that are left for unsaved work."""
_CACHE_LINE = 64


class Stowage:
    """Works in the background. With no folder, activities stay in memory."""

    def __init__(self, background: Background, folder: Path | None) -> None:
        self._background, self._folder = background, folder
        self._waiting: dict[Activity, object] = {}

    def stow(self, activity: Activity) -> None:
        parts = activity.document, activity.player, activity.history, activity.source
        self._waiting[activity] = parts

        def is_wanted() -> bool:
            return self._waiting.get(activity) is parts

        def move() -> tuple[Any, ...]:
            try:
                return stowed(parts, self._folder) if self._folder and is_wanted() else parts
            except Exception:
                if is_wanted():
                    raise
                return parts  # It was taken up again, and changed while it was being read.

        def take(moved: tuple[Any, ...]) -> None:
            if is_wanted():
                self.withdraw(activity)
                activity.document, activity.player, activity.history, activity.source = moved
            self._background.add(tidy)

        self._background.add(move, take)

    def withdraw(self, activity: Activity) -> None:
        """Leave it as it is, if it has not been stowed yet."""
        self._waiting.pop(activity, None)


def stowed(thing: Thing, folder: Path) -> Thing:
    """A deep copy whose arrays lie in a nameless file, and take memory only once they are used.

    The file goes with the last of them. If `folder` has no room, `thing` itself is returned.
    """
    arrays: list[pickle.PickleBuffer] = []
    outline = io.BytesIO()
    packer = _Packer(outline, protocol=5, buffer_callback=arrays.append)
    packer.dump(thing)
    try:
        mapped = _mapped([array.raw() for array in arrays], folder)
    except OSError:
        return thing
    outline.seek(0)
    return _Unpacker(outline, packer.rules, mapped).load()


def _mapped(arrays: list[memoryview], folder: Path) -> list[memoryview]:
    if shutil.disk_usage(folder).free < LEFT_FREE + sum(map(len, arrays)):
        raise OSError("too little room")
    with tempfile.TemporaryFile(dir=folder) as file:
        places = []
        for array in arrays:
            places.append(slice(file.tell(), file.tell() + len(array)))
            file.write(array)
            file.write(bytes(_CACHE_LINE - len(array) % _CACHE_LINE))
        file.flush()
        whole = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
    return [whole[place] for place in places]


class _Packer(pickle.Pickler):
    """Takes a machine as it stands rather than as its file, and leaves its rule where it is."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.rules: dict[int, object] = {}

    def persistent_id(self, part: object) -> int | None:
        return id(part) if id(part) in self.rules else None

    def reducer_override(self, part: Any) -> Any:
        if isinstance(part, mark1.Machine):
            self.rules |= {id(part.rule): part.rule} if part.rule else {}
            return object.__new__, (type(part),), vars(part), None, None, _fill
        return NotImplemented


class _Unpacker(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, rules: dict[int, object], arrays: list[memoryview]):
        super().__init__(file, buffers=arrays)
        self._rules = rules

    def persistent_load(self, key: int) -> object:
        return self._rules[key]


def _fill(machine: mark1.Machine, attributes: dict[str, object]) -> None:
    vars(machine).update(attributes)
