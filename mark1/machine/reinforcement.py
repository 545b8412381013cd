"""Reinforcement: which motors run after each slide, which way, and how far.

`reinforce` is the only learning rule. A single step and a bulk run both call it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mark1.machine.association import Activity
from mark1.machine.potentiometers import Rack, let_decay, turn, turn_together
from mark1.machine.response import (
    NO_ANSWER,
    Panel,
    Responses,
    add_rows,
    decide,
    fill,
    finish_sums,
    is_alone_above,
    lead,
    spelled,
    strongest,
)
from mark1.machine.settings import Settings
from sensors.support.jit import inlined, lean_kernel
from sensors.support.random_streams import draw, stream

ERROR_CORRECTING, FORCED, SPONTANEOUS = range(3)
ALPHA, BETA, GAMMA = range(3)


class Rule(NamedTuple):
    """The reinforcement settings, and the keys of their random streams, as the kernel sees them."""

    mode: int
    system: int
    bivalent: bool
    margin: float
    step: int
    final_step: int
    wiper_key: int
    motor_key: int
    decay_key: int
    choice_key: int

    @classmethod
    def of(cls, settings: Settings, seed: int) -> "Rule":
        """The rule that these settings describe."""
        return cls(
            ("error_correcting", "forced", "spontaneous").index(settings.mode),
            ("alpha", "beta", "gamma").index(settings.system),
            settings.valence == "bivalent",
            float(settings.margin),
            settings.step,
            settings.final_step,
            *(stream(seed, name) for name in ("wipers", "motors", "decay", "free choice")),
        )


class Emphasis(NamedTuple):
    """How a run treats the R-units unequally, which is our extension. Unused arrays are empty.

    Attributes:
        locked: Those whose motors stay still.
        handicaps: Each is corrected as if it were weaker by so many positions for each active
            A-unit, and so ends that much stronger.
    """

    locked: NDArray[np.bool_] = np.zeros(0, bool)
    handicaps: NDArray[np.int32] = np.zeros(0, np.int32)


EVEN = Emphasis()


class Reinforced(NamedTuple):
    """How many of a batch's slides were right, how many corrected, and the story of its last."""

    right: int
    corrected: int
    last: Responses
    directions: NDArray[np.int32]


def reinforce(
    rule: Rule,
    panel: Panel,
    rack: Rack,
    activity: Activity,
    targets: NDArray[np.int32],
    emphasis: Emphasis,
    tick: int,
    remaining: int,
    total: int,
) -> Reinforced:
    """Answer and reinforce each slide in turn.

    `tick` counts the slides that the machine has seen before. The motors slow evenly from
    `rule.step` to `rule.final_step` over a run of `total` slides, of which `remaining` are left.
    """
    last, directions = Responses.blank(1, rack), np.zeros(rack.positions.shape[1], np.int32)
    sums, counts = last.sums[0], last.counts[0]
    right, corrected, verdict = _reinforce(
        rule,
        panel,
        rack,
        activity,
        targets,
        emphasis,
        tick,
        remaining,
        total,
        sums,
        counts,
        directions,
    )
    last.answers[0, 0], last.answers[0, 1], last.margins[0], last.leads[0] = verdict
    last.looks[0], last.look_sums[0] = 0, sums
    return Reinforced(right, corrected, last, directions)


@lean_kernel
def _reinforce(
    rule: Rule,
    panel: Panel,
    rack: Rack,
    activity: Activity,
    targets: NDArray,
    emphasis: Emphasis,
    tick: int,
    remaining: int,
    total: int,
    sums: NDArray,
    counts: NDArray,
    directions: NDArray,
) -> tuple[int, int, tuple[int, int, float, float]]:
    right = reinforced = answer = runner_up = 0
    margin = least = 0.0
    wanted = False
    may_pass = rule.mode == ERROR_CORRECTING and not (
        panel.code or len(rack.fitted) or panel.wiper_noise or rack.decay
    )
    first = 0
    while first < len(targets):
        last = len(targets) - 1 if may_pass else first
        slide = _first_in_doubt(rule, panel, rack, activity, targets, emphasis, first, last, sums)
        now, target = tick + slide, targets[slide]
        right, first = right + slide - first, slide + 1
        if wanted:
            fill(directions, 0)
        finish_sums(panel, rack.fitted, activity, slide, draw(rule.wiper_key, now), sums, counts)
        answer, runner_up, margin, least = decide(panel, sums, counts)
        # A scribble is answered rightly enough if no class leads by the margin.
        right += answer == target if target < panel.classes else least < rule.margin
        if rule.mode == SPONTANEOUS:
            target = _own_choice(panel, sums, answer, draw(rule.choice_key, now))
        if panel.code:
            wanted = _direct_code(rule, panel, sums, counts, target, directions)
        elif target >= panel.r_units:  # A scribble, whose R-unit was switched off during the run.
            wanted = False
        else:
            rival = runner_up if answer == target else answer
            if len(emphasis.handicaps) or panel.r_units > panel.classes:
                rival = NO_ANSWER  # It is still to be found.
            _handicap(emphasis.handicaps, counts, -1, sums)
            wanted = _direct_largest(rule, panel, sums, counts, target, rival, directions)
            _handicap(emphasis.handicaps, counts, 1, sums)
        if wanted and len(emphasis.locked):
            wanted = _hold(emphasis.locked, directions)
        if wanted:
            reinforced += 1
            spare = rule.step - rule.final_step
            step = rule.final_step + (spare * (remaining - slide) + total // 2) // total
            start = activity.starts[slide]
            units = activity.units[start : start + activity.counts[slide]]
            if rule.system == ALPHA and not len(rack.paces):
                turn_together(rack, units, directions, step)
            else:
                for r_unit in range(panel.r_units):
                    if directions[r_unit] or rule.system == BETA:
                        key = draw(draw(rule.motor_key, now), r_unit)
                        way, active = directions[r_unit], counts[r_unit]
                        _run_motors(rule.system, rack, units, r_unit, way, step, active, key)
        if rack.decay:
            let_decay(rack, panel.r_units, draw(rule.decay_key, now))
    return right, reinforced, (answer, runner_up, margin, least)


@inlined
def _first_in_doubt(
    rule: Rule,
    panel: Panel,
    rack: Rack,
    activity: Activity,
    targets: NDArray,
    emphasis: Emphasis,
    first: int,
    last: int,
    sums: NDArray,
) -> int:
    """Pass over slides whose class leads so far that its rivals need no ranking, as most do.

    Stop at `last` in any case. Return the slide reached, with its `sums` filled in.
    """
    slide = first
    while True:
        add_rows(rack.positions, activity, slide, sums)
        target = np.uint64(targets[np.uint64(slide)])
        if slide == last or target >= panel.classes:
            return slide
        spare = rule.margin + (emphasis.handicaps[target] if len(emphasis.handicaps) else 0)
        level = sums[target] - panel.dead_zone - int(spare * activity.counts[np.uint64(slide)]) - 2
        if not is_alone_above(panel, sums, level):
            return slide
        slide += 1


@inlined
def _handicap(handicaps: NDArray, counts: NDArray, sign: int, sums: NDArray) -> None:
    for r_unit in range(len(handicaps)):
        sums[r_unit] += sign * handicaps[r_unit] * counts[r_unit]


@inlined
def _hold(locked: NDArray, directions: NDArray) -> bool:
    """Keep the motors of locked R-units still. Return whether any others are to run."""
    running = False
    for r_unit in range(len(locked)):
        directions[r_unit] = 0 if locked[r_unit] else directions[r_unit]
        running |= directions[r_unit] != 0
    return running


@inlined
def _own_choice(panel: Panel, sums: NDArray, answer: int, key: int) -> int:
    """The response that the machine gave by itself; chance settles what it left undecided."""
    if not panel.code:
        return answer if answer >= 0 else key % panel.classes
    undecided = 0
    for r_unit in range(panel.r_units):
        undecided = 2 * undecided + (abs(sums[r_unit]) <= panel.dead_zone)
    return spelled(panel, sums) & ~undecided | key & undecided


@inlined
def _direct_code(
    rule: Rule, panel: Panel, sums: NDArray, counts: NDArray, target: int, directions: NDArray
) -> bool:
    """Raise the R-units that should be on and lower the others, each if it needs correcting."""
    wanted = False
    for r_unit in range(panel.r_units):
        way = 1 if target >> (panel.r_units - 1 - r_unit) & 1 else -1
        safe = way * sums[r_unit] > panel.dead_zone + rule.margin * counts[r_unit]
        idle = (safe and rule.mode == ERROR_CORRECTING) or (way < 0 and not rule.bivalent)
        directions[r_unit] = 0 if idle else way
        wanted |= not idle
    return wanted


@inlined
def _direct_largest(
    rule: Rule,
    panel: Panel,
    sums: NDArray,
    counts: NDArray,
    target: int,
    rival: int,
    directions: NDArray,
) -> bool:
    """Raise the target; if bivalent, lower its best rival or, when not correcting, every rival."""
    if rule.mode == ERROR_CORRECTING:
        if rival < 0:
            first, second = strongest(panel, sums, counts, panel.r_units)
            rival = second if first == target else first
        wanted = panel.dead_zone + rule.margin * (1 if panel.mean else counts[target])
        if lead(panel, sums, counts, target, rival) > wanted:
            return False
        directions[rival] = -1 if rule.bivalent else 0
    elif rule.bivalent:
        fill(directions, -1)
    directions[target] = 1
    return True


@inlined
def _run_motors(
    system: int, rack: Rack, units: NDArray, r_unit: int, way: int, step: int, active: int, key: int
) -> None:
    """Reinforce one source set, which has `active` of these units, as Table 1 of 1958 says."""
    if system == ALPHA:
        for place in range(len(units)):
            unit = np.int64(units[place])
            if not len(rack.fitted) or rack.fitted[unit, r_unit]:
                turn(rack, unit, r_unit, way * step, key)
        return

    # Beta shares a gain of one step a member among the active units, or among all in a set that
    # is not reinforced. Gamma takes from the inactive units what the active ones gain.
    members = rack.members[rack.bounds[r_unit, 0] : rack.bounds[r_unit, 1]]
    if system == BETA:
        pool, sharers = step * len(members), active if way else len(members)
    else:
        pool, sharers = step * active, len(members) - active
    if not sharers:
        return
    each, left_over = divmod(pool, sharers)
    owed, place = draw(key, -1) % sharers, 0
    for unit in members:
        while place < len(units) and units[place] < unit:
            place += 1
        on = place < len(units) and units[place] == unit
        amount = way * step if system == GAMMA else 0
        if (on or not way) if system == BETA else not on:
            owed += left_over
            share = each + (owed >= sharers)
            owed -= sharers if owed >= sharers else 0
            amount = share if system == BETA else -way * share
        turn(rack, unit, r_unit, amount, key)
