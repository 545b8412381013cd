"""The six cabinets, in the order that the signal flows."""

from mark1.console.cabinets.answer import Answer
from mark1.console.cabinets.association import Association
from mark1.console.cabinets.cabinet import Cabinet, Probe
from mark1.console.cabinets.pad import Pad
from mark1.console.cabinets.response import Response
from mark1.console.cabinets.retina import Plugboard, Retina
from mark1.console.camera.state import LiveCamera
from mark1.console.kit.canvas import Canvas
from mark1.console.kit.view import Key, View
from mark1.console.state.library import Library
from mark1.console.state.session import Session


class Row(Cabinet):
    def __init__(
        self, session: Session, library: Library | None = None, camera: LiveCamera | None = None
    ) -> None:
        super().__init__(session, Probe())
        teaching = library.teaching if library else None
        shared = session, self.probe
        self.pad, self.association = Pad(*shared, teaching, camera), Association(*shared, library)
        self.retina, self.answer = Retina(*shared), Answer(*shared)
        self.cabinets: dict[str, View] = {
            "pad": self.pad,
            "retina": self.retina,
            "plugboard": Plugboard(*shared),
            "rack": self.association,
            "response": Response(*shared),
            "answer": self.answer,
        }
        self._fitted: object = None

    def refit(self) -> bool:
        """Let go of what was being inspected, if there is another machine. Say whether there is."""
        before, self._fitted = self._fitted, self._fitting()
        if before != self._fitted:
            vars(self.probe).update(vars(Probe()))
        return before != self._fitted

    def keys(self) -> list[Key]:
        return [*self.pad.keys(), *self.association.keys()]

    def draw_inspection(self, canvas: Canvas, with_wires: bool) -> None:
        unit = self.probe.unit
        if unit is not None and unit < len(self.probe.places):
            if with_wires:
                self.retina.draw_wires(canvas, unit)
            self.association.dials.draw_lens(canvas, unit)

    def _fitting(self) -> object:
        """What the cabinets' layout depends on."""
        document = self.session.document
        return document and (
            self.session.activity,
            document.has_slides,
            document.machine.classes,
            document.machine.preset,
            document.machine.settings.units,
            document.machine.response.count,
            document.machine.settings.declines,
        )
