"""Where each piece is believed to be during a mission, and what has become of it."""

import math
from collections.abc import Iterable
from typing import NamedTuple, get_args

import numpy as np
from shapely.geometry.base import BaseGeometry

from seahelm.core.arrays import Array, Mask, Points
from seahelm.core.messages import Fate
from seahelm.estimation.current.correction import MEMORY_S, SHAPES, shapes
from seahelm.models.debris import Debris
from seahelm.models.dispersion import PROBE_M, Dispersion
from seahelm.models.drift import advance, drift, drift_mps
from seahelm.models.sea import Sea
from seahelm.models.stranding import is_ashore, refloated, slide

DRIFT_EVERY_S = 120.0
"""For this long, a piece is taken to keep its velocity."""

PLACES = 64
"""How many places stand for where a piece may be."""

# How fast the error that a piece shares with its neighbours grows, before and while boats measure
# the current.
_FORECAST_ERROR_MPS = 0.035
_SHARED_ERROR_MPS = 0.02
_NEIGHBOURHOOD_M = 1_500.0
_GATE_SDS = 2.5
_WIDEST_GATE_M, _SWING_M = 200.0, 8.0
_SHIFT_TO_FORGET_M = 30.0
_FATE_TYPE = np.array(get_args(Fate)).dtype  # wide enough for each


class DriftField(NamedTuple):
    """All that moves or stops debris."""

    sea: Sea
    windage: float
    land: BaseGeometry


class DebrisTracks(NamedTuple):
    """Arrays by piece, as of `clock_s`.

    `exposure_s` is how far a piece would have moved, since it was seen, for each m/s in a weight
    of the current's correction. What is learned about the current later thus corrects its past.
    `fated_m` is where it was when it was given its fate.
    `square_m2` and `skew_m2` are its own `Dispersion`. The last three are for `debris_search`.
    """

    clock_s: float
    ids: tuple[str, ...]
    value: Array
    mass_kg: Array
    fate: Array
    tries: Array
    seen_s: Array
    seen_m: Points
    points_m: Points
    velocity_mps: Points
    shared_sd_m: Array
    square_m2: Array
    skew_m2: Points
    exposure_s: Array
    fated_m: Points
    unswept: Mask
    look_m: Points
    chance: Array

    @classmethod
    def of(cls, debris: Debris, field: DriftField, clock_s: float) -> "DebrisTracks":
        age_s = clock_s - debris.seen_s
        fate = np.full(len(age_s), "afloat", _FATE_TYPE)
        if (np.abs(age_s) <= DRIFT_EVERY_S).all():  # a boat's own sightings, which come often
            velocity_mps = _velocity_mps(field, debris.points_m, clock_s)
            points_m = slide(field.land, debris.points_m, debris.points_m + velocity_mps * age_s)
            fate[is_ashore(field.land, debris.points_m)] = "ashore"
            points_m = np.where(fate == "ashore", debris.points_m, points_m)
        else:
            tracks = drift(*field, debris.points_m, debris.seen_s, clock_s, clock_s)
            points_m = tracks.points_m[0]
            velocity_mps = _velocity_mps(field, points_m, clock_s)
            fate[np.isfinite(tracks.stranded_s)] = "ashore"
            fate[tracks.unknown_s <= clock_s] = "no current data"
        return cls(
            clock_s,
            debris.ids,
            debris.value,
            debris.mass_kg,
            fate,
            np.zeros(len(points_m), int),
            debris.seen_s,
            debris.points_m,
            points_m,
            velocity_mps,
            _FORECAST_ERROR_MPS * np.maximum(age_s, 0),
            *Dispersion.after(age_s),
            exposure_s=np.zeros((len(points_m), SHAPES)),
            fated_m=points_m,
            unswept=np.ones((len(points_m), PLACES), bool),
            look_m=np.zeros_like(points_m),
            chance=np.ones(len(points_m)),
        )

    @property
    def afloat(self) -> Mask:
        return self.fate == "afloat"

    @property
    def _is_given_up(self) -> Mask:
        """Still on the water, so still followed: a sighting of it is not of a new piece."""
        return (self.fate == "out of reach") | (self.fate == "would not come aboard")

    @property
    def taken(self) -> Mask:
        return (self.fate == "collected") | (self.fate == "unconfirmed")

    def only(self, pieces: Iterable[int]) -> "DebrisTracks":
        chosen = np.fromiter(pieces, int)
        ids = tuple(self.ids[piece] for piece in chosen)
        return DebrisTracks(self.clock_s, ids, *(column[chosen] for column in self[2:]))

    def at(self, pieces: int | slice, clock_s: float) -> Points:
        return self.points_m[pieces] + self.velocity_mps[pieces] * (clock_s - self.clock_s)

    @property
    def dispersion(self) -> Dispersion:
        return Dispersion(self.square_m2, self.skew_m2)

    @property
    def covariance(self) -> Dispersion:
        """All of the error in each position."""
        return self.dispersion.widened(self.shared_sd_m**2)

    def correlation(self, piece: int) -> Array:
        """How far each piece's error goes with this one's: they must have come the same way."""
        apart_m = abs(self.points_m - self.points_m[piece]) + abs(self.seen_m - self.seen_m[piece])
        return np.exp(-((apart_m / 2 / _NEIGHBOURHOOD_M) ** 2)) * self.afloat

    def drifted(self, field: DriftField, clock_s: float) -> "DebrisTracks":
        elapsed_s, afloat = clock_s - self.clock_s, self.afloat
        # The boat may yet report that it missed an unconfirmed piece.
        moving = afloat | (self.fate == "unconfirmed") | self._is_given_up
        probes_m = self.points_m + np.array([[0], [PROBE_M], [1j * PROBE_M]])
        probes_m[:, moving] = advance(
            field.sea, field.windage, probes_m[:, moving], self.clock_s, clock_s
        )
        points_m, fate = probes_m[0].copy(), self.fate.copy()
        dispersion = self.dispersion.sheared(*probes_m[1:] - points_m)
        square_m2, skew_m2 = dispersion.aged(self.clock_s - self.seen_s, elapsed_s)
        unknown = np.isnan(points_m)
        fate[afloat & unknown] = "no current data"
        points_m[unknown] = self.points_m[unknown]
        points_m[moving] = slide(field.land, self.points_m[moving], points_m[moving])
        decay = math.exp(-elapsed_s / MEMORY_S)
        return self._replace(
            clock_s=clock_s,
            fate=fate,
            points_m=points_m,
            velocity_mps=moving * _velocity_mps(field, points_m, clock_s),
            shared_sd_m=self.shared_sd_m + _SHARED_ERROR_MPS * elapsed_s,
            square_m2=square_m2,
            skew_m2=skew_m2,
            exposure_s=decay * self.exposure_s + MEMORY_S * (1 - decay) * shapes(points_m),
        )

    def corrected(self, change_mps: Points) -> "DebrisTracks":
        """After a change in the weights of the current's correction."""
        return self._replace(points_m=self.points_m + self.afloat * (self.exposure_s @ change_mps))

    def with_fate(self, piece: int, fate: Fate) -> "DebrisTracks":
        fated_m = _put(self.fated_m, piece, self.points_m[piece])
        return self._replace(fate=_put(self.fate, piece, fate), fated_m=fated_m)

    def tried(self, piece: int) -> "DebrisTracks":
        return self._replace(tries=_put(self.tries, piece, self.tries[piece] + 1))

    def match(self, found: "DebrisTracks", in_hand: Iterable[int] = ()) -> int | None:
        """The piece that a sighting with no id is most likely to be of, if any.

        One that is `in_hand` may not have come aboard. A withdrawn one, such as a buoy, is known
        only near where it was last seen, or it would hide the litter round it.
        """
        apart_m = np.abs(self.points_m - found.points_m)
        sd_m = self.covariance.widened(found.square_m2).axes_m()[0]
        possible, withdrawn = self.afloat | self._is_given_up, self.fate == "withdrawn"
        possible[[piece for piece in in_hand if self.fate[piece] == "unconfirmed"]] = True
        possible &= apart_m < np.minimum(_GATE_SDS * sd_m, _WIDEST_GATE_M)
        apart_m = np.where(withdrawn, np.abs(self.seen_m - found.seen_m), apart_m)
        possible |= withdrawn & (apart_m < _SWING_M)
        possible &= self.seen_s != found.seen_s  # two sightings at one instant are of two pieces
        return int(np.argmin(np.where(possible, apart_m, np.inf))) if possible.any() else None

    def joined(self, found: "DebrisTracks") -> "DebrisTracks":
        columns = (np.concatenate(pair) for pair in zip(self[2:], found[2:], strict=True))
        return DebrisTracks(self.clock_s, self.ids + found.ids, *columns)

    def seen_again(self, piece: int, found: "DebrisTracks") -> "DebrisTracks":
        """Its neighbours have drifted with it, so they take their share of the innovation."""
        innovation_m = found.points_m[0] - self.points_m[piece]
        shared_m2 = self.correlation(piece) * self.shared_sd_m * self.shared_sd_m[piece]
        gain = shared_m2 / (self.shared_sd_m[piece] ** 2 + self.square_m2[piece] / 2)
        left_m2 = np.maximum(self.shared_sd_m**2 - gain * shared_m2, 0)
        afresh = (
            np.abs(gain * innovation_m) > _SHIFT_TO_FORGET_M
        )  # it was looked for in other water
        shifted = self._replace(
            points_m=self.points_m + gain * innovation_m,
            shared_sd_m=np.sqrt(left_m2),
            exposure_s=self.exposure_s * (1 - np.minimum(gain, 1))[:, None],
            unswept=self.unswept | afresh[:, None],
            look_m=np.where(afresh, 0, self.look_m),
            chance=np.where(afresh, 1, self.chance),
        )
        renewed = found._replace(tries=self.tries[[piece]], fated_m=self.fated_m[[piece]])
        columns = zip(shifted[2:], renewed[2:], strict=True)
        return DebrisTracks(
            self.clock_s, self.ids, *(_put(old, piece, new[0]) for old, new in columns)
        )


def _velocity_mps(field: DriftField, points_m: Points, clock_s: float) -> Points:
    velocity_mps = drift_mps(field.sea, field.windage, points_m, clock_s)
    velocity_mps = np.where(np.isnan(velocity_mps), 0, velocity_mps)  # the next drift tells why
    if field.land.is_empty:
        return velocity_mps
    from_m = refloated(field.land, points_m)
    return (
        slide(field.land, from_m, from_m + velocity_mps * DRIFT_EVERY_S) - from_m
    ) / DRIFT_EVERY_S


def _put(column: Array, piece: int, value: object) -> Array:
    column = column.copy()
    column[piece] = value
    return column
