"""The range equation, what is believed before any range, and a Newton step towards the best fit.

    range = range_scale * |target - transducer|,    range_scale = nominal / true sound speed

A state is [east, north, up, log(range_scale)] on the last axis. Functions take a batch of states,
because every stage of the fit follows many candidates at once.
"""

from typing import NamedTuple, Protocol

import numpy as np

from seahelm.core.arrays import Array
from seahelm.estimation.survey.records import Known
from seahelm.models.acoustics import slant_m
from seahelm.models.ranging import reported_m

UNKNOWNS = 4
UP, LOG_RANGE_SCALE = 2, 3
POSITION = np.array([1.0, 1.0, 1.0, 0.0])
"""Picks the position out of a state."""

_EARTH_RADIUS_M = 6_371_000.0


class Quadratic(NamedTuple):
    """Minus a log density about each state: its value, negative gradient and Hessian."""

    cost: Array
    descent: Array
    hessian: Array

    def plus(self, other: "Quadratic") -> "Quadratic":
        return Quadratic(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))


def least_squares(residual: Array, slopes: Array) -> Quadratic:
    """Gauss-Newton's view of residuals [batch, row] that have unit variance."""
    transposed = slopes.swapaxes(1, 2)
    descent = (transposed @ residual[..., None])[..., 0]
    return Quadratic((residual**2).sum(axis=1) / 2, descent, transposed @ slopes)


def with_range_curvature(quadratic: Quadratic, curvature_per_m2: Array) -> Quadratic:
    """Adds the curvature of the range spheres, where it steadies the fit.

    It is all that holds a target level with a flat track, or right under a straight one.
    """
    hessian = quadratic.hessian.copy()
    _diagonals(hessian)[:, :3] += np.maximum(curvature_per_m2, 0)[:, None]
    return Quadratic(quadratic.cost, quadratic.descent, hessian)


def _diagonals(matrices: Array) -> Array:
    """A view, which can be written through."""
    return np.einsum("bii->bi", matrices)


def depth_m(states: Array) -> Array:
    """Below the curved sea surface."""
    return -states[..., UP] - (states[..., :UP] ** 2).sum(axis=-1) / (2 * _EARTH_RADIUS_M)


def depth_slopes(states: Array) -> Array:
    """Of the depth, by east, north and up."""
    slopes = -states[:, :3] / _EARTH_RADIUS_M
    slopes[:, UP] = -1
    return slopes


def prior(states: Array, known: Known) -> Quadratic:
    residual = np.zeros((len(states), 2))
    slopes = np.zeros((len(states), 2, UNKNOWNS))
    residual[:, 0] = (known.log_range_scale - states[:, LOG_RANGE_SCALE]) / known.log_range_scale_sd
    slopes[:, 0, LOG_RANGE_SCALE] = 1 / known.log_range_scale_sd
    if known.depth_m is not None:
        residual[:, 1] = (known.depth_m - depth_m(states)) / known.depth_sd_m
        slopes[:, 1, :3] = depth_slopes(states) / known.depth_sd_m
    return least_squares(residual, slopes)


def predicted_m(states: Array, track_m: Array) -> Array:
    """Ranges [batch, ping] from a track [ping, 3], or from one track for each state."""
    *offset_m, up_m = (states[:, axis, None] - track_m[..., axis] for axis in range(3))
    path_m = slant_m(offset_m, up_m, floor_m2=1e-12)
    return reported_m(path_m, np.exp(states[:, LOG_RANGE_SCALE, None]))


def jacobian(states: Array, track_m: Array, expected_m: Array) -> Array:
    """The slopes of the predicted ranges: [batch, ping, unknown]."""
    per_m = np.exp(2 * states[:, LOG_RANGE_SCALE, None]) / expected_m
    columns = [per_m * (states[:, axis, None] - track_m[..., axis]) for axis in range(3)]
    return np.stack([*columns, expected_m], axis=-1)


def range_misfit(
    expected_m: Array, slopes: Array, range_m: Array, weight_per_m2: Array
) -> Quadratic:
    """The weighted squares of the ranges' residuals."""
    root_weight = np.sqrt(weight_per_m2)
    residual = root_weight * (range_m - expected_m)
    return with_range_curvature(
        least_squares(residual, root_weight[..., None] * slopes),
        -(root_weight * residual / expected_m).sum(axis=1),
    )


class RangeModel(Protocol):
    """Some ranges, and how a batch of states would explain them."""

    unknowns: int
    range_m: Array

    def predicted_m(self, states: Array) -> Array: ...
    def misfit(self, states: Array, weight_per_m2: Array) -> Quadratic: ...
    def prior(self, states: Array) -> Quadratic: ...


class PlainModel:
    """A still target and straight rays, with nothing left to correct."""

    unknowns = UNKNOWNS

    def __init__(self, track_m: Array, range_m: Array, known: Known) -> None:
        self.track_m, self.range_m, self.known = track_m, range_m, known

    def predicted_m(self, states: Array) -> Array:
        return predicted_m(states, self.track_m)

    def misfit(self, states: Array, weight_per_m2: Array) -> Quadratic:
        expected_m = self.predicted_m(states)
        slopes = jacobian(states, self.track_m, expected_m)
        return range_misfit(expected_m, slopes, self.range_m, weight_per_m2)

    def prior(self, states: Array) -> Quadratic:
        return prior(states, self.known)


def step(states: Array, quadratic: Quadratic, reach_m: float) -> Array:
    """One Newton step, no longer than `reach_m`, which stays put along what is undetermined."""
    hessian = quadratic.hessian.copy()
    diagonals = _diagonals(hessian)
    diagonals *= 1 + 1e-12
    diagonals[:, :3] += reach_m**-2
    move = np.linalg.solve(hessian, quadratic.descent[..., None])[..., 0]
    # The sound speed is held to 10% a step, and to a factor of e in all, whatever the ranges say.
    length_m = np.sqrt(move**2 @ (np.arange(states.shape[1]) <= UP))
    excess = np.maximum(length_m / reach_m, 10 * abs(move[:, LOG_RANGE_SCALE]))
    moved = states + move / np.maximum(excess, 1)[:, None]
    moved[:, LOG_RANGE_SCALE] = np.minimum(np.maximum(moved[:, LOG_RANGE_SCALE], -1), 1)
    return moved
