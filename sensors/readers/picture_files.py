"""Slides from image files, and a deck from files whose labels are known."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from sensors.deck import Deck, Slide
from sensors.pages.decoding import SUFFIXES
from sensors.pages.morphology import Planes
from sensors.pictures import begin_reading, finish_reading
from sensors.readers.listing import READ_ERRORS, ListedFile, Listing, reason
from sensors.readers.request import Progress, Request
from sensors.support.errors import InputError
from sensors.support.limits import MAX_CLASSES, MAX_PICTURE_BYTES
from sensors.support.prefetch import ahead, batches, default_threads

_NOTES = {"readme", "license", "licence", "copying", "notes", "icon\r"}
_WORTH_A_THREAD = 3_000
"""Bytes in a picture whose decoding frees the GIL for long enough."""
_CLEARER = 2
"""How many times better another set of labels must part the slides, to replace the usual one."""
_SAMPLE, _BLURRED_SIDE = 2000, 8


def is_picture(file: ListedFile) -> bool:
    """Whether a file's name says that it is an image."""
    return file.suffix in SUFFIXES


def may_be_picture(file: ListedFile) -> bool:
    """Whether a file is worth decoding: it may have lost its ending."""
    return is_picture(file) or not (file.suffix or file.parts[-1].lower() in _NOTES)


def read_files(
    files: Sequence[ListedFile], progress: Progress | None = None
) -> Iterator[Slide | str]:
    """Each file's slide, or the reason why it has none, in order."""
    are_large = sum(file.size for file in files) >= _WORTH_A_THREAD * len(files)
    threads = min(default_threads(), 4) if are_large else 1
    parts = batches(len(files), min(len(files) // 64 + 1, 8) if are_large else 256)
    read = ahead(lambda part: finish_reading([*map(_begin, files[part])]), parts, threads)
    for done, slide in enumerate(chain.from_iterable(read), 1):
        if progress:
            progress(done, len(files))
        yield slide


def deck_of_files(
    files: list[ListedFile], labellings: list[list[str]], listing: Listing, request: Request
) -> Deck:
    """Read pictures, and list what is left out of `listing`.

    Args:
        labellings: A label for each file; then other ways in which the names might be meant, of
            which one is taken only if the pictures clearly bear it out.
    """
    labellings = [labels for labels in labellings if len(set(labels)) <= MAX_CLASSES] or labellings
    _check_classes(set(labellings[0]))
    slides, failures = {}, {}
    for place, slide in enumerate(read_files(files, request.progress)):
        if isinstance(slide, str):
            failures[place] = slide
        else:
            slides[place] = slide
    labels = _borne_out(labellings, slides)

    left_out = dict.fromkeys(_stray_blanks(slides, labels, request), "a blank picture")
    left_out |= {
        place: failures.pop(place) for place in [*failures] if not is_picture(files[place])
    }
    kept = [place for place in slides if place not in left_out]
    present = {labels[place] for place in kept}
    lost = {labels[place]: place for place in reversed(failures) if labels[place] not in present}
    unreadable = [
        f"{files[place].name}: {failures.pop(place)}; class {label!r} has no readable picture"
        for label, place in reversed(lost.items())
    ]
    unreadable += listing.unreadable + [f"{files[n].name}: {why}" for n, why in failures.items()]
    if not kept:
        first = f" ({unreadable[0]})" if unreadable else ""
        raise InputError(f"the deck is empty: none of its pictures gave a slide{first}")
    if request.split == "train" and all(_is_blank(slides[place]) for place in kept):
        raise InputError("the deck is empty: all its pictures are blank")
    skipped = chain(
        listing.skipped,
        (f"{file.name}: not a picture" for file in listing.files if not may_be_picture(file)),
        (f"{files[place].name}: {why}" for place, why in left_out.items()),
    )
    return replace(
        Deck.from_slides([slides[place] for place in kept], [labels[place] for place in kept]),
        files=tuple(listing.root + files[place].name for place in kept),
        skipped=tuple(sorted(skipped)),
        unreadable=tuple(unreadable),
    )


def _begin(file: ListedFile) -> Planes | Slide | str:
    if file.size > MAX_PICTURE_BYTES:
        return f"the file is larger than {MAX_PICTURE_BYTES // 2**20} MiB"
    try:
        with file.open() as stream:
            return begin_reading(stream)
    except (InputError, *READ_ERRORS) as error:
        return reason(error)


def _check_classes(classes: set[str]) -> None:
    if len(classes) > MAX_CLASSES:
        raise InputError(f"it has {len(classes):,} classes, and the limit is {MAX_CLASSES:,}")
    if garbled := sorted(name for name in classes if re.search(r"\\x[89a-f][\da-f]", name)):
        raise InputError(
            f"the name {garbled[0]} is in an old Windows code page, and nothing says which; unpack "
            "the zip on the computer that made it and use the folder, or zip it with UTF-8 names"
        )


def _is_blank(slide: Slide) -> bool:
    return not (slide.ink.any() or slide.uncleaned)


def _stray_blanks(slides: dict[int, Slide], labels: list[str], request: Request) -> list[int]:
    """Blank pictures in a class that is mostly inked, which would only mislead training."""
    if request.split != "train" or request.keep_blanks:
        return []
    blanks = [place for place, slide in slides.items() if _is_blank(slide)]
    blank, total = (Counter(labels[place] for place in places) for places in (blanks, slides))
    return [place for place in blanks if 2 * blank[labels[place]] <= total[labels[place]]]


def _borne_out(labellings: list[list[str]], slides: dict[int, Slide]) -> list[str]:
    """The first labelling, unless another parts the slides far better."""
    if len(labellings) == 1 or not slides:
        return labellings[0]
    places = np.random.default_rng(0).permutation([*slides])[:_SAMPLE].tolist()
    sample = Deck.from_slides([slides[place] for place in places]).resized(_BLURRED_SIDE)
    ink = sample.ink.reshape(len(places), -1).astype(float)
    sampled = [[labels[place] for place in places] for labels in labellings]
    scores = [_separation(ink, labels) for labels in sampled]
    # The usual classes may differ only in size or place, which the ink does not show.
    scores[0] = max(scores[0], _separation(sample.boxes.astype(float), sampled[0]), 1)
    best = int(np.argmax(scores))
    return labellings[best if scores[best] > _CLEARER * scores[0] else 0]


def _separation(values: np.ndarray, labels: list[str]) -> float:
    """Fisher's ratio of the variance between classes to that within them: 1 for chance."""
    _, targets, counts = np.unique(labels, return_inverse=True, return_counts=True)
    if not 1 < len(counts) < len(labels):
        return 0.0
    centred = values - values.mean(axis=0)
    sums = np.add.reduceat(centred[targets.argsort()], counts.cumsum() - counts)
    between = float(((sums**2).sum(axis=1) / counts).sum())
    within = max(float((centred**2).sum()) - between, 1e-6)
    return between / (len(counts) - 1) / (within / (len(labels) - len(counts)))
