"""The default estimator: a bank of hypotheses, each an interacting multiple-model filter.

Beside the bank stands one more hypothesis, that the target is somewhere else entirely. It starts
with all the weight and never loses quite all of it. Every range turns that weight into a ring of
newcomers, and each takes its seat in the bank if it outweighs the occupant. One rule therefore
starts the filter, survives a first range that was an echo, and recovers from a wrong lock.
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
from seahelm.estimation.filters import likelihoods, manoeuvres
from seahelm.estimation.filters.gaussians import (
    DEPTH,
    MOTION,
    POSITION,
    STRETCH,
    VELOCITY,
    Gaussians,
    blend,
    pool,
)
from seahelm.estimation.filters.interface import Belief, Ping
from seahelm.estimation.filters.likelihoods import DIRECT_CHANCE
from seahelm.estimation.filters.ranging import condition, follow_arc, forecast_range
from seahelm.estimation.filters.ring import ring
from seahelm.models.mission import Mission

WRONG_LOCK_CHANCE = 1e-6
MANOEUVRE_LASTS_S = 12_000.0
NEGLIGIBLE_SHARE = 0.01
"""Components this light beside the heaviest stay out of the belief, however far away they are."""
FAINTEST_WEIGHT = 1e-12
TWIN_DISTANCE_SQUARED = 0.1
FIX_NOISE_SHARE = 0.35
"""The fixes' noise as a share of the ranges', until the ranges themselves show the sum."""
NOISE_PRIOR_PINGS, NOISE_MEMORY_PINGS = 12.0, 150.0

_BANK = (0, 1)  # the axes of the weights that are not the batch


class Bank(NamedTuple):
    gaussians: Gaussians
    weights: Annotated[Array, "manoeuvre hypothesis *batch"]
    elsewhere: Scalar
    """The weight of the target being at none of the hypotheses. All weights sum to 1."""
    noise_m2: Scalar
    """The variance of a direct range: as stated, or more if the ranges show more."""
    noise_pings: Scalar
    revaluation: Scalar
    """How the last ping changed the noise. Earlier ranges were just as noisy, so the next
    prediction scales the covariances to match."""
    misses: Scalar


@dataclass(frozen=True)
class MultiHypothesis:
    hypotheses: int = 24
    draws_shape: tuple[int, ...] = (0,)

    def start(self, mission: Mission) -> Bank:
        xp = namespace(mission.speed_mps)
        zero = xp.zeros_like(mission.speed_mps)
        noise_m2 = (1 + FIX_NOISE_SHARE**2) * mission.range_noise_m**2
        # The first occupants weigh nothing. They only keep the arithmetic finite.
        anywhere = Ping(xp.asarray([zero, zero]), zero, mission.max_range_m, zero > 0, zero)
        mean, covariance = ring(mission, anywhere, noise_m2, self.hypotheses).for_every_manoeuvre()
        seats = 0 * manoeuvres.table(zero).prior
        gaussians = Gaussians(mean + seats, covariance + seats)
        weights = xp.zeros_like(gaussians.mean[0]) + FAINTEST_WEIGHT
        return Bank(
            gaussians, weights, zero + 1, noise_m2, zero + NOISE_PRIOR_PINGS, zero + 1, zero
        )

    def predict(self, state: Bank, mission: Mission, elapsed_s: Scalar) -> Bank:
        xp = namespace(state.weights)
        switching = -xp.expm1(-elapsed_s / MANOEUVRE_LASTS_S)
        arriving = switching * manoeuvres.table(state.elsewhere).prior * state.weights.sum(axis=0)
        weights = (1 - switching) * state.weights + arriving
        pooled = pool(state.gaussians, state.weights).for_every_manoeuvre()
        mixed = blend(state.gaussians, pooled, arriving / weights)
        revalued = mixed._replace(covariance=state.revaluation * mixed.covariance)
        moved = manoeuvres.carry_forward(revalued, mission, elapsed_s)
        return state._replace(
            gaussians=moved, weights=weights, revaluation=xp.ones_like(state.misses)
        )

    def correct(self, state: Bank, mission: Mission, ping: Ping, draws: Array) -> tuple[Bank, Mask]:
        xp = namespace(state.weights)
        forecast = forecast_range(state.gaussians, ping)
        sd_m = xp.sqrt(forecast.variance_m2 + state.noise_m2 + ping.place_variance_m2)
        surprise = xp.where(ping.heard, ping.range_m - forecast.range_m, 0.0) / sd_m
        direct, indirect = likelihoods.of_range(surprise, sd_m, mission.max_range_m)
        direct_chance = xp.where(ping.heard, direct, 0.0) / (direct + indirect)
        linear = condition(state.gaussians, forecast, sd_m, surprise, direct_chance)
        gaussians = follow_arc(state.gaussians, linear, forecast)

        weights = state.weights * xp.where(
            ping.heard,
            (direct + indirect) * likelihoods.of_speed(linear, mission),
            likelihoods.of_miss(forecast.range_m, sd_m, mission.max_range_m, state.misses),
        )
        evidence = weights.sum(axis=_BANK) + state.elsewhere
        weights, elsewhere = weights / evidence, state.elsewhere / evidence
        trusted = weights * direct_chance
        kept = ping.heard & (trusted.sum(axis=_BANK) + DIRECT_CHANCE * elsewhere > 0.5)

        state = state._replace(
            gaussians=gaussians,
            weights=_merge_twins(gaussians, weights),
            elsewhere=elsewhere,
            misses=xp.where(ping.heard, 0.0, state.misses + 1),
        )
        state = _learn_noise(state, mission, trusted, surprise, sd_m)
        return self._seat_newcomers(state, mission, ping), kept

    def belief(self, state: Bank) -> Belief:
        heaviest = state.weights.max(axis=_BANK)
        weights = namespace(heaviest).maximum(state.weights / heaviest - NEGLIGIBLE_SHARE, 0.0)
        shares = weights / weights.sum(axis=_BANK)
        mean = unrolled_sum((shares * state.gaussians.mean).sum(axis=1), axis=1)
        apart = state.gaussians.mean[MOTION] - mean[MOTION, None, None]
        spread = state.gaussians.covariance[MOTION, MOTION] + outer(apart, apart)
        motion = unrolled_sum(unrolled_sum(shares * spread, axis=2), axis=2)
        manoeuvre = manoeuvres.table(heaviest)
        wander = (shares * (manoeuvre.wander_rad2ps + 2 * manoeuvre.renewal_hz)).sum(axis=_BANK)
        return Belief(mean[POSITION], mean[VELOCITY], motion, mean[DEPTH], mean[STRETCH], wander)

    def _seat_newcomers(self, state: Bank, mission: Mission, ping: Ping) -> Bank:
        xp = namespace(state.weights)
        newcomers = ring(mission, ping, state.noise_m2, self.hypotheses).for_every_manoeuvre()
        offered = xp.where(ping.heard, DIRECT_CHANCE * state.elsewhere / self.hypotheses, 0.0)
        occupants = state.weights.sum(axis=0)
        seated = offered > occupants
        # Whoever loses a seat hands its weight back to "elsewhere".
        elsewhere = state.elsewhere - xp.maximum(offered - occupants, 0.0).sum(axis=0)
        weights = xp.where(seated, manoeuvres.table(offered).prior * offered, state.weights)
        return state._replace(
            gaussians=choose(seated, newcomers, state.gaussians),
            weights=weights + FAINTEST_WEIGHT,
            elsewhere=xp.where(ping.heard, elsewhere + WRONG_LOCK_CHANCE, elsewhere),
        )


def _learn_noise(
    state: Bank, mission: Mission, trusted: Array, surprise: Array, sd_m: Array
) -> Bank:
    """One step of online expectation-maximisation, over the ranges taken for direct."""
    xp = namespace(trusted)
    excess_m2 = (trusted * (state.noise_m2 / sd_m) ** 2 * (surprise**2 - 1)).sum(axis=_BANK)
    pings = xp.minimum(state.noise_pings + trusted.sum(axis=_BANK), NOISE_MEMORY_PINGS)
    noise_m2 = xp.maximum(state.noise_m2 + excess_m2 / pings, mission.range_noise_m**2)
    return state._replace(
        noise_m2=noise_m2, noise_pings=pings, revaluation=noise_m2 / state.noise_m2
    )


def _merge_twins(gaussians: Gaussians, weights: Array) -> Array:
    """The weights after hypotheses that have converged on the leader give up their seats to it."""
    xp = namespace(weights)
    occupants = weights.sum(axis=0)
    leads = column(xp.arange(len(occupants)), occupants[0]) == xp.argmax(occupants, axis=0)
    shares = weights / (occupants + TINY)

    def of_leader(values: Array) -> Array:
        return (leads * values).sum(axis=1, keepdims=True)

    means = (shares * gaussians.mean[MOTION]).sum(axis=1)
    variances = xp.asarray([gaussians.covariance[axis, axis] for axis in range(4)])
    scales = abs(of_leader((shares * variances).sum(axis=1))) + TINY
    twins = ((means - of_leader(means)) ** 2 / scales).sum(axis=0) < TWIN_DISTANCE_SQUARED
    return xp.where(twins, 0.0, weights) + leads * (twins * weights).sum(axis=1, keepdims=True)
