"""The Kalman update for one range, r = range_scale x slant distance + noise.

What ranges leave open is an arc about the vehicle, not a straight line. A plain extended filter
slides its mean off that arc, sees each new range from a slightly different angle, and takes the
difference for information. So here a correction moves the mean along the arc and turns the
covariance with it, which amounts to updating in polar coordinates about the vehicle.
"""

from typing import Annotated, NamedTuple

from seahelm.core.arrays import Array, column, namespace, outer
from seahelm.core.plane import cross, dot, to_port, vector
from seahelm.estimation.filters.gaussians import (
    DEPTH,
    EAST,
    NORTH,
    POSITION,
    RANGE_SCALE,
    Gaussians,
    congruence,
    diagonal,
)
from seahelm.estimation.filters.interface import Ping
from seahelm.models import acoustics

CURVATURE_SHARE = 0.02
"""How much of the second-order variance is left once the update follows the arc."""

FORGETTING = 0.4
"""Earlier ranges were linearised about the old mean, so a step away from it weakens them."""


class MeasurementPrediction(NamedTuple):
    """The range that each Gaussian expects, before the modem's noise."""

    range_m: Array
    variance_m2: Array
    cross_covariance: Annotated[Array, "state *components *batch"]
    offset_m: Annotated[Array, "east_north *components *batch"]


def predict_measurement(gaussians: Gaussians, ping: Ping) -> MeasurementPrediction:
    mean, covariance = gaussians
    offset_m = vector(mean[EAST] - ping.position_m[0], mean[NORTH] - ping.position_m[1])
    down_m, range_scale = mean[DEPTH] - ping.depth_m, mean[RANGE_SCALE]
    slant_m = acoustics.slant_m(offset_m, down_m, floor_m2=1e-6)
    sight, dip = offset_m / slant_m, down_m / slant_m

    def along_gradient(rows: Array) -> Array:
        return range_scale * (dot(rows, sight) + rows[DEPTH] * dip) + slant_m * rows[RANGE_SCALE]

    cross_covariance = along_gradient(covariance)
    along_m2 = dot(dot(covariance[POSITION, POSITION], sight), sight)
    across_m2 = abs(gaussians.position_variance_m2 - along_m2)
    curvature_m2 = across_m2**2 / (2 * (slant_m**2 + across_m2))
    variance_m2 = abs(along_gradient(cross_covariance)) + CURVATURE_SHARE * curvature_m2
    return MeasurementPrediction(range_scale * slant_m, variance_m2, cross_covariance, offset_m)


def kalman_update(
    gaussians: Gaussians,
    predicted: MeasurementPrediction,
    sd_m: Array,
    innovation: Array,
    direct_probability: Array,
) -> Gaussians:
    """The moments of a linear update that applies only with `direct_probability`.

    `innovation` is normalised: in units of its standard deviation, `sd_m`.
    """
    gain = predicted.cross_covariance / sd_m
    shrink = direct_probability * (1 - (1 - direct_probability) * innovation**2)
    return Gaussians(
        gaussians.mean + direct_probability * innovation * gain,
        gaussians.covariance - shrink * outer(gain, gain),
    )


def follow_arc(before: Gaussians, after: Gaussians, predicted: MeasurementPrediction) -> Gaussians:
    """Redo a linear update's sideways step as a turn about the vehicle."""
    xp, offset_m = namespace(after.mean), predicted.offset_m
    step = after.mean - before.mean
    # Where the Gaussian covers the vehicle there is no arc, and the turn fades out.
    lever_m2 = dot(offset_m, offset_m) + 0.1 * before.position_variance_m2 + 1e-12
    turn_rad = cross(offset_m, step) / lever_m2
    # Cayley's rotation: exact in length, and right in angle to second order.
    cos, sin = (4 - turn_rad**2) / (4 + turn_rad**2), 4 * turn_rad / (4 + turn_rad**2)

    def turned(pair: Array) -> Array:
        return cos * pair + sin * to_port(pair)

    def turned_state(rows: Array) -> Array:
        """Turns position and velocity, and leaves the third pair, range scale and depth, alone."""
        pairs = rows.reshape(3, 2, *rows.shape[1:])
        own = 1 + column([[[1]], [[1]], [[0]]], cos) * (cos - 1)
        other = column([[[-1], [1]], [[-1], [1]], [[0], [0]]], sin) * sin
        return (own * pairs + other * pairs[:, ::-1]).reshape(rows.shape)

    moved_m = turned(offset_m + step[POSITION] - turn_rad * to_port(offset_m)) - offset_m
    slack_m2 = (
        FORGETTING
        * (dot(step, step) + step[DEPTH] ** 2)
        * abs(after.position_variance_m2)
        / (predicted.range_m**2 + before.position_variance_m2)
    )
    return Gaussians(
        xp.concat([before.mean[POSITION] + moved_m, after.mean[2:]]),
        congruence(turned_state, after.covariance) + diagonal(slack_m2, EAST, NORTH, DEPTH),
    )
