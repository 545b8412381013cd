"""The open activities, and the ways to another: built in, from a file, or recovered."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import numpy as np

import mark1
from mark1.console.background import collect_everything
from mark1.console.state import prepared, saving
from mark1.console.state.activity import Activity
from mark1.console.state.document import (
    Document,
    File,
    for_deck,
    for_drawings,
    for_machine,
    read_deck,
    use_rule,
)
from mark1.console.state.input import Source
from mark1.console.state.origin import CAPITALS, DIGITS, FIRST, OWN, SHAPES, SMALL, Origin
from mark1.console.state.player import SPEEDS, WATCHING_SPEED
from mark1.console.state.recent import Recent
from mark1.console.state.recovery import Draft, Found, Note, Recovery
from mark1.console.state.scan import Scan
from mark1.console.state.small import small
from mark1.console.state.stowing import Stowage
from mark1.console.state.teaching import Teaching
from mark1.console.state.warming import warm_up
from sensors.deck import SIDE
from sensors.support.errors import InputError

_GREETINGS = {
    FIRST: "message.first",
    DIGITS: "message.digits",
    CAPITALS: "message.capitals",
    SHAPES: "message.shapes",
    SMALL: "message.small",
}
_AS_GREETED = (FIRST, "1960"), (SMALL, "small")
_collect_once = cache(collect_everything)


class Library:
    """An activity stays open while it is unsaved, or while it is the latest of a `standing` origin.

    Attributes:
        activities: The most recently used first.
    """

    def __init__(self, teaching: Teaching, recovery: Recovery, standing: Iterable[Origin]) -> None:
        self.teaching, self.session, self.recovery = teaching, teaching.session, recovery
        self.words, self.say = teaching.words, teaching.say
        self.standing, self.recent = list(standing), Recent(recovery.home)
        self.activities: list[Activity] = []
        self._desks: dict[Document, prepared.Prepared | None] = {}
        self._stowage = Stowage(self.session.window.background, recovery.folder)

    def latest(self, origin: Origin) -> Activity | None:
        def matches(document: Document) -> bool:
            return document.own if origin == OWN else document.origin == origin

        return next((activity for activity in self.activities if matches(activity.document)), None)

    def set_aside(self) -> list[Activity]:
        """The activities that are open only because they are unsaved."""
        in_reach = [self.session.activity, *map(self.latest, self.standing)]
        return [a for a in self.activities if a.document.unsaved and a not in in_reach]

    def drafts(self) -> dict[str, Draft | None]:
        return {
            activity.key: saving.draft_of(self.session, activity) for activity in self.activities
        }

    def name(self, note: Note) -> str:
        if note.origin is None:
            return self.words("header.workbench")
        if note.origin.kind == "deck" and not note.path:
            return self.deck_name(note.origin.source)
        return Path(note.path or note.origin.source).name or self.words("header.own_classes")

    def deck_name(self, source: str) -> str:
        return self.words.get(f"decks.{source}", Path(source).name)

    def resume(self, activity: Activity) -> None:
        def turn(_: object = None) -> None:
            self._turn_to(activity)
            self._greet()

        self.session.prepare(lambda: None, turn) if self.session.busy else turn()

    def open(self, origin: Origin, then: Callable[[], object] = lambda: None) -> None:
        """Begin afresh."""

        def begin(document: Document) -> None:
            self._begin(document, run=origin != SMALL)
            if origin.kind == "machine" and origin.path:
                self.recent.add(origin.path)
            then()

        self._prepare(partial(self._make, origin), begin)

    def recover(self, work: Found) -> None:
        """Loose drawings become one's own classes, if what they were made for cannot take them."""

        def make() -> Document:
            if work.data:
                return self._with_its_desk(saving.from_draft(work.note, work.data), None)
            if work.note.origin and work.note.origin != OWN:
                with suppress(InputError):
                    return saving.with_drawings(self._make(work.note.origin), work.drawings)
            classes = self._own_classes(drawing.label for drawing in work.drawings)
            return saving.with_drawings(for_drawings(classes), work.drawings)

        def begin(document: Document) -> None:
            self.recovery.take_over(work, self._begin(document, run=not work.data).key)
            self.say(self.words("message.restored", name=self.name(work.note)))

        self._prepare(make, begin)

    def discard(self, activities: Iterable[Activity]) -> None:
        for activity in list(activities):
            self.recovery.forget(activity.key)
            self.activities.remove(activity)
            self._stowage.withdraw(activity)

    def revert(self) -> None:
        """Give up the present activity for a fresh one, from its file if it has one."""
        activity, document = self.session.activity, self.teaching.document
        origin = (
            Origin("machine", str(document.file.path)) if document.file.path else document.origin
        )
        self.open(origin, lambda: self.discard(a for a in self.activities if a is activity))

    def open_path(self, path: Path) -> None:
        """Take a machine, a deck or a picture."""
        from sensors.readers.picture_files import SUFFIXES

        path, suffix = path.absolute(), path.suffix.lower()
        if suffix == ".mark1":
            self.open(Origin("machine", str(path)))
        elif suffix in (*SUFFIXES, ".pdf", "") and not path.is_dir():
            self.open_picture(path)
        else:
            self.choose_deck(str(path))

    def open_picture(self, path: Path, number: int = 0) -> None:
        """Put a picture, or that page of a PDF, on the pad."""

        def show(source: Source) -> None:
            assert source.scan
            if not source.page.any() and source.scan.pages == 1:
                raise InputError(self.words("message.blank"))
            self.session.input.show(source, "picture")
            self.session.window.rebuild()
            self.say(self.words("message.dropped"))

        self.session.prepare(lambda: Source.of_scan(Scan.open(path, number)), show)

    def choose_deck(self, source: str) -> None:
        """An opened machine that knows the deck's classes stays; otherwise a new one learns it."""
        now = self.session.document
        as_built = now and now.machine.preset == "1960" and now.origin.kind != "machine"
        preset = "1960" if as_built and not Path(source).is_absolute() else "modern"

        def take(new: Document) -> None:
            now = self.session.document
            opened = now and (now.origin.kind == "machine" or now.file.path)
            if not (opened and set(new.machine.classes) <= set(self.session.machine.classes)):
                self._begin(new)
                return
            self.teaching.relearn(at_once=True)
            with self.session.change("deck") as document:
                document.deck, document.deck_source, document.own = new.deck, source, False
            self._start_over(self.words("message.deck_known", name=self.deck_name(source)))

        self._prepare(lambda: for_deck(source, read_deck(source), preset), take)

    def choose_preset(self, preset: str) -> None:
        """A new machine for the same slides. Save will not write it over the old one's file."""
        origin, classes = self.teaching.document.origin, self.session.machine.classes

        def take(new: Document) -> None:
            with self.session.change("preset") as document:
                new.machine.drawings = document.machine.drawings
                document.machine, document.file = new.machine, File()
                document.corrections, document.must_relearn = (), document.own
            self._start_over(self.words("message.preset", name=preset))

        self._prepare(lambda: Document(origin, mark1.Machine.from_preset(preset, classes)), take)

    def save(self, path: Path | None = None) -> None:
        """Write the document's own file, or replace `path`."""
        self.teaching.relearn(at_once=True)
        wanted = path or self.teaching.document.file.path
        written = saving.save(self.session, path)
        self.recent.add(written)
        if written == wanted:
            self.say(self.words("message.saved", name=str(written)))
        else:
            self.say(self.words("message.saved_beside", name=written.name), warning=True)

    def _make(self, origin: Origin) -> Document:
        if origin.kind == "machine":
            return self._with_its_desk(for_machine(origin), origin.path and origin.path.parent)
        if origin == SMALL:
            machine, deck = small().machine.copy(), small().deck
            machine.preset = "small"
            return Document(SMALL, machine, deck, SMALL.source)
        if origin.kind == "deck":
            preset = "modern" if origin.path else "1960"
            return for_deck(origin.source, read_deck(origin.source), preset)
        return for_drawings(self._own_classes([]))

    def _with_its_desk(self, document: Document, folder: Path | None) -> Document:
        self._desks[document] = prepared.take_from(document, folder)
        return document

    def _own_classes(self, labels: Iterable[str]) -> list[str]:
        """Made up to the first few with placeholders. A kiosk has no way to name more."""
        names = list(dict.fromkeys(labels))
        number = len(names)
        while len(names) < (3 if self.session.window.kiosk else 2):
            number += 1
            names = list(dict.fromkeys([*names, self.teaching.placeholder(number)]))
        return names

    def _prepare(self, make: Callable[[], Document], then: Callable[[Document], object]) -> None:
        def job() -> Document:
            document, lit = make(), np.ones((SIDE, SIDE), bool)
            warm_up()
            use_rule(document.machine, self.session.window.rule)
            document.machine.classify(lit)  # Its size may need other kernels.
            _collect_once()
            return document

        self.say(self.words("message.loading" if self.session.document else "message.warming_up"))
        self.session.prepare(job, then)

    def _begin(self, document: Document, run: bool = True) -> Activity:
        activity = Activity(document)
        self._turn_to(activity)
        self._greet()
        if desk := self._desks.pop(document, None):
            prepared.set_up(self.session, desk)
        elif run:
            self._learn_deck(as_work=document.origin != FIRST)
        if run and document.origin == FIRST and not document.version:
            activity.player.begin_gently()
        return activity

    def _turn_to(self, activity: Activity) -> None:
        self.activities = [activity, *(other for other in self.activities if other is not activity)]
        self._stowage.withdraw(activity)
        if activity is not (left := self.session.activity):
            self.session.install(activity)
        wanted = [activity, *map(self.latest, self.standing), *self.set_aside()]
        self.discard(other for other in self.activities if other not in wanted)
        if left and left is not activity and left in self.activities:
            self._stowage.stow(left)

    def _start_over(self, message: str) -> None:
        self.session.player.reset()
        self.session.window.rebuild()
        self.say(message)
        self._learn_deck()

    def _learn_deck(self, as_work: bool = True) -> None:
        """Set an untrained machine going."""
        document, deck = self.teaching.document, self.teaching.document.deck
        if deck is not None and not document.machine.slides_shown:
            large = len(deck) > 500 or Path(document.deck_source).is_absolute()
            fast = len(SPEEDS) - 2 + (len(deck) > 5000)
            self.session.player.set_speed(fast if large else WATCHING_SPEED)
            self.session.start(as_work and not document.version)
        if deck is not None and deck.unreadable:
            count, first = len(deck.unreadable), deck.unreadable[0]
            self.say(self.words("message.unreadable", count=count, first=first), warning=True)

    def _greet(self) -> None:
        """Say what to do with the present machine, or that there is unsaved work for it."""
        document, preset = self.teaching.document, self.session.machine.preset
        key, note = _GREETINGS.get(document.origin, "message.opened"), saving.note_of(document)
        if document.own:
            key = "message.own"
        elif document.origin.kind == "deck" and (document.origin, preset) not in _AS_GREETED:
            key = "message.deck"
        others = [work.note for work in self.recovery.found]
        others += [saving.note_of(activity.document) for activity in self.set_aside()]
        if not document.version and self.name(note) in map(self.name, others):
            key = key if document.origin == FIRST else "message.has_unsaved"
        self.say(self.words(key, name=self.name(note), preset=preset))
