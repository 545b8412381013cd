"""Text as pictures. Text is never read as markup, and shrinks or shortens to fit its place."""

import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import Literal

import pygame
from pygame import Surface

from mark1.console.kit.palette import Colour

Face = Literal["plain", "bold", "mono", "plate"]
"""`plate` is spaced capitals, as on an engraved plate."""

LONGEST = 600
SHRINK_TO = 0.72
FONTS_A_FILE = 6
"""Each takes over half a megabyte, so sizes share them. Resizing one is quicker than opening it."""

_FONTS = files("pygame_gui.data")
_LATIN = {
    "plain": "NotoSans-Regular.ttf",
    "bold": "NotoSans-Bold.ttf",
    "plate": "NotoSans-Bold.ttf",
    "mono": "FiraCode-Regular.ttf",
}
# By the first word of a character's Unicode name. All these fonts come with pygame_gui.
_OTHER_SCRIPTS = {
    "HIRAGANA": "NotoSansJP-Regular.otf",
    "KATAKANA": "NotoSansJP-Regular.otf",
    "HANGUL": "NotoSansKR-Regular.ttf",
    "CJK": "NotoSansSC-Regular.otf",
    "ARABIC": "NotoSansArabic-Regular.ttf",
    "HEBREW": "NotoSansHebrew-Regular.ttf",
    "GEORGIAN": "NotoSansGeorgian-Regular.ttf",
}
_RIGHT_TO_LEFT = {_OTHER_SCRIPTS["ARABIC"]: "Arab", _OTHER_SCRIPTS["HEBREW"]: "Hebr"}


@lru_cache(maxsize=512)
def line(text: str, pixels: int, colour: Colour, face: Face, width: int) -> Surface:
    """One line, no wider than `width`."""
    text = _printable(text)
    picture = _render(text, pixels, colour, face)
    size = pixels
    while picture.width > width and size > pixels * SHRINK_TO:
        size = max(int(pixels * SHRINK_TO), min(size - 1, size * width // picture.width))
        picture = _render(text, size, colour, face)
    while picture.width > width and text:
        text = text[: min(len(text) - 1, len(text) * width // picture.width)]
        picture = _render(text + "…", size, colour, face)
    return picture


@lru_cache(maxsize=48)
def block(
    text: str, pixels: int, colour: Colour, face: Face, room: tuple[int, int], centred: bool = False
) -> Surface:
    """Wrapped lines that fit in `room`."""
    text = "\n".join(_printable(part) for part in text.split("\n"))
    size = pixels
    while True:
        font = _font(_font_file(text, face), size)
        font.align = pygame.FONT_CENTER if centred else pygame.FONT_LEFT
        picture = font.render(text, True, colour, wraplength=max(1, room[0]))
        if picture.height <= room[1] or len(text) < 3:
            return picture
        if size > pixels * SHRINK_TO:
            size -= 1
        else:
            text = text[: len(text) * 9 // 10 - 1] + "…"


def font_path(text: str) -> str:
    """The file of the plain font that has the script of `text`."""
    return str(_FONTS / _font_file(text, "plain"))


def _printable(text: str) -> str:
    text = unicodedata.normalize("NFC", text[:LONGEST])
    text = text.replace("−", "–")  # The font's minus is too short.
    return "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)


def _render(text: str, pixels: int, colour: Colour, face: Face) -> Surface:
    name = _font_file(text, face)
    if face == "plate" and name == _LATIN[face]:
        text = "\N{HAIR SPACE}".join(text.upper())
    font = _font(name, pixels)
    if not font.size(text)[0]:
        return Surface((0, font.get_height()), pygame.SRCALPHA)
    return font.render(text, True, colour)


def _font_file(text: str, face: Face) -> str:
    if text.isascii():
        return _LATIN[face]
    scripts = {unicodedata.name(character, "").partition(" ")[0] for character in text}
    for script, name in _OTHER_SCRIPTS.items():
        if script in scripts:
            return name
    has_symbols = any("←" <= character <= "➿" for character in text)
    return _LATIN["mono" if has_symbols else face]


def _font(name: str, pixels: int) -> pygame.Font:
    font, size = _open_font(name, pixels % FONTS_A_FILE), max(1, pixels)
    if font.point_size != size:
        font.point_size = size
    return font


@cache
def _open_font(name: str, _copy: int) -> pygame.Font:
    font = pygame.Font(str(_FONTS / name))
    if name in _RIGHT_TO_LEFT:
        font.set_script(_RIGHT_TO_LEFT[name])
        font.set_direction(pygame.DIRECTION_RTL)
    return font
