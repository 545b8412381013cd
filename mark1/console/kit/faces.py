"""How buttons and levers are drawn."""

from collections.abc import Sequence
from typing import Literal

from pygame import Rect

from mark1.console.kit import palette as p
from mark1.console.kit.canvas import Canvas

Pose = Literal["resting", "pointed at", "pushed", "lit", "disabled"]


def draw_key(canvas: Canvas, rect: Rect, pose: Pose, cream: bool) -> p.Colour:
    """A button in its square hole. Return the colour for its caption."""
    if cream:
        top, bottom, ink = p.CREAM, p.darker(p.CREAM_SHADE, 0.06), p.INK
    else:
        top, bottom, ink = p.lighter(p.BAKELITE, 0.1), p.BAKELITE, p.CREAM
    if pose == "pointed at":
        top, bottom = p.lighter(top, 0.14), p.lighter(bottom, 0.14)
    elif pose == "pushed":
        top, bottom = p.darker(bottom, 0.15), top
    elif pose == "lit":
        top, bottom, ink = p.lighter(p.AMBER, 0.35), p.darker(p.AMBER, 0.06), p.INK
    elif pose == "disabled":
        top, bottom = p.mix(top, p.ENAMEL_SHADE, 0.7), p.mix(bottom, p.ENAMEL_SHADE, 0.7)
        ink = p.INK_FAINT if p.is_light else p.BAKELITE if cream else p.darker(p.FAINT, 0.35)
    canvas.surface.fill(p.EDGE, rect)
    canvas.slab(canvas.grid.inset(rect, 1), top, bottom)
    return ink


def draw_caption(
    canvas: Canvas, rect: Rect, caption: str, icon: str, size: float, colour: p.Colour
) -> None:
    grid = canvas.grid
    room = grid.inset(rect, 4, 0)
    mark = size * 0.8
    if icon and not caption:
        canvas.icon(rect.center, icon, size, colour)
    elif icon == "menu":
        room, end = grid.columns(room, None, mark + 4, gap=0)
        canvas.text(room, caption, size, colour, "centre", "bold")
        canvas.icon(end.center, icon, mark, colour)
    elif icon:
        _, room = grid.columns(room, mark + 5, None, gap=0)
        place = canvas.text(room, caption, size, colour, "centre", "bold")
        canvas.icon((place.left - grid(mark / 2 + 5), rect.centery), icon, mark, colour)
    else:
        canvas.text(room, caption, size, colour, "centre", "bold")


def draw_lever(canvas: Canvas, track: Rect, notches: int, notch: int) -> None:
    grid = canvas.grid
    places: Sequence[float] = [track.left + track.width * n / (notches - 1) for n in range(notches)]
    for x in places:
        canvas.surface.fill(p.FAINT, (x, track.centery - grid(8), grid(1), grid(16)))
    slot = Rect(0, 0, track.width + grid(8), grid(7)).move_to(center=track.center)
    canvas.slab(slot, p.EDGE, p.BAKELITE, 3.5)
    knob = Rect(0, 0, grid(16), min(track.height, grid(34)))
    knob.center = (round(places[notch]), track.centery)
    canvas.slab(knob, p.EDGE)
    canvas.slab(grid.inset(knob, 1), p.CREAM, p.CREAM_SHADE, 3)
    canvas.slab(grid.inset(knob, 7, 4), p.AMBER_INK, radius=1)
