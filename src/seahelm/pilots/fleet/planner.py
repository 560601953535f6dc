"""The scripted pilot for fleets: it takes the course that adds most to what the team will know.

A plan is a turn, and then a share of full speed on that heading. It is judged at three horizons,
with the targets and the teammates' announced plans carried on to each. Every vehicle answers the
others' plans in its turn, so targets are shared out, and formations arise, with no leader.
"""

from dataclasses import dataclass
from typing import Any

from seahelm.core.arrays import Array, Mask, Scalar, Vector, column, mapped, namespace, unrolled_sum
from seahelm.core.plane import dot, length, unit
from seahelm.core.speedups import materialise
from seahelm.models.motion import passage
from seahelm.pilots.fleet.interface import ByTarget, FleetDecision, FleetInput
from seahelm.pilots.fleet.outlook import Outlook
from seahelm.pilots.fleet.tuning import TUNED, Tuning
from seahelm.pilots.interface import Pilot, PilotInput

_TURNS_RAD = (0.0, -0.2, 0.2, -0.5, 0.5, -0.9, 0.9, -1.4, 1.4, -2.0, 2.0, -2.7, 2.7)
_SPEED_SHARES = (0.2, 0.6, 1.0)


@dataclass(frozen=True)
class Planner:
    """A vehicle that is alone with a target is steered by `solo`.

    The axes of the plans are turn, speed, horizon, and then target or teammate.
    """

    solo: Pilot
    tuning: Tuning = TUNED

    def decide(self, view: FleetInput, memory: Any = None) -> FleetDecision:
        tuned, own, runs_m = self.tuning, view.own, self._runs_m(view)
        xp, times_s = namespace(runs_m), runs_m / own.mission.speed_mps
        outlook = Outlook.of(view, tuned, runs_m[:, None])
        turns_rad = column(_TURNS_RAD, runs_m[None])
        places_m = _places_m(own, turns_rad, runs_m)

        weights = column([tuned.near_weight, 1.0, tuned.far_weight], view.targets.depth_m)
        gains = outlook.gains(view.targets, tuned, places_m[:, :, :, :, None])
        gains = materialise(
            unrolled_sum(weights / weights.sum() * view.wanted * materialise(gains), 2)
        )
        crowding = tuned.crowding_cost * self._crowding(view, places_m, times_s)
        costs = tuned.turn_cost * abs(turns_rad[:, :, 0]) + crowding - unrolled_sum(gains, 2)
        ends_m = places_m[:, :, :, -1, None]
        costs = costs - outlook.errand(view, tuned, ends_m) + outlook.straying(view, tuned, ends_m)
        best = xp.argmin(xp.reshape(costs, (-1, *costs.shape[2:])), axis=0)

        def of_best(values: Array) -> Array:
            rows = xp.reshape(values, (-1, *values.shape[2:]))
            return xp.take_along_axis(rows, best[None, None], axis=0)[0]

        turn_rad = xp.asarray(_TURNS_RAD, dtype=runs_m.dtype)[best // len(_SPEED_SHARES)]
        gains, end_m = of_best(gains), of_best(xp.moveaxis(places_m[:, :, :, -1], 0, 2))
        focus = xp.argmax(xp.where(view.wanted, gains, -1.0), axis=0)
        followed = mapped(materialise, view.of(focus))
        unshared = xp.take_along_axis(outlook.unheard.min(axis=0), focus[None], axis=0)[0] > 0.5
        alone = unshared & self._has_no_other(view, followed, gains)
        solo_rad, memory = self.solo.decide(followed, memory)
        velocity_mps = (end_m - own.pose.position_m) / times_s[-1]
        return FleetDecision(
            xp.where(alone, solo_rad, turn_rad), velocity_mps, gains, alone, memory
        )

    def _runs_m(self, view: FleetInput) -> Array:
        """How far the vehicle runs to each horizon."""
        lengths, shares = view.targets.lengths, view.wanted / view.wanted.sum(axis=0)
        xp, tuned = namespace(shares), self.tuning
        near_m = tuned.near_units * (shares * lengths.unit_m).sum(axis=0)
        far_m = xp.maximum(tuned.far_reaches * (shares * lengths.reach_m).sum(axis=0), 2 * near_m)
        return materialise(xp.stack([near_m, xp.sqrt(near_m * far_m), far_m]))

    def _crowding(self, view: FleetInput, places_m: Vector, times_s: Array) -> Scalar:
        """Over the two nearer horizons."""
        mates, xp = view.teammates, namespace(places_m)
        mates_m = mates.position_m[:, None] + mates.velocity_mps[:, None] * times_s[:2, None]
        offset_m = places_m[:, :, :, :2, None] - mates_m[:, None, None]
        radius_m = view.targets.mission.turn_radius_m[0]
        room_m = self.tuning.crowding_radii * radius_m + 3 * view.separation_m
        inside = xp.maximum(1 - dot(offset_m, offset_m) / room_m**2, 0.0)
        return unrolled_sum(unrolled_sum(materialise(mates.presence * inside**2), 2), 2)

    def _has_no_other(self, view: FleetInput, followed: PilotInput, gains: ByTarget) -> Mask:
        """A moored target must not keep the vehicle from the rest."""
        distance_m = length(followed.belief.position_m - followed.pose.position_m)
        return (
            (gains.sum(axis=0) - gains.max(axis=0) < self.tuning.alone_gain)
            & ((followed.mission.target_speed_mps > 0) | (view.wanted.sum(axis=0) == 1))
            & (distance_m < followed.lengths.reach_m / 2)
        )


def _places_m(own: PilotInput, turns_rad: Array, runs_m: Array) -> Vector:
    """Where each plan leads. The run to the nearest horizon is always at full speed."""
    (position_m, yaw_rad), mission = own.pose, own.mission
    drifted_m = position_m[:, None] + own.current_mps[:, None] * runs_m / mission.speed_mps
    turned_m = passage(yaw_rad + 0 * turns_rad, turns_rad, runs_m[0], mission.turn_radius_m)
    onward_m = column(_SPEED_SHARES, runs_m) * (runs_m - runs_m[0]) * unit(yaw_rad + turns_rad)
    return materialise(drifted_m[:, None, None] + materialise(turned_m) + onward_m)
