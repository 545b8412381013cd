"""From image files, Pillow images and arrays to planes of bytes, upright and of a workable size."""

import os
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from sensors.pages.morphology import Planes
from sensors.support.errors import InputError
from sensors.support.limits import MAX_PIXELS

ImageFile: TypeAlias = str | os.PathLike[str] | IO[bytes]
RawPicture: TypeAlias = str | os.PathLike[str] | Image.Image | NDArray[Any]
Window: TypeAlias = tuple[float, float, float]
"""A square of the upright picture, given as a slide's `box` is."""

SUFFIXES = {
    *(".png", ".apng", ".jpg", ".jpeg", ".jpe", ".jfif", ".gif", ".bmp", ".dib", ".tif", ".tiff"),
    *(".webp", ".heic", ".heif", ".hif", ".avif", ".pbm", ".pgm", ".ppm", ".pnm"),
}
"""How the names of image files end. A file's format is told from its contents."""
WORKING_SIDE = 900
"""Larger pictures are shrunk by a whole factor to about this many pixels."""
MAX_PAGES = 1000
"""Pages in one PDF or TIFF."""
DIMMEST_MASK = 16
"""A picture with no value above this is a mask, saved as 0 and 1 or 0 to 16."""

_COMMON_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "PPM")
_ARRAY_SHAPES = "a picture must have shape (height, width) or (height, width, 3 or 4)"
_ORIENTING = {"exif", "xmp", "Raw profile type exif", "XML:com.adobe.xmp"}
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

# A file is either read or refused with a message, so Pillow's remarks on it only alarm. The filter
# is set once, since `catch_warnings` is not safe among threads.
warnings.filterwarnings("ignore", module=r"PIL\.")


class Decoded(NamedTuple):
    """A picture's planes, and how many pixels its longer side had before it was shrunk."""

    planes: Planes
    full_side: int


def decode(
    picture: RawPicture | ImageFile, side: int = WORKING_SIDE, window: Window | None = None
) -> Decoded:
    """The planes of a picture or of a window on it, shrunk to about `side` pixels if larger.

    The message of an `InputError` gives the reason but not the file's name.
    """
    if isinstance(picture, Image.Image):
        _check_size(*picture.size)
        with _explained():
            return Decoded(_planes(picture, side, window), max(picture.size))
    if not isinstance(picture, str | os.PathLike) and not hasattr(picture, "read"):
        pixels = as_numbers(picture)
        return Decoded(_from_array(pixels, side, window), max(pixels.shape))
    with _explained(), _open(cast(ImageFile, picture)) as image:
        _check_size(*image.size)
        full_side = max(image.size)
        shrink = round(full_side / side)
        if shrink > 1 and not window:  # A JPEG decodes much faster at a half, quarter or eighth.
            image.draft(None, (image.width // shrink or 1, image.height // shrink or 1))
        return Decoded(_planes(image, side, window), full_side)


def decode_stack(stack: NDArray) -> NDArray[np.uint8] | None:
    """What `decode` gives for each of (n, height, width) small grey pictures; None for others."""
    if stack.ndim != 3 or not stack.size or max(stack.shape[1:]) > WORKING_SIDE // 2:
        return None
    if stack.dtype != np.uint8:
        return np.stack([decode(picture).planes for picture in stack])
    planes = np.array(stack[:, None], order="C")
    for place in np.flatnonzero(stack.max(axis=(1, 2)) <= DIMMEST_MASK):
        planes[place] = _plain(planes[place])
    return planes


def tiff_pages(picture: RawPicture | ImageFile) -> Iterator[Image.Image] | None:
    """The pages of a TIFF file that has several, as scanners write; None for any other picture."""
    if not isinstance(picture, str | os.PathLike) or leading_bytes(picture)[:2] not in (
        b"II",
        b"MM",
    ):
        return None
    with _explained(), _open(picture) as image:
        count = getattr(image, "n_frames", 1)
    if count > MAX_PAGES:
        raise InputError(f"the TIFF has {count:,} pages, and the limit is {MAX_PAGES:,}")

    def pages() -> Iterator[Image.Image]:
        with _open(picture) as image:
            for number in range(count):
                with _explained():
                    image.seek(number)
                yield image

    return pages() if count > 1 else None


def leading_bytes(picture: object) -> bytes:
    """How a file starts, if the picture is the path of one."""
    if isinstance(picture, str | os.PathLike):
        with suppress(OSError, ValueError):
            if Path(picture).is_file():
                with Path(picture).open("rb") as file:
                    return file.read(8)
    return b""


def named(error: InputError, picture: object) -> InputError:
    """The error with the picture's file named in it, if it has one."""
    if leading_bytes(picture).startswith(b"%PDF-") and str(error).startswith("not a"):
        error = InputError("it is a PDF, which only `read` takes")
    is_path = isinstance(picture, str | os.PathLike)
    return InputError(f"cannot read {picture}: {error}" if is_path else str(error))


def _from_array(pixels: NDArray, side: int, window: Window | None) -> Planes:
    shape = pixels.shape
    if pixels.ndim == 3 and shape[2] > 4:
        if shape[0] not in (1, 3, 4) or not _are_colours(pixels):
            raise InputError(
                f"{_ARRAY_SHAPES}, and {shape} looks like {shape[0]} pictures; use classify_many"
            )
        pixels = pixels.transpose(1, 2, 0)
    if pixels.ndim == 3 and pixels.shape[2] == 1:
        pixels = pixels[:, :, 0]
    if pixels.ndim not in (2, 3) or 0 in shape[2:]:
        raise InputError(f"{_ARRAY_SHAPES}, not {shape}")
    _check_size(pixels.shape[1], pixels.shape[0])
    if pixels.ndim == 3 and pixels.shape[2] in (2, 4):
        pixels = np.dstack([_as_bytes(pixels[:, :, :-1]), _as_bytes(pixels[:, :, -1])])
    pixels = _as_bytes(pixels)
    if pixels.ndim == 2 and max(shape) <= side and not window:
        return _plain(np.array(pixels[None], order="C"))
    return _planes(Image.fromarray(pixels), side, window)


def _are_colours(planes: NDArray) -> bool:
    """Whether planes are one picture's colours, which have their edges in the same places."""
    step = max(planes.shape) // 256 + 1
    tones = _as_bytes(planes[:, ::step, ::step]).astype(np.float32)
    edges = np.hstack([np.diff(tones, axis=axis).reshape(len(planes), -1) for axis in (1, 2)])
    sizes = np.linalg.norm(edges, axis=1)
    is_marked = sizes > sizes.max() / 3
    edges = edges[is_marked] / sizes[is_marked, None]
    return bool((np.abs(edges @ edges.T) > 0.8).all())


def as_numbers(values: ArrayLike) -> NDArray:
    """An array of finite real numbers, or an `InputError`."""
    try:
        numbers = np.asarray(values)
    except ValueError as error:
        raise InputError("a picture's rows must all have the same length") from error
    if numbers.dtype.kind not in "buif":
        kind = numbers.dtype if isinstance(values, np.ndarray) else type(values).__name__
        raise InputError(f"a picture must be a path, a Pillow image or numbers, not {kind}")
    if numbers.dtype.kind == "f" and not np.isfinite(numbers).all():
        raise InputError("the picture holds NaN or infinite values")
    return numbers


def _planes(image: Image.Image, side: int, window: Window | None) -> Planes:
    image.load()
    turn = _turn(image)
    if window:
        image = _cropped(image if turn is None else image.transpose(turn), window)
        turn = None
    if image.mode.startswith(("I", "F")):
        image = Image.fromarray(_as_bytes(np.asarray(image)))
    elif image.has_transparency_data and image.mode != "RGBA":
        image = (image.convert("LA") if image.mode == "La" else image).convert("RGBA")
    elif image.mode not in ("L", "RGB", "RGBA"):
        image = image.convert("L" if image.mode == "1" else "RGB")
    if (shrink := round(max(image.size) / side)) > 1:
        image = image.reduce(shrink)
    if turn is not None:
        image = image.transpose(turn)
    # Pillow parts the colours much faster than NumPy does.
    planes = bytearray().join([image.tobytes("raw", band) for band in image.mode])
    return _plain(np.frombuffer(planes, np.uint8).reshape(-1, image.height, image.width))


@contextmanager
def _explained() -> Iterator[None]:
    """Turn a decoder's complaint into one line."""
    try:
        yield
    except InputError:
        raise
    except UnidentifiedImageError as error:
        raise InputError("not a PNG, JPEG, GIF, BMP, TIFF, WebP, HEIC or AVIF image") from error
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise InputError(f"the picture has more than {MAX_PIXELS:,} pixels") from error
    except Exception as error:  # Decoders raise errors of every kind on a damaged file.
        reason = getattr(error, "strerror", None) or f"the image is damaged ({error})"
        raise InputError(" ".join(reason.split())) from error


def _turn(image: Image.Image) -> Image.Transpose | None:
    """What sets the picture upright."""
    if image.format != "TIFF" and _ORIENTING.isdisjoint(image.info):  # Asking takes time.
        return None
    try:
        return _TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1))
    except (SyntaxError, ValueError, struct.error):  # Damaged EXIF does not spoil the pixels.
        return None


def _cropped(image: Image.Image, window: Window) -> Image.Image:
    page = max(image.size)
    left, top, side = (page * share for share in window)
    left, top = left - (page - image.width) / 2, top - (page - image.height) / 2
    right, bottom = min(left + side, image.width), min(top + side, image.height)
    return image.crop((max(left, 0), max(top, 0), right, bottom))


def _open(file: ImageFile) -> Image.Image:
    try:
        return Image.open(file, formats=_COMMON_FORMATS)
    except UnidentifiedImageError:
        return Image.open(file, formats=_rarer_formats())


@cache
def _rarer_formats() -> tuple[str, ...]:
    """Load the plug-ins that are slow to import."""
    import pillow_heif

    pillow_heif.register_heif_opener()
    Image.init()
    return tuple(name for name in ("TIFF", "WEBP", "AVIF", "HEIF", "DIB") if name in Image.OPEN)


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(f"the picture has more than {MAX_PIXELS:,} pixels ({width} × {height})")
    if width * height == 0:
        raise InputError("the picture has no pixels")


def _as_bytes(values: NDArray) -> NDArray[np.uint8]:
    """Scale numbers so that the largest is 255. Zero stays zero unless some are negative."""
    if values.dtype == np.uint8:
        return values
    lowest, highest = min(float(values.min()), 0.0), float(values.max())
    if not np.isfinite(highest - lowest):
        raise InputError("the picture holds NaN or infinite values")
    scaled = np.subtract(values, lowest, dtype=np.result_type(values, np.float32))
    if highest > lowest:
        scaled /= highest - lowest
    scaled *= 255
    return np.rint(scaled, out=scaled).astype(np.uint8)


def _plain(planes: Planes) -> Planes:
    """Drop transparency and needless colours, and brighten a mask."""
    opacity = None
    if len(planes) in (2, 4):
        planes, opacity = planes[:-1], planes[-1]
    if len(planes) == 3 and np.array_equal(planes[2], planes[0]) and np.array_equal(*planes[:2]):
        planes = planes[:1]
    if opacity is not None and opacity.min() < 255 and opacity.any():
        planes = _on_backing(planes, opacity)
    brightest = int(planes.max())
    return planes * np.uint8(255 // brightest) if 0 < brightest <= DIMMEST_MASK else planes


def _on_backing(planes: Planes, opacity: NDArray[np.uint8]) -> Planes:
    """Lay a see-through picture on white, or on black if all that it shows is light."""
    is_shown = opacity.ravel() > opacity.max() // 2
    shown = np.mean([plane.ravel()[is_shown] for plane in planes], axis=0, dtype=np.float32)
    backing = 0 if (shown < 128).mean() < 0.02 and (shown > 200).mean() > 0.3 else 255
    cover = opacity.astype(np.uint16)
    return ((planes * cover + backing * (255 - cover) + 127) // 255).astype(np.uint8)
