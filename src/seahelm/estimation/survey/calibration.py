"""Fits what the operator left out or got wrong, as far as the survey shows it.

Each hypothesis is fitted and weighed by its evidence. The likeliest corrects the pings, and all of
them count in the uncertainty, so a term that the track cannot reveal still widens the ellipse.
"""

from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array, Matrix
from seahelm.estimation.survey import model
from seahelm.estimation.survey.full_model import UNKNOWNS, Cause, FullModel, Hypothesis, hypotheses
from seahelm.estimation.survey.noise import effective_noise_m, usual_noise_m
from seahelm.estimation.survey.observations import Observations
from seahelm.estimation.survey.outliers import RobustFit, refined
from seahelm.estimation.survey.records import Known

FEWEST_PINGS = 16
_SAMPLE_PINGS = 128
_START_WIDTHS = np.array([1.0, 5.0, 25.0])
"""In units of the plain fit's noise. A wide start takes back pings that it wrongly rejected."""

_WIDE_START_COST = 4.0
_MAX_STEPS = 16
_COST_TOLERANCE, _HOPELESS_COST = 0.1, 100.0
_HELD_PRECISION = 1e18
_ADOPTION_ODDS = 20.0
"""How much likelier than no cause at all a hypothesis must be, before it moves the answer."""


class Calibration(NamedTuple):
    """The adopted causes and their full state.

    `covariance` is what doubt over the terms adds to that of a plain state, and `suspect` is the
    cause, of those not adopted, that adds most to the position's.
    """

    causes: tuple[Cause, ...]
    state: Array
    corrected: Observations
    covariance: Matrix
    noise_m: float
    suspect: Cause | None = None


def uncalibrated(seen: Observations, plain: RobustFit) -> Calibration:
    state = np.pad(plain.state, (0, UNKNOWNS - model.UNKNOWNS))
    return Calibration((), state, seen, np.zeros((model.UNKNOWNS, model.UNKNOWNS)), plain.noise_m)


def calibrate(
    seen: Observations, plain: RobustFit, known: Known, turnaround_stated: bool
) -> Calibration:
    sample = np.sort(np.random.default_rng(0).permutation(len(seen.range_m))[:_SAMPLE_PINGS])
    supposed = hypotheses(seen, known, turnaround_stated)
    start = uncalibrated(seen, plain)
    loose = _loosest_fit(FullModel(seen.take(sample), supposed[-1:]), start.state, plain.noise_m)
    if loose.accepted.sum() < FEWEST_PINGS:
        return start

    good = seen.take(sample[loose.accepted])
    weight_per_m2 = _weights_per_m2(good, supposed, loose)
    states, hessian, chance = _weigh(good, supposed, weight_per_m2, start.state, loose.state)
    if len(pair := supposed[chance.argmax()].causes) == 2 and chance[0] < 1 / _ADOPTION_ODDS:
        supposed = hypotheses(seen, known, turnaround_stated, pair)
        states, hessian, chance = _weigh(good, supposed, weight_per_m2, start.state, loose.state)
    best = int(chance.argmax()) if chance[0] < 1 / _ADOPTION_ODDS else 0
    spreads = (chance / chance.sum())[:, None, None] * _spreads(states, hessian, best)
    causes, state = supposed[best].causes, states[best]
    return Calibration(
        causes,
        state,
        FullModel(seen, supposed).corrected(state) if causes else seen,
        spreads.sum(axis=0),
        loose.noise_m,
        _suspect(supposed, spreads, causes),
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


def _weigh(
    good: Observations, supposed: list[Hypothesis], weight_per_m2: Array, plain: Array, loose: Array
) -> tuple[Array, Array, Array]:
    """Each one's state and Hessian, and by Laplace's approximation its chance over the best's."""
    full = FullModel(good, supposed)
    starts = np.array([loose if each.causes else plain for each in supposed])
    states, local = _fit_each(full, starts, weight_per_m2)
    hessian = local.hessian * (1 + 1e-12 * np.eye(UNKNOWNS))
    cost = local.cost + np.linalg.slogdet(hessian).logabsdet / 2 + np.log(full.sd).sum(axis=1)
    cost -= np.log([each.odds for each in supposed])
    return states, hessian, np.exp(cost.min() - cost)


def _fit_each(
    full: FullModel, states: Array, weight_per_m2: Array
) -> tuple[Array, model.Quadratic]:
    """Each hypothesis's best state, and the cost about it.

    A step along a curved valley climbs its side. The next then moves only the plain state, which
    brings it down again.
    """
    reach_m = 1 + abs(float(np.median(full.range_m))) / 2
    hold_terms = np.diag(np.arange(UNKNOWNS) >= model.UNKNOWNS) * _HELD_PRECISION
    best, lowest = states.copy(), full.misfit(states, weight_per_m2).plus(full.prior(states))
    local, rows, rose = lowest, np.arange(len(states)), np.zeros(len(states), dtype=bool)
    for steps in range(_MAX_STEPS):
        before = local.cost.copy()
        held = local._replace(hessian=local.hessian + rose[:, None, None] * hold_terms)
        states[rows] = model.step(states[rows], held, reach_m)
        prior = model.Quadratic(*(each[rows] for each in full.prior(states)))
        local = full.misfit(states[rows], weight_per_m2).plus(prior)
        better = local.cost < lowest.cost[rows]
        for kept, new in zip((best, *lowest), (states[rows], *local), strict=True):
            kept[rows[better]] = new[better]
        going = rose | (abs(local.cost - before) > _COST_TOLERANCE)
        going &= (steps < _MAX_STEPS / 4) | (lowest.cost[rows] < lowest.cost.min() + _HOPELESS_COST)
        rose, rows = (local.cost > before)[going] & ~rose[going], rows[going]
        local = model.Quadratic(*(each[going] for each in local))
        if not rows.size:
            break
    return best, lowest


def _spreads(states: Array, hessian: Array, best: int) -> Array:
    """For each hypothesis: its plain state's scatter about the best, less what noise explains."""
    plain = slice(model.UNKNOWNS)
    with_terms = np.linalg.inv(hessian)[:, plain, plain]
    offsets = states[:, plain] - states[best, plain]
    from_terms = with_terms - np.linalg.inv(hessian[:, plain, plain])
    return from_terms + offsets[:, :, None] * offsets[:, None, :]


def _suspect(
    supposed: list[Hypothesis], spreads: Array, adopted: tuple[Cause, ...]
) -> Cause | None:
    added_m2 = spreads[:, 0, 0] + spreads[:, 1, 1]
    return max(
        (cause for cause in supposed[-1].causes if cause not in adopted),
        key=lambda cause: added_m2[[cause in each.causes for each in supposed]].sum(),
        default=None,
    )
