"""A Gaussian mixture over one target, each hypothesis an interacting multiple-model filter.

A birth weight stands for the target being at none of the hypotheses. It starts at 1 and never quite
reaches 0. Every range spreads it over a ring of new components, and each replaces the old one in
its slot if it is heavier. One rule therefore starts the filter, survives a first range that was an
echo, and recovers from a wrong lock.
"""

from typing import Annotated, NamedTuple

from seahelm.core.arrays import TINY, Array, Scalar, choose, column, namespace
from seahelm.estimation.filters import likelihoods, motion_models, teammates
from seahelm.estimation.filters.assumptions import Assumptions
from seahelm.estimation.filters.gaussians import (
    COMPONENTS,
    EAST,
    HALF,
    NORTH,
    Gaussians,
    mix,
    moment_match,
    motion_part,
    state_vector,
)
from seahelm.estimation.filters.interface import Ping
from seahelm.estimation.filters.likelihoods import DIRECT_CHANCE
from seahelm.estimation.filters.noise import Noise
from seahelm.estimation.filters.ranging import kalman_update, predict_measurement
from seahelm.estimation.filters.ring import ring
from seahelm.estimation.filters.sphere import follow_sphere
from seahelm.models.mission import Mission

WRONG_LOCK_CHANCE = 1e-6
MODEL_SOJOURN_S = 12_000.0
MIN_WEIGHT = 1e-12
TENURE_RANGES, TENURED_WEIGHT = 40.0, 1e-4
"""A long lock outlasts a burst of garbage, to take over again if good ranges come back."""
MERGE_DISTANCE_SQUARED = 0.1


class Mixture(NamedTuple):
    assumed: Assumptions
    gaussians: Gaussians
    weights: Annotated[Array, "model hypothesis *batch"]
    birth_weight: Scalar
    """The weight of the target being at none of the hypotheses. All weights sum to 1."""
    tenure: Annotated[Array, "hypothesis *batch"]
    """How many of the recent ranges each has explained."""
    noise: Noise
    misses: Scalar


class Verdict(NamedTuple):
    """How likely a ping's outcome was, and then the chance that its range came direct."""

    evidence: Scalar
    direct_chance: Scalar


def start(assumed: Assumptions, mission: Mission, hypotheses: int) -> Mixture:
    xp = namespace(assumed.depth_m)
    zero, noise = xp.zeros_like(assumed.depth_m), Noise.first(mission.range_noise_m, assumed.doubts)
    # The first components weigh nothing. They only keep the arithmetic finite.
    anywhere = Ping(xp.asarray([zero, zero]), zero, mission.max_range_m, zero > 0, zero)
    mean, covariance = ring(assumed, anywhere, noise.variance_m2, hypotheses).for_every_model()
    per_model = 0 * motion_models.model_table(zero).prior
    gaussians = Gaussians(mean + per_model, covariance + per_model)
    weights = xp.zeros_like(gaussians.mean[0]) + MIN_WEIGHT * assumed.model_priors(mission)
    return Mixture(assumed, gaussians, weights, zero + 1, 0 * weights[0], noise, zero)


def predict(state: Mixture, mission: Mission, elapsed_s: Scalar) -> Mixture:
    xp = namespace(state.weights)
    switching = -xp.expm1(-elapsed_s / MODEL_SOJOURN_S)
    arriving = switching * state.assumed.model_priors(mission) * state.weights.sum(axis=0)
    weights = (1 - switching) * state.weights + arriving
    combined = moment_match(state.gaussians, state.weights).for_every_model()
    mixed = mix(state.gaussians, combined, arriving / (weights + TINY))
    rescaled = mixed._replace(covariance=state.noise.rise * mixed.covariance)
    assumed, model = state.assumed, state.assumed.models()
    moved = motion_models.predict(
        rescaled,
        model,
        assumed.target_speed_mps,
        mission.range_noise_m,
        assumed.fixes_wander,
        elapsed_s,
    )
    return state._replace(
        gaussians=teammates.predict(moved, assumed, elapsed_s),
        weights=weights,
        noise=state.noise._replace(rise=xp.ones_like(state.misses)),
    )


def correct(state: Mixture, mission: Mission, ping: Ping) -> tuple[Mixture, Verdict]:
    xp, state = namespace(state.weights), _at_sent_depth(state, ping)
    if ping.teammate:
        admitted, assumed = teammates.admit(state.gaussians, state.assumed, ping)
        state = state._replace(gaussians=admitted, assumed=assumed)
    predicted = predict_measurement(state.gaussians, ping, state.assumed)
    sd_m = xp.sqrt(predicted.variance_m2 + state.noise.variance_m2 + ping.place_variance_m2)
    innovation = xp.where(ping.heard, ping.range_m - predicted.range_m, 0.0) / sd_m
    direct, indirect = likelihoods.of_range(innovation, sd_m, mission.max_range_m)
    direct_probability = xp.where(ping.heard, direct, 0.0) / (direct + indirect)
    linear = kalman_update(state.gaussians, predicted, sd_m, innovation, direct_probability)
    model = state.assumed.models()
    gaussians = follow_sphere(state.gaussians, linear, predicted, state.assumed.frees_depth, model)

    weights = state.weights * xp.where(
        ping.heard,
        (direct + indirect) * likelihoods.of_speed(linear, state.assumed.target_speed_mps),
        likelihoods.of_miss(predicted.slant_m, sd_m, mission.max_range_m, state.misses),
    )
    evidence = weights.sum(axis=COMPONENTS) + state.birth_weight
    weights, birth_weight = weights / evidence, state.birth_weight / evidence
    direct_weights = weights * direct_probability
    state = state._replace(
        gaussians=gaussians,
        weights=weights,
        birth_weight=birth_weight,
        tenure=state.tenure * (1 - ping.heard / TENURE_RANGES) + direct_weights.sum(axis=0),
        noise=state.noise.after(mission.range_noise_m, direct_weights, innovation, sd_m),
        misses=xp.where(ping.heard, 0.0, state.misses + 1),
    )
    direct_chance = direct_weights.sum(axis=COMPONENTS) + DIRECT_CHANCE * birth_weight
    if len(state.tenure) == 1:  # pruned: births wait until there is room for a ring
        state = state._replace(birth_weight=birth_weight + ping.heard * WRONG_LOCK_CHANCE)
    else:
        merged = state._replace(weights=_merge_duplicates(gaussians, weights))
        state = _add_births(merged, mission, ping)
    return state, Verdict(evidence, direct_chance)


def _at_sent_depth(state: Mixture, ping: Ping) -> Mixture:
    """Every hypothesis moves as the sent depth has, so a steady error in it is still learned."""
    if ping.target_depth_m is None:
        return state
    xp, assumed, sent = namespace(state.weights), state.assumed, ping.heard & ping.sent_depth
    sunk_m = xp.where(sent, ping.target_depth_m - assumed.depth_m, 0.0)
    mean = state.gaussians.mean
    mean = mean + state_vector(0 * state.weights, depth=sunk_m, states=len(mean))
    # Hypotheses that had to guess the depth have nothing to move from.
    afresh = sent & ~assumed.knows_depth
    return state._replace(
        assumed=assumed._replace(
            depth_m=assumed.depth_m + sunk_m, knows_depth=assumed.knows_depth | sent
        ),
        gaussians=state.gaussians._replace(mean=mean),
        weights=xp.where(afresh, 0.0, state.weights),
        tenure=~afresh * state.tenure,
        birth_weight=xp.where(afresh, 1.0, state.birth_weight),
    )


def _add_births(state: Mixture, mission: Mission, ping: Ping) -> Mixture:
    xp, hypotheses = namespace(state.weights), state.weights.shape[1]
    births = ring(state.assumed, ping, state.noise.variance_m2, hypotheses).for_every_model()
    born = xp.where(ping.heard, DIRECT_CHANCE * state.birth_weight / hypotheses, 0.0)
    totals = state.weights.sum(axis=0)
    tenured = state.tenure > xp.maximum(state.tenure.sum(axis=0) / 2, TENURE_RANGES / 8)
    replaced = (born > totals) & ~tenured
    kept = state.weights * xp.where(tenured, xp.maximum(TENURED_WEIGHT / (totals + TINY), 1.0), 1.0)
    # The weight of a component that is pruned, or not born, stays in the birth weight.
    birth_weight = state.birth_weight - (replaced * (born - totals)).sum(axis=0)
    priors = state.assumed.model_priors(mission)
    weights = xp.where(replaced, priors * born, kept)
    return state._replace(
        gaussians=choose(replaced, births, state.gaussians),
        weights=weights + MIN_WEIGHT * priors,
        tenure=~replaced * state.tenure,
        birth_weight=xp.where(ping.heard, birth_weight + WRONG_LOCK_CHANCE, birth_weight),
    )


def _merge_duplicates(gaussians: Gaussians, weights: Array) -> Array:
    """The weights after hypotheses that have converged on the heaviest are merged into it."""
    xp = namespace(weights)
    totals = weights.sum(axis=0)
    is_heaviest = column(xp.arange(len(totals)), totals[0]) == xp.argmax(totals, axis=0)
    shares = weights / (totals + TINY)

    def of_heaviest(values: Array) -> Array:
        return (is_heaviest * values).sum(axis=1, keepdims=True)

    means = (shares * motion_part(gaussians.mean)).sum(axis=1)
    variances = xp.asarray(
        [gaussians.covariance[axis, axis] for axis in (EAST, NORTH, HALF + EAST, HALF + NORTH)]
    )
    scales = abs(of_heaviest((shares * variances).sum(axis=1))) + TINY
    duplicates = ((means - of_heaviest(means)) ** 2 / scales).sum(axis=0) < MERGE_DISTANCE_SQUARED
    return xp.where(duplicates, 0.0, weights) + is_heaviest * (duplicates * weights).sum(
        axis=1, keepdims=True
    )
