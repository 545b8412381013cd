"""Compiled kernels on disk: never stale, and never fatal when damaged.

numba stamps its cache with a kernel's own file alone, though code and constants from other files
are compiled in, and it trusts whatever it finds there. So its files are replaced by these.
"""

import hashlib
import pickle
import re
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.caching import FunctionCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^(?:from|import) ((?:sensors|mark1)[\w.]*)", re.MULTILINE)
_TOOLS = (numba.__version__, sys.implementation.cache_tag)
_CHECKSUM_BYTES = hashlib.sha256().digest_size


class _Files:
    """A file for each signature and processor, named by its sources and led by a checksum."""

    def __init__(self, function: Callable[..., Any]) -> None:
        source = Path(function.__code__.co_filename)
        self._name = f"{source.stem}.{function.__name__}"
        self._sources = _sources_digest(source)  # Now, as an upgrade may come while we run.
        if numba.config.CACHE_DIR:
            self._folders = [Path(numba.config.CACHE_DIR, function.__module__)]
        else:
            self._folders = [source.parent / "__pycache__", _user_folder() / function.__module__]
        self.writable = next(filter(_is_writable, self._folders), None)

    def load(self, key: Any) -> Any:
        for folder in self._folders:
            with suppress(OSError):
                content = (folder / self._file_name(key)).read_bytes()
                checksum, code = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
                if hashlib.sha256(code).digest() == checksum:
                    return pickle.loads(code)
        return None

    def save(self, key: Any, compiled: Any) -> None:
        if not (folder := self.writable):
            return
        code, draft = dumps(compiled), folder / f"{self._name}.{uuid.uuid4().hex}.nbc"
        with suppress(OSError):  # A full disk costs only time.
            folder.mkdir(parents=True, exist_ok=True)
            for earlier in folder.glob(f"{self._name}.*.nbc"):
                if self._sources not in earlier.name:
                    earlier.unlink(missing_ok=True)
            draft.write_bytes(hashlib.sha256(code).digest() + code)
            draft.replace(folder / self._file_name(key))

    def _file_name(self, key: Any) -> str:
        variant = hashlib.sha256(repr((key, _TOOLS)).encode()).hexdigest()[:16]
        return f"{self._name}.{self._sources}.{variant}.nbc"


class KernelCache(FunctionCache):
    """Loads from beside the source or from the user's cache; saves in the first that allows it.

    numba's own search would pass over a read-only folder, lose a moved one, and hang on Windows
    in a protected one (CPython issue 66305). So its constructor is not called.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name, self._py_func, self._files = repr(function), function, _Files(function)
        self._cache_path = self._files.writable

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # Not numba's whole `refresh`, which only compiling needs.
        parts = self._files.load(self._index_key(signature, context.codegen()))
        return parts and CompileResult._rebuild(context, *parts)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # Addresses hold in this process alone.
            self._files.save(self._index_key(signature, compiled.codegen), compiled._reduce())


@cache
def _user_folder() -> Path:
    return platformdirs.user_cache_path("mark1", appauthor=False) / "kernels"


@cache
def _is_writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        (probe := folder / uuid.uuid4().hex).touch()
        probe.unlink()
        return True
    return False


@cache
def _sources_digest(source: Path) -> str:
    """A digest of a file, and of every file of the project that it imports, however remotely."""
    reached = [source]
    for file in reached:
        reached += [imported for imported in _read(file)[1] if imported not in reached]
    return hashlib.sha256(b"".join(_read(file)[0] for file in reached)).hexdigest()[:16]


@cache
def _read(source: Path) -> tuple[bytes, list[Path]]:
    """A file's digest, and the files that it imports. A package stands for all its modules."""
    text, imported = source.read_bytes(), []
    for name in dict.fromkeys(_IMPORT.findall(text)):
        path = _ROOT.joinpath(*name.decode().split("."))
        imported += sorted(path.glob("*.py")) if path.is_dir() else [path.with_suffix(".py")]
    return hashlib.sha256(text).digest(), imported
