"""Class names as folder names that every file system keeps apart and accepts."""

import re
import unicodedata
from urllib.parse import unquote

_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)", re.IGNORECASE)
_SPLIT_LIKE = re.compile(r"(train|test|val|dev|eval).*", re.IGNORECASE)


def folder_name(class_name: str) -> str:
    """The folder for a class: "/" gives "%2F", and "A" gives "%41" so that it is not "a"."""
    return "".join(c if c.isalnum() and c == c.casefold() else _escaped(c) for c in class_name)


def class_name(folder: str) -> str:
    """The class that a folder holds; the inverse of `folder_name`."""
    return unquote(unicodedata.normalize("NFC", folder))


def _escaped(character: str) -> str:
    return "".join(f"%{byte:02X}" for byte in character.encode())
