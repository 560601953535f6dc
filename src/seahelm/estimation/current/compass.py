"""The error of a vehicle's compass. Pilots steer by the corrected heading, so training runs this.

    sideways speed / speed = current across the heading / speed - error

A current pushes one way whatever the heading, and the error turns with the vehicle. So a Kalman
filter can tell them apart, once the vehicle has turned. The speed along the heading is not used,
as it is seldom quite what was stated. The current has a trend, or a tide that rises while the
vehicle circles would pass for an error.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from seahelm.core.arrays import Array, Matrix, Scalar, clamp, column, namespace, outer
from seahelm.core.plane import cross, length, unit, wrap
from seahelm.models.motion import Pose, passage

# The current east and north, as shares of the vehicle's speed; their change in an hour; the error.
_PRIOR_SDS = 0.3, 0.3, 1.0, 1.0, math.radians(12)
_HOURLY_SDS = 0.1, 0.1, 0.3, 0.3, math.radians(0.5)
_SD_IN_A_MINUTE = 0.05
_TURN_DOUBT = 4.0
_SURE_RAD, _UNSURE_RAD = math.radians(2.5), math.radians(4)
_SMALLEST_RAD, _LARGEST_RAD = math.radians(2), math.radians(45)


class Compass(NamedTuple):
    """`error_rad` is what is taken off the compass's yaw: the estimate, once that is sure."""

    mean: Annotated[Array, "current_trend_and_error *batch"]
    covariance: Matrix
    error_rad: Scalar

    @classmethod
    def unchecked(cls, like: Scalar) -> "Compass":
        zero = 0 * like
        mean = column([0] * len(_PRIOR_SDS), zero) + zero
        return cls(mean, _variances(_PRIOR_SDS, zero) + zero, zero)

    def corrected(self, pose: Pose) -> Pose:
        return Pose(pose.position_m, pose.yaw_rad - self.error_rad)

    def after(
        self, before: Pose, after: Pose, elapsed_s: Scalar, speed_mps: Scalar, turn_radius_m: Scalar
    ) -> "Compass":
        """Fold in one leg sailed at `speed_mps`, between poses that are `corrected`."""
        xp, run_m = namespace(self.mean), speed_mps * elapsed_s
        turn_rad = wrap(after.yaw_rad - before.yaw_rad)
        reckoned_m = passage(before.yaw_rad, turn_rad, run_m, turn_radius_m)
        ahead = reckoned_m / (length(reckoned_m) + 1e-9)
        sideways = cross(ahead, after.position_m - before.position_m) / (run_m + 1e-9)
        # It may have turned steadily, and not at once.
        doubt = _TURN_DOUBT * cross(ahead, unit(before.yaw_rad + turn_rad / 2))
        noise = _SD_IN_A_MINUTE**2 * 60 / elapsed_s + doubt**2

        zero, hours = 0 * sideways, elapsed_s / 3600
        row = xp.asarray([-ahead[1], ahead[0], zero, zero, zero - 1])
        mean = _later(self.mean, hours)
        covariance = _later(_later(self.covariance, hours).swapaxes(0, 1), hours)
        covariance += _variances(_HOURLY_SDS, sideways) * hours
        shared = (covariance * row).sum(axis=1)
        variance = (shared * row).sum(axis=0) + noise
        innovation = clamp(sideways, -1.0, 1.0) - self.error_rad - (row * mean).sum(axis=0)
        mean = mean + shared / variance * innovation
        covariance = covariance - outer(shared, shared) / variance

        sure = clamp((_UNSURE_RAD - covariance[4, 4] ** 0.5) / (_UNSURE_RAD - _SURE_RAD), 0.0, 1.0)
        worthwhile = clamp(abs(mean[4]) / _SMALLEST_RAD - 1, 0.0, 1.0)
        error_rad = sure * worthwhile * clamp(mean[4], -_LARGEST_RAD, _LARGEST_RAD)
        return Compass(mean, covariance, error_rad)


def _later(states: Array, hours: Scalar) -> Array:
    """With the current moved on by its trend, along the first axis."""
    return namespace(states).concatenate([states[:2] + hours * states[2:4], states[2:]])


def _variances(sds: tuple[float, ...], like: Scalar) -> Matrix:
    return column(np.diag(np.square(sds)), like)
