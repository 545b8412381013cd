"""Slides, and decks of them."""

import numbers
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sensors.support.errors import InputError

if TYPE_CHECKING:
    from PIL import Image

SIDE = 20
"""Photocells along one side of the retina."""
CELLS = SIDE * SIDE
SLIDE_SIDE = 48
"""Pixels along one side of a slide cut from a picture."""
WHOLE_PAGE = (0.0, 0.0, 1.0)
UNLABELLED = -1
_NUMBER = re.compile(r"\d+")

Places = Sequence[int] | NDArray[Any] | slice


@dataclass(frozen=True, eq=False, slots=True)
class Slide:
    """The ink of one drawing, and where on its page it lay.

    Attributes:
        ink: A square of bytes, 0 for paper and 255 for full ink. A blank picture gives all 0.
        box: That square's (left, top, side), with the page fitted into the middle of a unit square.
        is_retina: It is a retina already, so the camera does not frame it.
        figures: How many separate figures the picture seems to hold.
        uncleaned: The slide with the lines or box that were taken for ruling, if there were any.
        label, file: Its class and its file, if it comes from a deck that knows them.
    """

    ink: NDArray[np.uint8]
    box: tuple[float, float, float] = WHOLE_PAGE
    is_retina: bool = False
    figures: int = 1
    uncleaned: "Slide | None" = None
    label: str | None = None
    file: str | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Deck:
    """A sequence of slides, with or without labels. Build one with `load_deck` or a `from_` method.

    Attributes:
        ink, boxes: (n, side, side) and (n, 3), as in `Slide`.
        targets: (n,) indices into `classes`, or `UNLABELLED`.
        classes: The class names, in natural order ("2" before "10").
        are_retinas: The slides are retinas already, so the camera does not frame them.
        files: Each slide's file, or None for a slide that has none. Empty if none has.
        figures, uncleaned: As in `Slide`, by place, for the few slides that differ from the usual.
        skipped: What the reader passed over on purpose, as "name: reason".
        unreadable: Images that should have been slides but could not be read, as "name: reason".
    """

    ink: NDArray[np.uint8]
    boxes: NDArray[np.float32]
    targets: NDArray[np.int32]
    classes: tuple[str, ...]
    are_retinas: bool = False
    files: tuple[str | None, ...] = field(default=(), kw_only=True)
    figures: Mapping[int, int] = field(default_factory=dict, kw_only=True)
    uncleaned: Mapping[int, Slide] = field(default_factory=dict, kw_only=True)
    skipped: tuple[str, ...] = field(default=(), kw_only=True)
    unreadable: tuple[str, ...] = field(default=(), kw_only=True)

    @classmethod
    def from_ink(cls, ink: ArrayLike, labels: Iterable[Any] | None = None) -> "Deck":
        """Make a deck of (n, side, side) bytes, each a whole page with 0 for paper, as in MNIST."""
        pages = np.ascontiguousarray(ink)
        if pages.dtype != np.uint8 or pages.ndim != 3 or not 1 < pages.shape[1] == pages.shape[2]:
            raise InputError(
                f"ink must be uint8 of shape (n, side, side), not {pages.dtype} {pages.shape}"
            )
        if 0 < pages.max(initial=0) < 128:
            raise InputError(f"ink must run from 0 to 255, but the darkest is {pages.max()}")
        some = pages[:: len(pages) // 256 + 1] > 127
        if len(pages) and min(some.mean(), some[:, :: some.shape[1] - 1].mean()) > 0.7:
            raise InputError(
                "these pages look black on white, but from_ink takes 0 for paper: pass 255 - ink, "
                "or use sensors.pixels.deck_from_pixels, which takes either"
            )
        return cls.of(pages, np.full((len(pages), 3), WHOLE_PAGE, np.float32), labels)

    @classmethod
    def from_retinas(cls, retinas: ArrayLike, labels: Iterable[Any] | None = None) -> "Deck":
        """Make a deck of (n, 20, 20) booleans, which reach the photocells unframed."""
        cells = np.asarray(retinas)
        if cells.shape[1:] != (SIDE, SIDE):
            raise InputError(f"retinas must have shape (n, {SIDE}, {SIDE}), not {cells.shape}")
        if cells.dtype != bool and not np.isin(cells, (0, 1)).all():
            raise InputError("retinas must hold only True and False, or 1 and 0")
        ink = cells.astype(np.uint8, order="C")
        ink *= 255
        boxes = np.full((len(ink), 3), WHOLE_PAGE, np.float32)
        return cls.of(ink, boxes, labels, are_retinas=True)

    @classmethod
    def from_slides(cls, slides: Sequence[Slide], labels: Iterable[Any] | None = None) -> "Deck":
        """Make a deck of slides such as `read_slide` gives, by default with their own labels."""
        if not len(slides):
            raise InputError("the deck is empty")
        side, files = max(len(slide.ink) for slide in slides), tuple(s.file for s in slides)
        if labels is None and all(slide.label is not None for slide in slides):
            labels = [slide.label for slide in slides]
        return cls.of(
            np.array([_resized(slide.ink, side) for slide in slides], np.uint8),
            np.array([slide.box for slide in slides], np.float32),
            labels,
            are_retinas=all(slide.is_retina for slide in slides),
            files=files if any(files) else (),
            figures={at: slide.figures for at, slide in enumerate(slides) if slide.figures > 1},
            uncleaned={at: slide.uncleaned for at, slide in enumerate(slides) if slide.uncleaned},
        )

    @classmethod
    def of(cls, ink: NDArray, boxes: NDArray, labels: Iterable[Any] | None, **more: Any) -> "Deck":
        """Make a deck of slides that are known to be sound."""
        if not len(ink):
            raise InputError("the deck is empty")
        deck = cls(ink, boxes, np.full(len(ink), UNLABELLED, np.int32), (), **more)
        return deck if labels is None else deck.labelled(labels)

    @property
    def labels(self) -> list[str]:
        """Each slide's class name."""
        if (self.targets == UNLABELLED).any():
            raise InputError("the deck has no labels")
        return [self.classes[target] for target in self.targets.tolist()]

    @property
    def blank(self) -> NDArray[np.bool_]:
        """Which slides have no ink. A dark retina is not blank, but a pattern like any other."""
        if self.are_retinas:
            return np.zeros(len(self), bool)
        return self.ink.reshape(len(self), -1).max(axis=1) == 0

    @property
    def usual_size(self) -> float:
        """The median, over the slides, of how many slides share that one's class."""
        sizes = np.sort(np.bincount(self.targets))
        middle = (len(self) - 1) // 2, len(self) // 2
        return float(sizes[sizes.cumsum().searchsorted(middle, "right")].mean())

    def labelled(self, labels: Iterable[Any]) -> "Deck":
        """The same slides with these labels."""
        given = labels.tolist() if isinstance(labels, np.ndarray) else list(labels)
        if len(given) != len(self):
            raise InputError(f"there are {len(self)} slides but {len(given)} labels")
        names = [str(one) if type(one) in (str, int) else class_name(one) for one in given]
        classes = tuple(sorted(set(names), key=natural_order))
        places = {name: place for place, name in enumerate(classes)}
        return replace(self, targets=np.array([*map(places.get, names)], np.int32), classes=classes)

    def slide(self, index: int) -> Slide:
        """One slide, by its place in the deck. `deck[index]` is the same."""
        at = range(len(self))[index]
        return Slide(
            self.ink[at],
            tuple(self.boxes[at].tolist()),
            self.are_retinas,
            self.figures.get(at, 1),
            self.uncleaned.get(at),
            None if self.targets[at] == UNLABELLED else self.classes[self.targets[at]],
            self.files[at] if self.files else None,
        )

    def take(self, indices: Places) -> "Deck":
        """The slides at `indices` (places, a mask or a slice), with the same classes."""
        where = np.arange(len(self))[indices]

        def moved(notes: Mapping[int, Any]) -> dict[int, Any]:
            return {
                new: notes[where[new]] for new in np.isin(where, [*notes]).nonzero()[0].tolist()
            }

        return Deck(
            *(self.ink[where], self.boxes[where], self.targets[where]),
            self.classes,
            self.are_retinas,
            files=tuple(self.files[at] for at in where) if self.files else (),
            figures=moved(self.figures),
            uncleaned=moved(self.uncleaned),
        )

    def sample(self, per_class: int, seed: int = 0) -> NDArray[np.int64]:
        """The places of up to `per_class` random slides of each class, class by class."""
        order = np.random.default_rng(seed).permutation(len(self))
        short = np.int16 if len(self.classes) < 2**15 else np.int32  # These sort by counting.
        order = order[np.argsort(self.targets.astype(short)[order], kind="stable")]
        sizes = np.bincount(self.targets - UNLABELLED)
        return order[np.arange(len(self)) - (np.cumsum(sizes) - sizes).repeat(sizes) < per_class]

    def split(self, per_class: int, seed: int = 0) -> tuple["Deck", "Deck"]:
        """Draw up to `per_class` slides of each class at random; return them and the rest."""
        drawn = np.zeros(len(self), bool)
        drawn[self.sample(per_class, seed)] = True
        return self.take(drawn), self.take(~drawn)

    def resized(self, side: int) -> "Deck":
        """The same slides at so many pixels a side."""
        if side == self.ink.shape[1]:
            return self
        ink = np.array([_resized(page, side) for page in self.ink], np.uint8)
        return replace(self, ink=ink.reshape(-1, side, side), are_retinas=False)

    def as_drawn(self) -> "Deck":
        """The same slides, with whatever lines and boxes were cleaned away."""
        if not self.uncleaned:
            return self
        ink, boxes = self.ink.copy(), self.boxes.copy()
        for at, slide in self.uncleaned.items():
            ink[at], boxes[at] = _resized(slide.ink, ink.shape[1]), slide.box
        figures = {**self.figures, **{at: slide.figures for at, slide in self.uncleaned.items()}}
        return replace(self, ink=ink, boxes=boxes, figures=figures, uncleaned={})

    def contact_sheet(self) -> "Image.Image":
        """Some slides of each class: retinas as lit lamps, drawings as ink on paper."""
        from sensors.tiles import COLUMNS, MOST_TILES, USUAL_TILES, sheet_of, slide_tile

        each = USUAL_TILES // max(1, len(np.unique(self.targets)))
        chosen = self.take(self.sample(min(max(each, 1), COLUMNS))[:MOST_TILES])
        tiles = [slide_tile(slide.ink, slide.is_retina) for slide in chosen]
        return sheet_of(tiles, [slide.label or "" for slide in chosen])

    def __add__(self, other: "Deck") -> "Deck":
        side, count = max(self.ink.shape[1], other.ink.shape[1]), len(self)
        used = {
            deck.classes[at] for deck in (self, other) for at in np.unique(deck.targets) if at >= 0
        }
        classes = tuple(sorted(used, key=natural_order))
        files = [deck.files or (None,) * len(deck) for deck in (self, other)]
        return Deck(
            np.concatenate([self.resized(side).ink, other.resized(side).ink]),
            np.concatenate([self.boxes, other.boxes]),
            np.concatenate([self.targets_among(classes), other.targets_among(classes)]),
            classes,
            self.are_retinas and other.are_retinas,
            files=files[0] + files[1] if self.files or other.files else (),
            figures={**self.figures, **{at + count: it for at, it in other.figures.items()}},
            uncleaned={**self.uncleaned, **{at + count: it for at, it in other.uncleaned.items()}},
            skipped=self.skipped + other.skipped,
            unreadable=self.unreadable + other.unreadable,
        )

    def targets_among(self, classes: Sequence[str]) -> NDArray[np.int32]:
        """Each slide's class as an index into other `classes`, or `UNLABELLED` if not there."""
        places = {name: place for place, name in enumerate(classes)}
        table = [places.get(name, UNLABELLED) for name in self.classes]
        return np.array([*table, UNLABELLED], np.int32)[self.targets]

    @overload
    def __getitem__(self, index: int) -> Slide: ...
    @overload
    def __getitem__(self, index: Places) -> "Deck": ...
    def __getitem__(self, index: Any) -> "Slide | Deck":
        return self.slide(int(index)) if isinstance(index, numbers.Integral) else self.take(index)

    def __iter__(self) -> Iterator[Slide]:
        return map(self.slide, range(len(self)))

    def __len__(self) -> int:
        return len(self.targets)

    def _repr_png_(self) -> bytes | None:
        return self.contact_sheet()._repr_png_()

    def __repr__(self) -> str:
        return f"<Deck of {len(self):,} slides in {len(self.classes):,} classes>"


def class_name(label: Any) -> str:
    """A label as a class's name. Whole numbers have one name, whatever their type."""
    if isinstance(label, list | np.ndarray):
        if np.size(label) != 1:
            raise InputError("each label must be one name or number; use argmax on one-hot rows")
        label = np.ravel(label).item()
    if label is None or (isinstance(label, float | np.floating) and np.isnan(label)):
        raise InputError(f"a label is missing: it is {label}")
    if isinstance(label, float | np.floating) and label.is_integer():
        return str(int(label))
    return label.decode(errors="backslashreplace") if isinstance(label, bytes) else str(label)


def natural_order(name: str) -> tuple[str, str]:
    """A sorting key that puts "2" before "10"."""
    return _NUMBER.sub(lambda digits: digits[0].zfill(20), name), name


def _resized(ink: NDArray[np.uint8], side: int) -> NDArray[np.uint8]:
    if len(ink) == side:
        return ink
    from PIL import Image

    return np.asarray(Image.fromarray(ink).resize((side, side), Image.Resampling.BICUBIC))
