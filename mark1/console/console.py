"""The whole console: the header, the message strip, and whichever view is below them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pygame import Rect

import mark1
from mark1.console.cabinets.desk import Desk
from mark1.console.cabinets.row import Row
from mark1.console.cabinets.switches import Switches
from mark1.console.cabinets.view import MachineView
from mark1.console.file_menu import FileMenu
from mark1.console.kiosk import Attendant
from mark1.console.kit import palette as p
from mark1.console.kit.canvas import Canvas
from mark1.console.kit.controls import Control, Controls
from mark1.console.kit.dialogs import KeyList, Option
from mark1.console.kit.view import Key, View
from mark1.console.operating.bench import FIRST, HANDWRITING, OWN, SHAPES, source_name
from mark1.console.operating.library import Library
from mark1.console.operating.recovery import Recovery
from mark1.console.operating.session import Session
from mark1.console.operating.teaching import Teaching

if TYPE_CHECKING:
    from mark1.console.kit.stage import Stage
    from mark1.console.operating.playback import Play
    from mark1.console.scenario.view import ScenarioView
    from mark1.console.workbench.view import Workbench

KIOSK_CLASSES = 3


class Console(View):
    """`home` is the origin of the machine that it opens with, as `Bench` describes."""

    def __init__(self, stage: Stage, recovery: Recovery, home: str = FIRST) -> None:
        super().__init__(stage)
        self.home, self.recovery = home, recovery
        self.session = Session(stage)
        self.teaching = Teaching(self.session, recovery)
        self.library = Library(self.teaching, KIOSK_CLASSES if stage.kiosk else 2)
        self.files = FileMenu(stage, self.library, lambda: self.show(self.machine_view))
        self.row = Row(stage, self.session, self.teaching)
        switches = Switches(stage, self.library, self.files.open)
        self.machine_view = MachineView(self.row, Desk(stage, self.session, switches))
        self.shown: View = self.machine_view
        self.scenario: ScenarioView | None = None
        self.workbench: Workbench | None = None
        self.attendant = Attendant(stage, self.library, home) if stage.kiosk else None
        self._bench: object = None

    def start(self, play: Play | None = None) -> None:
        """Open the home machine or, given one, play a scenario."""
        self.stage.chores.add(self.recovery.read)
        if play:
            self.play(play)
        else:
            self.library.open(self.home, self._mention_recovery)

    def show(self, view: View) -> None:
        if self.scenario and view is not self.scenario:
            self.scenario.playback.stop()
            self.scenario = None
        self.shown = view
        self.stage.rebuild()

    def play(self, play: Play) -> None:
        from mark1.console.scenario.view import ScenarioView

        self.show(self.machine_view)
        self.shown = self.scenario = ScenarioView(self.stage, play, self._new_workbench)
        self.stage.say(self.words("message.scenario"))

    def build(self, backdrop: Canvas, area: Rect, controls: Controls) -> None:
        grid, kiosk = backdrop.grid, self.stage.kiosk
        header, strip, body = grid.rows(
            grid.inset(area, 6), 58 if kiosk else 44, 36 if kiosk or self.scenario else 30, None
        )
        self._build_header(backdrop, grid.inset(backdrop.panel(header), -1, -2), controls)
        backdrop.slab(strip, p.GLASS_LINE, radius=6)
        backdrop.slab(grid.inset(strip, 1), p.darker(p.GLASS, 0.3), p.GLASS, 5)
        self.lamp, self.strip = grid.columns(grid.inset(strip, 8, 1), 16, None, gap=8)
        controls.add(Control("header.message", self.strip, lambda: self.stage.message))
        self.shown.build(backdrop, body, controls)

    def update(self, seconds: float) -> bool:
        bench = self.session.bench
        if bench is not self._bench:
            self._bench = bench
            self.row.association.show("examples" if bench and bench.own else "dials")
        attended = bool(self.attendant and self.attendant.update(seconds))
        return self.shown.update(seconds) or attended

    def draw(self, canvas: Canvas) -> None:
        stage = self.stage
        colour = p.lighter(p.RED, 0.35) if stage.warning else p.CREAM
        if stage.warning:
            canvas.icon(self.lamp.center, "wrong", 14, p.RED)
        else:
            canvas.lamp(self.lamp.center, 4.5, True, p.BLUE if stage.chores.waiting else p.AMBER)
        size = 18 if stage.kiosk or self.scenario else 15
        canvas.paragraph(self.strip, stage.message, size, colour)
        self.shown.draw(canvas)

    def keys(self) -> list[Key]:
        if self.stage.kiosk:
            leave = Key("ctrl+shift+q", "", self.files.confirm_closing)
            return [*self.shown.keys(), leave]
        activities = [
            Key(f"f{number}", f"header.{name}", action)
            for number, (name, (action, _)) in enumerate(self._activities().items(), 1)
        ]
        window = [
            Key("f11", "keys.full_screen", self.stage.toggle_full_screen),
            Key("ctrl+q", "keys.quit", self.ask_to_close),
        ]
        files = [] if self.shown is self.workbench else self.files.keys()
        return self.shown.keys() + activities + files + window

    def drop(self, path: Path) -> bool:
        if not (self.stage.kiosk or self.shown.drop(path)):
            self.stage.open(None)
            self.files.take(path)
        return True

    def ask_to_close(self) -> None:
        if self.workbench:
            self.workbench.offer_to_save(self.files.confirm_closing)
        elif not self.stage.kiosk:
            self.files.confirm_closing()

    def _activities(self) -> dict[str, tuple[Callable[[], object], Callable[[], object]]]:
        """For each button of the header: what it does, and whether it is lit."""
        origins = {"learn": FIRST, "read": HANDWRITING, "shapes": SHAPES, "teach": OWN}
        if self.stage.kiosk and self.home not in origins.values():
            origins = {"home": self.home} | origins
        activities: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
            name: (partial(self._open, origin), partial(self._is_open, origin))
            for name, origin in origins.items()
        }
        if not self.stage.kiosk:
            activities["workbench"] = self._open_workbench, lambda: self.shown is self.workbench
        return activities

    def _build_header(self, backdrop: Canvas, area: Rect, controls: Controls) -> None:
        grid, kiosk, activities = backdrop.grid, self.stage.kiosk, self._activities()
        plate, row = grid.columns(area, 246, None, gap=10)
        backdrop.plate(plate, self.words("header.title"), 16)
        if not kiosk:
            row, scenarios, files, keys = grid.columns(row, None, 108, 70, 34, gap=4)
        lengths = [len(self.words(f"header.{name}")) + 5 for name in activities]
        room = row.width / grid.scale - 4 * (len(lengths) - 1)
        cells = grid.columns(row, *(room * length / sum(lengths) for length in lengths), gap=4)
        for cell, (name, (action, lit)) in zip(cells, activities.items(), strict=True):
            size = 18 if kiosk else 13.5
            controls.button(cell, f"header.{name}", action, lit=lit, cream=True, size=size)
        if not kiosk:
            self.stage.menu_button(controls, scenarios, "header.scenarios", self._scenarios)
            self.stage.menu_button(controls, files, "header.file", self.files.options)
            controls.button(keys, "header.keys", self._list_keys, text="?", size=15)

    def _is_open(self, origin: str) -> bool:
        bench = self.session.bench
        if not bench or self.shown is not self.machine_view:
            return False
        return bench.own if origin == OWN else bench.origin == origin

    def _open(self, origin: str) -> None:
        returning = self.shown is not self.machine_view
        self.show(self.machine_view)
        if returning and self._is_open(origin):
            self.library.greet()
        elif origin == OWN:
            self.library.open_own()
        else:
            self.library.open(origin)

    def _new_workbench(self) -> Workbench:
        from mark1.console.workbench.view import Workbench

        return Workbench(self.stage)

    def _open_workbench(self) -> None:
        def show(workbench: Workbench) -> None:
            self.workbench = workbench
            self.stage.say(self.words("message.workbench"))
            self.show(workbench)

        if self.workbench:
            show(self.workbench)
        else:
            self.stage.say(self.words("message.loading"))
            self.stage.chores.add(self._new_workbench, show)

    def _scenarios(self) -> list[Option]:
        def play(name: str) -> None:
            self.play(lambda observer: mark1.lab.run(name, observer=observer))

        def title(name: str) -> str:
            return self.words.get(f"titles.{name}", name.replace("_", " ").capitalize())

        return [
            Option(title(name), partial(play, name), summary)
            for name, summary in mark1.lab.shipped().items()
        ]

    def _list_keys(self) -> None:
        self.stage.open(KeyList(self.stage, self.keys()))

    def _mention_recovery(self) -> None:
        if origins := self.recovery.origins():
            count = sum(len(self.recovery.drawings(origin)) for origin in origins)
            names = [
                source_name(o) if o != OWN else self.words("header.own_classes") for o in origins
            ]
            self.stage.say(self.words("message.recovered", count=count, names=", ".join(names)))
