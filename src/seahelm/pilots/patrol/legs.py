"""The legs that a patrol chooses between, and what the litter map says of each."""

from typing import NamedTuple

from seahelm.core.arrays import TINY, Array, Mask, Scalar, Vector, namespace
from seahelm.core.plane import dot, length
from seahelm.estimation.litter_map import LitterMap, chance_seen, strata
from seahelm.models.harbour import Harbour

LEGS = 32
KINDS = ("all", "old", "escaping", "unexplored", "adrift", "scattered")
"""Litter that has floated long; will soon drift out; is fresh from a shore that may hide a drain;
is away from the walls; or comes from no busy source. A piece is of each kind in some degree."""
STRIDE_SIGHTS = 10.0
"""A boat chooses afresh when it has sailed this many sights, or has arrived."""
UNLOADING_S = 600.0
"""The shortest stay at the berth."""

_OLD_S, _ESCAPE_S = 4 * 3_600.0, 2 * 3_600.0
_TOP_UP_SHARE, _BERTHING_M = 0.036, 60.0
_BUSY = 5.0  # times the mean source's rate
_NEAR_SIGHTS, _DISTRICT_SIGHTS = 4.0, 10.0


class Boat(NamedTuple):
    """`range_m` is how far it can sail before it must be home. `goal_m` is its last choice.

    It has used `spent_m` of a full battery, if a short charge would put that back, or else 0.
    """

    position_m: Vector
    heading: Vector
    goal_m: Vector
    range_m: Scalar
    speed_mps: Scalar
    sight_m: Scalar
    spent_m: Scalar

    def tops_up(self, harbour: Harbour) -> Mask:
        """Whether it is passing its berth. Short charges leave litter lying less than long ones."""
        home_m, _ = harbour.way(0 * self.position_m, self.position_m)
        return home_m + _BERTHING_M < _TOP_UP_SHARE * self.spent_m


class Legs(NamedTuple):
    """By leg. The first leads to the boat's last goal, and the rest to samples of the map.

    `on_way` is what the lookout would see, and `near` what would be left round the goal. Each has
    a row for each of the `KINDS`, in shares of all the litter.
    `district` is the share of the goals that are near this one.
    """

    goal_m: Vector
    allowed: Mask
    on_way: Array
    near: Array
    district: Array
    way_sights: Array
    way_s: Array
    ahead: Array
    downstream: Array
    by_wall: Array
    home_share: Array

    @classmethod
    def of(
        cls,
        harbour: Harbour,
        litter: LitterMap,
        velocity_mps: Vector,
        boat: Boat,
        wanted: Array = 1,
    ) -> "Legs":
        """`wanted` is the share of each particle that is this boat's to find."""
        xp, points_m, sight_m = namespace(litter.weight), litter.points_m, boat.sight_m
        cell, here_m = harbour.cell(points_m), boat.position_m[:, None]
        old = litter.age_s / (litter.age_s + _OLD_S)
        leaving_ps = xp.maximum(dot(velocity_mps, harbour.exit_pm[:, cell]), 1e-9)
        escaping = xp.exp(-1 / (leaving_ps * _ESCAPE_S))
        unexplored = litter.unexplored_share(harbour)[litter.source] * (1 - old) ** 4
        adrift = 1 - _by_wall(harbour, points_m, sight_m)
        scattered = 1 / (1 + litter.rate_ps[litter.source] / (_BUSY * litter.rate_ps.mean()))
        pieces = litter.weight * wanted * harbour.in_view[cell]
        kinds = xp.stack([1 + 0 * old, old, escaping, unexplored, adrift, scattered])
        kinds = kinds * pieces / (pieces.sum() + TINY)

        sampled = strata(
            pieces * (0.3 + old + 2 * escaping + 2 * unexplored), LEGS - 1, litter.steps
        )
        goal_m = xp.concat([boat.goal_m[:, None], harbour.stations_m(points_m[:, sampled])], axis=1)
        way_m, bend_m = harbour.way(here_m, goal_m)
        home_m, _ = harbour.way(0 * here_m, goal_m)
        seen = chance_seen(points_m[..., None], bend_m[:, None], goal_m[:, None], sight_m)
        near = _within(points_m, goal_m, _NEAR_SIGHTS * sight_m) * (1 - seen)
        course = (goal_m - here_m) / (length(goal_m - here_m) + 1e-6)
        drift_mps = velocity_mps.mean(axis=1, keepdims=True)
        return cls(
            goal_m,
            (way_m > sight_m / 2) & (way_m + home_m < boat.range_m) & ~boat.tops_up(harbour),
            kinds @ seen,
            kinds @ near,
            _within(goal_m, goal_m, _DISTRICT_SIGHTS * sight_m).mean(axis=0),
            way_m / sight_m,
            way_m / boat.speed_mps,
            dot(course, boat.heading[:, None]),
            dot(course, drift_mps) / (length(drift_mps) + 0.01),
            _by_wall(harbour, goal_m, sight_m),
            xp.minimum((way_m + home_m) / xp.maximum(boat.range_m, 1), 1),
        )

    def best(self, scores: Array) -> Scalar:
        return namespace(scores).where(self.allowed, scores, -1e30).argmax()


def _by_wall(harbour: Harbour, points_m: Vector, sight_m: Scalar) -> Array:
    return 1 / (1 + (harbour.clearance_m(points_m) / sight_m) ** 2)


def _within(points_m: Vector, centres_m: Vector, radius_m: Scalar) -> Array:
    """`[point, centre]`, falling smoothly from 1 at the centre to 0 at the radius."""
    offsets_m = points_m[..., None] - centres_m[:, None]
    return namespace(points_m).maximum(1 - dot(offsets_m, offsets_m) / radius_m**2, 0)
