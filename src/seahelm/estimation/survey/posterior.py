"""Every place that the accepted ranges allow, as a sum of Gaussians.

The target lies on the sphere that the shortest range draws round its transducer. That sphere is
tiled with broad Gaussian priors, and each is fitted to the ranges. After a good survey they all
meet at one point. After a poor one they gather at mirror images or spread along an arc, each
weighted by its evidence, so no geometry needs a case of its own.
"""

import math
from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array
from seahelm.estimation.survey import model
from seahelm.estimation.survey.records import Known

_TILES = 128
_TILE_SD_RAD = 0.2
_FEWEST_STEPS, _MAX_STEPS = 5, 30
_COST_TOLERANCE, _HOPELESS_COST = 1e-2, 20.0
_SURFACE_SD_M = 0.5
_ODDS_ABOVE_VEHICLE = 0.2
"""A transponder is more often below a submerged vehicle than above it."""


class Posterior(NamedTuple):
    """Each field has an entry for each component."""

    weight: Array
    states: Array
    covariance: Array


class _SquaredRanges:
    """Any number of ranges reduced to five equations, which hold however far the target moves.

    A squared range is linear in range_scale^2 * [1, x, y, z, |x|^2], with x the target's position,
    and a range near its fitted value f is f / 2 + range^2 / (2 f).
    """

    def __init__(self, track_m: Array, range_m: Array, fitted_m: Array, noise_m: Array) -> None:
        terms = np.column_stack([(track_m**2).sum(axis=1), -2 * track_m, np.ones(len(track_m))])
        rows = np.column_stack([terms / (2 * fitted_m[:, None]), range_m - fitted_m / 2])
        triangle = np.asarray(np.linalg.qr(rows / noise_m[:, None], mode="r"))[:5]
        self._design, self._observed = triangle[:, :5], triangle[:, 5]

    def misfit(self, states: Array) -> model.Quadratic:
        position_m, gain = states[:, :3], np.exp(2 * states[:, model.LOG_RANGE_SCALE, None])
        constant, linear, square = self._design[:, 0], self._design[:, 1:4], self._design[:, 4]
        norm_m2 = (position_m**2).sum(axis=1, keepdims=True)
        expected = gain * (constant + position_m @ linear.T + norm_m2 * square)
        slopes = gain[..., None] * (linear + 2 * square[:, None] * position_m[:, None])
        jacobian = np.concatenate([slopes, 2 * expected[..., None]], axis=-1)
        residual = self._observed - expected
        return model.with_range_curvature(
            model.least_squares(residual, jacobian), -2 * (gain * residual) @ square
        )


def posterior(
    state: Array, track_m: Array, range_m: Array, noise_m: Array, known: Known
) -> Posterior:
    """`state` is any good fit to the ranges, and `noise_m` has an entry for each of them."""
    fitted_m = model.predicted_m(state[None], track_m)[0]
    ranges = _SquaredRanges(track_m, range_m, np.maximum(fitted_m, 1e-3), noise_m)
    centre_m = track_m[fitted_m.argmin()]
    radius_m = float(np.linalg.norm(state[:3] - centre_m))
    tile_sd_m = _TILE_SD_RAD * radius_m + 2 * float(np.median(noise_m))
    tiles = np.tile(state, (_TILES, 1))
    tiles[:, :3] = centre_m + radius_m * _directions(_TILES)
    tiles = tiles[model.depth_m(tiles) > min(model.depth_m(centre_m), 0) - tile_sd_m]
    tile_slopes = np.broadcast_to(
        np.eye(3, model.UNKNOWNS) / tile_sd_m, (len(tiles), 3, model.UNKNOWNS)
    )

    def objective(states: Array) -> model.Quadratic:
        tile_prior = model.least_squares((tiles - states)[:, :3] / tile_sd_m, tile_slopes)
        return ranges.misfit(states).plus(model.prior(states, known)).plus(tile_prior)

    # Steps along a curved valley climb its side before they gain, so the best state is kept apart.
    states, best, lowest = tiles, tiles, np.full(len(tiles), np.inf)
    for steps in range(_MAX_STEPS):
        local = objective(states)
        hopeless = (steps >= _FEWEST_STEPS) & (lowest > lowest.min() + _HOPELESS_COST)
        if (hopeless | (abs(local.cost - lowest) < _COST_TOLERANCE)).all():
            break
        best = np.where((local.cost < lowest)[:, None], states, best)
        lowest = np.minimum(local.cost, lowest)
        states = model.step(states, local, reach_m=5 * tile_sd_m)
    return _weighted(best, objective(best), vehicle_depth_m=model.depth_m(track_m).mean())


def _weighted(states: Array, local: model.Quadratic, vehicle_depth_m: float) -> Posterior:
    """Weights by Laplace's approximation to the evidence, and by the odds of each depth."""
    hessian = local.hessian * (1 + 1e-12 * np.eye(model.UNKNOWNS))
    covariance = np.linalg.inv(hessian)
    depth_m = model.depth_m(states)
    surface_m2 = covariance[:, model.UP, model.UP] + _SURFACE_SD_M**2
    cost = local.cost + np.linalg.slogdet(hessian).logabsdet / 2
    cost += np.minimum(depth_m, 0) ** 2 / (2 * surface_m2)
    cost -= math.log(_ODDS_ABOVE_VEHICLE) * (depth_m < vehicle_depth_m)
    weight = np.exp(cost.min() - cost)
    return Posterior(weight / weight.sum(), states, covariance)


def _directions(count: int) -> Array:
    """Unit vectors spread evenly over the sphere, on a Fibonacci spiral."""
    up = 1 - (2 * np.arange(count) + 1) / count
    around_rad = math.pi * (3 - math.sqrt(5)) * np.arange(count)
    level = np.sqrt(1 - up**2)
    return np.column_stack([level * np.cos(around_rad), level * np.sin(around_rad), up])
