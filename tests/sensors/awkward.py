"""Drawings saved in the many ways that people save them.

Each kind takes a figure (a square Pillow "L" image of the pen's coverage) and a random generator,
and returns the bytes of an image file.
"""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from scipy.ndimage import maximum_filter

KINDS = {}
WHITE, BLACK, CREAM = (255, 255, 255), (0, 0, 0), (238, 232, 218)
BIRO, PENCIL = (30, 35, 110), (150, 150, 152)


def arc(x, y, across, down, start=0, stop=360):
    angles = np.radians(np.linspace(start, stop, 40))
    return list(zip(x + across * np.cos(angles), y + down * np.sin(angles), strict=True))


DIGITS = {
    "0": [arc(0.5, 0.5, 0.28, 0.42)],
    "1": [[(0.53, 0.08), (0.47, 0.92)]],
    "2": [[*arc(0.5, 0.3, 0.25, 0.22, 180, 390), (0.22, 0.9), (0.8, 0.88)]],
    "3": [[*arc(0.46, 0.28, 0.25, 0.2, 200, 450), *arc(0.46, 0.7, 0.28, 0.22, 270, 520)]],
    "4": [[(0.35, 0.08), (0.2, 0.6), (0.82, 0.6)], [(0.64, 0.1), (0.64, 0.92)]],
    "5": [[(0.32, 0.12), *arc(0.46, 0.66, 0.27, 0.26, 235, 510)], [(0.44, 0.1), (0.82, 0.08)]],
    "7": [[(0.2, 0.1), (0.8, 0.1), (0.42, 0.92)]],
    "8": [arc(0.5, 0.27, 0.2, 0.19), arc(0.5, 0.69, 0.25, 0.23)],
}


def drawn(strokes, pen=0.05, side=400):
    """A figure of strokes through points in a unit square. A stroke of one point is a dot."""
    big = 2 * side
    figure = Image.new("L", (big, big))
    draw = ImageDraw.Draw(figure)
    for stroke in strokes:
        points = [(x * big, y * big) for x, y in stroke]
        draw.line(points, 255, max(round(pen * big), 1))
        for point in points:
            draw.circle(point, pen * big / 2, 255)
    return figure.reduce(2)


def kind(function):
    KINDS[function.__name__] = function
    return function


def saved(image, format="PNG", **options):
    if isinstance(image, np.ndarray):
        image = Image.fromarray(np.clip(np.rint(image), 0, 255).astype(np.uint8))
    file = io.BytesIO()
    image.save(file, format, **({"compress_level": 1} if format == "PNG" else {}), **options)
    return file.getvalue()


def placed(figure, rng, size=(400, 400), share=(0.5, 0.8), inset=0.1):
    """The figure somewhere on a page, as coverage of shape (height, width, 1)."""
    side = round(min(size) * rng.uniform(*share))
    page = Image.new("L", size)
    corner = [
        round(inset * length + rng.random() * (length * (1 - 2 * inset) - side)) for length in size
    ]
    page.paste(figure.resize((side, side), Image.Resampling.LANCZOS), corner)
    return np.asarray(page, np.float32)[..., None] / 255


def inked(cover, ink=BLACK, paper=WHITE):
    return np.float32(paper) * (1 - cover) + np.float32(ink) * cover


def grid(shape, angle):
    """Each pixel's place along and across a direction, from the middle of the page."""
    y, x = np.indices(shape[:2], np.float32)[..., None]
    y, x = y - shape[0] / 2, x - shape[1] / 2
    cos, sin = np.float32(np.cos(angle)), np.float32(np.sin(angle))
    return x * cos + y * sin, y * cos - x * sin


def shaded(page, rng, depth=0.5, softness=0.15):
    along, _ = grid(page.shape, rng.uniform(0, 2 * np.pi))
    edge = along / max(page.shape) - rng.uniform(-0.15, 0.15)
    return page * (1 - depth * (1 + np.tanh(edge / softness)) / 2)


def ruled(shape, rng, colour=(160, 190, 225), tilt=0.0, squared=False, margin=False, bend=0.0):
    along, across = grid(shape, tilt)
    gap, width = max(shape) / rng.uniform(10, 28), rng.uniform(1, 2.5)
    across = across * (1 + bend * along / shape[1]) + bend * along**2 / shape[1] / 2

    def line(distance):
        return np.clip(width / 2 + 0.5 - np.abs(distance), 0, 1)

    cover = line((across + rng.uniform(0, gap)) % gap - gap / 2)
    if squared:
        cover = np.maximum(cover, line((along + rng.uniform(0, gap)) % gap - gap / 2))
    page = inked(cover, colour, CREAM)
    return inked(line(along + 0.38 * shape[1]), (215, 80, 90), page) if margin else page


def photographed(page, rng, noise=3.0, quality=80):
    image = Image.fromarray(np.clip(page, 0, 255).astype(np.uint8))
    page = np.asarray(image.filter(ImageFilter.GaussianBlur(0.6)), np.float32)
    grain = rng.standard_normal((*page.shape[:2], 1), np.float32)
    return saved(page + noise * grain, "JPEG", quality=quality)


def on_table(page, rng, table, tilt=0.0, share=0.4):
    along, across = grid(page.shape, tilt)
    height, width, _ = page.shape
    outside = np.maximum(np.abs(along) - share * width, np.abs(across) - share * height)
    streaks = np.interp(across + 0.1 * along, np.linspace(-height, height, 300), rng.random(300))
    return inked(np.clip(outside, 0, 1), np.float32(table) * (0.75 + 0.5 * streaks), page)


def on_sheet(figure, rng):
    return placed(figure, rng, (600, 800), (0.3, 0.55), 0.22)


def grainy(cover, rng):
    return cover * rng.uniform(0.3, 1.2, cover.shape).clip(0, 1)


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


def likeness(slide, other, within=2):
    """The share of each slide's ink that lies near the other's, whichever is less."""
    inks = [ink > 127 for ink in (slide.ink, other.ink)]
    if not all(ink.any() for ink in inks):
        return float(inks[0].any() == inks[1].any())
    near = [maximum_filter(ink, 2 * within + 1) for ink in inks]
    return min(near[1][inks[0]].mean(), near[0][inks[1]].mean())
