"""The console's colours.

Opposites are always amber against blue, which every kind of colour vision tells apart, and colour
is never the only sign: a pointer, a mark or a word says the same.
"""

Colour = tuple[int, int, int]

ROOM = (13, 17, 19)
ENAMEL = (58, 79, 84)
ENAMEL_SHADE = (41, 57, 62)
GLASS = (15, 20, 22)
GLASS_LINE = (40, 51, 55)
STEEL = (150, 163, 164)
BAKELITE = (29, 37, 40)

CREAM = (241, 232, 208)
CREAM_SHADE = (216, 203, 171)
FAINT = (172, 188, 187)
INK = (33, 33, 36)
INK_FAINT = (112, 102, 82)

AMBER = (255, 180, 56)
BLUE = (92, 182, 250)
RED = (255, 122, 98)
AMBER_INK = (184, 88, 8)
BLUE_INK = (20, 92, 160)

ON_PAPER = (AMBER_INK, BLUE_INK, INK, (0, 128, 104), (168, 72, 140), INK_FAINT)
"""Pens for several curves or classes on a cream ground."""


def mix(first: Colour, second: Colour, share: float) -> Colour:
    """The colour `share` of the way from `first` to `second`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue


def lighter(colour: Colour, share: float) -> Colour:
    return mix(colour, (255, 255, 255), share)


def darker(colour: Colour, share: float) -> Colour:
    return mix(colour, (0, 0, 0), share)
