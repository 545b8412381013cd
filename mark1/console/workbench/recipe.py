"""Which model is on the workbench, and how it is set."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from mark1.console.workbench.sheet import Sheet
from mark1.lineage import (
    Adaline,
    GridSearch,
    Hebb,
    McCullochPitts,
    Model,
    Network,
    Perceptron,
    RandomSearch,
)
from mark1.lineage.network import Activation


class Family(NamedTuple):
    """A kind of model: its class, usual rate, most passes, and the passes a second to show."""

    model: type[Model]
    rate: float | None
    epochs: int
    pace: float


FAMILIES = {
    "neuron": Family(McCullochPitts, None, 1, 0.3),
    "random": Family(RandomSearch, None, 2000, 15),
    "grid": Family(GridSearch, None, 2000, 60),
    "hebb": Family(Hebb, None, 1, 0.3),
    "perceptron": Family(Perceptron, 0.1, 50, 1),
    "adaline": Family(Adaline, 0.01, 400, 5),
    "network": Family(Network, 0.2, 2000, 60),
}
RATES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2)
SHAPES = ((2,), (3,), (4,), (8,), (16,), (100,), (4, 4), (8, 8), (11, 9), (6, 6, 6))


@dataclass(frozen=True)
class Recipe:
    """`rate` is None until its lever is moved. `by_hand` is the 1943 neuron's w₁, w₂ and b."""

    family: str = "perceptron"
    rate: float | None = None
    seed: int = 0
    random_start: bool = False
    hidden: tuple[int, ...] = (8,)
    activation: Activation = "sigmoid"
    biases: bool = True
    by_hand: tuple[float, ...] = (1.0, 1.0, -1.5)

    @property
    def fits_curves(self) -> bool:
        return self.family in ("adaline", "network")

    def choosing(self, family: str) -> "Recipe":
        return replace(self, family=family, rate=None)

    def rate_on(self, sheet: Sheet) -> float:
        """The rate that was set, or else one that suits the model and the points."""
        usual = FAMILIES[self.family].rate or 1.0
        if self.fits_curves and len(sheet.places) < 12:
            usual *= 5
        if self.family == "network":
            usual = usual if self.activation == "sigmoid" else usual / 10
            usual = min(usual, 1 / (2 + sum(self.hidden))) if sheet.is_curve else usual
        return self.rate or max(rate for rate in RATES if rate <= usual * 1.001)

    def describing(self, model: Any) -> "Recipe":
        """The settings of a model that a scenario has fitted."""
        family = next(name for name, kind in FAMILIES.items() if isinstance(model, kind.model))
        taken = {name: getattr(model, name, getattr(self, name)) for name in _SHARED}
        if family == "neuron":
            taken["by_hand"] = (*[*model.weights, 0.0][:2], model.bias)
        if FAMILIES[family].rate and model.steps:
            taken["rate"] = model.history[0].rate
        return replace(
            self, family=family, random_start=getattr(model, "initial", "") == "random", **taken
        )

    def model(self, sheet: Sheet) -> Model:
        """A new model, started on the sheet's points."""
        family = FAMILIES[self.family]
        settings: dict[str, Any] = {"epochs": family.epochs, "seed": self.seed}
        if family.rate:
            settings["rate"] = self.rate_on(sheet)
        if self.fits_curves:
            settings["task"] = "values" if sheet.is_curve else "classes"
        if self.family == "neuron":
            settings = {"weights": self.by_hand[: sheet.width], "bias": self.by_hand[2]}
        elif self.family == "perceptron":
            settings["initial"] = "random" if self.random_start else "zero"
        elif self.family == "network":
            settings |= {name: getattr(self, name) for name in _SHARED}
            settings["tolerance"] = 0.0002 if sheet.is_curve else 0.01
        return family.model(**settings).start(sheet.inputs, sheet.labels)


_SHARED = ("seed", "hidden", "activation", "biases")
