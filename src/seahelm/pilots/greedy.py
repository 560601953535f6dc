"""Try a fan of short plans on the belief, and start on the one that would teach the most."""

from dataclasses import dataclass
from itertools import product

from seahelm.core.arrays import TINY, Array, Scalar, column, namespace, outer
from seahelm.core.plane import dot, length
from seahelm.estimation.filters.motion_models import coast
from seahelm.models.acoustics import slant_m
from seahelm.models.motion import passage
from seahelm.pilots.interface import Decision, PilotInput, turn_limit_rad

# A plan is one turn, then another repeated, each as a share of the sharpest.
_FIRST_TURNS, _LATER_TURNS = zip(
    *product((-1, -0.5, -0.2, 0, 0.2, 0.5, 1), (-0.8, 0, 0.8)), strict=True
)


@dataclass(frozen=True)
class Greedy:
    """A plan costs the log of the position's variance along it, which is information lost.

    Information alone is short-sighted: it circles at whatever distance it finds itself. So distance
    from a useful radius costs too.
    """

    legs: int = 3
    leg_units: float = 0.54
    distance_cost: float = 0.79
    moored_units: float = 0.52
    moving_units: float = 0.34

    def decide(self, view: PilotInput, memory: None = None) -> Decision:
        mission, belief, lengths = view.mission, view.belief, view.lengths
        xp = namespace(mission.speed_mps)
        leg_m = xp.maximum(lengths.stride_m, self.leg_units * mission.turn_radius_m)
        leg_m = xp.maximum(leg_m, 0.2 * self.leg_units * lengths.unit_m)
        leg_s, limit_rad = leg_m / mission.speed_mps, turn_limit_rad(mission, leg_m)
        first_rad = column(_FIRST_TURNS, limit_rad) * limit_rad
        later_rad = column(_LATER_TURNS, limit_rad) * limit_rad
        noise_m2 = view.range_noise_m**2 * lengths.stride_m / leg_m
        units = xp.where(mission.target_speed_mps > 0, self.moving_units, self.moored_units)
        useful_m = xp.minimum(units * lengths.unit_m, 0.6 * lengths.reach_m)

        offset_m = (belief.position_m - view.pose.position_m)[:, None]
        drift_m = ((belief.velocity_mps - view.current_mps) * leg_s)[:, None]
        covariance, yaw_rad, cost = belief.covariance[:, :, None], view.pose.yaw_rad[None], 0.0
        planned = belief._replace(position_m=offset_m, velocity_mps=belief.velocity_mps[:, None])
        for turn_rad in [first_rad] + [later_rad] * (self.legs - 1):
            offset_m = offset_m + drift_m - passage(yaw_rad, turn_rad, leg_m, mission.turn_radius_m)
            yaw_rad = yaw_rad + turn_rad
            covariance = coast(planned._replace(covariance=covariance), leg_s).covariance
            covariance = _after_range(covariance, offset_m, lengths.vertical_m, noise_m2)
            radius_error = xp.log(length(offset_m) / useful_m + 0.1)
            variance_m2 = xp.maximum(covariance[0, 0] + covariance[1, 1], TINY)
            cost = cost + xp.log(variance_m2) + self.distance_cost * radius_error**2
            cost = cost + 10 * xp.maximum(length(offset_m) / lengths.reach_m - 0.7, 0.0)
        return Decision(xp.take_along_axis(first_rad, xp.argmin(cost, axis=0)[None], axis=0)[0])


def _after_range(covariance: Array, offset_m: Array, vertical_m: Scalar, noise_m2: Scalar) -> Array:
    xp, gradient = namespace(covariance), offset_m / slant_m(offset_m, vertical_m, TINY)
    cross = dot(covariance, gradient)
    return covariance - outer(cross, cross) / (xp.maximum(dot(cross, gradient), 0.0) + noise_m2)
