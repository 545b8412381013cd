"""The live picture on the pad, with its figures boxed, and the answer to a card."""

import pygame
from pygame import Rect, Surface

from mark1.console.camera.state import MOST_TAKES, LiveCamera
from mark1.console.kit import palette as p
from mark1.console.kit.canvas import Canvas
from mark1.console.kit.controls import Controls
from mark1.console.kit.view import Key
from mark1.console.state.player import Stage

INSET = 0.3
"""While the pad shows something else, the picture takes this share of its width."""
MOST_TAGS = 12
"""With more figures than this, their answers would hide the picture."""


class Viewfinder:
    """Draws the camera's picture. It is not mirrored, so that writing reads the right way."""

    def __init__(self, camera: LiveCamera) -> None:
        self.camera, self.words = camera, camera.window.words
        self._scaled: Surface | None = None
        self._scaled_from: object = None

    def watch(self, controls: Controls) -> LiveCamera:
        """Look among these controls for a class's button that is held."""
        self._controls = controls
        return self.camera

    def keys(self) -> list[Key]:
        return [Key("v", "keys.camera", self.camera.toggle)] if self.camera.is_offered else []

    def update(self) -> bool:
        """Have frames gathered while a class's button is held."""
        held = self._controls.held
        self.camera.gather(bool(self.camera.on and held and held.name.startswith("class.")))
        return False

    def draw(self, canvas: Canvas, pad: Rect) -> None:
        camera, grid = self.camera, canvas.grid
        if not camera.frame:
            self._scaled = self._scaled_from = None
        if not camera.has_input:
            if camera.frame:
                corner = Rect(0, 0, pad.width * INSET, pad.height * INSET * 0.75)
                place = self._draw_picture(canvas, corner.move_to(topright=pad.topright))
                canvas.outline(place, p.RED)
            return
        canvas.surface.fill(p.GLASS, pad)
        if not camera.frame:
            canvas.paragraph(grid.inset(pad, 12), camera.status, 15, p.CREAM, "centre")
            return
        room, foot = grid.rows(pad, None, 26, gap=0)
        self._draw_boxes(canvas, self._draw_picture(canvas, room))
        lamp, caption = grid.columns(grid.inset(foot, 6, 0), 14, None, gap=4)
        canvas.lamp(lamp.center, 4, True, p.RED)
        canvas.text(caption, self._caption(), 13, p.AMBER if camera.takes else p.CREAM)

    def _caption(self) -> str:
        if takes := self.camera.takes:
            return self.words("camera.taking", count=len(takes), most=MOST_TAKES)
        return self.words("camera.hold" if self.camera.sighting else "camera.invite")

    def _draw_picture(self, canvas: Canvas, room: Rect) -> Rect:
        assert self.camera.frame
        pixels, time = self.camera.frame
        size = pixels.shape[1::-1]
        place = Rect((0, 0), size).fit(room)
        if not self._scaled or self._scaled_from != (time, place.size):
            picture = pygame.image.frombuffer(pixels.data, size, "RGB").convert(canvas.surface)
            self._scaled = pygame.transform.smoothscale(picture, place.size)
            self._scaled_from = time, place.size
        canvas.surface.blit(self._scaled, place)
        return place

    def _draw_boxes(self, canvas: Canvas, place: Rect) -> None:
        camera, grid = self.camera, canvas.grid
        if not (camera.sighting and camera.frame):
            return
        scale, figures = place.width / camera.frame.pixels.shape[1], camera.sighting.figures
        is_revealed = camera.session.player.stage in (None, Stage.VERDICT, Stage.MOTORS)
        for number, figure in enumerate(figures):
            left, top, right, bottom = (side * scale for side in figure.box)
            box = grid.inset(Rect(left, top, right - left, bottom - top).move(place.topleft), -2)
            colour = p.AMBER if number == camera.focus else p.BLUE
            canvas.outline(box.clip(place), colour, 2 if number == camera.focus else 1)
            if len(figures) <= MOST_TAGS and is_revealed:
                name = self.words.class_name(figure.text)
                tag = Rect(0, 0, grid(6 + 7.5 * min(len(name), 12)), grid(14))
                tag = tag.move_to(midbottom=box.midtop).clamp(place)
                canvas.slab(tag, p.GLASS, radius=2)
                canvas.text(tag, name, 11.5, p.lighter(colour, 0.3), "centre", "bold")
