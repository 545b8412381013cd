"""Pens, paper and light with which the tests make pictures."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from scipy.ndimage import maximum_filter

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


def likeness(slide, other, within=2):
    """The share of each slide's ink that lies near the other's, whichever is less."""
    inks = [ink > 127 for ink in (slide.ink, other.ink)]
    if not all(ink.any() for ink in inks):
        return float(inks[0].any() == inks[1].any())
    near = [maximum_filter(ink, 2 * within + 1) for ink in inks]
    return min(near[1][inks[0]].mean(), near[0][inks[1]].mean())
