"""How much the accepted ranges can be trusted, judged from their residuals."""

import math

import numpy as np

from seahelm.core.arrays import TINY, Array
from seahelm.core.ellipse import CHI_SQUARED_95

_BLOCKS = 32
"""Summing residuals over this many blocks of the survey leaves mainly their slow part."""

_CORRELATIONS = np.linspace(0, 0.95, 20)
_CORRELATION_ODDS = np.where(_CORRELATIONS == 0, len(_CORRELATIONS) - 1, 1)
"""Before looking, it is even odds that errors do not carry over from one block to the next."""

_FEWEST_DOF = 3


def usual_noise_m(range_m: Array) -> float:
    """A good modem's noise. It counts as one ping's evidence, so only short surveys feel it."""
    return 0.3 + 3e-4 * abs(float(np.median(range_m)))


def effective_noise_m(residual_m: Array, jacobian: Array, usual_m: float) -> float:
    """The white noise that would leave the fit as uncertain as these residuals do.

    Errors that persist from ping to ping average out slowly, and noise measured from few pings
    may be measured low. Both widen it.
    """
    dof = max(len(residual_m) - jacobian.shape[1], 0) + 1
    variance_m2 = (residual_m @ residual_m + usual_m**2) / dof
    if dof > _FEWEST_DOF:
        variance_m2 = max(variance_m2, _slow_variance_m2(residual_m, jacobian))
    return math.sqrt(variance_m2 * _student_factor(max(dof, _FEWEST_DOF)))


def _slow_variance_m2(residual_m: Array, jacobian: Array) -> float:
    """The errors' power at one cycle a survey, which is about the pace at which they move a fix.

    The fit has soaked up just those errors, so the residuals' own autocorrelation would miss them.
    Instead a first-order autoregression is weighed by its restricted likelihood, which allows for
    what the fit took (Patterson and Thompson's REML).
    """
    count, unknowns = min(len(residual_m), _BLOCKS), jacobian.shape[1]
    edges = np.linspace(0, len(residual_m), count + 1).astype(int)
    sums = np.add.reduceat(np.column_stack([jacobian, residual_m]), edges[:-1])
    sums /= np.sqrt(np.diff(edges))[:, None]
    sums[:, :unknowns] = np.linalg.qr(sums[:, :unknowns]).Q  # of full rank, whatever the track

    correlation = _CORRELATIONS[:, None, None]
    first, rest = np.sqrt(1 - correlation**2) * sums[:1], sums[1:] - correlation * sums[:-1]
    triangles = np.linalg.qr(np.concatenate([first, rest], axis=1), mode="r")
    pivots = abs(np.einsum("cii->ci", triangles)) + TINY
    unexplained_m, dof = pivots[:, unknowns], count - unknowns
    log_likelihood = (
        np.log(1 - _CORRELATIONS**2) / 2
        - np.log(pivots[:, :unknowns]).sum(axis=1)
        - dof * np.log(unexplained_m)
    )
    odds = _CORRELATION_ODDS * np.exp(log_likelihood - log_likelihood.max())
    gain = 1 / (1 + _CORRELATIONS**2 - 2 * _CORRELATIONS * math.cos(math.tau / count))
    return float(np.average(gain * unexplained_m**2 / dof, weights=odds))


def _student_factor(dof: int) -> float:
    """The 95% point of 2 F(2, dof) over that of chi-squared: Student's correction, in a plane."""
    return dof * math.expm1(CHI_SQUARED_95 / dof) / CHI_SQUARED_95
