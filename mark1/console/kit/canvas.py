"""Drawing on the grid. Places are in pixels; sizes, widths and radii are in grid units."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal

import numpy as np
import pygame
from numpy.typing import NDArray
from PIL import Image
from pygame import Rect, Surface, Vector2
from pygame.typing import Point

from mark1.console.kit import lettering, sprites
from mark1.console.kit import palette as p
from mark1.console.kit.grid import Grid
from mark1.console.kit.lettering import Face
from mark1.console.kit.palette import Colour

Align = Literal["left", "centre", "right"]
PLATE_HEIGHT = 20
_BEZEL = p.darker(p.STEEL, 0.2)
PAPER_TO_INK = sprites.ramp(p.CREAM, p.INK).tolist()


@dataclass(frozen=True)
class Canvas:
    """`panels` gathers the title and place of each titled panel that is drawn."""

    surface: Surface
    grid: Grid
    panels: list[tuple[str, Rect]] = field(default_factory=list)

    def on(self, grid: Grid) -> "Canvas":
        return replace(self, grid=grid)

    def text(
        self,
        rect: Rect,
        text: str,
        size: float = 13,
        colour: Colour = p.CREAM,
        align: Align = "left",
        face: Face = "plain",
    ) -> Rect:
        """Letter one line, made to fit the width of `rect`. Return the place it took."""
        picture = lettering.line(text, self.grid(size), p.legible(colour), face, rect.width)
        return self._place(picture, rect, align)

    def paragraph(
        self,
        rect: Rect,
        text: str,
        size: float = 13,
        colour: Colour = p.CREAM,
        align: Align = "left",
        face: Face = "plain",
    ) -> Rect:
        """Letter wrapped lines, made to fit `rect` and centred in its height."""
        colour = p.legible(colour)
        picture = lettering.block(text, self.grid(size), colour, face, rect.size, align == "centre")
        return self._place(picture, rect, align)

    def slab(
        self, rect: Rect, top: Colour, bottom: Colour | None = None, radius: float = 4
    ) -> None:
        sprites.lay_slab(self.surface, rect, top, bottom or top, self.grid(radius))

    def panel(self, rect: Rect, title: str = "") -> Rect:
        """An enamel cabinet, with an engraved plate if titled. Return the room inside."""
        grid = self.grid
        self.slab(rect, p.lighter(p.ENAMEL, 0.22), p.darker(p.ENAMEL_SHADE, 0.3), 7)
        self.slab(grid.inset(rect, 1), p.ENAMEL, p.ENAMEL_SHADE, 6)
        if not title:
            return grid.inset(rect, 8)
        top, inside = grid.rows(grid.inset(rect, 8, 7), PLATE_HEIGHT, None)
        self.plate(top, title)
        self.panels.append((title, rect))
        return inside

    def plate(self, rect: Rect, title: str, size: float = 10.5) -> None:
        """A brushed plate, screwed on at both ends."""
        self.slab(rect.move(0, self.grid(1)), p.darker(p.ENAMEL_SHADE, 0.4), radius=3)
        self.slab(rect, p.lighter(p.STEEL, 0.55), p.lighter(p.STEEL, 0.05), 3)
        self.text(self.grid.inset(rect, 17, 0), title, size, p.INK, "centre", "plate")
        for x, slant in ((rect.left + self.grid(9), 35), (rect.right - self.grid(9), 110)):
            self.screw((x, rect.centery), slant)

    def screw(self, centre: Point, slant: float) -> None:
        self.disc(centre, 3.6, p.darker(p.STEEL, 0.5))
        self.disc(centre, 2.7, p.lighter(p.STEEL, 0.4))
        slot = sprites.bearing(slant) * self.grid(2.6)
        self.line([centre - slot, centre + slot], p.darker(p.STEEL, 0.6), 0.8)

    def glass(self, rect: Rect) -> Rect:
        """A dark recess, for lamps and lit lettering. Return the room inside."""
        self.slab(rect, p.darker(p.GLASS, 0.5), p.lighter(p.ENAMEL, 0.15), 5)
        self.slab(self.grid.inset(rect, 1), p.GLASS)
        return self.grid.inset(rect, 5)

    def paper(self, rect: Rect) -> Rect:
        """Cream paper in a recess, for ink. Return the room inside."""
        self.slab(rect, p.darker(p.EDGE, 0.5), p.mix(p.EDGE, p.BAKELITE, 0.3), 5)
        self.slab(self.grid.inset(rect, 2), p.CREAM, radius=3)
        return self.grid.inset(rect, 5)

    def line(self, points: Sequence[Point] | NDArray, colour: Colour, width: float = 1) -> None:
        """An anti-aliased line, straight or gently curved. A curve is hairlines side by side."""
        colour = p.legible(colour, lettering=False)
        if len(points) == 2:
            pygame.draw.aaline(self.surface, colour, points[0], points[1], self.grid(width))
        if len(points) <= 2:
            return
        # As x + iy, so that multiplying by i makes a quarter turn.
        path = np.array(points, float, order="C").view(complex).ravel()
        reach = max(width * self.grid.scale - 1.2, 0) / 2
        along = np.append(path[1:], path[-1]) - np.append(path[0], path[:-1])
        sideways = 1j * along / (abs(along) + 1e-9)
        strands = math.ceil(2.6 * reach) + 1
        for strand in range(strands):
            offset = reach * (2 * strand / (strands - 1) - 1) if reach else 0
            hairline = (path + offset * sideways).view(float).reshape(-1, 2)
            pygame.draw.aalines(self.surface, colour, False, hairline.tolist())

    def disc(self, centre: Point, radius: float, colour: Colour, ring: float = 0) -> None:
        """An anti-aliased disc, or a ring of that width."""
        colour = p.legible(colour, lettering=False)
        pygame.draw.aacircle(self.surface, colour, centre, self.grid(radius), self.grid(ring))

    def outline(self, rect: Rect, colour: Colour, width: float = 1.5) -> None:
        colour = p.legible(colour, lettering=False)
        pygame.draw.rect(self.surface, colour, rect, self.grid(width), self.grid(3))

    def lamp(self, centre: Point, radius: float, lit: bool, colour: Colour = p.AMBER) -> None:
        """A jewel lamp in a steel bezel."""
        self.disc(centre, radius * 1.3, _BEZEL)
        self.disc(centre, radius * 1.1, p.GLASS)
        self._centred(sprites.lamp(radius * self.grid.scale, colour, lit), centre)

    def icon(self, centre: Point, name: str, size: float, colour: Colour) -> None:
        self._centred(sprites.icon(name, self.grid(size), p.legible(colour)), centre)

    def ink(self, rect: Rect, ink: NDArray[np.uint8]) -> None:
        """A page of (rows, columns) bytes, 0 for paper, stretched over `rect`."""
        page = Image.fromarray(ink).resize(rect.size, Image.Resampling.BILINEAR)
        picture = pygame.image.frombytes(page.tobytes(), rect.size, "P")
        picture.set_palette(PAPER_TO_INK)
        self.surface.blit(picture, rect)

    def heat(self, rect: Rect, values: NDArray, smooth: bool = False) -> None:
        """A map of (rows, columns) values, from blue at −1 through dark to amber at +1."""
        self.pixels(rect, heat_colours(values), smooth)

    def pixels(self, rect: Rect, pixels: NDArray[np.uint8], smooth: bool = False) -> None:
        """A picture of (rows, columns, 3) bytes, stretched over `rect`."""
        stretch = pygame.transform.smoothscale if smooth else pygame.transform.scale
        picture = sprites.from_pixels(pixels).convert(self.surface)
        self.surface.blit(stretch(picture, rect.size), rect)

    def _centred(self, picture: Surface, centre: Point) -> None:
        self.surface.blit(picture, Vector2(centre) - Vector2(picture.size) // 2)

    def _place(self, picture: Surface, rect: Rect, align: Align) -> Rect:
        place = picture.get_rect(center=rect.center)
        if align == "left":
            place.left = rect.left
        elif align == "right":
            place.right = rect.right
        self.surface.blit(picture, place)
        return place


def use_theme(light: bool) -> None:
    """Change the palette, and forget the pictures that were drawn in the other."""
    if light != p.is_light:
        p.use_theme(light)
        sprites.lamp.cache_clear()
        sprites.dial.cache_clear()


@cache
def _blue_to_amber(light: bool) -> NDArray[np.uint8]:
    if light:
        return sprites.ramp(p.BLUE_INK, p.lighter(p.BLUE, 0.3), p.GLASS, p.AMBER, p.AMBER_INK)
    blues = p.lighter(p.BLUE, 0.4), p.darker(p.BLUE, 0.3)
    return sprites.ramp(*blues, p.GLASS, p.darker(p.AMBER, 0.2), p.lighter(p.AMBER, 0.5))


def heat_colours(values: NDArray) -> NDArray[np.uint8]:
    return _blue_to_amber(p.is_light).take(
        (np.clip(values, -1, 1) * 127 + 128).astype(np.uint8), axis=0
    )
