"""The camera's settings: how it frames a slide, and how it jitters one during training."""

import math
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct, structs

Share = Annotated[float, Meta(ge=0, le=1)]


class Framing(Struct, frozen=True, forbid_unknown_fields=True):
    """What the camera evens out before light reaches the retina.

    Attributes:
        centre: Put the ink's centroid in the middle.
        scale: Make the figure fill the retina.
        upright: Take out the slant.
        aspect: How far a narrow figure is widened towards a round one, from 0 to 1.
        stroke: Give every pen the same width.
        zoom: Magnification of the scaled figure or, if `scale` is off, of the whole page.
        clean: Leave out what seems to be ruling, a border or a printed box.
    """

    centre: bool = True
    scale: bool = True
    upright: bool = True
    aspect: Share = 0.6
    stroke: bool = True
    zoom: Annotated[float, Meta(ge=0.1, le=100)] = 1.0
    clean: bool = True

    def __str__(self) -> str:
        done = {
            "centred": self.centre,
            "scaled": self.scale,
            f"zoom {self.zoom:.2g}": self.zoom != 1,
            "upright": self.upright,
            f"aspect {self.aspect:.0%} evened": self.aspect > 0,
            "strokes evened": self.stroke,
            "lines and boxes kept": not self.clean,
        }
        return ", ".join(words for words, on in done.items() if on) or "off"


class Jitter(Struct, frozen=True, forbid_unknown_fields=True):
    """The most that a slide is disturbed, either way, each time that it is shown.

    Attributes:
        turn: Rotation in radians; π gives any angle.
        stretch: Change of width and of height, as a share.
        shear: Change of slant.
        shift: Movement in photocells.
        weight: Change of stroke width, as a share.
        bend: Smooth wobble, in photocells.
        mirror: Show half of the slides flipped.
    """

    turn: Annotated[float, Meta(ge=0, le=3.15)] = 0.2
    stretch: Annotated[float, Meta(ge=0, le=0.6)] = 0.15
    shear: Share = 0.15
    shift: Annotated[float, Meta(ge=0, le=10)] = 1.0
    weight: Share = 0.3
    bend: Annotated[float, Meta(ge=0, le=5)] = 0.8
    mirror: bool = False

    @lru_cache(64)  # noqa: B019 (a jitter is only seven numbers)
    def times(self, strength: float) -> "Jitter":
        """This jitter made weaker or stronger. Any angle stays any angle, unless strength is 0."""
        turn, stretch, shear, shift, weight, bend = (
            round(amount * strength, 4) for amount in structs.astuple(self)[:-1]
        )
        turn = self.turn if strength and self.turn >= ANY_ANGLE else turn
        return Jitter(turn, stretch, shear, shift, weight, bend, self.mirror and strength > 0)

    def __str__(self) -> str:
        turn = "any angle" if self.turn >= ANY_ANGLE else f"turn ±{math.degrees(self.turn):.0f}°"
        done = {
            turn: self.turn,
            "mirrored": self.mirror,
            f"stretch ±{self.stretch:.0%}": self.stretch,
            f"shear ±{self.shear:.2g}": self.shear,
            f"shift ±{self.shift:.2g}": self.shift,
            f"weight ±{self.weight:.0%}": self.weight,
            f"bend ±{self.bend:.2g}": self.bend,
        }
        return ", ".join(words for words, amount in done.items() if amount) or "none"


ANY_ANGLE = 3.14
FULL_FRAMING = Framing()
PLAIN_FRAMING = Framing(upright=False, aspect=0.0)
"""Only what an operator could do in placing a card: centre it, and bring it and its pen to size."""
NO_FRAMING = Framing(centre=False, scale=False, upright=False, aspect=0.0, stroke=False)
USUAL_JITTER = Jitter()
NO_JITTER = USUAL_JITTER.times(0)
