"""What the names of a deck's files and folders mean: classes, and training or test splits."""

import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import unquote

_SPLIT_WORDS = {
    "train": "train",
    "training": "train",
    "test": "test",
    "testing": "test",
    "t10k": "test",
    "val": "validation",
    "valid": "validation",
    "validation": "validation",
    "eval": "validation",
    "evaluation": "validation",
    "dev": "validation",
}
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)", re.IGNORECASE)


def folder_name(name: str, classes: Iterable[str] | None = None) -> str:
    """A folder name for a class that any file system accepts: "/" gives "%2F".

    Windows and macOS take "A" and "a" for one folder, so capitals are encoded too, unless
    `classes` lists all the classes and shows that there is no such clash.
    """
    clashes = classes is None or any(
        other != name and other.casefold() == name.casefold() for other in classes
    )

    def is_plain(place: int, character: str) -> bool:
        if character in " _":
            return 0 < place < len(name) - 1
        if not character.isalnum():
            return character in "-+=(),"
        if place == 0 and _RESERVED.fullmatch(name):
            return False
        return not (clashes and character != character.casefold())

    is_composed = unicodedata.is_normalized("NFC", name)
    return "".join(
        character if is_composed and is_plain(place, character) else _encoded(character)
        for place, character in enumerate(name)
    )


def class_name(folder: str) -> str:
    """The class that a folder holds; the inverse of `folder_name`."""
    composed = unicodedata.normalize("NFC", folder)
    try:
        return unquote(composed, errors="strict")
    except UnicodeDecodeError:  # The per cent sign was meant as one.
        return composed


def split_named(name: str) -> str | None:
    """The split that a name such as "Training", "test_set" or "mnist_train.csv" stands for."""
    words = re.findall(r"t10k|[A-Z]?[a-z]+|[A-Z]+", name)
    splits = {_SPLIT_WORDS.get(re.sub("(set|data)$", "", word.lower())) for word in words} - {None}
    return splits.pop() if len(splits) == 1 else None


def for_split(names: Iterable[str], split: str) -> list[str]:
    """The names that stand for a split. Validation data serves as a test if there is no other."""
    splits = {name: split_named(name) for name in names}
    if split == "test" and split not in splits.values():
        split = "validation"
    return [name for name in splits if splits[name] == split]


def _encoded(character: str) -> str:
    return "".join(f"%{byte:02X}" for byte in character.encode())
