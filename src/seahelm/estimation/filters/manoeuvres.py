"""The ways a target may move, and how each carries a Gaussian forward in time.

Animals and vehicles hold their speed and change their course, so a turning target's velocity
diffuses round a circle rather than in every direction. That leaves one unknown a ping, not two.
"""

from typing import NamedTuple

from seahelm.core.arrays import Array, Scalar, column, namespace, outer
from seahelm.estimation.filters.gaussians import (
    DEPTH,
    EAST,
    NORTH,
    STRETCH,
    VELOCITY,
    Gaussians,
    diagonal,
    sandwich,
)
from seahelm.models.mission import Mission


class Manoeuvre(NamedTuple):
    moves: float
    """1, or 0 for a target at rest."""
    wander_rad2ps: float
    """The growth of its course's variance."""
    renewal_hz: float
    """The rate at which it forgets its velocity altogether."""
    prior: float


MANOEUVRES = (
    Manoeuvre(moves=0, wander_rad2ps=0, renewal_hz=0, prior=0.2),  # still
    Manoeuvre(moves=1, wander_rad2ps=0, renewal_hz=0, prior=0.25),  # straight
    Manoeuvre(moves=1, wander_rad2ps=4e-5, renewal_hz=4e-7, prior=0.15),  # 20 degrees in an hour
    Manoeuvre(moves=1, wander_rad2ps=2.5e-4, renewal_hz=2.5e-6, prior=0.2),  # in 8 minutes
    Manoeuvre(moves=1, wander_rad2ps=1.5e-3, renewal_hz=1.5e-5, prior=0.15),  # in 80 seconds
    Manoeuvre(moves=1, wander_rad2ps=0, renewal_hz=2e-3, prior=0.05),  # stopping and starting
)

VELOCITY_SD_SHARE = 0.55
"""Each component's prior standard deviation, as a share of the most the target can move."""

# Nothing is quite constant at sea: moorings sway, and the water warms. Without these the ellipse
# would shrink for ever. Each is a standard deviation after one hour.
SWAY_NOISE_SHARE = 0.02
STRETCH_DRIFT = 1e-4
DEPTH_DRIFT_M = 0.03


def velocity_variance(mission: Mission) -> Scalar:
    return (VELOCITY_SD_SHARE * mission.target_speed_mps) ** 2


def table(like: Scalar) -> Manoeuvre:
    """`MANOEUVRES` as arrays that broadcast over (manoeuvre, hypothesis, *batch)."""
    return Manoeuvre(*(column(field, like[None]) for field in zip(*MANOEUVRES, strict=True)))


def carry_forward(gaussians: Gaussians, mission: Mission, elapsed_s: Scalar) -> Gaussians:
    """Predict Gaussians of shape (manoeuvre, hypothesis, *batch), for any length of silence."""
    xp = namespace(gaussians.mean)
    manoeuvre = table(mission.speed_mps)
    decay = (manoeuvre.wander_rad2ps / 2 + manoeuvre.renewal_hz) * elapsed_s + 1e-12
    kept = manoeuvre.moves * xp.exp(-decay)
    coasting_s = manoeuvre.moves * elapsed_s * -xp.expm1(-decay) / decay

    def transition(rows: Array) -> Array:
        return xp.concat([rows[:2] + coasting_s * rows[2:4], kept * rows[2:4], rows[4:]])

    # Rounding leaves an antisymmetric part that no range corrects, and in float32 it takes over.
    covariance = (gaussians.covariance + gaussians.covariance.swapaxes(0, 1)) / 2
    covariance = sandwich(transition, covariance)

    # An integrated Ornstein-Uhlenbeck process. The position term is right in both limits.
    kick = _velocity_noise(gaussians, mission, manoeuvre, elapsed_s)
    position_m2 = kick * (elapsed_s**2 / (3 + decay / 2))
    shared = kick * (coasting_s / (1 + kept))
    nothing = xp.zeros_like(kick)
    rows = [position_m2, shared, nothing], [shared, kick, nothing], [nothing] * 3
    noise = xp.concat([xp.concat(row, axis=1) for row in rows])
    return Gaussians(transition(gaussians.mean), covariance + noise + _drift(mission, elapsed_s))


def _velocity_noise(
    gaussians: Gaussians, mission: Mission, manoeuvre: Manoeuvre, elapsed_s: Scalar
) -> Array:
    """The covariance that a random turn, and then a partial renewal, add to the velocity."""
    xp = namespace(gaussians.mean)
    velocity = gaussians.mean[VELOCITY]
    moment = gaussians.covariance[VELOCITY, VELOCITY] + outer(velocity, velocity)
    turned = -xp.expm1(-manoeuvre.wander_rad2ps * elapsed_s)
    renewed = -xp.expm1(-2 * manoeuvre.renewal_hz * elapsed_s)
    along = (1 - renewed) * turned**2 / 2
    across = (1 - renewed) * turned * (1 - turned / 2)
    # Turning a 2 by 2 matrix through a right angle gives its trace less itself.
    isotropic = across * (moment[0, 0] + moment[1, 1]) + renewed * velocity_variance(mission)
    return (along - across) * moment + column(xp.eye(2), isotropic) * isotropic


def _drift(mission: Mission, elapsed_s: Scalar) -> Array:
    hours = elapsed_s / 3600
    return (
        diagonal((SWAY_NOISE_SHARE * mission.range_noise_m) ** 2 * hours, EAST, NORTH)
        + diagonal(STRETCH_DRIFT**2 * hours, STRETCH)
        + diagonal(DEPTH_DRIFT_M**2 * hours, DEPTH)
    )[:, :, None, None]
