"""pygame_gui, dressed in the console's palette."""

from typing import Any

import i18n
from pygame_gui import UIManager

from mark1.console.kit import palette as p
from mark1.console.kit.grid import Grid
from mark1.console.kit.palette import Colour


def new_manager(size: tuple[int, int], grid: Grid, density: float) -> UIManager:
    manager = UIManager(size, _theme(grid), enable_live_theme_updates=False)
    manager.mouse_pos_scale_factor = [density, density]
    # With no tables to look in, pygame_gui cannot take a user's text for a translation key.
    i18n.load_path.clear()
    return manager


def _theme(grid: Grid) -> dict[str, Any]:
    shape = {"shape": "rectangle", "border_width": str(grid(1)), "shadow_width": "0"}
    return {
        "text_entry_line": {
            "font": {"name": "noto_sans", "size": str(grid(15))},
            "misc": shape | {"padding": f"{grid(8)},{grid(2)}"},
            "colours": {
                "dark_bg": _hex(p.CREAM),
                "normal_text": _hex(p.INK),
                "text_cursor": _hex(p.INK),
                "selected_bg": _hex(p.AMBER),
                "selected_text": _hex(p.INK),
                "normal_border": _hex(p.EDGE),
            },
        },
    }


def _hex(colour: Colour) -> str:
    return "#" + bytes(colour).hex()
