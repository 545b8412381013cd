"""The files of a source, listed the same way for a folder, a zip and a file by itself."""

import gzip
import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from sensors.readers.zips import check_member, member_path, open_member
from sensors.support.errors import InputError
from sensors.support.limits import MAX_FILES, MAX_UNPACKED_BYTES

READ_ERRORS = (OSError, EOFError, zlib.error, zipfile.BadZipFile, NotImplementedError)
"""What reading a missing, forbidden or damaged file can raise."""

Parts = tuple[str, ...]
_LITTER = {"__macosx", "__pycache__", "@eadir", "$recycle.bin", "thumbs.db", "desktop.ini"}
_NOT_FOLDERS = (".npz", ".xlsx", ".xlsm", ".ods", ".numbers", ".pt", ".pth", ".mark1")
"""Formats that happen to be zips."""
_READ_WHOLE = 2**16


class ListedFile(NamedTuple):
    """One file: its path within the source, its size in bytes, and a way to read it."""

    parts: Parts
    size: int
    open: Callable[[], IO[bytes]]
    root: str = ""

    @property
    def name(self) -> str:
        """The path as it is shown in messages."""
        return self.root + "/".join(self.parts)

    @property
    def suffix(self) -> str:
        """The ending in lower case, ignoring a final ".gz"."""
        stem, dot, ending = self.parts[-1].lower().removesuffix(".gz").rpartition(".")
        return dot + ending if stem else ""

    @contextmanager
    def unpacked(self) -> Iterator[IO[bytes] | gzip.GzipFile]:
        """Open the file, undoing gzip if it has been applied."""
        with self.open() as stream:
            is_gzipped = stream.read(2) == b"\x1f\x8b"
            stream.seek(0)
            yield gzip.GzipFile(fileobj=stream) if is_gzipped else stream


@dataclass
class Listing:
    """A source's files in order of name, and what was passed over as "name: reason".

    Attributes:
        root: What goes before a file's name to make its path as the user would give it.
        around: For a file named by itself: lists its folder, to any depth if told True.
        archives: The open zips, which are closed with the source.
    """

    root: str
    files: list[ListedFile] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    around: Callable[[bool], list[ListedFile]] | None = None
    archives: ExitStack = field(default_factory=ExitStack)
    _unpacked_bytes: int = 0

    @property
    def is_one_file(self) -> bool:
        return self.around is not None

    def ending(self, *suffixes: str) -> list[ListedFile]:
        """The files with any of these endings."""
        return [file for file in self.files if file.suffix in suffixes]

    def unpack(self, zips: list[ListedFile]) -> None:
        """List each of these zips as a folder of its name. Nothing is ever unpacked to disk."""
        self.files = list({*self.files} - {*zips})
        for file in zips:
            with named_in_errors(file.name):
                stream = self.archives.enter_context(file.open())
                if isinstance(stream, zipfile.ZipExtFile):  # Seeking in one is very slow.
                    stream = io.BytesIO(stream.read())
                self.add_zip(stream, (*file.parts[:-1], file.parts[-1].rpartition(".")[0]))
        self.files.sort(key=_parts)

    def add_zip(self, source: Path | IO[bytes], above: Parts = (), inside: Parts = ()) -> None:
        """List what a zip holds under the folder `inside`, as if it lay in the folder `above`."""
        archive = self.archives.enter_context(zipfile.ZipFile(source))
        _check_count(len(self.files) + len(archive.infolist()))
        self._unpacked_bytes += sum(member.file_size for member in archive.infolist())
        if self._unpacked_bytes > MAX_UNPACKED_BYTES:
            raise InputError(f"the zip unpacks to more than {MAX_UNPACKED_BYTES // 2**30} GiB")
        litter = set()
        for member in archive.infolist():
            path, is_folder = member_path(member)
            if path[: len(inside)] != inside:
                continue
            parts = above + path[len(inside) :]
            if hidden := [depth for depth, part in enumerate(parts, 1) if _is_litter(part)]:
                litter.add(f"{'/'.join(parts[: hidden[0]])}: a hidden or system file")
            elif len(parts) > len(above) and not is_folder:
                check_member(member)
                opener = partial(open_member, archive, member)
                self.files.append(ListedFile(parts, member.file_size, opener))
        self.skipped += litter

    def add_folder(self, root: Path, is_deep: bool = True) -> None:
        """List what a folder holds. Links are followed, except those that lead back up."""
        waiting: list[tuple[str, Parts, set[str]]] = [(str(root), (), set())]
        seen = 0
        while waiting:
            folder, parts, above = waiting.pop()
            place = os.path.realpath(folder)
            if place in above:
                self.skipped.append(f"{'/'.join(parts)}: a link to a folder above it")
                continue
            try:
                items = list(os.scandir(folder))
            except OSError as error:
                if not parts:
                    raise
                self.unreadable.append(f"{'/'.join(parts)}: {reason(error)}")
                continue
            _check_count(seen := seen + len(items))
            if parts and not items:
                self.skipped.append(f"{'/'.join(parts)}: an empty folder")
            for item in items:
                path = (*parts, os.fsencode(item.name).decode(errors="backslashreplace"))
                if _is_litter(item.name):
                    self.skipped.append(f"{'/'.join(path)}: a hidden or system file")
                elif item.is_dir():
                    waiting += [(item.path, path, above | {place})] * is_deep
                elif item.is_file():
                    size = item.stat().st_size
                    self.files.append(ListedFile(path, size, partial(_open_file, item.path, size)))
                else:
                    self.unreadable.append(f"{'/'.join(path)}: a broken link, or not a file")


def is_source(name: str) -> bool:
    """Whether a name is that of a file or folder, or leads into a zip."""
    return bool(name) and _on_disk(name) is not None


@contextmanager
def open_source(name: str) -> Iterator[Listing]:
    """List a file, a folder, a zip, or a file or folder within a zip."""
    path, inside = _on_disk(name) or (Path(name), ())
    folder = name.rstrip("/" + os.sep) + "/"
    parent = folder[: -len(Path(name).name) - 1]
    listing = Listing(folder)
    with listing.archives:
        if path.is_dir():
            listing.add_folder(path)
        elif path.stat() and not path.is_file():
            raise InputError("it is not a file or a folder")
        elif not _is_zip(path):
            listing.root, listing.files = parent, [listed_file(path)]
            listing.around = partial(_in_folder, path.parent)
        else:
            listing.add_zip(path, inside=inside)
            if inside and not listing.files:
                listing.add_zip(path, inside=inside[:-1])
                beside = sorted(listing.files, key=_parts)
                listing.root, listing.skipped = parent, []
                listing.files = [file for file in beside if file.parts == inside[-1:]]
                listing.around = lambda is_deep: [f for f in beside if is_deep or not f.parts[1:]]
                if not listing.files:
                    raise InputError(f"{path.name} has no {'/'.join(inside)}")
        listing.files.sort(key=_parts)
        yield listing


@contextmanager
def named_in_errors(name: str) -> Iterator[None]:
    """Say which file was at fault."""
    try:
        yield
    except InputError as error:  # It keeps its class, and whatever else it carries.
        error.args = (f"{name}: {error}",)
        raise
    except (UnicodeError, *READ_ERRORS) as error:
        raise InputError(f"{name}: {reason(error)}") from error


def reason(error: Exception) -> str:
    """An error's own words, without the path that the system adds."""
    return getattr(error, "strerror", None) or str(error)


def listed_file(path: Path) -> ListedFile:
    """A file that was named by itself."""
    size = path.stat().st_size
    return ListedFile((path.name,), size, partial(_open_file, path, size))


def _on_disk(name: str) -> tuple[Path, Parts] | None:
    """The part of a path that exists, and the rest if that part is a zip."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises for an unknown user)
    if os.path.exists(path):  # noqa: PTH110 (Path's raises for an overlong name)
        return path, ()
    files = (above for above in path.parents if os.path.isfile(above))  # noqa: PTH113
    return next(((file, path.relative_to(file).parts) for file in files if _is_zip(file)), None)


def _is_zip(path: Path) -> bool:
    if path.suffix.lower() in (".zip", ".tm", *_NOT_FOLDERS):
        return path.suffix.lower() not in _NOT_FOLDERS
    with suppress(OSError), path.open("rb") as stream:
        return stream.read(4) == b"PK\3\4"
    return False


def _in_folder(folder: Path, is_deep: bool) -> list[ListedFile]:
    listing = Listing("")
    listing.add_folder(folder, is_deep)
    return sorted(listing.files, key=_parts)


def _open_file(path: str | Path, size: int) -> IO[bytes]:
    if size > _READ_WHOLE:
        return Path(path).open("rb")
    with io.FileIO(path) as file:  # Decoders seek, and each seek on disk would hand over the GIL.
        return io.BytesIO(file.read())


def _parts(file: ListedFile) -> Parts:
    return file.parts


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _LITTER


def _check_count(files: int) -> None:
    if files > MAX_FILES:
        raise InputError(f"it holds more than {MAX_FILES:,} files")
