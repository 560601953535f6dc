"""One component of the mixture, for training fleets, where every vehicle filters every target.

It cannot find a target or choose a motion model, so a simulation starts it near the truth and tells
it the model. From there it predicts and corrects as the mixture's components do.
"""

from typing import NamedTuple

from seahelm.core.arrays import Mask, Scalar, Vector, mapped, namespace
from seahelm.core.speedups import materialise
from seahelm.estimation.filters import likelihoods, motion_models
from seahelm.estimation.filters.assumptions import (
    DELAY_RANGE_SHARE,
    RANGE_SCALE_SD,
    Assumptions,
    stated_depth_sd_m,
)
from seahelm.estimation.filters.gaussians import (
    DEPTH,
    POSITION,
    RANGE_SCALE,
    VELOCITY,
    Gaussians,
    calibration_part,
    congruence,
    diagonal,
    motion_part,
    state_vector,
)
from seahelm.estimation.filters.interface import Belief, Ping
from seahelm.estimation.filters.motion_models import MotionModel
from seahelm.estimation.filters.noise import FIX_NOISE_SHARE
from seahelm.estimation.filters.ranging import kalman_update, predict_measurement
from seahelm.estimation.filters.sphere import follow_sphere
from seahelm.models.mission import Mission


class Guess(NamedTuple):
    position_m: Vector
    position_sd_m: Scalar
    velocity_mps: Vector
    velocity_sd_mps: Scalar
    distance_m: Scalar


def start(mission: Mission, guess: Guess) -> Gaussians:
    """The Gaussians have no component axes."""
    zero, depth_m = 0 * guess.position_m[0], mission.target_depth_m
    mean = state_vector(
        zero, position=guess.position_m, velocity=guess.velocity_mps, depth=depth_m, range_scale=1.0
    )
    variances = state_vector(
        zero,
        position=[guess.position_sd_m**2] * 2,
        velocity=[guess.velocity_sd_mps**2] * 2,
        depth=stated_depth_sd_m(depth_m) ** 2,
        range_scale=RANGE_SCALE_SD**2,
        delay=(DELAY_RANGE_SHARE * guess.distance_m) ** 2,
    )
    return Gaussians(mean, diagonal(variances))


def predict(state: Gaussians, mission: Mission, model: MotionModel, elapsed_s: Scalar) -> Gaussians:
    mean, covariance = motion_models.predict(
        state.for_every_model().for_every_model(),
        model,
        mission.target_speed_mps,
        mission.range_noise_m,
        False,
        elapsed_s,
    )
    return Gaussians(mean[:, 0, 0], covariance[:, :, 0, 0])


def correct(
    state: Gaussians, mission: Mission, model: MotionModel, ping: Ping
) -> tuple[Gaussians, Mask]:
    """The state after a ping, and whether its range was taken for a direct path."""
    xp, never = namespace(state.mean), ping.heard & False
    zero = xp.zeros_like(mission.speed_mps)
    assumed = Assumptions(never, zero + 1, zero, mission.target_speed_mps, zero, ~never)
    predicted = mapped(materialise, predict_measurement(state, ping, assumed))
    sd_m = xp.sqrt(predicted.variance_m2 + (1 + FIX_NOISE_SHARE**2) * mission.range_noise_m**2)
    innovation = xp.where(ping.heard, ping.range_m - predicted.range_m, 0.0) / sd_m
    direct, indirect = likelihoods.of_range(innovation, sd_m, mission.max_range_m)
    direct_probability = xp.where(ping.heard, direct, 0.0) / (direct + indirect)
    linear = mapped(
        materialise, kalman_update(state, predicted, sd_m, innovation, direct_probability)
    )
    return mapped(
        materialise, follow_sphere(state, linear, predicted, False, model)
    ), direct_probability > 0.5


def belief(state: Gaussians, model: MotionModel) -> Belief:
    mean = state.mean
    return Belief(
        mean[POSITION],
        mean[VELOCITY],
        congruence(motion_part, state.covariance),
        mean[DEPTH],
        mean[RANGE_SCALE],
        model.wander_rad2ps + 2 * model.renewal_hz + 0 * mean[DEPTH],
        calibration=calibration_part(state.covariance),
    )
