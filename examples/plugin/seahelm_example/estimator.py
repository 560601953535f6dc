"""An estimator for a still target at a stated depth."""

from typing import NamedTuple

from seahelm.core.arrays import Array, Scalar, choose, column, namespace, outer
from seahelm.core.plane import unit
from seahelm.estimation.filters import Belief
from seahelm.models.acoustics import slant_m

POINTS = 360


class Ring(NamedTuple):
    points_m: Array
    cost: Array
    depth_m: Scalar
    pings: Scalar


class PointMass:
    """Spreads points round the circle that the first range allows, and weighs them by the rest."""

    draws_shape = (0,)

    def start(self, mission):
        xp, zero = namespace(mission.speed_mps), 0 * mission.speed_mps
        bearings_rad = column(xp.arange(POINTS) * 2 * xp.pi / POINTS, zero) + zero
        return Ring(unit(bearings_rad), 0 * bearings_rad, mission.target_depth_m, zero)

    def predict(self, state, mission, elapsed_s):
        return state

    def correct(self, state, mission, ping, draws):
        xp, vehicle_m = namespace(state.cost), ping.position_m[:, None]
        down_m = state.depth_m - ping.depth_m
        placed_m = vehicle_m + state.points_m * xp.sqrt(abs(ping.range_m**2 - down_m**2))
        points_m = xp.where(state.pings == 0, placed_m, state.points_m)
        residual_m = ping.range_m - slant_m(points_m - vehicle_m, down_m)
        cost = state.cost + (residual_m / (mission.range_noise_m + 0.05 * ping.range_m)) ** 2 / 2
        after = Ring(points_m, cost - cost.min(axis=0), state.depth_m, state.pings + 1)
        return choose(ping.heard, after, state), ping.heard

    def belief(self, state):
        xp, zero = namespace(state.cost), 0 * state.depth_m
        weights = xp.exp(-state.cost) / xp.exp(-state.cost).sum(axis=0)
        states = xp.concat([state.points_m, 0 * state.points_m])  # with no velocity
        mean = (weights * states).sum(axis=1)
        deviation = states - mean[:, None]
        covariance = outer(weights * deviation, deviation).sum(axis=2)
        return Belief(mean[:2], mean[2:], covariance, state.depth_m, zero + 1, zero)
