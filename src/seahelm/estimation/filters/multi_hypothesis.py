"""The default estimator: a Gaussian mixture, each hypothesis an interacting multiple-model filter.

A birth weight stands for the target being at none of the hypotheses. It starts at 1 and never quite
reaches 0. Every range spreads it over a ring of new components, and each replaces the old one in
its slot if it is heavier. One rule therefore starts the filter, survives a first range that was an
echo, and recovers from a wrong lock.
"""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from seahelm.core.arrays import (
    TINY,
    Array,
    Mask,
    Scalar,
    choose,
    column,
    namespace,
    outer,
    unrolled_sum,
)
from seahelm.estimation.filters import likelihoods
from seahelm.estimation.filters import motion_models as motion_models
from seahelm.estimation.filters.gaussians import (
    DEPTH,
    MOTION,
    POSITION,
    RANGE_SCALE,
    VELOCITY,
    Gaussians,
    mix,
    moment_match,
)
from seahelm.estimation.filters.interface import Belief, Ping
from seahelm.estimation.filters.likelihoods import DIRECT_CHANCE
from seahelm.estimation.filters.ranging import follow_arc, kalman_update, predict_measurement
from seahelm.estimation.filters.ring import ring
from seahelm.models.mission import Mission

WRONG_LOCK_CHANCE = 1e-6
MODEL_SOJOURN_S = 12_000.0
NEGLIGIBLE_SHARE = 0.01
"""Components this light beside the heaviest stay out of the belief, however far away they are."""
MIN_WEIGHT = 1e-12
MERGE_DISTANCE_SQUARED = 0.1
FIX_NOISE_SHARE = 0.35
"""The fixes' noise as a share of the ranges', until the ranges themselves show the sum."""
NOISE_PRIOR_PINGS, NOISE_MEMORY_PINGS = 12.0, 150.0

_COMPONENTS = (0, 1)  # the axes of the weights that are not the batch


class Mixture(NamedTuple):
    gaussians: Gaussians
    weights: Annotated[Array, "model hypothesis *batch"]
    birth_weight: Scalar
    """The weight of the target being at none of the hypotheses. All weights sum to 1."""
    noise_m2: Scalar
    """The variance of a direct range: as stated, or more if the ranges show more."""
    noise_pings: Scalar
    noise_ratio: Scalar
    """The noise after the last ping, over that before. Earlier ranges were just as noisy, so
    the next prediction scales the covariances to match."""
    misses: Scalar


@dataclass(frozen=True)
class MultiHypothesis:
    hypotheses: int = 24
    draws_shape: tuple[int, ...] = (0,)

    def start(self, mission: Mission) -> Mixture:
        xp = namespace(mission.speed_mps)
        zero = xp.zeros_like(mission.speed_mps)
        noise_m2 = (1 + FIX_NOISE_SHARE**2) * mission.range_noise_m**2
        # The first components weigh nothing. They only keep the arithmetic finite.
        anywhere = Ping(xp.asarray([zero, zero]), zero, mission.max_range_m, zero > 0, zero)
        mean, covariance = ring(mission, anywhere, noise_m2, self.hypotheses).for_every_model()
        per_model = 0 * motion_models.model_table(zero).prior
        gaussians = Gaussians(mean + per_model, covariance + per_model)
        weights = xp.zeros_like(gaussians.mean[0]) + MIN_WEIGHT
        return Mixture(
            gaussians, weights, zero + 1, noise_m2, zero + NOISE_PRIOR_PINGS, zero + 1, zero
        )

    def predict(self, state: Mixture, mission: Mission, elapsed_s: Scalar) -> Mixture:
        xp = namespace(state.weights)
        switching = -xp.expm1(-elapsed_s / MODEL_SOJOURN_S)
        arriving = (
            switching
            * motion_models.model_table(state.birth_weight).prior
            * state.weights.sum(axis=0)
        )
        weights = (1 - switching) * state.weights + arriving
        combined = moment_match(state.gaussians, state.weights).for_every_model()
        mixed = mix(state.gaussians, combined, arriving / weights)
        rescaled = mixed._replace(covariance=state.noise_ratio * mixed.covariance)
        moved = motion_models.predict(rescaled, mission, elapsed_s)
        return state._replace(
            gaussians=moved, weights=weights, noise_ratio=xp.ones_like(state.misses)
        )

    def correct(
        self, state: Mixture, mission: Mission, ping: Ping, draws: Array
    ) -> tuple[Mixture, Mask]:
        xp = namespace(state.weights)
        predicted = predict_measurement(state.gaussians, ping)
        sd_m = xp.sqrt(predicted.variance_m2 + state.noise_m2 + ping.place_variance_m2)
        innovation = xp.where(ping.heard, ping.range_m - predicted.range_m, 0.0) / sd_m
        direct, indirect = likelihoods.of_range(innovation, sd_m, mission.max_range_m)
        direct_probability = xp.where(ping.heard, direct, 0.0) / (direct + indirect)
        linear = kalman_update(state.gaussians, predicted, sd_m, innovation, direct_probability)
        gaussians = follow_arc(state.gaussians, linear, predicted)

        weights = state.weights * xp.where(
            ping.heard,
            (direct + indirect) * likelihoods.of_speed(linear, mission),
            likelihoods.of_miss(predicted.range_m, sd_m, mission.max_range_m, state.misses),
        )
        evidence = weights.sum(axis=_COMPONENTS) + state.birth_weight
        weights, birth_weight = weights / evidence, state.birth_weight / evidence
        direct_weights = weights * direct_probability
        accepted = ping.heard & (
            direct_weights.sum(axis=_COMPONENTS) + DIRECT_CHANCE * birth_weight > 0.5
        )

        state = state._replace(
            gaussians=gaussians,
            weights=_merge_duplicates(gaussians, weights),
            birth_weight=birth_weight,
            misses=xp.where(ping.heard, 0.0, state.misses + 1),
        )
        state = _estimate_noise(state, mission, direct_weights, innovation, sd_m)
        return self._add_births(state, mission, ping), accepted

    def belief(self, state: Mixture) -> Belief:
        heaviest = state.weights.max(axis=_COMPONENTS)
        weights = namespace(heaviest).maximum(state.weights / heaviest - NEGLIGIBLE_SHARE, 0.0)
        shares = weights / weights.sum(axis=_COMPONENTS)
        mean = unrolled_sum((shares * state.gaussians.mean).sum(axis=1), axis=1)
        deviation = state.gaussians.mean[MOTION] - mean[MOTION, None, None]
        spread = state.gaussians.covariance[MOTION, MOTION] + outer(deviation, deviation)
        motion = unrolled_sum(unrolled_sum(shares * spread, axis=2), axis=2)
        model = motion_models.model_table(heaviest)
        wander = (shares * (model.wander_rad2ps + 2 * model.renewal_hz)).sum(axis=_COMPONENTS)
        return Belief(
            mean[POSITION], mean[VELOCITY], motion, mean[DEPTH], mean[RANGE_SCALE], wander
        )

    def _add_births(self, state: Mixture, mission: Mission, ping: Ping) -> Mixture:
        xp = namespace(state.weights)
        births = ring(mission, ping, state.noise_m2, self.hypotheses).for_every_model()
        born = xp.where(ping.heard, DIRECT_CHANCE * state.birth_weight / self.hypotheses, 0.0)
        totals = state.weights.sum(axis=0)
        replaced = born > totals
        # The weight of a component that is pruned, or not born, stays in the birth weight.
        birth_weight = state.birth_weight - xp.maximum(born - totals, 0.0).sum(axis=0)
        weights = xp.where(replaced, motion_models.model_table(born).prior * born, state.weights)
        return state._replace(
            gaussians=choose(replaced, births, state.gaussians),
            weights=weights + MIN_WEIGHT,
            birth_weight=xp.where(ping.heard, birth_weight + WRONG_LOCK_CHANCE, birth_weight),
        )


def _estimate_noise(
    state: Mixture, mission: Mission, direct_weights: Array, innovation: Array, sd_m: Array
) -> Mixture:
    """One step of online expectation-maximisation, over the ranges taken for direct."""
    xp = namespace(direct_weights)
    excess_m2 = (direct_weights * (state.noise_m2 / sd_m) ** 2 * (innovation**2 - 1)).sum(
        axis=_COMPONENTS
    )
    pings = xp.minimum(state.noise_pings + direct_weights.sum(axis=_COMPONENTS), NOISE_MEMORY_PINGS)
    noise_m2 = xp.maximum(state.noise_m2 + excess_m2 / pings, mission.range_noise_m**2)
    return state._replace(
        noise_m2=noise_m2, noise_pings=pings, noise_ratio=noise_m2 / state.noise_m2
    )


def _merge_duplicates(gaussians: Gaussians, weights: Array) -> Array:
    """The weights after hypotheses that have converged on the heaviest are merged into it."""
    xp = namespace(weights)
    totals = weights.sum(axis=0)
    is_heaviest = column(xp.arange(len(totals)), totals[0]) == xp.argmax(totals, axis=0)
    shares = weights / (totals + TINY)

    def of_heaviest(values: Array) -> Array:
        return (is_heaviest * values).sum(axis=1, keepdims=True)

    means = (shares * gaussians.mean[MOTION]).sum(axis=1)
    variances = xp.asarray([gaussians.covariance[axis, axis] for axis in range(4)])
    scales = abs(of_heaviest((shares * variances).sum(axis=1))) + TINY
    duplicates = ((means - of_heaviest(means)) ** 2 / scales).sum(axis=0) < MERGE_DISTANCE_SQUARED
    return xp.where(duplicates, 0.0, weights) + is_heaviest * (duplicates * weights).sum(
        axis=1, keepdims=True
    )
