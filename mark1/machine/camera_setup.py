"""Turns the `framing` and `jitter` settings, which may be "auto", into the camera's own."""

from msgspec import Struct
from msgspec.structs import replace

from mark1.machine.settings import Settings
from sensors.camera.auto_framing import Survey
from sensors.camera.framing import (
    FULL_FRAMING,
    NO_FRAMING,
    NO_JITTER,
    PLAIN_FRAMING,
    USUAL_JITTER,
    Framing,
    Jitter,
)
from sensors.deck import Deck

_CHOSEN: dict[object, Framing] = {"auto": FULL_FRAMING, "plain": PLAIN_FRAMING}
"""The settings under which a deck has a say in the framing, and the most that each allows."""


def survey_for(deck: Deck, settings: Settings, roomy: Framing | None) -> Survey:
    """The survey that `CameraSetup.considering` takes. `roomy` is what "auto" then allows."""
    usual = _CHOSEN.get(settings.framing, FULL_FRAMING)
    return Survey(deck, roomy if roomy and settings.framing == "auto" else usual)


class CameraSetup(Struct, frozen=True, forbid_unknown_fields=True):
    """What the first training deck called for, and why.

    A choice then stays, since the potentiometers have learned figures that were framed that way.
    """

    chosen_framing: Framing | None = None
    chosen_jitter: Jitter | None = None
    reasons: tuple[str, ...] = ()
    practised: Jitter | None = None
    """The jitter of the first run, which further looks imitate unless one is set."""

    def considering(self, survey: Survey, settings: Settings) -> "CameraSetup":
        """This, for a run with these settings: whatever is "auto" and not yet chosen is chosen."""
        camera = self
        if settings.framing in _CHOSEN and camera.chosen_framing is None:
            framing, reasons = survey.framing()
            camera = replace(camera, chosen_framing=framing, reasons=camera.reasons + reasons)
        if settings.jitter == "auto" and camera.chosen_jitter is None:
            jitter, reasons = survey.jitter(camera.framing(settings), settings.units)
            camera = replace(camera, chosen_jitter=jitter, reasons=camera.reasons + reasons)
        return replace(
            camera,
            practised=camera.practised or camera.chosen_jitter or camera.training_jitter(settings),
        )

    def framing(self, settings: Settings) -> Framing:
        """The framing in force."""
        if isinstance(settings.framing, Framing):
            return settings.framing
        if settings.framing in _CHOSEN:
            return self.chosen_framing or _CHOSEN[settings.framing]
        return NO_FRAMING if settings.framing == "off" else FULL_FRAMING

    def jitter(self, settings: Settings) -> Jitter:
        """The jitter that the machine is used to."""
        if settings.jitter == "auto":
            return self.practised or self.chosen_jitter or NO_JITTER
        return self.training_jitter(settings)

    def training_jitter(self, settings: Settings) -> Jitter:
        """The jitter of a run with these settings."""
        if isinstance(settings.jitter, Jitter):
            return settings.jitter
        if settings.jitter == "auto":
            return self.chosen_jitter or NO_JITTER
        return USUAL_JITTER.times(0 if settings.jitter == "off" else settings.jitter)
