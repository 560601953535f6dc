"""How much the accepted ranges can be trusted, judged from their residuals."""

import math
from functools import cache
from itertools import product

import numpy as np

from seahelm.core.arrays import TINY, Array
from seahelm.core.ellipse import CHI_SQUARED_95

_BLOCKS = 32
"""Summing residuals over this many blocks of the survey leaves mainly their slow part."""

_SLOW_VARIANCE, _CORRELATION = np.array(
    [(0, 0), *product((0.5, 1.5, 5, 15, 50, 300), (0.4, 0.75, 0.9, 0.96))]
).T
"""Of a slow error beside white noise of unit variance, and from one block to the next."""

_ODDS = np.where(_SLOW_VARIANCE == 0, len(_SLOW_VARIANCE) - 1, 1)
"""Before looking, it is even odds that there is no slow error."""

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
    Instead each mix of white noise and a first-order autoregression is weighed by its restricted
    likelihood, which allows for what the fit took (Patterson and Thompson's REML).
    """
    count, unknowns = min(len(residual_m), _BLOCKS), jacobian.shape[1]
    edges = np.linspace(0, len(residual_m), count + 1).astype(int)
    sums = np.add.reduceat(np.column_stack([jacobian, residual_m]), edges[:-1])
    sums /= np.sqrt(np.diff(edges))[:, None]
    sums[:, :unknowns] = np.linalg.qr(sums[:, :unknowns]).Q  # of full rank, whatever the track

    whitening, log_determinant, gain = _error_models(count)
    triangles = np.linalg.qr(whitening @ sums, mode="r")
    pivots = abs(np.einsum("cii->ci", triangles)) + TINY
    unexplained_m, dof = pivots[:, unknowns], count - unknowns
    log_likelihood = (
        log_determinant - np.log(pivots[:, :unknowns]).sum(axis=1) - dof * np.log(unexplained_m)
    )
    odds = _ODDS * np.exp(log_likelihood - log_likelihood.max())
    return float(np.average(gain * unexplained_m**2 / dof, weights=odds))


@cache
def _error_models(blocks: int) -> tuple[Array, Array, Array]:
    """For each: the matrix that whitens it, its log determinant, and the power at one cycle."""
    lags = abs(np.arange(blocks) - np.arange(blocks)[:, None])
    slow = _SLOW_VARIANCE[:, None, None] * _CORRELATION[:, None, None] ** lags
    whitening = np.linalg.inv(np.linalg.cholesky(np.eye(blocks) + slow))
    pole = abs(1 - _CORRELATION * np.exp(1j * math.tau / blocks))
    power = 1 + _SLOW_VARIANCE * (1 - _CORRELATION**2) / pole**2
    return whitening, np.linalg.slogdet(whitening).logabsdet, power


def _student_factor(dof: int) -> float:
    """The 95% point of 2 F(2, dof) over that of chi-squared: Student's correction, in a plane."""
    return dof * math.expm1(CHI_SQUARED_95 / dof) / CHI_SQUARED_95
