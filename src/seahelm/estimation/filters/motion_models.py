"""The ways a target may move, and the prediction step of each.

Animals and vehicles hold their speed and change their course, so a turning target's velocity
diffuses round a circle rather than in every direction. That leaves one unknown a ping, not two.
"""

from typing import NamedTuple

from seahelm.core.arrays import Array, Mask, Scalar, namespace, outer, table
from seahelm.core.plane import dot, to_port
from seahelm.core.speedups import materialise
from seahelm.estimation.filters.course import Course
from seahelm.estimation.filters.gaussians import HALF, OWN_STATES, Gaussians, congruence, diagonal
from seahelm.estimation.filters.interface import Belief


class MotionModel(NamedTuple):
    moves: float
    """1, or 0 for a target at rest."""
    wander_rad2ps: float
    """The growth of its course's variance."""
    renewal_hz: float
    """The rate at which it forgets its velocity altogether."""
    prior: float
    dives: float = 0
    """1 for a target that changes its depth."""
    by_course: float = 1
    """1 if it may be filtered by speed and `Course`, or else 0."""


MOTION_MODELS = (
    MotionModel(moves=0, wander_rad2ps=0, renewal_hz=0, prior=0.2),  # still
    MotionModel(moves=1, wander_rad2ps=0, renewal_hz=0, prior=0.25),  # straight
    MotionModel(moves=1, wander_rad2ps=4e-5, renewal_hz=4e-7, prior=0.15),  # 20 degrees in an hour
    MotionModel(moves=1, wander_rad2ps=3e-4, renewal_hz=5e-8, prior=0.15),  # in 7 minutes
    MotionModel(moves=1, wander_rad2ps=3e-4, renewal_hz=4e-5, prior=0.1),  # at a changing speed
    MotionModel(moves=1, wander_rad2ps=1.5e-3, renewal_hz=1.5e-5, prior=0.15),  # in 80 seconds
    MotionModel(moves=1, wander_rad2ps=0, renewal_hz=2e-3, prior=0.05),  # stopping and starting
    MotionModel(moves=1, wander_rad2ps=4e-4, renewal_hz=4e-6, prior=0.4, dives=1),
)
_MODEL_FIELDS = tuple(zip(*MOTION_MODELS, strict=True))
_SECOND = slice(HALF, OWN_STATES)

LAG_SDS = 2.0
"""The error in the headway that a doubtful course loses, over its mean. It lasts several pings."""

VELOCITY_SD_SHARE = 0.55
"""Each component's prior standard deviation, as a share of the most the target can move."""

# Nothing is quite constant at sea: moorings sway, and the water warms. Without these the ellipse
# would shrink for ever. Each is a standard deviation after one hour.
SWAY_NOISE_SHARE = 0.02
RANGE_SCALE_DRIFT = 1e-4
DEPTH_DRIFT_M = 0.03

CLIMB_SHARE, FASTEST_CLIMB_MPS, CLIMB_MEMORY_S = 0.17, 0.2, 800.0
"""The standard deviation of a dive's rate is a share of the most that the target can move."""

FIX_WANDER_SHARE, FIX_WANDER_S = 0.8, 400.0
"""The part of the fixes' slow error that changes within a mission, and in how long."""


def velocity_variance(fastest_mps: Scalar) -> Scalar:
    return (VELOCITY_SD_SHARE * fastest_mps) ** 2


def sinking_variance(fastest_mps: Scalar) -> Scalar:
    return namespace(fastest_mps).minimum(CLIMB_SHARE * fastest_mps, FASTEST_CLIMB_MPS) ** 2


def model_table(like: Scalar) -> MotionModel:
    """`MOTION_MODELS` as arrays that broadcast over (model, hypothesis, *batch)."""
    return MotionModel(*table(_MODEL_FIELDS, like[None]))


def predict(
    gaussians: Gaussians,
    model: MotionModel,
    fastest_mps: Scalar,
    noise_m: Scalar,
    fixes_wander: Mask,
    elapsed_s: Scalar,
) -> Gaussians:
    """Predict Gaussians of shape (model, hypothesis, *batch), for any length of silence.

    Each state of the second half is an Ornstein-Uhlenbeck process, which its partner in the first
    half integrates, if it is a velocity that the model has. Any further states stay as they are.
    """
    xp, (mean, covariance) = namespace(gaussians.mean), gaussians
    zero = xp.zeros_like(mean[0])

    def half(level: Scalar, vertical: Scalar, fourth: Scalar, fifth: Scalar) -> Array:
        return materialise(
            xp.asarray([part + zero for part in (level, level, vertical, fourth, fifth)])
        )

    course = Course.of(gaussians, model.by_course * model.wander_rad2ps, elapsed_s)
    forgetting_hz = (1 - course.known) * model.wander_rad2ps / 2 + model.renewal_hz
    rates_hz = half(forgetting_hz, 1 / CLIMB_MEMORY_S, *[fixes_wander / FIX_WANDER_S] * 2)
    # Off its mean course to either side, a target makes less headway along it.
    lag_share = course.known * course.variance_rad2 / 2
    drives = half(model.moves * (1 - lag_share), model.dives, 0, 0)
    exponent = rates_hz * elapsed_s + 1e-12
    decay = half(model.moves, 1, 1, 1) * xp.exp(-exponent)
    coasting_s = drives * elapsed_s * -xp.expm1(-exponent) / exponent

    renewed = -xp.expm1(-2 * exponent) * half(0, sinking_variance(fastest_mps), 1, 1)
    noise = materialise(
        _turning_noise(gaussians, fastest_mps, model, course, elapsed_s) + diagonal(renewed)
    )
    drift = half((SWAY_NOISE_SHARE * noise_m) ** 2, DEPTH_DRIFT_M**2, RANGE_SCALE_DRIFT**2, 0)
    # The integral's variance is right both for short and for long silences.
    integrated = drives * elapsed_s**2 / (3 + exponent / 2) * noise
    lag_m = half(LAG_SDS * lag_share * elapsed_s, 0, 0, 0) * mean[_SECOND]
    integrated = integrated + diagonal(drift * elapsed_s / 3600) + outer(lag_m, lag_m)

    # The lower left block is made from the upper right, as rounding would part them in float32.
    first, mixed = covariance[:HALF, :HALF], covariance[:HALF, _SECOND]
    second = _symmetric(covariance[_SECOND, _SECOND])
    pushed = coasting_s[:, None] * second
    first = _symmetric(first + (2 * mixed + pushed) * coasting_s) + integrated
    mixed = (mixed + pushed) * decay + coasting_s / (1 + decay) * noise
    second = second * outer(decay, decay) + noise
    first, mixed, second = map(materialise, (first, mixed, second))
    blocks = [first, mixed], [mixed.swapaxes(0, 1), second]
    own = xp.concat([xp.concat(row, axis=1) for row in blocks])

    def moved(rows: Array, coasting_s: Array, decay: Array) -> Array:
        rates = rows[_SECOND]
        return xp.concat([rows[:HALF] + coasting_s * rates, decay * rates, rows[OWN_STATES:]])

    if len(mean) > OWN_STATES:
        further = moved(covariance[:, OWN_STATES:], coasting_s[:, None], decay[:, None])
        own = xp.concat([xp.concat([own, further[:OWN_STATES].swapaxes(0, 1)]), further], axis=1)
    return Gaussians(moved(mean, coasting_s, decay), own)


def coast(belief: Belief, elapsed_s: Scalar) -> Belief:
    """A belief a short time later, for far less work than `predict`."""
    xp, across_mps = namespace(belief.position_m), to_port(belief.velocity_mps)

    def transition(rows: Array) -> Array:
        return xp.concat([rows[:2] + elapsed_s * rows[2:], rows[2:]])

    swerve = xp.concat([elapsed_s / 2 * across_mps, across_mps])
    noise = belief.wander_rad2ps * elapsed_s * outer(swerve, swerve)
    return belief._replace(
        position_m=belief.position_m + elapsed_s * belief.velocity_mps,
        covariance=congruence(transition, belief.covariance) + noise,
    )


def coasting_variance_m2(belief: Belief, elapsed_s: Scalar) -> Scalar:
    """What doubt about the velocity, and turning, add to the position's variance, in all."""
    swerving_m2ps3 = belief.wander_rad2ps * dot(belief.velocity_mps, belief.velocity_mps)
    velocity_m2ps2 = belief.covariance[2, 2] + belief.covariance[3, 3]
    return (velocity_m2ps2 + swerving_m2ps3 * elapsed_s / 3) * elapsed_s**2


def _symmetric(matrix: Array) -> Array:
    return (matrix + matrix.swapaxes(0, 1)) / 2


def _turning_noise(
    gaussians: Gaussians, fastest_mps: Scalar, model: MotionModel, course: Course, elapsed_s: Scalar
) -> Array:
    """The covariance that a random turn, and then a partial renewal, add to the second half."""
    xp, (mean, covariance) = namespace(gaussians.mean), gaussians
    spread = (1 - course.known) * _symmetric(covariance[_SECOND, _SECOND])
    moment = spread + outer(mean[_SECOND], mean[_SECOND])
    turned = -xp.expm1(-model.wander_rad2ps * elapsed_s)
    renewed = -xp.expm1(-2 * model.renewal_hz * elapsed_s)
    along = (1 - renewed) * (1 - course.known) * turned**2 / 2
    across = (1 - renewed) * turned * (1 - turned / 2)
    # Turning a 2 by 2 matrix through a right angle gives its trace less itself.
    isotropic = across * (moment[0, 0] + moment[1, 1]) + renewed * velocity_variance(fastest_mps)
    level = table((1, 1, 0, 0, 0), isotropic)
    return outer(level, level) * (along - across) * moment + diagonal(level * isotropic)
