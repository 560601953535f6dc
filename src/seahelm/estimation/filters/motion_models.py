"""The ways a target may move, and the prediction step of each.

Animals and vehicles hold their speed and change their course, so a turning target's velocity
diffuses round a circle rather than in every direction. That leaves one unknown a ping, not two.
"""

from typing import NamedTuple

from seahelm.core.arrays import Array, Scalar, column, namespace, outer
from seahelm.estimation.filters.gaussians import (
    CONSTANTS,
    DEPTH,
    EAST,
    NORTH,
    POSITION,
    RANGE_SCALE,
    VELOCITY,
    Gaussians,
    congruence,
    diagonal,
)
from seahelm.models.mission import Mission


class MotionModel(NamedTuple):
    moves: float
    """1, or 0 for a target at rest."""
    wander_rad2ps: float
    """The growth of its course's variance."""
    renewal_hz: float
    """The rate at which it forgets its velocity altogether."""
    prior: float


MOTION_MODELS = (
    MotionModel(moves=0, wander_rad2ps=0, renewal_hz=0, prior=0.2),  # still
    MotionModel(moves=1, wander_rad2ps=0, renewal_hz=0, prior=0.25),  # straight
    MotionModel(moves=1, wander_rad2ps=4e-5, renewal_hz=4e-7, prior=0.15),  # 20 degrees in an hour
    MotionModel(moves=1, wander_rad2ps=2.5e-4, renewal_hz=2.5e-6, prior=0.2),  # in 8 minutes
    MotionModel(moves=1, wander_rad2ps=1.5e-3, renewal_hz=1.5e-5, prior=0.15),  # in 80 seconds
    MotionModel(moves=1, wander_rad2ps=0, renewal_hz=2e-3, prior=0.05),  # stopping and starting
)

VELOCITY_SD_SHARE = 0.55
"""Each component's prior standard deviation, as a share of the most the target can move."""

# Nothing is quite constant at sea: moorings sway, and the water warms. Without these the ellipse
# would shrink for ever. Each is a standard deviation after one hour.
SWAY_NOISE_SHARE = 0.02
RANGE_SCALE_DRIFT = 1e-4
DEPTH_DRIFT_M = 0.03


def velocity_variance(mission: Mission) -> Scalar:
    return (VELOCITY_SD_SHARE * mission.target_speed_mps) ** 2


def model_table(like: Scalar) -> MotionModel:
    """`MOTION_MODELS` as arrays that broadcast over (model, hypothesis, *batch)."""
    return MotionModel(*(column(field, like[None]) for field in zip(*MOTION_MODELS, strict=True)))


def predict(gaussians: Gaussians, mission: Mission, elapsed_s: Scalar) -> Gaussians:
    """Predict Gaussians of shape (model, hypothesis, *batch), for any length of silence."""
    xp = namespace(gaussians.mean)
    model = model_table(mission.speed_mps)
    exponent = (model.wander_rad2ps / 2 + model.renewal_hz) * elapsed_s + 1e-12
    decay = model.moves * xp.exp(-exponent)
    coasting_s = model.moves * elapsed_s * -xp.expm1(-exponent) / exponent

    def transition(rows: Array) -> Array:
        moved = rows[POSITION] + coasting_s * rows[VELOCITY]
        return xp.concat([moved, decay * rows[VELOCITY], rows[CONSTANTS]])

    # Rounding leaves an antisymmetric part that no range corrects, and in float32 it takes over.
    covariance = (gaussians.covariance + gaussians.covariance.swapaxes(0, 1)) / 2
    covariance = congruence(transition, covariance)

    # An integrated Ornstein-Uhlenbeck process. The position term is right in both limits.
    velocity_noise = _velocity_noise(gaussians, mission, model, elapsed_s)
    position_m2 = velocity_noise * (elapsed_s**2 / (3 + exponent / 2))
    shared = velocity_noise * (coasting_s / (1 + decay))
    nothing = xp.zeros_like(velocity_noise)
    rows = [position_m2, shared, nothing], [shared, velocity_noise, nothing], [nothing] * 3
    noise = xp.concat([xp.concat(row, axis=1) for row in rows])
    return Gaussians(
        transition(gaussians.mean), covariance + noise + _slow_noise(mission, elapsed_s)
    )


def _velocity_noise(
    gaussians: Gaussians, mission: Mission, model: MotionModel, elapsed_s: Scalar
) -> Array:
    """The covariance that a random turn, and then a partial renewal, add to the velocity."""
    xp = namespace(gaussians.mean)
    velocity = gaussians.mean[VELOCITY]
    moment = gaussians.covariance[VELOCITY, VELOCITY] + outer(velocity, velocity)
    turned = -xp.expm1(-model.wander_rad2ps * elapsed_s)
    renewed = -xp.expm1(-2 * model.renewal_hz * elapsed_s)
    along = (1 - renewed) * turned**2 / 2
    across = (1 - renewed) * turned * (1 - turned / 2)
    # Turning a 2 by 2 matrix through a right angle gives its trace less itself.
    isotropic = across * (moment[0, 0] + moment[1, 1]) + renewed * velocity_variance(mission)
    return (along - across) * moment + column(xp.eye(2), isotropic) * isotropic


def _slow_noise(mission: Mission, elapsed_s: Scalar) -> Array:
    hours = elapsed_s / 3600
    return (
        diagonal((SWAY_NOISE_SHARE * mission.range_noise_m) ** 2 * hours, EAST, NORTH)
        + diagonal(RANGE_SCALE_DRIFT**2 * hours, RANGE_SCALE)
        + diagonal(DEPTH_DRIFT_M**2 * hours, DEPTH)
    )[:, :, None, None]
