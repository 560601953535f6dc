"""How far the way to each waypoint falls short of the room that it needs."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from seahelm.core.arrays import Array
from seahelm.guidance.safety._shore import Points
from seahelm.guidance.safety._tracks import WIDEST_TURN, Motion, Stretch, Tracks

Clearance: TypeAlias = Callable[[Points, float], Array]
"""Signed distances of points from a hazard, which need be right only up to a given distance."""


class Shortfall(NamedTuple):
    """By waypoint, and zero where there is room enough."""

    on_the_way_m: Array
    to_turn_m: Array

    @property
    def total_m(self) -> Array:
        # Room that is missing at the waypoint matters less: there is time to choose another.
        return self.on_the_way_m + self.to_turn_m / 2


def turning_room_m(motion: Motion) -> float:
    """The radius of a circle in which the vehicle can turn back, current and all."""
    return WIDEST_TURN * motion.turn_radius_m * (1 + abs(motion.drift) + motion.drift_doubt)


def shortfall(motion: Motion, tracks: Tracks, clearance: Clearance, margin_m: float) -> Shortfall:
    """A safe waypoint has a clear way to it, and a clear circle on one side to leave it by.

    The circle is what keeps a vehicle out of corners and dead ends.
    """
    on_turns_m = _lacking_m(tracks.turns, clearance, margin_m)
    on_legs_m = _lacking_m(tracks.legs, clearance, margin_m)
    on_the_way_m = np.where(tracks.predictable, tracks.worst(on_turns_m, on_legs_m), np.inf)

    radius_m = turning_room_m(motion)
    centres_m = tracks.legs.points_m[0, :, -1] + np.array([[1j], [-1j]]) * radius_m * tracks.arrival
    needed_m = radius_m + margin_m
    to_turn_m = needed_m - clearance(centres_m, needed_m).max(axis=0)
    return Shortfall(np.maximum(on_the_way_m, 0), np.maximum(to_turn_m, 0))


def _lacking_m(stretch: Stretch, clearance: Clearance, margin_m: float) -> Array:
    # The hypotenuse keeps the margin between the points too, so no thin pier slips through.
    needed_m = np.hypot(margin_m + stretch.doubt_m, stretch.spacing_m / 2)
    return needed_m - clearance(stretch.points_m, needed_m.max() + margin_m)
