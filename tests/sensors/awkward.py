"""Drawings saved in the many ways that people save them.

Each kind takes a figure (a square Pillow "L" image of the pen's coverage) and a random generator,
and returns the bytes of an image file.
"""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from tests.sensors.pages import (
    BIRO,
    BLACK,
    CREAM,
    DIGITS,
    PENCIL,
    WHITE,
    drawn,
    grainy,
    grid,
    inked,
    on_sheet,
    on_table,
    photographed,
    placed,
    ruled,
    saved,
    shaded,
)

KINDS = {}


def kind(function):
    KINDS[function.__name__] = function
    return function


@kind
def clean(figure, rng):
    return saved(inked(placed(figure, rng)))


@kind
def any_two_colours(figure, rng):
    paper = rng.integers(0, 256, 3)
    return saved(inked(placed(figure, rng), (paper + rng.integers(60, 196, 3)) % 256, paper))


@kind
def faint(figure, rng):
    return saved(inked(placed(figure, rng), (232, 232, 232)))


@kind
def rainbow_pen(figure, rng):
    cover = placed(figure, rng)
    along, _ = grid(cover.shape, 1.0)
    return saved(inked(cover, 127 + 127 * np.sin(along / 40 + np.float32([0, 2.1, 4.2]))))


@kind
def fading_pen(figure, rng):
    cover = placed(figure, rng)
    along, _ = grid(cover.shape, rng.uniform(0, 6.3))
    return saved(inked(cover * np.clip(0.7 + along / 400, 0.36, 1)))


@kind
def transparent(figure, rng):
    cover = placed(figure, rng)
    ink = [BLACK, WHITE, (250, 220, 0), (128, 128, 128)][rng.integers(4)]
    hidden = [ink, BLACK, WHITE][rng.integers(3)]
    return saved(np.dstack([inked(cover > 0, ink, hidden), 255 * cover]))


@kind
def card_with_transparent_surround(figure, rng):
    cover = placed(figure, rng, share=(0.4, 0.55), inset=0.2)
    opacity = Image.new("L", (400, 400))
    ImageDraw.Draw(opacity).rounded_rectangle((30, 30, 370, 370), 25, 255)
    colours = [(BLACK, WHITE), (WHITE, (20, 30, 60)), (BLACK, (250, 230, 120))][rng.integers(3)]
    return saved(np.dstack([inked(cover, *colours), opacity]))


@kind
def gif(figure, rng):
    image = Image.fromarray((placed(figure, rng)[..., 0] > 0.5).astype(np.uint8)).convert("P")
    image.putpalette([0, 0, 0, 10, 10, 10])
    return saved(image, "GIF", transparency=0)


@kind
def sixteen_bit(figure, rng):
    paper, ink = [(60000, 9000), (4000, 300), (0, 65535)][rng.integers(3)]
    return saved(Image.fromarray(inked(placed(figure, rng), ink, paper)[..., 0].astype(np.uint16)))


@kind
def cmyk(figure, rng):
    page = inked(placed(figure, rng), BIRO).astype(np.uint8)
    return saved(Image.fromarray(page).convert("CMYK"), ["JPEG", "TIFF"][rng.integers(2)])


@kind
def dithered(figure, rng):
    page = inked(placed(figure, rng), (30, 30, 30), (235, 235, 235)).astype(np.uint8)
    return saved(Image.fromarray(page).convert("1"), "BMP")


@kind
def rough_jpeg(figure, rng):
    return saved(inked(placed(figure, rng, (200, 200)), (200, 30, 30)), "JPEG", quality=12)


@kind
def small_on_a_large_page(figure, rng):
    return saved(inked(placed(figure, rng, (2000, 1400), (0.04, 0.1), 0.01), 0, 255)[..., 0])


@kind
def wide_strip(figure, rng):
    return saved(inked(placed(figure, rng, (1200, 150))))


@kind
def thumbnail(figure, rng):
    side = int(rng.integers(20, 65))
    colours = [(BLACK, WHITE), (WHITE, BLACK), ((60, 60, 60), (180, 180, 180))][rng.integers(3)]
    return saved(inked(placed(figure, rng, (side, side), (0.9, 1), 0), *colours))


@kind
def tightly_cropped(figure, rng):
    cover = np.asarray(figure.crop(figure.point(lambda v: v > 127).getbbox()))[..., None] / 255
    return saved(inked(cover))


@kind
def cropped_photograph(figure, rng):
    figure = figure.crop(figure.point(lambda v: v > 127).getbbox())
    cover = np.pad(np.asarray(figure), int(rng.integers(0, 8)))[..., None] / 255
    return photographed(shaded(inked(cover, BIRO, CREAM), rng, 0.15), rng)


@kind
def blurred(figure, rng):
    page = Image.fromarray(inked(placed(figure, rng)).astype(np.uint8))
    return saved(page.filter(ImageFilter.GaussianBlur(4)))


@kind
def noisy(figure, rng):
    page = inked(placed(figure, rng), (70, 70, 70), (215, 215, 215))
    return saved(page + rng.normal(0, rng.uniform(10, 30), page.shape))


@kind
def salt_and_pepper(figure, rng):
    cover = placed(figure, rng)
    return saved(
        inked(np.where(rng.random(cover.shape) < rng.uniform(0.002, 0.03), 1 - cover, cover))
    )


@kind
def stray_dots(figure, rng):
    page = Image.fromarray(inked(placed(figure, rng, (640, 480), (0.35, 0.6))).astype(np.uint8))
    for _ in range(rng.integers(1, 12)):
        ImageDraw.Draw(page).circle(tuple(rng.random(2) * page.size), rng.uniform(1, 3.5), BLACK)
    return saved(page)


@kind
def border(figure, rng):
    ink = [BLACK, PENCIL][rng.integers(2)]
    page = inked(placed(figure, rng, (480, 400), (0.4, 0.6), 0.18), ink)
    image, inset = Image.fromarray(page.astype(np.uint8)), int(rng.choice([0, 0, 6, 20, 36]))
    box = inset, inset, 479 - inset, 399 - inset
    ImageDraw.Draw(image).rectangle(box, outline=BLACK, width=int(rng.choice([1, 3, 8, 20])))
    return saved(image)


@kind
def scanner_edges(figure, rng):
    page = inked(on_sheet(figure, rng))
    page[:, : rng.integers(3, 40)] = 25
    page[-rng.integers(1, 30) :] = 40
    return saved(page)


@kind
def screenshot(figure, rng):
    colours = [(BLACK, WHITE), (WHITE, BLACK)][rng.integers(2)]
    page = inked(placed(figure, rng, (500, 400), (0.4, 0.6), 0.2), *colours)
    page = np.pad(page, ((60, 25), (25, 25), (0, 0)), constant_values=rng.choice([50, 128, 210]))
    page[:30] = (40, 90, 200)
    return saved(page)


@kind
def chequered_backdrop(figure, rng):
    cover = placed(figure, rng)
    squares = (np.indices(cover.shape) // rng.choice([8, 16])).sum(axis=0) % 2
    return saved(inked(cover, BLACK, inked(squares, (204, 204, 204))))


@kind
def soft_shadow(figure, rng):
    return photographed(shaded(inked(on_sheet(figure, rng), BIRO, CREAM), rng, 0.65), rng)


@kind
def hard_shadow(figure, rng):
    ink = [BIRO, PENCIL][rng.integers(2)]
    page = shaded(inked(on_sheet(figure, rng), ink, CREAM), rng, rng.uniform(0.3, 0.6), 0.003)
    return photographed(page, rng) if rng.random() < 0.7 else saved(page)


@kind
def shadow_of_a_finger(figure, rng):
    page = inked(on_sheet(figure, rng), BIRO, CREAM)
    along, across = grid(page.shape, rng.uniform(0, 6.3))
    distance = np.hypot(np.minimum(along - rng.uniform(0, 200), 0), across)
    return photographed(page * (1 - 0.35 * np.clip((45 - distance) / 15, 0, 1)), rng)


@kind
def vignette(figure, rng):
    page = inked(on_sheet(figure, rng), PENCIL, CREAM)
    return photographed(page * (1 - 0.6 * (np.hypot(*grid(page.shape, 0)) / 500) ** 2), rng)


@kind
def dim_room(figure, rng):
    page = shaded(inked(on_sheet(figure, rng), BIRO, CREAM), rng, 0.3)
    return photographed(page * np.float32([0.35, 0.28, 0.18]), rng, noise=5)


@kind
def pencil(figure, rng):
    page = inked(grainy(on_sheet(figure, rng), rng), PENCIL, CREAM)
    return photographed(shaded(page, rng, 0.3), rng)


@kind
def chalk(figure, rng):
    page = inked(grainy(on_sheet(figure, rng), rng), (235, 235, 225), (45, 75, 60))
    return photographed(shaded(page, rng, 0.4), rng)


@kind
def ruled_paper(figure, rng):
    cover = on_sheet(figure, rng)
    paper = ruled(cover.shape, rng, tilt=rng.uniform(-0.25, 0.25), margin=True)
    return photographed(shaded(inked(cover, BIRO, paper), rng), rng)


@kind
def curled_notebook(figure, rng):
    cover = on_sheet(figure, rng)
    paper = ruled(cover.shape, rng, tilt=rng.uniform(-0.1, 0.1), margin=True, bend=0.15)
    return photographed(shaded(inked(cover, BIRO, paper), rng), rng)


@kind
def pencil_on_squared_paper(figure, rng):
    cover = on_sheet(figure, rng)
    paper = ruled(cover.shape, rng, tilt=rng.uniform(-0.15, 0.15), squared=True, margin=True)
    return photographed(shaded(inked(cover, (125, 125, 128), paper), rng, 0.3), rng)


@kind
def dark_ruling(figure, rng):
    cover = on_sheet(figure, rng)
    paper = ruled(cover.shape, rng, (60, 60, 60), squared=rng.random() < 0.5)
    return saved(inked(cover, (20, 20, 20), paper))


@kind
def dotted_paper(figure, rng):
    cover = on_sheet(figure, rng)
    along, across = grid(cover.shape, rng.uniform(-0.1, 0.1))
    dots = np.clip(2.2 - np.hypot(along % 30 - 15, across % 30 - 15), 0, 1)
    return photographed(inked(cover, BIRO, inked(dots, (110, 110, 110), CREAM)), rng)


@kind
def punched_holes(figure, rng):
    page = Image.fromarray(inked(on_sheet(figure, rng), PENCIL, CREAM).astype(np.uint8))
    for y in (250, 550):
        ImageDraw.Draw(page).circle((40, y), 12, (30, 25, 20))
    return photographed(shaded(np.float32(page), rng, 0.2), rng)


@kind
def sheet_on_a_table(figure, rng):
    page = inked(on_sheet(figure, rng), [BIRO, PENCIL][rng.integers(2)], CREAM)
    table = [(110, 70, 40), (30, 30, 34), (190, 150, 100)][rng.integers(3)]
    page = on_table(page, rng, table, rng.uniform(-0.15, 0.15), rng.uniform(0.34, 0.49))
    return photographed(shaded(page, rng, 0.3), rng)


@kind
def ruled_sheet_on_a_table(figure, rng):
    cover, tilt = on_sheet(figure, rng), rng.uniform(-0.12, 0.12)
    page = inked(cover, BIRO, ruled(cover.shape, rng, tilt=tilt, squared=rng.random() < 0.5))
    return photographed(shaded(on_table(page, rng, (110, 70, 40), tilt), rng, 0.3), rng)


@kind
def sticky_note_on_a_white_desk(figure, rng):
    page = inked(on_sheet(figure, rng), BIRO, (245, 225, 100))
    along, across = grid(page.shape, rng.uniform(-0.1, 0.1))
    desk = (np.abs(along) > 220) | (np.abs(across) > 280)
    return photographed(shaded(inked(desk, (235, 235, 235), page), rng, 0.2), rng)


@kind
def blackboard_on_a_wall(figure, rng):
    page = inked(on_sheet(figure, rng), (235, 235, 225), (40, 55, 50))
    along, across = grid(page.shape, rng.uniform(-0.05, 0.05))
    wall = (np.abs(along) > 250) | (np.abs(across) > 330)
    return photographed(shaded(inked(wall, CREAM, page), rng, 0.2), rng)


@kind
def sharpened_by_a_phone(figure, rng):
    page = shaded(inked(on_sheet(figure, rng), [BIRO, PENCIL][rng.integers(2)], CREAM), rng, 0.3)
    image = Image.fromarray((0.75 * page).astype(np.uint8)).filter(
        ImageFilter.UnsharpMask(2, 200, 0)
    )
    return photographed(np.float32(image), rng)


@kind
def whiteboard_with_glare(figure, rng):
    page = inked(on_sheet(figure, rng), [(30, 130, 70), (200, 50, 50)][rng.integers(2)], 185)
    along, across = grid(page.shape, rng.uniform(0, 3.2))
    glare = np.exp(-(((along - rng.uniform(-200, 200)) / 40) ** 2) - (across / 150) ** 2)
    return photographed(shaded(page, rng, 0.2) + 90 * glare, rng)


@kind
def mottled_paper(figure, rng):
    cover = on_sheet(figure, rng)
    blotches = Image.fromarray(rng.normal(1, 0.03, (60, 45)).astype(np.float32)).resize((600, 800))
    page = inked(cover, BIRO, (190, 160, 120)) * np.asarray(blotches)[..., None]
    return photographed(page, rng, noise=6)


@kind
def writing_showing_through(figure, rng):
    ghost = placed(drawn(DIGITS["8"], 0.04), rng, (600, 800))
    page = inked(on_sheet(figure, rng), BIRO, inked(0.15 * ghost, BIRO, CREAM))
    return photographed(shaded(page, rng, 0.3), rng)


@kind
def box_on_a_form(figure, rng):
    page = inked(placed(figure, rng, (300, 300), (0.55, 0.65), 0.12), BIRO, CREAM)
    along, across = grid(page.shape, rng.uniform(-0.04, 0.04))
    box = np.abs(np.maximum(np.abs(along), np.abs(across)) - 132) < 1.5
    return photographed(inked(box, (40, 40, 40), page), rng)


@kind
def close_up_between_two_lines(figure, rng):
    cover = placed(figure, rng, (240, 240), (0.6, 0.8))
    _, across = grid(cover.shape, rng.uniform(-0.05, 0.05))
    lines = np.abs(np.abs(across) - 70) < 2
    return photographed(inked(cover, BIRO, inked(lines, (150, 175, 215), CREAM)), rng)


@kind
def small_photograph(figure, rng):
    page = shaded(inked(placed(figure, rng, (64, 64), (0.6, 0.8)), BIRO, CREAM), rng)
    return saved(page + rng.normal(0, 3, page.shape), "JPEG")
