"""The operator's drawings, a row for each class."""

from functools import partial

from pygame import Rect

from mark1.console.cabinets.cabinet import Cabinet, Probe
from mark1.console.cabinets.thumbnails import add_thumbnail
from mark1.console.kit import palette as p
from mark1.console.kit.canvas import Canvas
from mark1.console.kit.controls import Controls
from mark1.console.kit.dialogs import Option, Pager, Prompt, Question, menu_button
from mark1.console.kit.grid import square
from mark1.console.kit.view import Key
from mark1.console.state.teaching import Teaching
from mark1.machine.drawings import Drawing

ROWS = 5
ACROSS = 7


class Examples(Cabinet):
    def __init__(self, probe: Probe, teaching: Teaching) -> None:
        super().__init__(teaching.session, probe)
        self.teaching, self.pager = teaching, Pager(self.window)
        self._reviewed: tuple[Drawing, object] | None = None
        self._newest: Drawing | None = None
        self._laid_out: list[Drawing] = []

    @property
    def selected(self) -> Drawing | None:
        """The example under review, for as long as it is on the pad."""
        if self._reviewed and self._reviewed[1] is self.input.source.page:
            drawing = self._reviewed[0]
            return drawing if any(d is drawing for d in self.session.machine.drawings) else None
        return None

    def build(self, backdrop: Canvas, area: Rect, controls: Controls) -> None:
        grid = backdrop.grid
        room, foot = grid.rows(backdrop.glass(area), None, self.key_height)
        delete, hint, pages = grid.columns(foot, 140, None, 120)
        lines, self._laid_out = self._lines(), list(self.session.machine.drawings)
        self._turn_to_newest(lines)
        shown = lines[self.pager.build(controls, pages, len(lines), ROWS)]
        self._places: list[tuple[Drawing, Rect]] = []
        for row, (label, start, drawings) in zip(grid.cells(room, 1, ROWS, 5), shown, strict=False):
            name, pictures = grid.columns(row, 124, None)
            if start == 0:
                self._build_class(backdrop, name, controls, label)
            cells = grid.cells(pictures, ACROSS, 1, gap=4)
            for place, (cell, drawing) in enumerate(zip(cells, drawings, strict=False), start):
                tip, review = self.words("examples.drawing_tip"), partial(self._review, drawing)
                key = f"example.{label}.{place}"
                rect = add_thumbnail(backdrop, controls, cell, key, drawing.ink, tip, review)
                self._places.append((drawing, rect))
            for cell in cells[len(drawings) :] if drawings else ():
                backdrop.outline(square(cell), p.GLASS_LINE, 1)
            if not drawings:
                backdrop.outline(pictures, p.GLASS_LINE, 1)
                backdrop.text(pictures, self.words("examples.none"), 13, p.FAINT, "centre")
        if len(lines) < ROWS - 1 and self.teaching.document.own:
            spare = room.move(0, room.height * len(lines) // ROWS).clip(room)
            backdrop.paragraph(
                grid.inset(spare, 50, 6), self.words("examples.advice"), 14, p.FAINT, "centre"
            )
        if len(lines) <= ROWS:
            hint.union_ip(pages)
        backdrop.text(hint, self.words("examples.hint"), 12, p.FAINT)
        controls.button(
            delete, "examples.delete", self._delete, enabled=lambda: self.selected is not None
        )

    def keys(self) -> list[Key]:
        # On a Mac the key marked Delete sends Backspace.
        return [Key("delete", "keys.delete", self._delete), Key("backspace", "", self._delete)]

    def update(self, seconds: float) -> bool:
        if [*map(id, self.session.machine.drawings)] != [*map(id, self._laid_out)]:
            self.window.rebuild()
        return False

    def draw(self, canvas: Canvas) -> None:
        selected = self.selected
        for drawing, rect in self._places:
            if drawing is selected:
                canvas.outline(canvas.grid.inset(rect, -2), p.AMBER, 3)

    def _lines(self) -> list[tuple[str, int, list[Drawing]]]:
        """(class, place of the first example, examples) for each row."""
        machine = self.session.machine
        examples: dict[str, list[Drawing]] = {label: [] for label in machine.classes}
        for drawing in machine.drawings:
            examples.setdefault(drawing.label, []).append(drawing)
        return [
            (label, start, drawings[start : start + ACROSS])
            for label, drawings in examples.items()
            for start in range(0, max(1, len(drawings)), ACROSS)
        ]

    def _turn_to_newest(self, lines: list[tuple[str, int, list[Drawing]]]) -> None:
        drawings = self.session.machine.drawings
        if drawings and drawings[-1] is not self._newest:
            self._newest = drawings[-1]
            holds = [any(d is self._newest for d in line[2]) for line in lines]
            self.pager.page = holds.index(True) // ROWS

    def _build_class(self, backdrop: Canvas, area: Rect, controls: Controls, label: str) -> None:
        document = self.teaching.document
        top, below = backdrop.grid.rows(area, None, 15, gap=1)
        count = len(self.teaching.examples(label))
        backdrop.text(below, self.words("examples.count", count=count), 11, p.FAINT, "centre")
        if document.deck is not None or self.window.kiosk:
            backdrop.text(top, self.words.class_name(label), 17, p.CREAM, "centre", "bold")
            return
        options = [Option(self.words("examples.rename"), partial(self._ask_name, label))]
        if document.own and len(document.machine.classes) > 2:
            options.append(Option(self.words("examples.remove"), partial(self._ask_removal, label)))
        menu_button(
            self.window,
            controls,
            top,
            f"examples.class.{label}",
            lambda: options,
            text=label,
            tip=self.words("examples.class_tip"),
            enabled=self.session.editable,
        )

    def _review(self, drawing: Drawing) -> None:
        self.teaching.review(drawing)
        self._reviewed = drawing, self.input.source.page

    def _delete(self) -> None:
        if self.selected is not None:
            self.teaching.delete(self.selected)

    def _ask_name(self, label: str) -> None:
        title, hint = self.words("examples.rename_title"), self.words("pad.new_class_hint")
        rename = partial(self.teaching.rename_class, label)
        self.window.open(Prompt(self.window, title, hint, label, rename))

    def _ask_removal(self, label: str) -> None:
        title, count = self.words("examples.remove"), len(self.teaching.examples(label))
        text = self.words("examples.remove_question", name=label, count=count)
        remove = Option(title, partial(self.teaching.remove_class, label))
        self.window.open(Question(self.window, title, text, [remove]))
