"""The paper's particle filter, over position and velocity."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from seahelm.core.arrays import TINY, Array, Mask, Scalar, choose, column, namespace, outer
from seahelm.core.plane import angle, length
from seahelm.estimation.filters.assumptions import RANGE_SCALE_SD, first_depth_m
from seahelm.estimation.filters.interface import Belief, Ping
from seahelm.estimation.filters.motion_models import VELOCITY_SD_SHARE
from seahelm.models.acoustics import slant_m
from seahelm.models.mission import Mission

REPLACED_SHARE = 0.07
REPLACEMENT_WEIGHT = 1e-4
"""Beside a survivor's weight of 1: enough to take over once the survivors stop fitting."""
OUTLIER_LIKELIHOOD = 1e-3
VELOCITY_MEMORY_S = 1500.0


class ParticleSet(NamedTuple):
    particles: Annotated[Array, "east_north_and_velocities particle *batch"]
    weights: Annotated[Array, "particle *batch"]
    depth_m: Scalar
    coasted_s: Scalar
    """Time that the particles have coasted since process noise was last added."""


@dataclass(frozen=True)
class ParticleFilter:
    particles: int = 3000

    @property
    def draws_shape(self) -> tuple[int, ...]:
        return (9, self.particles)

    def start(self, mission: Mission) -> ParticleSet:
        xp = namespace(mission.speed_mps)
        zero = xp.zeros_like(mission.speed_mps)
        particles = xp.zeros((4, self.particles, *zero.shape), dtype=zero.dtype)
        return ParticleSet(particles, particles[0], zero, zero)

    def predict(self, state: ParticleSet, mission: Mission, elapsed_s: Scalar) -> ParticleSet:
        xp = namespace(state.weights)
        position_m, velocity_mps = state.particles[:2], state.particles[2:]
        particles = xp.concat([position_m + velocity_mps * elapsed_s, velocity_mps])
        return state._replace(particles=particles, coasted_s=state.coasted_s + elapsed_s)

    def correct(
        self, state: ParticleSet, mission: Mission, ping: Ping, draws: Array
    ) -> tuple[ParticleSet, Mask]:
        xp = namespace(state.weights)
        started = state.weights[0] > 0
        depth_m = xp.where(started, state.depth_m, first_depth_m(mission, ping))
        # With no state for the speed of sound, its error counts as noise.
        sd_m = xp.sqrt(
            mission.range_noise_m**2
            + ping.place_variance_m2
            + (RANGE_SCALE_SD * ping.range_m / 2) ** 2
        )
        diffused = _add_process_noise(state, mission, sd_m, draws[:4])
        expected_m = slant_m(diffused[:2] - ping.position_m[:, None], depth_m - ping.depth_m)
        fitting = state.weights * xp.exp(-(((ping.range_m - expected_m) / sd_m) ** 2) / 2)
        outlying = state.weights * OUTLIER_LIKELIHOOD
        offset = angle(draws[4:6, 0]) / (2 * xp.pi) + 0.5  # uniform, from two normal draws
        survivors = _resample(diffused, fitting + outlying + TINY, offset)

        rank = column(xp.arange(self.particles), depth_m)
        replaced = (rank * REPLACED_SHARE) % 1 > 1 - REPLACED_SHARE
        fresh = _scatter_on_ring(mission, ping, depth_m, sd_m, draws[4:])
        cloud = ParticleSet(
            xp.where(replaced | ~started, fresh, survivors),
            xp.where(replaced & started, REPLACEMENT_WEIGHT, xp.ones_like(state.weights)),
            depth_m,
            xp.zeros_like(depth_m),
        )
        accepted = ~started | (fitting.sum(axis=0) > outlying.sum(axis=0))
        return choose(ping.heard, cloud, state), ping.heard & accepted

    def belief(self, state: ParticleSet) -> Belief:
        xp = namespace(state.weights)
        survivors = xp.floor(state.weights)
        shares = survivors / (survivors.sum(axis=0) + TINY)
        mean = (shares * state.particles).sum(axis=1)
        deviation = state.particles - mean[:, None]
        covariance = outer(shares * deviation, deviation).sum(axis=2)
        zero = xp.zeros_like(state.depth_m)
        return Belief(mean[:2], mean[2:], covariance, state.depth_m, zero + 1, zero)


def _add_process_noise(cloud: ParticleSet, mission: Mission, sd_m: Scalar, draws: Array) -> Array:
    """Add process noise, and enough jitter that copies of one particle separate."""
    xp = namespace(cloud.weights)
    renewed = -xp.expm1(-cloud.coasted_s / VELOCITY_MEMORY_S)
    noise_mps = VELOCITY_SD_SHARE * mission.target_speed_mps * xp.sqrt(renewed) * draws[2:]
    velocity_mps = cloud.particles[2:] + noise_mps
    velocity_mps *= xp.minimum(1.0, mission.target_speed_mps / (length(velocity_mps) + TINY))
    moved_m = (velocity_mps - cloud.particles[2:]) * cloud.coasted_s / 2 + 0.2 * sd_m * draws[:2]
    return xp.concat([cloud.particles[:2] + moved_m, velocity_mps])


def _scatter_on_ring(
    mission: Mission, ping: Ping, depth_m: Scalar, sd_m: Scalar, draws: Array
) -> Array:
    xp = namespace(draws)
    range_m = ping.range_m + sd_m * draws[2]
    radius_m = xp.sqrt(xp.abs(range_m**2 - (depth_m - ping.depth_m) ** 2))
    position_m = ping.position_m[:, None] + radius_m * draws[:2] / (length(draws[:2]) + TINY)
    return xp.concat([position_m, VELOCITY_SD_SHARE * mission.target_speed_mps * draws[3:]])


def _resample(particles: Array, weights: Array, offset: Scalar) -> Array:
    """Systematic resampling. The bisection is spelled out, as `searchsorted` has no batch axes."""
    xp, count = namespace(weights), len(weights)
    cumulative = xp.cumulative_sum(weights, axis=0)
    marks = (column(xp.arange(count), offset) + offset) / count * cumulative[-1]
    chosen = xp.zeros(marks.shape, dtype=int)
    for bit in reversed(range(count.bit_length())):
        trial = xp.minimum(chosen + 2**bit, count - 1)
        chosen = xp.where(xp.take_along_axis(cumulative, trial - 1, axis=0) < marks, trial, chosen)
    return xp.take_along_axis(particles, chosen[None], axis=1)
