"""Every setting of the machine, its limits, and the three presets."""

import difflib
import math
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

import msgspec
from msgspec import Meta, Struct

from sensors.camera.framing import Framing, Jitter, Share
from sensors.deck import CELLS, SIDE
from sensors.support.errors import InputError

MAX_UNITS = 2**20
MAX_WIRES = 64
MAX_STOP = 2047
"""Sixteen positions must add up within 16 bits, and `MAX_UNITS` of them within 32."""

Seconds = Annotated[float, Meta(gt=0, le=3600)]
Positions = Annotated[int, Meta(ge=0, le=MAX_STOP)]


class Wear(NamedTuple):
    """Marks a setting as an imperfection.

    Attributes:
        kind: The entry of the window's menu that it belongs to.
        noticeable: Enough of it to be seen there. None of these amounts is historical.
        varies: It makes one pass through a deck differ from the next.
    """

    kind: str
    noticeable: float
    varies: bool = False


class Settings(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A machine's settings. docs/hardware.md gives each preset's values, and grades them.

    Attributes:
        units: A-units.
        most_units: How many an untouched machine may get for a small first deck; 0 for no sizing.
        excitatory, inhibitory: Wires of each kind that an A-unit has.
        threshold: θ, which lit excitatory inputs less lit inhibitory ones must reach.
        window: Side of the square of photocells that holds a unit's wires.
        fan_out: The most wires from one photocell; 0 or None for no limit.
        source_sets: "disjoint": each A-unit feeds one R-unit. "shared": each feeds all.
        answer: "code": the R-units spell the class in binary. "largest": the largest one wins.
        decide_by: The "sum" or the "mean" of an R-unit's active values.
        dead_zone: A sum or lead no larger than this, in positions, gives no answer.
        benefit: Margins by which "none of these" must lead for the answer to be withheld.
        close_call: An answer that leads by fewer margins than this is unsure.
        temperature: Margins of lead that make a class e times likelier, for confidences.
        mode: When the motors run: "error_correcting", "forced" or "spontaneous".
        system: How a step is shared in a source set: "alpha", "beta" or "gamma".
        valence: "bivalent" lowers wrong responses too; "monovalent" only raises the right one.
        margin: Correct until the lead passes this many positions for each active unit.
        epochs: The most passes in a run. With None, `effort` decides.
        effort: Passes for 10,000 slides. Four times the slides get half.
        scribbles: Times the usual number shown for "none of these"; 0 for no such R-unit.
        kept_slides: Slides kept of each class, to rehearse; with 0, rare classes get no help.
        stop, volts: Positions from a potentiometer's middle to either end, and the voltage there.
        motor_speed, reinforcement_time: Positions a second, and seconds; their product is a step.
        final_speed: Share of the step left at the end of a run.
        exposure_time: Seconds to show a slide, for the clock.
        framing: "auto" or "plain" (chosen from the deck), "full", "off", or a `Framing`.
        jitter: "auto", "off", a multiple of the usual jitter, or a `Jitter`.
        final_jitter: Share of the jitter left in the last pass.
        looks: Looks that vote on a picture, all but one of them jittered.
        clear_look: A first look that leads by so many margins is the only one. None: never.
        photocell_threshold: Share of full light that turns a cell on.
        photocell_spread, photocell_noise: Deviation of that between cells, and of each reading.
        photocell_lag: Share of a reading that is the slide before.
        dead_cells, stuck_cells: Shares of cells that are always off, and always on.
        pulled_wires, failed_units: Shares of wires that carry nothing, and of dead A-units.
        motor_spread, stuck_motors: Deviation of the motors' speed, and the share that never turn.
        backlash: Positions lost whenever a motor reverses.
        wiper_noise: Deviation of the noise on each wiper, in positions.
        decay: Share of its value that each potentiometer loses with every slide.
    """

    # Plugboard and A-units
    units: Annotated[int, Meta(ge=1, le=MAX_UNITS)] = 8192
    most_units: Annotated[int, Meta(ge=0, le=MAX_UNITS)] = 0
    excitatory: Annotated[int, Meta(ge=1, le=MAX_WIRES)] = 3
    inhibitory: Annotated[int, Meta(ge=0, le=MAX_WIRES)] = 3
    threshold: int = 2
    window: Annotated[int, Meta(ge=1, le=SIDE)] = 6
    fan_out: Annotated[int, Meta(ge=0, le=2**16)] | None = None
    # R-units
    source_sets: Literal["shared", "disjoint"] = "shared"
    answer: Literal["largest", "code"] = "largest"
    decide_by: Literal["sum", "mean"] = "sum"
    dead_zone: Annotated[int, Meta(ge=0, le=2**31)] = 0
    benefit: Annotated[float, Meta(ge=0, le=100)] = 2.0
    close_call: Annotated[float, Meta(ge=0, le=100)] = 0.75
    temperature: Annotated[float, Meta(gt=0, le=100)] = 0.35
    # Reinforcement
    mode: Literal["error_correcting", "forced", "spontaneous"] = "error_correcting"
    system: Literal["alpha", "beta", "gamma"] = "alpha"
    valence: Literal["bivalent", "monovalent"] = "bivalent"
    margin: Annotated[float, Meta(ge=0, le=MAX_STOP)] = 45.0
    epochs: Annotated[int, Meta(ge=1, le=10**6)] | None = None
    effort: Annotated[float, Meta(gt=0, le=10**4)] = 36.0
    scribbles: Annotated[float, Meta(ge=0, le=100)] = 1.0
    kept_slides: Annotated[int, Meta(ge=0, le=1000)] = 60
    # Potentiometers and their motors
    stop: Annotated[int, Meta(ge=1, le=MAX_STOP)] = MAX_STOP
    volts: Annotated[float, Meta(gt=0, le=1000)] = 11.0
    motor_speed: Annotated[float, Meta(gt=0, le=10**6)] = 64.0
    reinforcement_time: Seconds = 0.5
    final_speed: Share = 0.0
    exposure_time: Seconds = 2.0
    # Camera
    framing: Literal["auto", "plain", "full", "off"] | Framing = "auto"
    jitter: Literal["auto", "off"] | Annotated[float, Meta(ge=0, le=4)] | Jitter = "auto"
    final_jitter: Share = 0.2
    looks: Annotated[int, Meta(ge=1, le=64)] = 16
    clear_look: Annotated[float, Meta(ge=0, le=100)] | None = 1.5
    # Wear
    photocell_threshold: Annotated[float, Meta(gt=0, lt=1)] = 0.5
    photocell_spread: Annotated[Share, Wear("noisy_cells", 0.2)] = 0.0
    photocell_noise: Annotated[Share, Wear("noisy_cells", 0.2, varies=True)] = 0.0
    photocell_lag: Annotated[Share, Wear("slow_cells", 0.45, varies=True)] = 0.0
    dead_cells: Annotated[Share, Wear("dead_cells", 0.08)] = 0.0
    stuck_cells: Annotated[Share, Wear("dead_cells", 0.02)] = 0.0
    pulled_wires: Annotated[Share, Wear("pulled_wires", 0.15)] = 0.0
    failed_units: Annotated[Share, Wear("failed_units", 0.15)] = 0.0
    motor_spread: Annotated[Share, Wear("tired_motors", 0.4)] = 0.0
    stuck_motors: Annotated[Share, Wear("tired_motors", 0.1)] = 0.0
    backlash: Annotated[Positions, Wear("tired_motors", 12)] = 0
    wiper_noise: Annotated[float, Meta(ge=0, le=MAX_STOP), Wear("noisy_wipers", 40, True)] = 0.0
    decay: Annotated[Share, Wear("decay", 0.002, varies=True)] = 0.0

    def __post_init__(self) -> None:
        for impossible, reason in (*self._wiring_faults(), *self._rule_faults()):
            if impossible:
                raise InputError(reason)

    @property
    def step(self) -> int:
        """Positions that a motor turns in one reinforcement, at the start of a run."""
        return round(self.motor_speed * self.reinforcement_time)

    @property
    def final_step(self) -> int:
        """The same at the end of a run."""
        return max(1, round(self.step * self.final_speed))

    @property
    def declines(self) -> bool:
        """Whether one more R-unit answers "none of these". It needs the rule of `modern`."""
        rule = self.source_sets, self.answer, self.mode, self.system, self.valence
        usual = "shared", "largest", "error_correcting", "alpha", "bivalent"
        return self.scribbles > 0 and rule == usual

    @property
    def varies(self) -> bool:
        """Whether wear makes one pass through a deck differ from the next."""
        return any(wear.varies and getattr(self, name) for name, wear in _WEAR_OF.items())

    def passes(self, slides: int) -> int:
        """The most passes through a deck of so many slides."""
        by_effort = math.ceil(self.effort * 100 / math.sqrt(max(slides, 50)))
        return self.epochs or (1 if self.mode == "forced" else by_effort)

    def changed(self, /, **changes: Any) -> "Settings":
        """A checked copy with some settings changed."""
        for name in changes.keys() - self.__struct_fields__:
            guesses = difflib.get_close_matches(name, self.__struct_fields__, 1)
            hint = f"; did you mean {guesses[0]!r}?" if guesses else ""
            raise InputError(f"there is no setting {name!r}{hint}")
        fields = msgspec.to_builtins(msgspec.structs.asdict(self) | changes, enc_hook=_plain)
        try:
            return msgspec.convert(fields, Settings)
        except msgspec.ValidationError as error:
            raise InputError(_in_plain_words(error)) from None

    def _wiring_faults(self) -> list[tuple[bool, str]]:
        wires = self.excitatory + self.inhibitory
        sockets = CELLS * (self.fan_out or 0)
        return [
            (wires > MAX_WIRES, f"an A-unit takes at most {MAX_WIRES} wires, not {wires}"),
            (
                self.threshold > self.excitatory,
                f"threshold {self.threshold} is above the {self.excitatory} excitatory inputs, "
                "so no A-unit could fire",
            ),
            (
                self.threshold <= -self.inhibitory,
                f"threshold must be above {-self.inhibitory}, or every A-unit would always fire",
            ),
            (wires > self.window**2, f"a window of {self.window} has no room for {wires} wires"),
            (
                sockets > 0 and self.window < SIDE,
                f"fan_out needs the whole retina: window = {SIDE}",
            ),
            (
                0 < sockets < wires * self.units,
                f"{self.units:,} units of {wires} wires need more than the {sockets:,} sockets "
                f"that fan_out = {self.fan_out} gives; the setting fan_out = 0 lifts that limit",
            ),
        ]

    def _rule_faults(self) -> list[tuple[bool, str]]:
        code, monovalent = self.answer == "code", self.valence == "monovalent"
        return [
            (
                not 1 <= self.step <= 2 * self.stop,
                f"motor_speed × reinforcement_time is {self.step} positions; "
                f"it must be from 1 to the {2 * self.stop} between the stops",
            ),
            (
                self.system == "beta" and (code or not monovalent),
                "the beta system only adds value, so it needs valence 'monovalent' "
                "and answer 'largest'",
            ),
            (
                code and monovalent and self.system == "alpha",
                "monovalent alpha values only rise, so an R-unit of a code could never turn off",
            ),
            (
                self.decide_by == "mean" and (code or self.source_sets == "shared"),
                "deciding by the mean needs source_sets 'disjoint' and answer 'largest'; "
                "otherwise it gives the same answers as the sum",
            ),
        ]


_WEAR_OF = {
    name: note
    for name, annotation in Settings.__annotations__.items()
    for note in getattr(annotation, "__metadata__", ())
    if isinstance(note, Wear)
}
WEAR = {
    kind: {name: wear.noticeable for name, wear in _WEAR_OF.items() if wear.kind == kind}
    for kind, _, _ in _WEAR_OF.values()
}
"""Each kind of wear, with the settings that make it noticeable."""

PRESETS = {
    "1960": Settings(
        units=512,
        excitatory=10,
        inhibitory=10,
        window=SIDE,
        fan_out=40,
        source_sets="disjoint",
        answer="code",
        temperature=3.0,
        margin=8.0,
        final_speed=1.0,
        framing="plain",
        jitter=0.0,
        looks=1,
        scribbles=0.0,
        kept_slides=0,
    ),
    "modern": Settings(most_units=32_768),
    "large": Settings(
        units=131_072,
        excitatory=4,
        inhibitory=4,
        threshold=3,
        window=8,
        margin=30.0,
        effort=500.0,
        final_jitter=0.7,
        looks=48,
        clear_look=2.5,
        benefit=3.0,
        close_call=1.0,
    ),
}


WIRING = {"units", "excitatory", "inhibitory", "threshold", "window", "fan_out"}
"""Setting any of these keeps a machine from being sized to its deck."""
FEW_UNITS = 2048
_BUSIER_WIRING = {"excitatory": 2, "inhibitory": 4, "threshold": 1}
"""Up to `FEW_UNITS`, `modern` and `large` do better with units that fire more often."""


def preset_settings(preset: str, /, **changes: Any) -> Settings:
    """A preset's settings with some changed."""
    if preset not in PRESETS:
        raise InputError(f"there is no preset {preset!r}; choose from {', '.join(PRESETS)}")
    fixed = {"most_units": 0} if changes.keys() & WIRING else {}
    settings = PRESETS[preset].changed(**fixed | changes)
    if preset != "1960" and settings.units <= FEW_UNITS and not changes.keys() & _BUSIER_WIRING:
        return settings.changed(**_BUSIER_WIRING)
    return settings


def _plain(value: Any) -> Any:
    """NumPy's numbers count as Python's."""
    if getattr(value, "ndim", None) == 0:
        return value.item()
    raise InputError(f"{value!r} cannot be a setting")


def _in_plain_words(error: msgspec.ValidationError) -> str:
    problem, _, place = str(error).replace("`", "").partition(" - at $.")
    if not place:
        return problem
    if problem.startswith("Invalid enum") or (
        place in ("framing", "jitter") and "got bool" in problem
    ):
        kind = Settings.__annotations__[place]
        literal = kind if get_origin(kind) is Literal else get_args(kind)[0]
        return f"setting {place} must be one of {', '.join(map(repr, get_args(literal)))}"
    return f"setting {place}: {problem[0].lower()}{problem[1:]}"
