"""How far the way to each waypoint falls short of the room that it needs."""

from typing import NamedTuple, Protocol

import numpy as np

from seahelm.core.arrays import Array, Points, Vector
from seahelm.guidance.safety._motion import Motion
from seahelm.guidance.safety._paths import PathSamples, PredictedPaths

_EITHER_BEAM = np.array([1j, -1j])[:, None, None]
_TURN_AWAY_RAD = 1.2  # the current sets the turning room downstream by its drift over this turn


class Hazard(Protocol):
    def clearance_m(self, points_m: Points, up_to_m: float) -> Array:
        """Distances from the hazard, negative within it. Those over `up_to_m` may be capped."""


class KeepOut(NamedTuple):
    """A circle to stay out of, round the target or another boat.

    A `passing` one will move on by itself, so it is worth waiting for.
    """

    centre_m: Vector
    radius_m: float
    passing: bool = False

    @property
    def circles(self) -> tuple["KeepOut", ...]:
        return (self,)

    def clearance_m(self, points_m: Points, up_to_m: float) -> Array:
        return np.minimum(np.abs(points_m - complex(*self.centre_m)) - self.radius_m, up_to_m)


class Traffic(NamedTuple):
    circles: tuple[KeepOut, ...]

    def clearance_m(self, points_m: Points, up_to_m: float) -> Array:
        return np.min([circle.clearance_m(points_m, up_to_m) for circle in self.circles], axis=0)


class Widened(NamedTuple):
    hazard: Hazard
    by_m: float

    def clearance_m(self, points_m: Points, up_to_m: float) -> Array:
        return self.hazard.clearance_m(points_m, up_to_m + self.by_m) - self.by_m


class Shortfall(NamedTuple):
    """By waypoint: zero where there is room enough, infinite where the way cannot be foreseen."""

    on_the_way_m: Array
    to_turn_m: Array

    @property
    def total_m(self) -> Array:
        # Room that is missing at the waypoint matters less: there is time to choose another.
        return self.on_the_way_m + self.to_turn_m / 2


def shortfall(
    motion: Motion, paths: PredictedPaths, hazard: Hazard | None, margin_m: float
) -> Shortfall:
    """A safe waypoint has a clear way to it, and a clear circle on one side to leave it by.

    The circle is what keeps a vehicle out of corners and dead ends.
    """
    if hazard is None:
        return Shortfall(np.zeros(paths.side.shape), np.zeros(paths.side.shape))
    room_m, set_m = motion.turning_room_m, _TURN_AWAY_RAD * motion.wide_radius_m * motion.drift
    centres_m = paths.waypoints_m + set_m + _EITHER_BEAM * room_m * paths.arrivals
    on_turns_m, on_legs_m, on_circles_m = _lacking_m(
        hazard,
        (paths.turns.points_m, _needed_m(paths.turns, margin_m)),
        (paths.legs.points_m, _needed_m(paths.legs, margin_m)),
        (centres_m, np.asarray(room_m + margin_m)),
    )
    on_the_way_m = np.where(paths.predictable, paths.worst(on_turns_m, on_legs_m), np.inf)
    return Shortfall(on_the_way_m, on_circles_m.min(axis=0).max(axis=0))


def _needed_m(samples: PathSamples, margin_m: float) -> Array:
    # The hypotenuse keeps the margin between the points too, so no thin pier slips through.
    return np.sqrt((margin_m + samples.error_m) ** 2 + (samples.spacing_m / 2) ** 2)


def _lacking_m(hazard: Hazard, *groups: tuple[Points, Array]) -> list[Array]:
    """The clearance that groups of points need and lack, in one query, since queries are dear."""
    all_points_m = np.concatenate([points_m.ravel() for points_m, _ in groups])
    clearance_m = hazard.clearance_m(all_points_m, max(needed_m.max() for _, needed_m in groups))
    lacking_m = []
    for points_m, needed_m in groups:
        own_m, clearance_m = clearance_m[: points_m.size], clearance_m[points_m.size :]
        lacking_m.append(np.maximum(needed_m - own_m.reshape(points_m.shape), 0))
    return lacking_m
