"""Starting points by random sample consensus: fits to a few pings, judged by all the rest."""

import numpy as np

from seahelm.core.arrays import Array
from seahelm.estimation.survey import model
from seahelm.estimation.survey.noise import usual_noise_m
from seahelm.estimation.survey.records import Known

_DRAWS = 192
"""With half the pings bad, a dozen draws still hold none of them."""

_STEPS = 8
_INLIER_SHARES = (0.3, 0.5, 0.7, 0.9)
_BEST_OF_EACH = 2


def starting_points(
    track_m: Array, range_m: Array, known: Known, random: np.random.Generator
) -> tuple[Array, Array]:
    """The states that best fit a third, a half, or most of the pings, and the noise each implies.

    Trusting few pings survives many outliers. Trusting many keeps one long leg of the track from
    outvoting the rest.
    """
    states = _fit_draws(track_m, range_m, known, random)
    residuals_m = np.sort(abs(range_m - model.predicted_m(states, track_m)), axis=1)
    # A draw fits its own pings exactly, so those are no evidence.
    spare = len(range_m) - 1 - model.UNKNOWNS
    ranks = [model.UNKNOWNS + round(share * spare) if spare > 0 else -1 for share in _INLIER_SHARES]
    best = np.argsort(residuals_m[:, ranks], axis=0)[:_BEST_OF_EACH]
    return states[best.ravel()], residuals_m[best, ranks].ravel()


def _fit_draws(track_m: Array, range_m: Array, known: Known, random: np.random.Generator) -> Array:
    drawn = random.random((_DRAWS, len(range_m))).argsort(axis=1)[:, : model.UNKNOWNS]
    plain = model.PlainModel(track_m[drawn], range_m[drawn], known)

    downwards = random.normal(size=(_DRAWS, 3))
    downwards[:, model.UP] = -1 - abs(downwards[:, model.UP])
    downwards /= np.linalg.norm(downwards, axis=1, keepdims=True)
    states = np.full((_DRAWS, model.UNKNOWNS), known.log_range_scale)
    states[:, :3] = plain.track_m[:, 0] + plain.range_m[:, :1] * downwards

    weight_per_m2 = np.asarray(usual_noise_m(range_m) ** -2)
    reach_m = 1 + abs(float(np.median(range_m)))
    for _ in range(_STEPS):
        misfit = plain.misfit(states, weight_per_m2)
        states = model.step(states, misfit.plus(plain.prior(states)), reach_m)
    return states
