"""Fits what the operator left out or got wrong, as far as the survey shows it.

Each hypothesis is fitted and weighed by its evidence. The likeliest corrects the pings, and all of
them count in the uncertainty, so a term that the track cannot reveal still widens the ellipse.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array, Matrix
from seahelm.estimation.survey import full_model, model, unstated
from seahelm.estimation.survey.full_model import UNKNOWNS, Cause, FullModel, Hypothesis, hypotheses
from seahelm.estimation.survey.noise import effective_noise_m, usual_noise_m
from seahelm.estimation.survey.observations import Observations
from seahelm.estimation.survey.outliers import RobustFit, refined
from seahelm.estimation.survey.records import Known, SurveyPings

FEWEST_PINGS = 16
_SAMPLE_PINGS = 128
_START_WIDTHS = np.array([1.0, 5.0, 25.0])
"""In units of the plain fit's noise. A wide start takes back pings that it wrongly rejected."""

_WIDE_START_COST = 4.0
_FEWEST_STEPS, _MAX_STEPS = 2, 16
_COST_TOLERANCE, _HOPELESS_COST = 0.1, 100.0
_HELD_PRECISION = 1e18
_SHORTEST_DELAY_S, _NEGATIVE_DELAY_ODDS = 1e-6, 0.01
"""Only a deck unit that takes off too much leaves less than no delay."""

_ADOPTION_ODDS = 20.0
"""How much likelier than no cause at all a hypothesis must be, before it moves the answer."""


class Rivals(NamedTuple):
    """The hypothesis of no cause and then any that was adopted, as fitted to the `logged` pings."""

    logged: Observations
    supposed: list[Hypothesis]
    states: Array
    usual_sd: Array


class Calibration(NamedTuple):
    """The adopted causes, their full state, and the `unstated.scatter` about it."""

    causes: tuple[Cause, ...]
    state: Array
    corrected: Observations
    scatter: Matrix
    noise_m: float
    rivals: Rivals | None = None

    @property
    def covariance(self) -> Matrix:
        """What doubt over the terms adds to a plain state's."""
        return self.scatter[: model.UNKNOWNS, : model.UNKNOWNS]


def uncalibrated(
    seen: Observations, plain: Array, weight_per_m2: Array, known: Known, pings: SurveyPings
) -> Calibration:
    """For a survey that can check nothing. Its uncertainty still counts the usual terms."""
    state, full = _full_state(plain), FullModel(seen, hypotheses(seen, known, True)[:1])
    usual_sd = unstated.usual_sd(pings, known)
    (scatter,) = unstated.scatter(full, state[None], weight_per_m2, usual_sd, state)
    return Calibration((), state, seen, scatter, 0.0)


def _full_state(plain: Array) -> Array:
    return np.pad(plain, (0, UNKNOWNS - model.UNKNOWNS))


def calibrate(
    seen: Observations, plain: RobustFit, known: Known, pings: SurveyPings
) -> Calibration | None:
    """None if too few pings are good."""
    turnaround_stated = known.turnaround_s is not None or pings.turnaround_s is not None
    sample = np.sort(np.random.default_rng(0).permutation(len(seen.range_m))[:_SAMPLE_PINGS])
    supposed = hypotheses(seen, known, turnaround_stated)
    start = _full_state(plain.state)
    loose = _loosest_fit(FullModel(seen.take(sample), supposed[-1:]), start, plain.noise_m)
    if loose.accepted.sum() < FEWEST_PINGS:
        return None

    good = seen.take(sample[loose.accepted])
    weight_per_m2 = _weights_per_m2(good, supposed, loose)

    def weigh(supposed: list[Hypothesis]) -> tuple[Array, Array]:
        """Each one's state, and its chance over the best's."""
        starts = np.array([loose.state if each.causes else start for each in supposed])
        states, cost = _evidence(FullModel(good, supposed), starts, weight_per_m2)
        negative = states[:, full_model.TURNAROUND] < -_SHORTEST_DELAY_S
        cost -= np.log(_NEGATIVE_DELAY_ODDS) * (negative & (not turnaround_stated))
        cost -= np.log([each.odds for each in supposed])
        return states, np.exp(cost.min() - cost)

    states, chance = weigh(supposed)
    if len(pair := supposed[chance.argmax()].causes) == 2 and chance[0] < 1 / _ADOPTION_ODDS:
        supposed = hypotheses(seen, known, turnaround_stated, pair)
        states, chance = weigh(supposed)
    best = int(chance.argmax()) if chance[0] < 1 / _ADOPTION_ODDS else 0
    causes, state = supposed[best].causes, states[best]
    usual_sd = unstated.usual_sd(pings, still_known(known, causes))
    scatters = unstated.scatter(FullModel(good, supposed), states, weight_per_m2, usual_sd, state)
    scatter = np.tensordot(chance / chance.sum(), scatters, axes=1)
    corrected = FullModel(seen, supposed).corrected(state) if causes else seen
    kept = sorted({0, best})
    rivals = Rivals(seen, [supposed[each] for each in kept], states[kept], usual_sd)
    return Calibration(causes, state, corrected, scatter, loose.noise_m, rivals)


def still_known(stated: Known, causes: tuple[Cause, ...]) -> Known:
    """Without what the ranges overruled."""
    if "depth" in causes:
        stated = replace(stated, depth_m=None, depth_tolerance_m=0.0)
    return (
        replace(stated, sound_speed_mps=None, profile=None) if "sound-speed" in causes else stated
    )


def _loosest_fit(full: FullModel, state: Array, noise_m: float) -> RobustFit:
    """Which pings are good if every term is free. A fit to echoes would leave good pings early."""
    fits = refined(full, np.tile(state, (len(_START_WIDTHS), 1)), noise_m * _START_WIDTHS)
    early = [(~fit.accepted & (fit.residual_m < 0)).sum() for fit in fits]
    wider = [fit for fit, count in zip(fits[1:], early[1:], strict=True) if count <= early[0] + 2]
    best = min(wider, key=lambda fit: fit.cost, default=fits[0])
    return best if best.cost < fits[0].cost - _WIDE_START_COST else fits[0]


def _weights_per_m2(good: Observations, supposed: list[Hypothesis], loose: RobustFit) -> Array:
    """Noise is what no term explains. Its slow part counts, or it would pass for a term."""
    _, slopes = FullModel(good, supposed[-1:]).linearised(loose.state[None])
    free = (supposed[-1].sd > supposed[0].sd) | (np.arange(UNKNOWNS) < model.UNKNOWNS)
    residual_m, weight = loose.residual_m[loose.accepted], loose.weight[loose.accepted]
    noise_m = effective_noise_m(residual_m, slopes[0][:, free], usual_noise_m(good.range_m))
    return weight / weight.mean() / noise_m**2


def _evidence(full: FullModel, starts: Array, weight_per_m2: Array) -> tuple[Array, Array]:
    """Each hypothesis's state and, by Laplace's approximation, minus the log of its evidence."""
    states, local = _fit_each(full, starts, weight_per_m2)
    log_precision = np.linalg.slogdet(local.hessian * (1 + 1e-12 * np.eye(UNKNOWNS))).logabsdet
    return states, local.cost + log_precision / 2 + np.log(full.sd).sum(axis=1)


def _fit_each(
    full: FullModel, starts: Array, weight_per_m2: Array
) -> tuple[Array, model.Quadratic]:
    """Each hypothesis's best state, and the cost about it.

    A step along a curved valley climbs its side. The next then moves only the plain state, which
    brings it down again. If the two gain nothing, a shorter `stride` is tried from the best state.
    """
    reach_m = 1 + abs(float(np.median(full.range_m))) / 2
    hold_terms = np.diag(np.arange(UNKNOWNS) >= model.UNKNOWNS) * _HELD_PRECISION
    states = np.where(full.sd > full_model.ABSENT_SD, starts, full.mean)
    best, lowest = states.copy(), full.misfit(states, weight_per_m2).plus(full.prior(states))
    local, rows, stride = lowest, np.arange(len(states)), np.ones(len(states))
    rose = np.zeros(len(states), dtype=bool)
    for steps in range(_MAX_STEPS):
        held = local._replace(hessian=local.hessian + rose[:, None, None] * hold_terms)
        move = model.step(states[rows], held, reach_m) - states[rows]
        states[rows] += np.where(rose, 1, stride[rows])[:, None] * move
        prior = model.Quadratic(*(each[rows] for each in full.prior(states)))
        local = full.misfit(states[rows], weight_per_m2).plus(prior)
        gain = lowest.cost[rows] - local.cost
        for kept, new in zip((best, *lowest), (states[rows], *local), strict=True):
            kept[rows[gain > 0]] = new[gain > 0]
        failed = rose & (gain <= 0)
        states[rows[failed]], stride[rows[failed]] = best[rows[failed]], stride[rows[failed]] / 3
        for new, kept in zip(local, lowest, strict=True):
            new[failed] = kept[rows[failed]]
        going = rose | (abs(gain) > _COST_TOLERANCE)
        going &= (steps < _FEWEST_STEPS) | (lowest.cost[rows] < lowest.cost.min() + _HOPELESS_COST)
        rose, rows = ((gain < 0) & ~rose)[going], rows[going]
        local = model.Quadratic(*(each[going] for each in local))
        if not rows.size:
            break
    return best, lowest
