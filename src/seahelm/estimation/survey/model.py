"""The range equation, what is believed before any range, and a Newton step towards the best fit.

    range = range_scale * |target - transducer|,    range_scale = nominal / true sound speed

A state is [east, north, up, log(range_scale)] on the last axis. Functions take a batch of states,
because every stage of the fit follows many candidates at once.
"""

import math
from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array
from seahelm.estimation.survey.records import Known
from seahelm.models.acoustics import NOMINAL_SOUND_SPEED_MPS, slant_m

UNKNOWNS = 4
UP, LOG_RANGE_SCALE = 2, 3
POSITION = np.array([1.0, 1.0, 1.0, 0.0])
"""Picks the position out of a state."""

SOUND_SPEED_SD_MPS = 30.0
"""Wide enough for a cold lake and for the Red Sea."""

_EARTH_RADIUS_M = 6_371_000.0
_KNOWN_DEPTH_SD_M = 1e-3
_KNOWN_LOG_SCALE_SD = 1e-7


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
    added = np.maximum(curvature_per_m2, 0)[:, None, None] * np.diag(POSITION)
    return quadratic._replace(hessian=quadratic.hessian + added)


def depth_m(states: Array) -> Array:
    """Below the curved sea surface."""
    return -states[..., UP] - (states[..., :UP] ** 2).sum(axis=-1) / (2 * _EARTH_RADIUS_M)


def known_log_range_scale(known: Known) -> float:
    return math.log(NOMINAL_SOUND_SPEED_MPS / (known.sound_speed_mps or NOMINAL_SOUND_SPEED_MPS))


def prior(states: Array, known: Known) -> Quadratic:
    residual = np.zeros((len(states), 2))
    slopes = np.zeros((len(states), 2, UNKNOWNS))
    free_sd = SOUND_SPEED_SD_MPS / NOMINAL_SOUND_SPEED_MPS
    log_scale_sd = free_sd if known.sound_speed_mps is None else _KNOWN_LOG_SCALE_SD
    residual[:, 0] = (known_log_range_scale(known) - states[:, LOG_RANGE_SCALE]) / log_scale_sd
    slopes[:, 0, LOG_RANGE_SCALE] = 1 / log_scale_sd
    if known.depth_m is not None:
        residual[:, 1] = (known.depth_m - depth_m(states)) / _KNOWN_DEPTH_SD_M
        slopes[:, 1, :UP] = -states[:, :UP] / (_EARTH_RADIUS_M * _KNOWN_DEPTH_SD_M)
        slopes[:, 1, UP] = -1 / _KNOWN_DEPTH_SD_M
    return least_squares(residual, slopes)


def predicted_m(states: Array, track_m: Array) -> Array:
    """Ranges [batch, ping] from a track [ping, 3], or from one track for each state."""
    *offset_m, up_m = (states[:, axis, None] - track_m[..., axis] for axis in range(3))
    return np.exp(states[:, LOG_RANGE_SCALE, None]) * slant_m(offset_m, up_m, floor_m2=1e-12)


def jacobian(states: Array, track_m: Array, expected_m: Array) -> Array:
    """The slopes of the predicted ranges: [batch, ping, unknown]."""
    per_m = np.exp(2 * states[:, LOG_RANGE_SCALE, None]) / expected_m
    columns = [per_m * (states[:, axis, None] - track_m[..., axis]) for axis in range(3)]
    return np.stack([*columns, expected_m], axis=-1)


def misfit(states: Array, track_m: Array, range_m: Array, weight_per_m2: Array) -> Quadratic:
    """The weighted squares of the ranges' residuals."""
    expected_m = predicted_m(states, track_m)
    root_weight = np.sqrt(weight_per_m2)
    residual = root_weight * (range_m - expected_m)
    slopes = root_weight[..., None] * jacobian(states, track_m, expected_m)
    return with_range_curvature(
        least_squares(residual, slopes), -(root_weight * residual / expected_m).sum(axis=1)
    )


def step(states: Array, quadratic: Quadratic, reach_m: float) -> Array:
    """One Newton step, no longer than `reach_m`, which stays put along what is undetermined."""
    diagonal = np.einsum("bii->bi", quadratic.hessian)
    damping = (1e-12 * diagonal + POSITION / reach_m**2)[..., None] * np.eye(UNKNOWNS)
    move = np.linalg.solve(quadratic.hessian + damping, quadratic.descent[..., None])[..., 0]
    # The sound speed is held to 10% a step, and to a factor of e in all, whatever the ranges say.
    excess = np.maximum(
        np.linalg.norm(move[:, :3], axis=1) / reach_m, 10 * abs(move[:, LOG_RANGE_SCALE])
    )
    moved = states + move / np.maximum(excess, 1)[:, None]
    moved[:, LOG_RANGE_SCALE] = moved[:, LOG_RANGE_SCALE].clip(-1, 1)
    return moved
