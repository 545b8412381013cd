import io
import struct
import subprocess
import sys
import zipfile
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image, ImageOps

from sensors import InputError, read_slide
from sensors.deck import SLIDE_SIDE
from tests.sensors.pages import DIGITS, drawn, likeness, saved

FIGURE = drawn(DIGITS["2"], side=120)
PAGE = ImageOps.invert(FIGURE)


def assert_is_the_figure(slide):
    assert likeness(slide, read_slide(FIGURE)) > 0.97


def test_a_slide_has_a_margin_full_ink_and_its_place_on_the_page():
    page = np.zeros((100, 200), np.uint8)
    page[10:50, 120:130] = 90
    slide = read_slide(page)
    ink, box = slide.ink, slide.box
    assert ink.shape == (SLIDE_SIDE, SLIDE_SIDE)
    assert ink.max() == 255
    rows, columns = np.nonzero(ink > 127)
    assert (rows.min(), rows.max(), columns.min(), columns.max()) == (4, 43, 19, 28)
    assert box == pytest.approx((101 / 200, 56 / 200, 48 / 200))


def test_a_slide_is_left_as_it_is():
    slide = read_slide(FIGURE)
    assert read_slide(slide) is slide


@pytest.mark.parametrize("format", ["PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM"])
def test_each_format_is_told_from_its_contents(format, tmp_path):
    path = tmp_path / "dessin é.png"
    path.write_bytes(saved(PAGE, format))
    assert_is_the_figure(read_slide(path))


def test_heic_loads_and_other_files_do_not_pay_for_it(tmp_path):
    import pillow_heif

    pillow_heif.from_pillow(PAGE.convert("RGB")).save(tmp_path / "photo.heic")
    PAGE.save(tmp_path / "plain.png")
    script = (
        "import sys, sensors; sensors.read_slide('plain.png'); print('pillow_heif' in sys.modules);"
        "print(sensors.read_slide('photo.heic').ink.max())"
    )
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert result.stdout.split() == [b"False", b"255"]


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_obeyed(format, orientation):
    exif = Image.Exif()
    exif[0x0112] = {6: 8, 8: 6}.get(orientation, orientation)  # The turn that this one undoes.
    stored = PAGE.copy()
    stored.info["exif"] = exif.tobytes()
    stored = ImageOps.exif_transpose(stored)
    exif[0x0112] = orientation
    assert_is_the_figure(read_slide(io.BytesIO(saved(stored, format, exif=exif))))


@pytest.mark.parametrize("format", ["JPEG", "PNG"])
def test_damaged_exif_is_ignored(format):
    assert_is_the_figure(read_slide(io.BytesIO(saved(PAGE, format, exif=b"Exif\0\0rubbish"))))


@pytest.mark.parametrize(
    "mode", ["1", "L", "LA", "P", "PA", "RGB", "RGBA", "CMYK", "YCbCr", "HSV", "I", "I;16", "F"]
)
def test_every_mode_of_pillow_image_is_read_and_left_unchanged(mode):
    image = PAGE.convert(mode)
    before = image.tobytes()
    assert_is_the_figure(read_slide(image))
    assert image.tobytes() == before


ARRAYS = {
    "bool": lambda a: a > 0.5,
    "mask of bytes": lambda a: (a > 0.5).astype(np.uint8),
    "0 to 1": lambda a: a,
    "0 to 16": lambda a: np.rint(16 * a),
    "0 to 255": lambda a: 255 - 255 * a,
    "-1 to 1": lambda a: 2 * a - 1,
    "uint16": lambda a: (65535 * a).astype(np.uint16),
    "int64": lambda a: (255 * a).astype(np.int64),
    "float16": lambda a: a.astype(np.float16),
    "lists": lambda a: a.tolist(),
    "one channel": lambda a: a[..., None],
    "RGB": lambda a: np.dstack([a, 0 * a, 0 * a]),
    "channels first": lambda a: np.stack([a, a, a]),
    "RGBA": lambda a: np.dstack([0 * a, 0 * a, 0 * a, a]),
    "column-major": lambda a: np.asfortranarray((255 * a).astype(np.uint8)),
}


@pytest.mark.parametrize("form", ARRAYS)
def test_arrays_of_any_type_and_range(form):
    assert_is_the_figure(read_slide(ARRAYS[form](np.asarray(FIGURE) / 255)))


def test_a_small_figure_on_a_huge_page_keeps_its_detail():
    page = Image.new("L", (4000, 3000))
    page.paste(drawn(DIGITS["8"], side=44), (3000, 500))
    slide = read_slide(page)
    assert likeness(slide, read_slide(drawn(DIGITS["8"])), within=1) > 0.97
    assert slide.box[:2] == pytest.approx((0.75, 0.25), abs=0.002)


@pytest.mark.parametrize(
    ("picture", "message"),
    [
        (np.full((9, 9), np.nan), "NaN"),
        (np.zeros(784), "shape"),
        (np.zeros((9, 9, 9)), "shape"),
        (np.zeros((0, 9)), "no pixels"),
        ([[1, 2], [3]], "same length"),
        (None, "NoneType"),
        (np.broadcast_to(np.uint8(0), (20_000, 20_000)), "more than 120,000,000 pixels"),
    ],
)
def test_unusable_arrays(picture, message):
    with pytest.raises(InputError, match=message):
        read_slide(picture)


def png_claiming(side):
    png = bytearray(saved(PAGE))
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    return png


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"", "not a PNG"),
        (b"a note", "not a PNG"),
        (saved(PAGE, "EPS"), "not a PNG"),
        (saved(PAGE)[:300], "damaged"),
        (saved(PAGE, "JPEG")[:900], "damaged"),
        (png_claiming(12_000), "more than 120,000,000 pixels"),
        (png_claiming(100_000), "more than 120,000,000 pixels"),
    ],
    ids=["empty", "text", "PostScript", "cut PNG", "cut JPEG", "large", "vast"],
)
def test_unusable_files_are_named(contents, message, tmp_path):
    (tmp_path / "bad.png").write_bytes(contents)
    with pytest.raises(InputError, match=rf"cannot read .*bad\.png: .*{message}"):
        read_slide(tmp_path / "bad.png")


def test_pillows_warnings_stay_off_the_terminal(tmp_path):
    (tmp_path / "large.png").write_bytes(png_claiming(10_000))
    program = "import sensors, sys; sensors.read_slide(sys.argv[1])"
    command = [sys.executable, "-c", program, tmp_path / "large.png"]
    errors = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    assert "the image is damaged" in errors
    assert "Warning:" not in errors


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.png: No such file"):
        read_slide(tmp_path / "gone.png")


@pytest.mark.filterwarnings("error")
@given(
    arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=12)),
    st.integers(1, 14),
    st.integers(1, 14),
)
def test_any_picture_gives_a_slide(blocks, down, across):
    slide = read_slide(blocks.repeat(down, axis=0).repeat(across, axis=1))
    ink, box = slide.ink, slide.box
    assert ink.shape == (SLIDE_SIDE, SLIDE_SIDE)
    assert ink.max() in (0, 255)
    assert np.isfinite(box).all()


def test_all_of_pngsuite_loads(data):
    with zipfile.ZipFile(data / "pngsuite.zip") as suite:
        names = [name for name in suite.namelist() if name.endswith(".png")]
        slides = [read_slide(io.BytesIO(suite.read(name))) for name in names]
    assert len(slides) == 161
