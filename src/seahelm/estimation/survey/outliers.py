"""Tells direct arrivals from late echoes and wild ranges, by expectation-maximisation.

A residual comes from one of three sources, whose shares and widths are learned from the survey:

    direct   Student's t about zero
    late     exponential, and positive: an echo can only lengthen the path
    wild     a broad Cauchy: another modem's reply, a bad fix, a mistyped digit
"""

import math
from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import TINY, Array
from seahelm.estimation.survey import model
from seahelm.estimation.survey.consensus import starting_points
from seahelm.estimation.survey.noise import usual_noise_m
from seahelm.estimation.survey.records import Known

_SAMPLE_PINGS = 128
"""Candidates compete on a sample, so that only the winner's cost grows with the survey."""

_MAX_ROUNDS = 20
_COST_TOLERANCE = 0.1
_TAIL_DOF = 8
_T_PEAK = math.gamma((_TAIL_DOF + 1) / 2) / math.gamma(_TAIL_DOF / 2) / (_TAIL_DOF * math.pi) ** 0.5
_OUTLIER_WIDTH_IN_NOISES = 8
_PRIOR_COUNTS = np.array([4.0, 0.3, 0.2])[:, None]
"""Imagined direct, late and wild pings, which keep a short survey from discarding good ones."""


class RobustFit(NamedTuple):
    """`weight` is about 1 for an ordinary ping, and 0 for one that is not `accepted`."""

    state: Array
    accepted: Array
    weight: Array
    residual_m: Array
    noise_m: float
    cost: float


class _Candidates(NamedTuple):
    """Each field has an entry for each candidate; `shares` is [source, candidate]."""

    states: Array
    noise_m: Array
    delay_m: Array
    shares: Array


def robust_fit(track_m: Array, range_m: Array, known: Known) -> RobustFit:
    random = np.random.default_rng(0)  # the same survey always gives the same answer
    sample = np.sort(random.permutation(len(range_m))[:_SAMPLE_PINGS])
    states, noise_m = starting_points(track_m[sample], range_m[sample], known, random)
    noise_m = np.maximum(noise_m, usual_noise_m(range_m) / 10)
    fits = refined(model.PlainModel(track_m[sample], range_m[sample], known), states, noise_m)
    best = min(fits, key=lambda fit: fit.cost)
    if len(sample) == len(range_m):
        return best
    plain = model.PlainModel(track_m, range_m, known)
    return refined(plain, best.state[None], np.array([best.noise_m]))[0]


def refined(ranges: model.RangeModel, states: Array, noise_m: Array) -> list[RobustFit]:
    """The fit that each state leads to, from a first guess at its noise."""
    shares = np.tile([[0.7], [0.2], [0.1]], len(states))
    candidates = _Candidates(states, noise_m, 2 * _OUTLIER_WIDTH_IN_NOISES * noise_m, shares)
    candidates, cost, direct = _maximise(candidates, ranges)
    residual_m = ranges.range_m - ranges.predicted_m(candidates.states)
    accepted = direct >= np.minimum(0.5, np.sort(direct)[:, -3, None])
    weight = np.where(accepted, direct * _tail_weight(residual_m, candidates.noise_m) + TINY, 0.0)
    fields = candidates.states, accepted, weight, residual_m, candidates.noise_m, cost
    return [RobustFit(*each) for each in zip(*fields, strict=True)]


def _maximise(
    candidates: _Candidates, ranges: model.RangeModel
) -> tuple[_Candidates, Array, Array]:
    """The improved candidates, their costs, and each ping's chance of being direct."""
    range_m = ranges.range_m
    usual_m, reach_m = usual_noise_m(range_m), 1 + abs(float(np.median(range_m))) / 2
    cost = np.inf
    for rounds_left in range(_MAX_ROUNDS, 0, -1):
        residual_m = range_m - ranges.predicted_m(candidates.states)
        densities = _densities(residual_m, candidates, wild_m=reach_m / 5)
        total = densities.sum(axis=0)
        responsibilities = densities / total
        prior = ranges.prior(candidates.states)
        noise_cost = _noise_cost(candidates, usual_m, ranges.unknowns)
        before, cost = cost, prior.cost + noise_cost - np.log(total).sum(-1)
        # One that would not catch the best up at its present pace is not waited for.
        pace = abs(before - cost)
        if ((pace < _COST_TOLERANCE) | (cost - rounds_left * pace > cost.min())).all():
            break

        weight = responsibilities[0] * _tail_weight(residual_m, candidates.noise_m)
        counts = responsibilities.sum(axis=-1)
        spare = np.maximum(counts[0] - ranges.unknowns, 0)
        noise_m = np.sqrt(((weight * residual_m**2).sum(axis=-1) + usual_m**2) / (spare + 1))
        delay_m = (responsibilities[1] * residual_m).sum(axis=-1) / (counts[1] + TINY)
        misfit = ranges.misfit(candidates.states, weight / noise_m[:, None] ** 2)
        candidates = _Candidates(
            model.step(candidates.states, misfit.plus(prior), reach_m),
            noise_m,
            np.maximum(delay_m, _OUTLIER_WIDTH_IN_NOISES * noise_m),
            (counts + _PRIOR_COUNTS) / (len(range_m) + _PRIOR_COUNTS.sum()),
        )
    return candidates, cost, responsibilities[0]


def _densities(residual_m: Array, candidates: _Candidates, wild_m: float) -> Array:
    """The joint density of each source and residual: [source, candidate, ping]."""
    noise_m, delay_m = candidates.noise_m[:, None], candidates.delay_m[:, None]
    tail = (1 + (residual_m / noise_m) ** 2 / _TAIL_DOF) ** (-(_TAIL_DOF + 1) / 2)
    late = (residual_m > 0) * np.exp(-abs(residual_m) / delay_m) / delay_m
    width_m = wild_m + _OUTLIER_WIDTH_IN_NOISES * noise_m
    wild = width_m / (math.pi * (width_m**2 + residual_m**2))
    return candidates.shares[..., None] * np.array([_T_PEAK * tail / noise_m, late, wild])


def _tail_weight(residual_m: Array, noise_m: Array) -> Array:
    return (_TAIL_DOF + 1) / (_TAIL_DOF + (residual_m / noise_m[:, None]) ** 2)


def _noise_cost(candidates: _Candidates, usual_m: float, unknowns: int) -> Array:
    """The priors on noise and shares, and the price of the pings that any fit explains exactly."""
    noise = candidates.noise_m / usual_m
    shares_cost = -(_PRIOR_COUNTS * np.log(candidates.shares)).sum(axis=0)
    return shares_cost + 0.5 / noise**2 - (unknowns - 1) * np.log(noise)
