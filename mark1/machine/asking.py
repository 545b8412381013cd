"""Asking the machine, without teaching it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from mark1.machine.answers import ANSWERED, BLANK, SEVERAL_FIGURES, Answers
from mark1.machine.cabinets import Cabinets
from mark1.machine.camera_setup import CameraSetup
from mark1.machine.experience import Experience
from mark1.machine.feed import Feed
from mark1.machine.response import Responses
from sensors.camera.framing import NO_JITTER, Jitter
from sensors.camera.projector import Projector
from sensors.deck import Deck
from sensors.support.prefetch import ahead, batches
from sensors.support.random_streams import stream

Progress = Callable[[int, int], None]

_BATCH = 2048
"""Few enough slides for the cache, and for threads to share a deck of usual size."""
_WORTH_THREADS = 2**24
"""Slides × A-units that take longer than starting threads does."""
_NONE = np.empty(0, np.int64)
_GLANCE = 0.5
"""Further looks at a slide are jittered this strongly, compared with training."""
_BEYOND_DOUBT = 1.5
"""With a lead of so many margins, what seems one figure too many is a figure in two pieces."""


class Examinee(Protocol):
    """What asking uses of a `Machine`."""

    cabinets: Cabinets
    camera: CameraSetup
    experience: Experience
    threads: int
    slides_shown: int


def ask(machine: Examinee, deck: Deck, progress: Progress | None = None) -> Answers:
    """Show a deck's slides in order.

    The first look at a slide is straight. Unless that is clear, or the slide is a retina, further
    looks are jittered, and all vote.
    """
    cabinets, settings, tick = machine.cabinets, machine.cabinets.settings, machine.slides_shown
    deck, feed = feed_for(machine, deck, "asking")
    glance = glance_of(machine, deck)
    looks = 1 if glance == NO_JITTER else settings.looks
    clear = np.inf if settings.clear_look is None else settings.clear_look * settings.margin
    rack, key = cabinets.potentiometers.rack, stream(cabinets.seed, "wipers", "asking")

    def respond(retinas: NDArray[np.uint64], looks: int, now: int) -> Responses:
        activity = feed.fire(retinas)
        responses = cabinets.response.respond(rack, activity, looks, key, now)
        feed.recycle(activity)
        return responses

    def answer(batch: slice) -> tuple[NDArray, ...]:
        retinas, now = feed.in_order(batch, tick), tick + batch.start
        responses = respond(retinas, 1, now)
        close = np.flatnonzero(np.abs(responses.leads) < clear) if looks > 1 else _NONE
        for piece in batches(len(close), max(feed.batch // looks, 1)):
            places = close[piece]
            further = feed.further_looks(batch.start + places, glance, now, looks - 1)
            every = np.concatenate([retinas[places, None], further], axis=1)
            voted = respond(every.reshape(-1, every.shape[2]), looks, now)
            retinas[places] = every[np.arange(len(every)), voted.looks]
            responses.put(places, voted)
        return retinas, *responses

    threads = machine.threads if len(deck) * settings.units > _WORTH_THREADS else 1
    pieces, parts = batches(len(deck), min(feed.batch, _BATCH)), []
    for piece, part in zip(pieces, ahead(answer, pieces, threads), strict=True):
        parts.append(part)
        if progress:
            progress(piece.stop, len(deck))
    retinas, *columns = map(np.concatenate, zip(*parts, strict=True)) if parts[1:] else parts[0]
    answers = Answers(cabinets, retinas, Responses(*columns))
    _withhold(answers, deck, cabinets, machine.experience)
    if deck.uncleaned and settings.declines:
        _reconsider(answers, deck, machine)
    return answers


def _reconsider(answers: Answers, deck: Deck, machine: Examinee) -> None:
    """Where cleaning left nothing that the machine knows, the lines may have been the figure.

    An empty box stays blank, unless the classes are made of separate strokes, as tallies are.
    """
    hopeless = (ANSWERED, BLANK) if machine.experience.most_figures == 1 else (ANSWERED,)
    if places := [at for at in deck.uncleaned if answers.reasons[at] not in hopeless]:
        answers.take_sure(np.array(places), ask(machine, deck.take(places).as_drawn()))


def _withhold(answers: Answers, deck: Deck, cabinets: Cabinets, experience: Experience) -> None:
    """Take back the answers to pictures that hold nothing, or more than the classes did."""
    if deck.figures and cabinets.settings.declines:
        beyond_doubt = answers.responses.leads > _BEYOND_DOUBT * cabinets.settings.margin
        several = [
            at
            for at, count in deck.figures.items()
            if count > experience.most_figures + beyond_doubt[at]
        ]
        answers.withhold(np.array(several, np.int64), SEVERAL_FIGURES)
    if len(blank := deck.blank.nonzero()[0]):
        answers.withhold(blank, BLANK)
        if experience.blank_class is not None:
            answers.settle(blank, cabinets.classes.index(experience.blank_class))


def glance_of(machine: Examinee, deck: Deck) -> Jitter:
    """The jitter of further looks at a deck's slides."""
    jitter = machine.camera.jitter(machine.cabinets.settings)
    return NO_JITTER if deck.are_retinas else jitter.times(_GLANCE)


def activity(machine: Examinee, deck: Deck) -> NDArray[np.bool_]:
    """(n, A-units): those that fire at a straight look at each slide."""
    deck, feed = feed_for(machine, deck, "asking")
    active = np.zeros((len(deck), machine.cabinets.settings.units), bool)
    for batch in batches(len(deck), feed.batch):
        fired = feed.fire(feed.in_order(batch, machine.slides_shown))
        for at, row in enumerate(active[batch]):
            row[fired.of(at)] = True
        feed.recycle(fired)
    return active


def feed_for(machine: Examinee, deck: Deck, purpose: str) -> tuple[Deck, Feed]:
    """A deck as the machine's camera takes it, and its path to the A-units."""
    framing = machine.camera.framing(machine.cabinets.settings)
    projector = Projector(deck if framing.clean else deck.as_drawn(), machine.threads)
    projector.prepare(NO_JITTER)
    return projector.deck, Feed(projector, framing, machine.cabinets, purpose)
