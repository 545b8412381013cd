"""Chooses framing and jitter from a deck, so that neither erases what separates its classes.

Start from full framing. If two classes then look alike, yet differ clearly in something that the
framing took out, leave that in, and keep the jitter well within the difference. If nothing needs
leaving in, try whether the deck's figures are better treated as having no way up.
"""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from sensors.camera.distances import EXTENT, LEFT, PEN, TOP, XX, XY, YY, X, Y, distance_fields
from sensors.camera.exposure import SPAN
from sensors.camera.framing import FULL_FRAMING, NO_FRAMING, NO_JITTER, Framing, Jitter
from sensors.camera.neighbours import FEWEST, Neighbours, even_sample
from sensors.deck import SIDE, Deck

_SPARSE = 8
"""Retinas with fewer lit cells are codes, not figures: each cell's place matters."""
_MERGED, _TWINS, _ALIKE = 0.3, 0.1, 0.015
"""Shares of two classes' slides mistaken for each other; 0.5 is guessing."""
_MOST_WARNINGS = 10
_BORNE_OUT = 0.9
"""The most doubt about a slide whose label is to be believed."""
_ROUND = Framing(upright=False, aspect=1.0)
_ANY_WAY_UP = Jitter(turn=3.15, mirror=True)


class _Trait(NamedTuple):
    """Something that framing takes out."""

    name: str
    values: NDArray[np.float64]
    least_spread: float
    leave_in: Mapping[str, bool | float]
    jitter_limits: dict[str, float]
    """Jitter allowed for each unit of difference between two classes."""

    def is_taken_out(self, framing: Framing) -> bool:
        return all(getattr(framing, name) for name in self.leave_in)


class _Need(NamedTuple):
    trait: _Trait
    gap: float
    reason: str


class Alike(NamedTuple):
    """Two classes that the retina shows alike, and any trait of theirs that framing takes out."""

    first: str
    second: str
    trait: str | None

    def __str__(self) -> str:
        pair = f"tell {self.first!r} from {self.second!r}"
        if self.trait:
            return f"the machine cannot {pair}: they differ in {self.trait}, which is framed away"
        return (
            f"the machine may fail to {pair}: without colour, shading and fine detail they look "
            "alike, or else their labels are mixed up"
        )


class Survey:
    """What a deck calls for. Nothing is computed until it is asked for.

    `most` is the framing to start from, of which some may then be left out.
    """

    def __init__(self, deck: Deck, most: Framing = FULL_FRAMING) -> None:
        self._given, self._most = deck, most
        self._alike: dict[Framing, list[Alike]] = {}

    def framing(self) -> tuple[Framing, tuple[str, ...]]:
        """The framing, and the reasons for any departure from full framing."""
        if self._whole.are_retinas:
            like = framing_like(self._whole)
            return self._most if like == FULL_FRAMING else like, ()
        framing, reasons = self._evening()
        if self._lines_matter:
            return replace(framing, clean=False), (self._lines_matter, *reasons)
        return framing, reasons

    def alike(self, framing: Framing) -> list[Alike]:
        """The pairs of classes that look alike when so framed, worst first."""
        if framing not in self._alike:
            self._alike[framing] = [] if self._given.are_retinas else self._find_alike(framing)
        return self._alike[framing]

    def _find_alike(self, framing: Framing) -> list[Alike]:
        sizes, names = self._neighbours.sizes, self._deck.classes
        confusion = np.triu(self._neighbours.confusion(framing))
        beyond_chance = 0.35 + 0.2 / np.minimum.outer(sizes, sizes)
        pairs = np.argwhere(confusion >= np.minimum(beyond_chance, 0.45))
        pairs = pairs[np.argsort(-confusion[tuple(pairs.T)], kind="stable")[:_MOST_WARNINGS]]
        found = [Alike(names[a], names[b], self._taken_out(a, b, framing)) for a, b in pairs]
        # Two or three examples often lie nearer to another class's by chance.
        fewest = sizes[pairs].min(axis=1)
        return [it for it, n in zip(found, fewest, strict=True) if it.trait or n not in (2, 3)]

    def _taken_out(self, first: int, second: int, framing: Framing) -> str | None:
        for trait in self._traits:
            if trait.is_taken_out(framing) and self._separation(trait)[1][first, second] > 3:
                return trait.name
        return None

    def _evening(self) -> tuple[Framing, tuple[str, ...]]:
        if self._needs:
            reasons = {need.trait.name: need.reason for need in self._needs}  # One for each name.
            return self._leaving_in(self._needs), tuple(reasons.values())
        if self._most.aspect and self._no_way_up:
            return replace(_ROUND, zoom=self._most.zoom), (
                "proportions are evened fully: the classes are clearer that way",
            )
        return self._most, ()

    def jitter(self, framing: Framing, units: int) -> tuple[Jitter, tuple[str, ...]]:
        """The jitter for a machine of so many A-units, and the reason if it is to any angle."""
        if replace(framing, clean=True, zoom=1.0) == _ROUND and self._no_way_up:
            return _ANY_WAY_UP, ("slides are turned and mirrored: the classes have no way up",)
        if self._whole.are_retinas and np.median((self._deck.ink > 0).sum(axis=(1, 2))) < _SPARSE:
            return NO_JITTER, ()
        jitter = Jitter().times(self._strength(units))
        if not framing.centre and not self._whole.are_retinas:
            shift = max(jitter.shift, self._wander())
            jitter = replace(jitter, shift=shift, bend=jitter.bend / 2)  # The figures are smaller.
        if framing.centre and self._whole.are_retinas:  # Pictures will come centred, unlike these.
            strays = np.abs(self._neighbours.fields.measures[:, [X, Y]] - (SIDE - 1) / 2)
            shift = round(min(1.5 * float(np.quantile(strays, 0.98)), 4.0), 1)
            jitter = replace(jitter, shift=max(jitter.shift, shift))
        for need in self._needs:
            limits = {
                name: round(min(getattr(jitter, name), share * need.gap), 3)
                for name, share in need.trait.jitter_limits.items()
            }
            jitter = replace(jitter, **limits)
        return jitter, ()

    @cached_property
    def _lines_matter(self) -> str | None:
        """The reason to keep what seems to be ruling or a box, if the classes differ by that."""
        if not self._given.uncleaned:
            return None
        cleaned = even_sample(self._given)
        drawn, names = cleaned.as_drawn(), cleaned.classes
        neighbours = Neighbours(cleaned)
        if (lost := neighbours.by_class(cleaned.blank & ~drawn.blank)).max() > 0.3:
            return f"kept lines and boxes, since {names[lost.argmax()]!r} is made of them"
        lined = neighbours.by_class(np.isin(np.arange(len(cleaned)), [*cleaned.uncleaned]))
        before, after = (each.confusion(FULL_FRAMING) for each in (neighbours, Neighbours(drawn)))
        gain = np.where(np.maximum.outer(lined, lined) > 0.3, before - 2 * after, 0)
        first, second = np.unravel_index(gain.argmax(), gain.shape)
        if gain.max() > _TWINS:
            return f"kept lines and boxes, to tell {names[first]!r} from {names[second]!r}"
        return None

    @cached_property
    def _whole(self) -> Deck:
        return self._given.as_drawn() if self._lines_matter else self._given

    @cached_property
    def _deck(self) -> Deck:
        return even_sample(self._whole)

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self._deck)

    @cached_property
    def _traits(self) -> list[_Trait]:
        measures = self._neighbours.fields.measures.astype(np.float64).T
        pixel = measures[EXTENT] / self._deck.ink.shape[1]
        xx, xy, yy = measures[XX] + 0.1, measures[XY], measures[YY] + 0.1
        spread = xx + yy
        stretch = np.hypot(xx - yy, 2 * xy) / spread
        pen = np.maximum(measures[PEN], 0.5)
        place = {"centre": False, "zoom": 0.6}
        moving = {"shift": SIDE / 5, "bend": SIDE / 5, "turn": 0.8, "shear": 0.8, "stretch": 0.8}
        leaning = {"turn": 0.12, "shear": 0.12, "bend": 1.5}
        swelling = {"stretch": 0.2, "shear": 0.25, "bend": 1.5}
        return [
            _Trait("position", measures[LEFT] + (measures[X] + 0.5) * pixel, 0.025, place, moving),
            _Trait("position", measures[TOP] + (measures[Y] + 0.5) * pixel, 0.025, place, moving),
            _Trait("size", np.log(np.sqrt(spread) * pixel), 0.05, {"scale": False}, swelling),
            _Trait("slant", 2 * xy / spread, 0.05, {"upright": False}, leaning),
            _Trait("slant", np.clip(xy / yy, -1.5, 1.5), 0.05, {"upright": False}, leaning),
            _Trait("proportions", np.log(xx / yy) / 2, 0.06, {"aspect": 0.0}, swelling),
            _Trait("proportions", stretch, 0.05, {"aspect": 0.0}, swelling),
            _Trait("stroke width", np.log(pen * pixel), 0.08, {"stroke": False}, {"weight": 0.2}),
        ]

    @cached_property
    def _needs(self) -> list[_Need]:
        """The traits to leave in, found one at a time, since each may also settle other pairs."""
        needs: list[_Need] = []
        sizes = self._neighbours.sizes
        fewest = np.minimum.outer(sizes, sizes)
        # A lone example shows no spread, so it counts only if framing makes it another's twin.
        clear = np.where(fewest > 1, 2 + 8 / fewest, 2.5)
        alike = np.where((fewest > 1) | self._whole.are_retinas, _ALIKE, _TWINS)
        gaps, clarities = map(np.array, zip(*map(self._separation, self._traits), strict=True))
        confusion = self._neighbours.confusion(self._most)
        untried = [at for at, trait in enumerate(self._traits) if trait.is_taken_out(self._most)]
        while untried:
            telling = (confusion > alike) & (clarities[untried] > clear)
            if not telling.any():
                break
            merit = telling * confusion * clarities[untried]
            place, first, second = np.unravel_index(merit.argmax(), merit.shape)
            index = untried.pop(place)
            trait, names = self._traits[index], self._deck.classes
            reason = f"kept {trait.name}, to tell {names[first]!r} from {names[second]!r}"
            at_stake = telling[place] & (confusion >= confusion[first, second] / 2)
            need = _Need(trait, float(gaps[index][at_stake].min()), reason)
            after = self._neighbours.confusion(self._leaving_in([*needs, need]))
            if confusion[at_stake].max() >= _MERGED or after.sum() < 0.7 * confusion.sum():
                needs.append(need)
                confusion = after
        return needs

    def _separation(self, trait: _Trait) -> tuple[NDArray, NDArray]:
        """For each two classes, the gap between their means, and that gap in deviations.

        A few pictures say little about a class's spread, so one more, far-off example is assumed.
        """
        means, squares = self._moments(trait)
        printed = self._whole.are_retinas
        least = trait.least_spread * (0.1 if printed else 1)
        guessed = trait.least_spread * (0 if printed else 4)
        variances = (squares + guessed**2) / self._neighbours.sizes
        gaps = np.abs(np.subtract.outer(means, means))
        return gaps, gaps / np.sqrt(np.maximum(np.add.outer(variances, variances) / 2, least**2))

    def _moments(self, trait: _Trait) -> tuple[NDArray, NDArray]:
        """Each class's mean, and its sum of squared differences from that."""
        neighbours = self._neighbours
        means = neighbours.by_class(trait.values)
        return means, np.bincount(
            neighbours.targets, (trait.values - means[neighbours.targets]) ** 2
        )

    def _wander(self) -> float:
        """Photocells by which unframed figures of one class stray from their usual place."""
        squares = max(self._moments(trait)[1].sum() for trait in self._named("position"))
        return round(min(1.5 * SIDE * math.sqrt(squares / len(self._deck)), 4.0), 1)

    def _named(self, name: str) -> list[_Trait]:
        return [trait for trait in self._traits if trait.name == name]

    def _leaving_in(self, needs: list[_Need]) -> Framing:
        framing = self._most
        for need in needs:
            framing = replace(framing, **need.trait.leave_in)
        if framing.scale:
            return framing
        if not framing.centre:
            return replace(framing, zoom=1.0)
        (size,) = self._named("size")
        filling = 0.3 / math.exp(size.values.max())  # The largest fills the retina.
        return replace(framing, zoom=round(min(max(filling, 1.0), 100.0), 1))

    @cached_property
    def _no_way_up(self) -> bool:
        """Whether the classes stay as clear when made round and turned at random.

        Wrong labels blur both views alike, so slides that neither view bears out are set aside.
        """
        if self._neighbours.sizes.min() < FEWEST or len(self._neighbours.sizes) < 2:
            return False
        views = (FULL_FRAMING, Jitter()), (_ROUND, _ANY_WAY_UP)
        sound = np.minimum(*(self._neighbours.doubt(*view) for view in views)) < _BORNE_OUT
        if sound.mean() < 0.5 or len(np.unique(self._deck.targets[sound])) < len(
            self._deck.classes
        ):
            return False
        neighbours = Neighbours(self._deck.take(sound))
        usual, turned = (neighbours.by_class(neighbours.doubt(*view)) for view in views)
        return bool(turned.mean() < 1.15 * usual.mean() and (turned < 1.35 * usual).all())

    def _strength(self, units: int) -> float:
        """Few examples need more jitter; a machine that can barely hold the deck needs less."""
        sizes = np.bincount(self._whole.targets)
        examples, load = np.quantile(sizes[sizes > 0], 0.2, method="lower"), sizes.sum() / units
        if load > 15:
            return 0.5 if load > 50 else 0.75
        return 1.6 if examples < 30 else 1.25 if examples < 300 else 1.0


def framing_like(retinas: Deck) -> Framing:
    """Retinas are never framed, but a picture shown later should be framed to resemble them."""
    some = retinas.take(np.linspace(0, len(retinas) - 1, min(len(retinas), 200)).astype(np.int64))
    measures = distance_fields(some).measures.astype(np.float64)
    x, y, xx, xy, yy, pen = measures[measures[:, PEN] > 0, :LEFT].T
    if not len(pen) or (some.ink[:, :: SIDE - 1, :: SIDE - 1] > 0).mean() > 0.15:  # Lit corners.
        return NO_FRAMING
    long_axes = np.sqrt((xx + yy + np.hypot(xx - yy, 2 * xy)) / 2 + 0.1)
    off_centre = np.hypot(x - (SIDE - 1) / 2, y - (SIDE - 1) / 2)
    if off_centre.mean() > 2 or np.log(long_axes).std() > 0.2:
        return NO_FRAMING
    if np.abs(xy / (yy + 0.1)).mean() < 0.045:  # Nothing leans: the camera has framed them.
        return FULL_FRAMING
    zoom = round(max(SPAN * float(np.median(long_axes)) / SIDE, 0.1), 2)
    return Framing(upright=False, aspect=0.0, stroke=bool(np.median(pen) > 1.7), zoom=zoom)
