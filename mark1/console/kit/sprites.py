"""Small anti-aliased pictures, each drawn once for each size: slabs, lamps, dials and icons."""

import math
from functools import lru_cache

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect, Surface, Vector2

from mark1.console.kit import palette as p
from mark1.console.kit.palette import Colour

OVERSAMPLE = 4
TILE = 64
"""Pixels of a slab's width that are kept, and repeated to make the rest."""
DIAL_STEPS = 40
"""Pictures of a dial from its middle to either end stop."""
DIAL_SWEEP = 150

_ICONS: dict[str, list[list[tuple[float, float]]]] = {
    "run": [[(2, 0), (10, 5), (2, 10)]],
    "pause": [[(1, 0), (4, 0), (4, 10), (1, 10)], [(6, 0), (9, 0), (9, 10), (6, 10)]],
    "step": [[(0, 0), (7, 5), (0, 10)], [(7, 0), (9, 0), (9, 10), (7, 10)]],
    "rewind": [[(5, 1), (5, 9), (0, 5)], [(10, 1), (10, 9), (5, 5)]],
    "menu": [[(1, 3), (9, 3), (5, 8)]],
    "back": [[(7, 1), (7, 9), (2, 5)]],
    "next": [[(3, 1), (3, 9), (8, 5)]],
    "grow": [[(4, 0), (10, 0), (10, 6)], [(0, 4), (6, 10), (0, 10)]],
    "shrink": [[(5.5, 0), (10, 4.5), (5.5, 4.5)], [(0, 5.5), (4.5, 5.5), (4.5, 10)]],
    "right": [[(0, 5.5), (1.4, 4.1), (3.6, 6.3), (8.6, 1), (10, 2.4), (3.6, 9)]],
    "wrong": [
        [(1, 2.3), (2.3, 1), (9, 7.7), (7.7, 9)],
        [(7.7, 1), (9, 2.3), (2.3, 9), (1, 7.7)],
    ],
}


def from_pixels(pixels: NDArray) -> Surface:
    """A picture of (rows, columns, 3 or 4) bytes. Unlike `surfarray`, this does not transpose."""
    rows, columns, channels = pixels.shape
    data = np.ascontiguousarray(pixels, np.uint8).tobytes()
    return pygame.image.frombytes(data, (columns, rows), "RGBA" if channels == 4 else "RGB")


def ramp(*colours: Colour) -> NDArray[np.uint8]:
    """(256, 3) colours that run evenly through those given."""
    places = np.linspace(0, 255, len(colours))
    channels = [np.interp(np.arange(256), places, channel) for channel in np.array(colours).T]
    return np.stack(channels, axis=1).astype(np.uint8)


def bearing(degrees: float) -> Vector2:
    """The unit vector that many degrees clockwise from straight up."""
    return Vector2(0, -1).rotate(degrees)


def lay_slab(surface: Surface, rect: Rect, top: Colour, bottom: Colour, radius: int) -> None:
    """A rounded rectangle, shaded from `top` to `bottom`."""
    width, height = max(1, rect.width), max(1, rect.height)
    radius = min(radius, width // 2, height // 2)
    picture, end = _narrow_slab(height, top, bottom, radius), width - radius
    pieces = [(0, 0, radius), (end, radius + TILE, radius)]
    pieces += [(x, radius, min(TILE, end - x)) for x in range(radius, end, TILE)]
    for x, start, length in pieces:
        surface.blit(picture, (rect.left + x, rect.top), (start, 0, length, height))


@lru_cache(maxsize=128)
def _narrow_slab(height: int, top: Colour, bottom: Colour, radius: int) -> Surface:
    shades = np.linspace((*top, 255), (*bottom, 255), height).round()[:, None]
    size = TILE + 2 * radius, height
    picture = pygame.transform.scale(from_pixels(shades).convert_alpha(), size)
    disc = _tint((255, 255, 255), radius + 0.5 - _distances(2 * radius))
    for x, left in ((0, 0), (TILE + radius, radius)):
        for y, upper in ((0, 0), (height - radius, radius)):
            picture.blit(disc, (x, y), (left, upper, radius, radius), pygame.BLEND_RGBA_MULT)
    return picture


@lru_cache(maxsize=64)
def lamp(radius: float, colour: Colour, lit: bool) -> Surface:
    """A jewel lamp in the middle of a square wide enough for its glow."""
    side = 2 * math.ceil(radius * 2.4)
    distance = _distances(side)
    inside = np.clip(radius + 0.5 - distance, 0, 1)
    if lit:
        glass = ramp(p.lighter(colour, 0.85), p.lighter(colour, 0.35), colour)
        glass = ramp(colour, p.darker(colour, 0.3)) if p.is_light else glass
        glow = 0.5 * np.clip(1 - (distance - radius) / (1.4 * radius), 0, 1) ** 2.2
        depth, cover = distance / radius, np.maximum(inside, glow)
    else:
        glass = ramp(
            p.mix(p.GLASS_LINE, colour, 0.14), *[p.GLASS_LINE if p.is_light else p.BAKELITE] * 2
        )
        depth, cover = _distances(side, radius * 0.3) / radius / 1.6, inside
    colours = glass[np.clip(depth * 255, 0, 255).astype(int)]
    return from_pixels(np.dstack([colours, cover * 255])).convert_alpha()


@lru_cache(maxsize=512)
def dial(side: int, step: int, lit: bool, broken: bool = False) -> Surface:
    """A potentiometer turned `step` of DIAL_STEPS, with its A-unit's lamp at the top right."""
    big = side * OVERSAMPLE
    picture = Surface((big, big))
    picture.fill(p.GLASS)
    centre, radius = Vector2(big * 0.48, big * 0.52), big * 0.47
    angle = DIAL_SWEEP * step / DIAL_STEPS
    sign, strength = p.AMBER if step > 0 else p.BLUE, min(1, abs(step) / DIAL_STEPS * 2.2)
    pygame.draw.circle(picture, p.lighter(p.GLASS_LINE, 0.06), centre, radius)
    if step:
        rim = [centre + bearing(angle * share) * radius for share in np.linspace(0, 1, 16)]
        pygame.draw.polygon(picture, sign, [centre, *rim])
    pygame.draw.circle(picture, p.GLASS, centre, radius * 0.8)
    bright = (p.lighter(sign, 0.3) if step else (255, 216, 64)) if p.is_light else p.CREAM
    knob = p.mix(bright, sign, strength) if lit else p.mix(p.ENAMEL_SHADE, sign, strength * 0.3)
    pygame.draw.circle(picture, knob, centre, radius * 0.72)
    along = bearing(angle) * radius
    across = along.rotate(90) * 0.13
    tail, tip = centre - along * 0.12, centre + along * 0.74
    pointer = [tail - across, tip - across * 0.7, tip + across * 0.7, tail + across]
    pygame.draw.polygon(picture, p.INK if lit else p.legible(p.FAINT), pointer)
    jewel = lamp(big * 0.085, p.AMBER, lit)
    picture.blit(jewel, jewel.get_rect(center=(big * 0.88, big * 0.12)))
    if broken:
        picture.blit(icon("wrong", round(big * 0.8), p.RED), (big * 0.06, big * 0.14))
    return pygame.transform.smoothscale(picture, (side, side))


@lru_cache(maxsize=64)
def icon(name: str, side: int, colour: Colour) -> Surface:
    """One of: run, pause, step, rewind, menu, back, next, grow, shrink, right, wrong."""
    big = side * OVERSAMPLE
    picture = Surface((big, big), pygame.SRCALPHA)
    picture.fill((*colour, 0))
    for corners in _ICONS[name]:
        pygame.draw.polygon(picture, colour, [Vector2(corner) * big / 10 for corner in corners])
    return pygame.transform.smoothscale(picture, (side, side))


def _distances(side: int, shift: float = 0.0) -> NDArray[np.float64]:
    along = np.arange(side) - (side - 1) / 2 + shift
    return np.hypot(along[:, None], along[None, :])


def _tint(colour: Colour, cover: NDArray[np.float64]) -> Surface:
    pixels = np.full((*cover.shape, 4), (*colour, 0), np.uint8)
    pixels[..., 3] = np.clip(cover, 0, 1) * 255
    return from_pixels(pixels) if cover.size else Surface((0, 0), pygame.SRCALPHA)
