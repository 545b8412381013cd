"""The R-units: each adds up the potentiometers of its active A-units, and together they answer."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mark1.machine.association import RUN, Activity
from mark1.machine.plugboard import checked_numbers
from mark1.machine.potentiometers import LANES, Rack
from mark1.machine.settings import Settings
from sensors.support.errors import InputError
from sensors.support.jit import inlined, lean_kernel
from sensors.support.random_streams import bell, draw
from sensors.support.vectors import above, count_ones, like, load, prefetch, store

MAX_CODE_UNITS = 8
NO_ANSWER = -1
_FINE = 2**16
_FORESIGHT = 3
"""The list of active units is fetched from memory so many slides before it is needed."""


class Panel(NamedTuple):
    """The R-units' settings as the kernels see them.

    Outside a code, an R-unit beyond those of the classes stands for "none of these". It takes the
    answer away when it leads by more than `benefit` positions for each active unit.
    """

    r_units: int
    classes: int
    code: bool
    mean: bool
    dead_zone: int
    wiper_noise: float
    benefit: float


class Responses(NamedTuple):
    """What the R-units made of n slides.

    Attributes:
        sums: (n, R-units or more) totals of the active potentiometers' positions, over all looks.
        counts: The same shape: how many potentiometers each total is of.
        answers: (n, 2) the class answered and the runner-up, or `NO_ANSWER`. A withheld
            answer is the runner-up.
        margins: (n,) the answer's lead, in positions for each active A-unit.
        leads: (n,) the lesser of that and its lead over "none of these".
        looks: (n,) the first look that gave the same answer by itself, nearly always look 0.
        look_sums: That look's own sums.
    """

    sums: NDArray[np.int32]
    counts: NDArray[np.int32]
    answers: NDArray[np.int32]
    margins: NDArray[np.float64]
    leads: NDArray[np.float64]
    looks: NDArray[np.int32]
    look_sums: NDArray[np.int32]

    @classmethod
    def blank(cls, slides: int, rack: Rack) -> "Responses":
        """Room for so many slides."""
        wide = np.empty((3, slides, rack.positions.shape[1]), np.int32)
        answers, looks = np.empty((slides, 2), np.int32), np.empty(slides, np.int32)
        return cls(wide[0], wide[1], answers, np.empty(slides), np.empty(slides), looks, wide[2])

    def put(self, places: NDArray[np.int64], others: "Responses", chosen: Any = ...) -> None:
        """Replace the responses to some slides by `others`, or by the `chosen` ones of them."""
        for name in self._fields:
            getattr(self, name)[places] = getattr(others, name)[chosen]


class ResponseUnits:
    """One R-unit a class, of which the largest wins; or a few that spell the class in binary.

    Attributes:
        count: The number of R-units, apart from the one for "none of these".
        source_set: (units,) the R-unit that each A-unit feeds, or None if each feeds them all.
    """

    def __init__(
        self, settings: Settings, classes: int, source_set: ArrayLike | None = None
    ) -> None:
        code = settings.answer == "code"
        self.count = (classes - 1).bit_length() if code else classes
        if code and self.count > MAX_CODE_UNITS:
            raise InputError(
                f"{MAX_CODE_UNITS} R-units spell at most {2**MAX_CODE_UNITS} classes, not {classes}"
            )
        self.source_set = _source_set(settings, self.count, source_set)
        mean = settings.decide_by == "mean"
        self.panel = Panel(
            self.count + settings.declines,
            classes,
            code,
            mean,
            settings.dead_zone,
            float(settings.wiper_noise),
            settings.benefit * settings.margin,
        )

    @property
    def codes(self) -> NDArray[np.bool_]:
        """(classes, R-units): the states that stand for each class."""
        if not self.panel.code:
            return np.eye(self.count, dtype=bool)
        return (np.arange(self.panel.classes)[:, None] >> np.arange(self.count)[::-1] & 1) == 1

    def respond(self, rack: Rack, activity: Activity, looks: int, key: int, tick: int) -> Responses:
        """Answer slides without learning. Each has `looks` entries in `activity`, to be averaged.

        The wiper noise of slide i is draw `tick + i` of the stream `key`.
        """
        responses = Responses.blank(len(activity.counts) // looks, rack)
        seen = np.empty(
            (2, looks, rack.positions.shape[1]), np.int32
        )  # Each look's sums and counts.
        tables = rack.positions, rack.fitted
        _respond(*self.panel, *tables, *activity, looks, key, tick, seen, *responses)
        return responses


def _source_set(settings: Settings, r_units: int, given: ArrayLike | None) -> NDArray | None:
    if settings.source_sets == "shared":
        if given is not None:
            raise InputError("each A-unit feeds every R-unit, unless source_sets is 'disjoint'")
        return None
    if settings.units < r_units:
        raise InputError(f"{r_units} disjoint source sets need at least as many A-units")
    in_turn = np.arange(settings.units) % r_units
    feeds = checked_numbers(in_turn if given is None else given, r_units, "R-units")
    if feeds.shape != in_turn.shape or not np.bincount(feeds, minlength=r_units).all():
        raise InputError(
            f"give an R-unit for each of {len(in_turn):,} A-units, and each R-unit some"
        )
    feeds.flags.writeable = False
    return feeds


@lean_kernel
def _respond(
    r_units: int,
    classes: int,
    code: bool,
    mean: bool,
    dead_zone: int,
    wiper_noise: float,
    benefit: float,
    positions: NDArray,
    fitted: NDArray,
    units: NDArray,
    starts: NDArray,
    actives: NDArray,
    looks: int,
    key: int,
    tick: int,
    seen: NDArray,
    sums: NDArray,
    counts: NDArray,
    answers: NDArray,
    margins: NDArray,
    leads: NDArray,
    agreeing: NDArray,
    look_sums: NDArray,
) -> None:
    panel = Panel(r_units, classes, code, mean, dead_zone, wiper_noise, benefit)
    activity = Activity(units, starts, actives)
    for slide in range(len(sums)):
        noise, total, count = draw(key, tick + slide), sums[slide], counts[slide]
        for look in range(looks):
            into, counted = (seen[0, look], seen[1, look]) if looks > 1 else (total, count)
            add_rows(positions, activity, slide * looks + look, into)
            finish_sums(panel, fitted, activity, slide * looks + look, noise, into, counted)
        if looks > 1:
            _average(seen[0], r_units, total)
            _average(seen[1], r_units, count)
        answer, runner_up, margins[slide], leads[slide] = decide(panel, total, count)
        answers[slide, 0], answers[slide, 1], agreeing[slide] = answer, runner_up, 0
        for look in range(looks if looks > 1 else 0):
            if decide(panel, seen[0, look], seen[1, look])[0] == answer:
                agreeing[slide] = look
                break
        shown = seen[0, agreeing[slide]] if looks > 1 else total
        for lane in range(0, len(total), LANES):
            store(look_sums[slide], lane, load(shown, lane, LANES))


@inlined
def _average(looks: NDArray, r_units: int, mean: NDArray) -> None:
    for r_unit in range(r_units):
        total = 0
        for look in range(len(looks)):
            total += looks[look, r_unit]
        mean[r_unit] = total // len(looks)


@inlined
def finish_sums(
    panel: Panel,
    fitted: NDArray,
    activity: Activity,
    slide: int,
    key: int,
    sums: NDArray,
    counts: NDArray,
) -> None:
    """Fill in one slide's `counts`, and add the wipers' noise to its `sums`."""
    if len(fitted):
        add_rows(fitted, activity, slide, counts)
    else:
        fill(counts, activity.counts[slide])
    if panel.wiper_noise:
        for r_unit in range(panel.r_units):
            noise = panel.wiper_noise * np.sqrt(counts[r_unit]) * bell(key, r_unit)
            sums[r_unit] = min(max(sums[r_unit] + round(noise), 1 - 2**31), 2**31 - 1)


@inlined
def add_rows(table: NDArray, activity: Activity, slide: int, sums: NDArray) -> None:
    """Add up the listed rows: a run at a time in 16 bits, which cannot overflow, then in 32."""
    units, start, width = activity.units, activity.starts[np.uint64(slide)], table.shape[1]
    stop = start + activity.counts[np.uint64(slide)]
    coming = activity.starts[np.uint64(min(slide + _FORESIGHT, len(activity.starts) - 1))] - start
    if width == LANES:  # The common case, which the compiler can then keep in registers.
        total = like(load(sums, 0, LANES), 0)
        while start < stop:
            prefetch(units, start + coming)
            total = total + like(total, _add_run(table, units, start, LANES, 0))
            start += RUN
        store(sums, 0, total)
        return
    fill(sums, 0)
    for first in range(start, stop, RUN):
        prefetch(units, first + coming)
        for lane in range(0, width, LANES):
            total = load(sums, lane, LANES)
            store(sums, lane, total + like(total, _add_run(table, units, first, width, lane)))


@inlined
def _add_run(table: NDArray, units: NDArray, first: int, width: int, lane: int) -> NDArray:
    total = like(load(table, 0, LANES), 0)
    for offset in range(RUN):
        total = total + load(
            table, np.int64(units[np.uint64(first + offset)]) * width + lane, LANES
        )
    return total


@inlined
def fill(row: NDArray, value: int) -> None:
    """Give every R-unit's place, and the padding, one value."""
    for lane in range(0, len(row), LANES):
        store(row, lane, like(load(row, 0, LANES), value))


@inlined
def signal(panel: Panel, sums: NDArray, counts: NDArray, r_unit: int) -> int:
    """What an R-unit goes by, in 65,536ths of a position: its active values' sum, or their mean."""
    total = sums[np.uint64(r_unit)] * _FINE
    return total // max(counts[np.uint64(r_unit)], 1) if panel.mean else total


@inlined
def lead(panel: Panel, sums: NDArray, counts: NDArray, r_unit: int, rival: int) -> float:
    """How far one R-unit's signal is above another's, in positions."""
    return (signal(panel, sums, counts, r_unit) - signal(panel, sums, counts, rival)) / _FINE


@inlined
def strongest(panel: Panel, sums: NDArray, counts: NDArray, among: int) -> tuple[int, int]:
    """The two of the first R-units with the largest signals. The earlier wins a tie."""
    first = second = -(2**63) + 1
    for r_unit in range(among):
        ranked = signal(panel, sums, counts, r_unit) * _FINE - r_unit  # Its number rides along.
        first, second = max(first, ranked), max(second, min(first, ranked))
    return -first % _FINE, -second % _FINE


@inlined
def is_alone_above(panel: Panel, sums: NDArray, level: int) -> bool:
    """Whether just one R-unit's sum is above `level`."""
    levels, lane = like(load(sums, 0, LANES), max(level, -(2**31))), (panel.r_units - 1) & -LANES
    count = count_ones(above(load(sums, lane, LANES), levels) & (1 << panel.r_units - lane) - 1)
    while lane and count < 2:
        lane -= LANES
        count += count_ones(above(load(sums, lane, LANES), levels))
    return count == 1


@inlined
def spelled(panel: Panel, sums: NDArray) -> int:
    """The binary number that the R-units' states spell, with the first as its highest digit."""
    number = 0
    for r_unit in range(panel.r_units):
        number = 2 * number + (sums[r_unit] > 0)
    return number


@inlined
def decide(panel: Panel, sums: NDArray, counts: NDArray) -> tuple[int, int, float, float]:
    """The answer, runner-up, margin and lead. A margin within the dead zone gives no answer."""
    clear = np.inf
    if panel.code:
        weakest = 0
        for r_unit in range(panel.r_units):
            weakest = r_unit if abs(sums[r_unit]) < abs(sums[weakest]) else weakest
        answer = spelled(panel, sums)
        runner_up = answer ^ (1 << (panel.r_units - 1 - weakest))
        ahead, active = float(abs(sums[weakest])), counts[weakest]
    else:
        answer, runner_up = strongest(panel, sums, counts, panel.classes)
        ahead = lead(panel, sums, counts, answer, runner_up)
        active = 1 if panel.mean else counts[answer]
        if panel.r_units > panel.classes:
            clear = lead(panel, sums, counts, answer, panel.classes)
    if clear < -panel.benefit * active:
        return NO_ANSWER, answer, 0.0, clear / max(active, 1)
    if ahead <= panel.dead_zone or answer >= panel.classes:
        return NO_ANSWER, NO_ANSWER, 0.0, 0.0
    runner_up = runner_up if runner_up < panel.classes else NO_ANSWER
    return answer, runner_up, ahead / max(active, 1), min(ahead, clear) / max(active, 1)
