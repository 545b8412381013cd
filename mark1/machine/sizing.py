"""Fitting an untrained machine to its first deck. A small deck affords a larger machine."""

from typing import Any

import numpy as np
from msgspec.structs import replace

from mark1.machine.cabinets import Cabinets
from mark1.machine.plugboard import random_wires
from mark1.machine.settings import PRESETS, WIRING
from mark1.machine.trainer import Trainee
from sensors.camera.auto_framing import framing_like
from sensors.camera.framing import NO_FRAMING, Framing
from sensors.deck import Deck

AMPLE_SLIDES, AMPLE_PASSES = 600_000, 1000
"""What such a machine is shown, if its effort would give less: a second or two of work."""
_SMALL_DECK, _SMALL_RACK = 5000, 2**21
"""The most slides, and the most potentiometers, for which a machine grows."""
_FEW_EXAMPLES = 20
_SIMPLE: dict[str, Any] = {"excitatory": 2, "inhibitory": 2, "threshold": 2, "window": 4}
"""From few examples, units that see little carry over best to the next figure."""
_CHOOSY = {name: getattr(PRESETS["large"], name) for name in _SIMPLE}
_MANY_CLASSES, _SPARSE = 256, {"threshold": 3, "window": 5}
"""With many classes the sums take all the time, and these units fire a sixth as often."""
_ROOMY = Framing(zoom=0.9)
"""Leaves room on the retina for the strong jitter that a small deck gets."""


def fit_to_deck(machine: Trainee, deck: Deck, still: bool) -> Framing | None:
    """Rebuild the machine if its deck calls for that. If it has room to spare, give its framing.

    Retinas get no scribbles if they are to be shown `still`, just as they are, or if they are no
    figures, but codes or readings.
    """
    cabinets, settings = machine.cabinets, machine.cabinets.settings
    if machine.slides_shown:
        return None
    if settings.scribbles and deck.are_retinas and (still or framing_like(deck) == NO_FRAMING):
        machine.cabinets = cabinets.rebuilt(settings.changed(scribbles=0), cabinets.classes)
    if deck.are_retinas or not settings.most_units:
        return None
    if len(cabinets.classes) > _MANY_CLASSES and _is_as_made(cabinets):
        machine.cabinets = Cabinets(settings.changed(**_SPARSE), cabinets.classes, cabinets.seed)
        return None
    if len(deck) > _SMALL_DECK:
        return None
    examples = deck.usual_size
    units = min(settings.most_units, _SMALL_RACK // len(cabinets.classes))
    if units > settings.units and _is_as_made(cabinets):
        wiring = _SIMPLE if examples < _FEW_EXAMPLES else _CHOOSY
        larger = settings.changed(units=units, **wiring)
        machine.cabinets = Cabinets(larger, cabinets.classes, cabinets.seed)
    return replace(_ROOMY, upright=bool(examples > 1))  # One example's slant is part of its form.


def _is_as_made(cabinets: Cabinets) -> bool:
    """Whether no wire, unit, dial or threshold has been touched."""
    settings, usual = cabinets.settings, PRESETS["modern"]
    return (
        all(getattr(settings, name) == getattr(usual, name) for name in (*WIRING, "source_sets"))
        and np.array_equal(cabinets.plugboard.wires, random_wires(settings, cabinets.seed))
        and (cabinets.association.thresholds == settings.threshold).all()
        and not (cabinets.association.broken.any() or cabinets.potentiometers.table.any())
    )
