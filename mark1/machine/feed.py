"""The path from a deck to the A-units: camera, photocells and plugboard, a batch at a time."""

from contextlib import closing

import numpy as np
from numpy.typing import NDArray

from mark1.machine.association import TILE, Activity
from mark1.machine.cabinets import Cabinets
from sensors.camera.framing import NO_JITTER, Framing, Jitter
from sensors.camera.projector import Projector
from sensors.support.prefetch import ahead, batches
from sensors.support.random_streams import stream

_BATCH = 16_384
_BATCH_WORK = 2**24
"""Slides × A-units in a batch: enough to hide Python's overhead, few enough to stay in cache."""
_MOST_KEPT = 2**28
"""Bytes of activity that may be kept from pass to pass."""
_LONGEST_WORK = 2**28
"""Slides × potentiometers in a batch, so that even the largest machine soon notices Ctrl-C."""


class Feed:
    """Shows a projector's slides to the photocells and A-units.

    `purpose` names the random streams, so that asking and training draw different noise.
    """

    def __init__(
        self, projector: Projector, framing: Framing, cabinets: Cabinets, purpose: str
    ) -> None:
        self._projector, self._framing = projector, framing
        self._photocells, self._association = cabinets.photocells, cabinets.association
        self._jitter_key = stream(cabinets.seed, "jitter", purpose)
        self._noise_key = stream(cabinets.seed, "photocells", purpose)
        self._rooms: list[NDArray] = []
        units = cabinets.settings.units
        size = min(max(_BATCH_WORK // units // TILE, 1) * TILE, _BATCH)
        self.batch = max(min(size, _LONGEST_WORK // (units * cabinets.response.count)), 1)

    def whole_activity(self, threads: int) -> Activity | None:
        """The activity of every slide, unjittered, or None if it would take too much memory."""
        every = np.arange(len(self._projector.deck))
        kept = Activity(np.empty(0, np.uint16), np.empty_like(every), np.empty_like(every))
        pieces, used = batches(len(every), min(self.batch, 2048)), 0
        fired = ahead(lambda piece: self.fire(self.in_order(piece, 0)), pieces, threads)
        with closing(fired):
            for piece, activity in zip(pieces, fired, strict=True):
                if not piece.start:  # Allow half as much again as the first piece suggests.
                    size = activity.end * len(every) // piece.stop * 3 // 2
                    if size * activity.units.itemsize > _MOST_KEPT:
                        return None
                    kept = kept._replace(units=np.empty(size, activity.units.dtype))
                if used + activity.end > len(kept.units):
                    return None
                kept.units[used : used + activity.end] = activity.units[: activity.end]
                kept.starts[piece], kept.counts[piece] = activity.starts + used, activity.counts
                used += activity.end
                self.recycle(activity)
        return kept

    def retinas(
        self,
        slides: NDArray[np.int64],
        jitter: Jitter = NO_JITTER,
        tick: int = 0,
        previous: int | None = None,
    ) -> NDArray[np.uint64]:
        """Packed retinas for `slides`, shown in turn from time `tick`, after slide `previous`.

        Jitter is fresh at each tick.
        """
        lagging = previous is not None and self._photocells.lag > 0
        shown = np.append(previous, slides) if previous is not None and lagging else slides
        ticks = np.arange(tick - lagging, tick + len(slides))
        light = self._projector.light(shown, self._framing, jitter, self._jitter_key, ticks)
        before = light[0] if lagging else None
        return self._photocells.sense(light[lagging:], before, self._noise_key, tick)

    def in_order(self, batch: slice, tick: int) -> NDArray[np.uint64]:
        """Packed retinas for a straight look at part of a deck, which was begun at `tick`."""
        light = self._projector.straight(slice(max(batch.start - 1, 0), batch.stop), self._framing)
        before, light = (light[0], light[1:]) if batch.start else (None, light)
        return self._photocells.sense(light, before, self._noise_key, tick + batch.start)

    def further_looks(
        self, slides: NDArray[np.int64], jitter: Jitter, tick: int, count: int
    ) -> NDArray[np.uint64]:
        """(slides, count) packed retinas. Look n is jittered alike for every slide."""
        shown, looks = np.repeat(slides, count), np.tile(np.arange(1, count + 1), len(slides))
        light = self._projector.light(shown, self._framing, jitter, self._jitter_key, looks)
        packed = self._photocells.sense(light, light[0], self._noise_key, tick)
        return packed.reshape(len(slides), count, -1)

    def fire(self, retinas: NDArray[np.uint64]) -> Activity:
        """The A-units' activity for at most `batch` retinas. Hand it back with `recycle`."""
        try:
            room = self._rooms.pop()
        except IndexError:
            room = None
        return self._association.fire(retinas, room)

    def recycle(self, activity: Activity) -> None:
        """Keep a finished batch's memory for a later one, which saves the page faults."""
        self._rooms.append(activity.units)
