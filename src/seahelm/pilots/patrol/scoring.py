"""The two pilots that read the map: a planner with a few tuned numbers, and a learned one."""

from typing import NamedTuple

from seahelm.core.arrays import Array, Scalar, namespace
from seahelm.pilots.network import Network, forward
from seahelm.pilots.patrol.legs import KINDS, LEGS, Legs

FEATURES = (
    "planner",
    *(f"{place}_{kind}" for place in ("on_way", "near") for kind in KINDS),
    "district",
    "way_sights",
    "way_time",
    "ahead",
    "downstream",
    "by_wall",
    "home_share",
    "last_goal",
)
_LEAST_SHARE = 1e-4
_GENTLE = 0.3  # so that a step in any of the planner's numbers matters about as much


class Planner(NamedTuple):
    """It takes the leg that finds most for its length. All but the last three are logarithms.

    The first five are what a piece of each kind counts for, beyond 1. What lies `near` the goal, or
    in its `district`, counts in part, and each leg is charged `overhead` sights. The rest favour
    keeping on, and staying within reach of home. `collect train --agent planner` tunes them.
    """

    old: Scalar = -0.7
    escaping: Scalar = 1.5
    unexplored: Scalar = 2.6
    adrift: Scalar = -0.9
    scattered: Scalar = -1.2
    near: Scalar = -2.1
    district: Scalar = -3.0
    overhead: Scalar = 0.4
    ahead: Scalar = 0.9
    last_goal: Scalar = -1.2
    home_share: Scalar = 0.2

    def scores(self, legs: Legs) -> Array:
        xp = namespace(legs.way_s)
        counts_for = xp.exp(xp.asarray([0.0, *self[: len(KINDS) - 1]]))
        worth = counts_for @ (legs.on_way + xp.exp(self.near) * legs.near)
        worth = worth + xp.exp(self.district) * legs.district + _LEAST_SHARE
        keeps_on = _GENTLE * (self.ahead * legs.ahead + self.last_goal * (xp.arange(LEGS) == 0))
        rate = worth / (legs.way_sights + xp.exp(self.overhead))
        return xp.log(rate) + keeps_on + self.home_share * legs.home_share


class Learned(NamedTuple):
    """One small network reads each leg's `FEATURES`, and corrects the planner's score for it."""

    planner: Planner
    network: Network

    def scores(self, legs: Legs) -> Array:
        correction = forward(self.network, features(legs, self.planner))[:, 0]
        return self.planner.scores(legs) + correction


def features(legs: Legs, planner: Planner) -> Array:
    """`[leg, feature]`, each of about unit size whatever the harbour's and however much litter."""
    xp, scores = namespace(legs.way_s), planner.scores(legs)
    on_way, near = legs.on_way, legs.near
    rows = (
        xp.maximum(scores - scores[legs.best(scores)], -3) + 1,
        xp.log(on_way[0] + 0.003) + 3,
        *(3 * on_way[1:] / (on_way[0] + _LEAST_SHARE) - 1),
        xp.log(near[0] + 0.003) + 3,
        *(3 * near[1:] / (near[0] + _LEAST_SHARE) - 1),
        5 * legs.district - 1,
        xp.log(legs.way_sights + 1) - 2.5,
        xp.log(legs.way_s + 30) - 6,
        legs.ahead,
        legs.downstream,
        2 * legs.by_wall - 1,
        3 * legs.home_share - 1,
        1.0 * (xp.arange(LEGS) == 0),
    )
    return xp.stack(rows, axis=1)
