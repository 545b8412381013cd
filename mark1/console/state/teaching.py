"""The operator's own classes and examples."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

import mark1
from mark1.console.state.document import Correction, Document
from mark1.console.state.input import Source
from mark1.console.state.pad import Page, as_page
from mark1.console.state.session import Session
from mark1.machine.drawings import Drawing
from sensors.support.errors import InputError

LONGEST_NAME = 40


class Teaching:
    """A machine of the operator's own classes learns afresh, in the background, on a change."""

    def __init__(self, session: Session) -> None:
        self.session, self.words, self.say = session, session.words, session.window.say
        self._relearning: object = None

    @property
    def document(self) -> Document:
        assert self.session.document
        return self.session.document

    def placeholder(self, number: int) -> str:
        return self.words("examples.placeholder", number=number)

    def examples(self, label: str) -> list[Drawing]:
        return [drawing for drawing in self.document.machine.drawings if drawing.label == label]

    def teach(self, label: str, pages: Sequence[Page] = ()) -> None:
        """Keep `pages`, or what is on the pad, as examples, and reinforce until they are known."""
        source = self.session.input.source
        if not pages and (source.kind != "pad" or source.empty):
            raise InputError(self.words("message.draw_first"))
        with self._change("teaching") as document:
            for page in pages or [source.example]:
                add_example(document, Drawing(label, page))
            self.session.input.mark(label, spent=True)
        name, count = self.words.class_name(label), len(self.examples(label))
        self.say(self.words("message.taught", name=name, count=count))
        if not document.own:
            self._check_taught()

    def review(self, drawing: Drawing) -> None:
        self.session.input.show(Source.of_page(as_page(drawing.ink), drawing.label), "picture")

    def delete(self, drawing: Drawing) -> None:
        with self._change("delete") as document:
            forgotten = _remove_example(document, drawing) or document.own
        self.say(self.words("message.deleted" if forgotten else "message.deleted_but_learned"))

    def add_class(self, text: str) -> None:
        """Name one more class. It takes the place of an unused placeholder, if there is one."""
        name, classes = self._checked(text), self.session.machine.classes
        for number, label in enumerate(classes, 1):
            if self.document.own and label == self.placeholder(number) and not self.examples(label):
                self.rename_class(label, name)
                return
        with self._change("classes") as document:
            _refit(document, (*classes, name)) if document.own else document.machine.add_class(name)

    def rename_class(self, label: str, text: str) -> None:
        if text != label:
            name = self._checked(text)
            with self._change("classes") as document:
                document.machine.rename_class(label, name)

    def remove_class(self, label: str) -> None:
        with self._change("classes") as document:
            _refit(document, tuple(name for name in document.machine.classes if name != label))

    def relearn(self, at_once: bool = False) -> None:
        """See that a machine which `must_relearn` does so."""
        document = self.session.document
        if not (document and document.must_relearn):
            return
        wanted = document, document.version
        if self._relearning == wanted and not at_once:
            return
        self._relearning, pupil = wanted, document.machine.copy()

        def learn() -> mark1.Training | None:
            training = pupil.learn_drawings()
            while training and not training.done and self._relearning is wanted:
                training.advance(1000)
            _ = training and training.warnings  # They are slow to work out the first time.
            return training

        def take(training: mark1.Training | None) -> None:
            if self._relearning is wanted:
                self._relearning = None
                if (self.document, self.document.version) == wanted and document.must_relearn:
                    self.session.take_relearned(pupil, training)
                    self._check_taught()
                    self.session.warn(training)

        take(learn()) if at_once else self.session.window.background.add(learn, take)

    def _check_taught(self) -> None:
        """Say so, and why, if the example on the pad is still answered wrongly."""
        source, showing = self.session.input.source, self.session.showing
        if not (showing and source.kind == "pad" and source.label not in (None, showing.label)):
            return
        cause = "similar"
        if self.session.machine.settings.mode == "spontaneous":
            cause = "spontaneous"
        elif not showing.active.any():
            cause = "silent"
        name, why = self.words.class_name(source.label or ""), self.words(f"unlearned.{cause}")
        self.say(self.words("message.unlearned", name=name, why=why), warning=True)

    def _checked(self, text: str) -> str:
        name = " ".join(unicodedata.normalize("NFC", text).split())
        if not 0 < len(name) <= LONGEST_NAME:
            raise InputError(self.words("message.name_length", most=LONGEST_NAME))
        if name in self.document.machine.classes:
            raise InputError(self.words("message.name_taken", name=name))
        return name

    @contextmanager
    def _change(self, step: str) -> Iterator[Document]:
        with self.session.change(step) as document:
            yield document
            document.must_relearn = document.own
            if step == "classes":
                document.corrections = ()
                self.session.player.reset()
                self.session.input.mark(None)


def add_example(document: Document, drawing: Drawing) -> None:
    """Teach a drawing, in place of any example with the same ink."""
    machine = document.machine
    for other in machine.drawings:
        if np.array_equal(as_page(other.ink), as_page(drawing.ink)):
            _remove_example(document, other)
    before = machine.potentiometers.rack.positions.copy()
    machine.add_drawing(drawing)
    if not document.own:
        moved = machine.potentiometers.rack.positions - before
        units = np.unique(moved.nonzero()[0])
        document.corrections += (Correction(drawing, units, moved[units]),)


def _remove_example(document: Document, drawing: Drawing) -> bool:
    """Say whether its correction could be taken back too."""
    machine = document.machine
    machine.drawings = [other for other in machine.drawings if other is not drawing]
    correction = next(
        (correction for correction in document.corrections if correction.drawing is drawing), None
    )
    if correction:
        rack = machine.potentiometers.rack
        width = min(rack.positions.shape[1], correction.moved.shape[1])
        back = rack.positions[correction.units, :width] - correction.moved[:, :width]
        rack.positions[correction.units, :width] = back.clip(-rack.stop, rack.stop)
        document.corrections = tuple(
            other for other in document.corrections if other is not correction
        )
    return correction is not None


def _refit(document: Document, classes: tuple[str, ...]) -> None:
    """A machine that learns afresh can be built anew, even if it is wired for its classes."""
    old = document.machine
    document.machine = mark1.Machine(old.settings, classes, old.seed, old.preset)
    document.machine.use_rule(old.rule)
    document.machine.drawings = [drawing for drawing in old.drawings if drawing.label in classes]
