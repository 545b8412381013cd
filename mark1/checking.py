"""Finds the examples in a deck that are probably mislabelled, duplicated or blank.

Labels are judged by cross-validation: each slide is shown to a machine that learned the others.
A wrong label misleads those machines too, so a quick first round only picks the slides from which
the second may learn.
"""

import itertools
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from mark1.machine.asking import Progress
from mark1.machine.machine import Machine
from mark1.machine.training import Training
from sensors.deck import Deck
from sensors.support.prefetch import batches

_FEWEST = 4
"""Different slides that a class needs before its labels can be judged."""
_FOLDS, _FOLDS_OF_MANY, _MANY = 5, 2, 10_000
_SHOWINGS = (40_000, 120_000)
"""Slides shown to each machine in the two rounds, or one pass if that is more."""
_MOST_PASSES = 400
_DOUBTFUL, _MISLABELLED = 0.3, 0.4
"""How far another class must lead a slide's own, as a share of the deck's usual lead."""
_UNITS, _MOST_POTENTIOMETERS = 16_384, 2**22
_SUMS_AT_ONCE = 2**21
_JUDGE: dict[str, Any] = {
    "looks": 8,
    "clear_look": 1.5,
    "final_jitter": 0.2,
    "scribbles": 0,
    "kept_slides": 0,
}
_THUMBNAIL, _RESAVED = 12, 0.035
"""Saving as JPEG usually moves a thumbnail by 0.01. The likest of MNIST's 1s are 0.05 apart."""


class Finding(NamedTuple):
    """One doubtful slide.

    Attributes:
        file, label: The slide's own. Some slides, as in IDX files, have no file.
        suggested: The class that it seems to show, if it is mislabelled.
        problem: "mislabelled", "duplicate" or "blank".
        place: Its place in the deck, from 0.
        copy_of: The place of another slide that is the same.
    """

    file: str | None
    label: str | None
    suggested: str | None
    problem: str
    place: int
    copy_of: int | None = None


class Check(NamedTuple):
    """The findings, worst first, and the classes whose labels could not be judged, with why."""

    findings: list[Finding]
    unchecked: dict[str, str]


class _Contest(NamedTuple):
    """How the slides fared before machines that had not seen them.

    Attributes:
        rivals, leads: Each slide's strongest other class, and its lead over the slide's own.
        ahead: (classes, classes): on one class's slides, its median lead over each other.
    """

    rivals: NDArray[np.int64]
    leads: NDArray[np.float32]
    ahead: NDArray[np.float32]

    @property
    def usual_lead(self) -> float:
        return float(np.median(np.abs(self.leads)))


def check_deck(deck: Deck, progress: Progress | None = None) -> Check:
    """Check a labelled deck. `progress` is given the machines trained so far, and their total."""
    labels, drawn = deck.labels, deck.as_drawn()
    empty = deck.blank
    meant = np.bincount(deck.targets, empty) > np.bincount(deck.targets) / 2  # A class of blanks.
    inked = np.flatnonzero(~empty)
    originals = np.arange(len(deck))
    if len(inked):
        originals[inked] = inked[_originals(drawn.take(inked))]
    suggested, unchecked = _judge_labels(deck, inked, originals, progress)

    # Of several copies, the one to keep is the first whose label is not in doubt.
    kept: dict[Any, int] = {}
    for place in sorted(range(len(deck)), key=suggested.__contains__):
        kept.setdefault(originals[place], place)
    copies = {at: kept[first] for at, first in enumerate(originals) if kept[first] != at}

    problems = dict.fromkeys(suggested, "mislabelled")
    problems |= {place: "duplicate" for place in copies if place not in suggested}
    problems |= dict.fromkeys(np.flatnonzero(empty & ~meant[deck.targets]).tolist(), "blank")
    findings = [
        Finding(deck[at].file, labels[at], suggested.get(at), problem, at, copies.get(at))
        for at, problem in problems.items()
    ]
    return Check(findings, unchecked)


def _originals(deck: Deck) -> NDArray[np.int64]:
    """For each slide, the place of the first that is the same, or that was only saved again."""
    firsts: dict[bytes, int] = {}
    keys = (ink.tobytes() + box.tobytes() for ink, box in zip(deck.ink, deck.boxes, strict=True))
    originals = np.array([firsts.setdefault(key, place) for place, key in enumerate(keys)])
    if deck.are_retinas:
        return originals
    different, groups = np.unique(originals, return_inverse=True)
    points = np.hstack([_thumbnails(deck.ink[different]), deck.boxes[different]])
    # A tree is quick only in few dimensions, and dropping some never moves two points apart.
    axes = np.linalg.eigh(points.T @ points)[1][:, -16:]
    tree = KDTree(points @ axes)
    near = tree.query(tree.data, 3, distance_upper_bound=2 * _RESAVED)[1]
    # Three alike are a plain figure, such as a straight stroke, which anyone might draw so.
    pairs = np.sort(near[(near < len(points)).sum(axis=1) == 2, :2])
    first, copy = pairs[np.linalg.norm(np.diff(points[pairs], axis=1), axis=(1, 2)) < _RESAVED].T
    different[copy] = different[first]
    return different[groups]


def _thumbnails(ink: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Slides blurred down to `_THUMBNAIL` pixels a side, as vectors of length 1."""
    middles = (np.arange(ink.shape[1]) + 0.5) * _THUMBNAIL / ink.shape[1] - 0.5
    blur = np.maximum(1 - abs(middles - np.arange(_THUMBNAIL)[:, None]), 0).astype(np.float32)
    small = np.concatenate([blur @ ink[batch] @ blur.T for batch in batches(len(ink), 1024)])
    vectors = small.reshape(len(ink), -1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _judge_labels(
    deck: Deck, places: NDArray[np.int64], originals: NDArray[np.int64], progress: Progress | None
) -> tuple[dict[int, str], dict[str, str]]:
    """The class that each suspect among `places` seems to show; and `Check.unchecked`."""
    targets = deck.targets[places]
    sizes = np.bincount(targets[originals[places] == places], minlength=len(deck.classes))
    few = [deck.classes[target] for target in np.unique(targets) if sizes[target] < _FEWEST]
    unchecked = dict.fromkeys(few, f"fewer than {_FEWEST} different examples")
    judged = places[sizes[targets] >= _FEWEST]
    part = deck.take(judged)
    part = part.labelled(part.labels)  # Only its own classes.
    if len(part.classes) < 2:
        return {}, unchecked | dict.fromkeys(part.classes, "no other class to compare with")
    suspects, alike = _suspects(part, _cross_validate(part, originals[judged], progress))
    unchecked |= {name: f"too much like {other!r}" for name, other in alike.items()}
    return {int(judged[place]): name for place, name in suspects.items()}, unchecked


def _cross_validate(
    deck: Deck, originals: NDArray[np.int64], progress: Progress | None
) -> _Contest:
    """Each slide is judged by a machine that saw neither it nor a copy of it."""
    folds = _FOLDS if len(deck) < _MANY else _FOLDS_OF_MANY
    units = min(_UNITS, _MOST_POTENTIOMETERS // len(deck.classes))
    _, firsts, groups = np.unique(originals, return_index=True, return_inverse=True)
    trusted, seeds = np.ones(len(deck), bool), itertools.count()
    for number, showings in enumerate(_SHOWINGS):
        dealt = np.empty(len(firsts), np.int64)
        dealt[deck.take(firsts).sample(len(firsts), number)] = np.arange(len(firsts)) % folds
        judges = []
        for fold in range(folds):
            held_out, seed = dealt[groups] == fold, next(seeds)
            lessons = deck.take(trusted & ~held_out if trusted[~held_out].any() else ~held_out)
            judge = Machine.from_preset("large", deck.classes, seed=seed, units=units, **_JUDGE)
            run = Training(judge, lessons, min(-(-showings // len(lessons)), _MOST_PASSES))
            run.advance(run.total)
            judges.append(judge)
            if progress:
                progress(seed + 1, folds * len(_SHOWINGS))
        contest = _contest(deck, judges, dealt[groups])
        trusted = contest.leads <= _DOUBTFUL * contest.usual_lead
    return contest


def _contest(deck: Deck, judges: list[Machine], folds: NDArray[np.int64]) -> _Contest:
    """Takes a few classes at a time, since every slide's sum for every class may not fit."""
    count = len(deck.classes)
    rivals, leads = np.empty(len(deck), np.int64), np.empty(len(deck), np.float32)
    ahead = np.empty((count, count), np.float32)
    for some in batches(count, max(_SUMS_AT_ONCE // len(deck), 1)):
        places = np.flatnonzero((some.start <= deck.targets) & (deck.targets < some.stop))
        sums, targets = np.empty((len(places), count), np.float32), deck.targets[places]
        for fold in np.unique(folds[places]):
            held_out = folds[places] == fold
            sums[held_out] = judges[fold].respond(deck.take(places[held_out]))[:, :count]
        own = np.arange(len(places)), targets
        sums -= sums[own][:, None]
        ahead[some] = [-np.median(sums[targets == at], axis=0) for at in range(count)[some]]
        sums[own] = -np.inf
        rivals[places], leads[places] = sums.argmax(axis=1), sums.max(axis=1)
    return _Contest(rivals, leads, ahead)


def _suspects(deck: Deck, contest: _Contest) -> tuple[dict[int, str], dict[str, str]]:
    """The class that each suspect seems to show, worst first; and classes too alike to judge."""
    (rivals, leads, ahead), usual = contest, contest.usual_lead
    distinct = ahead + ahead.T > 2 * _MISLABELLED * usual
    np.fill_diagonal(distinct, True)
    suspects = {
        place: deck.classes[rivals[place]]
        for place in np.argsort(-leads, kind="stable").tolist()
        if leads[place] > _MISLABELLED * usual and distinct[deck.targets[place], rivals[place]]
    }
    blurred = np.flatnonzero(~distinct.all(axis=1))
    return suspects, {
        deck.classes[at]: deck.classes[np.flatnonzero(~distinct[at])[-1]] for at in blurred
    }
