"""How the current differs from its forecast, learned from how far boats are set off their course.

The error is a constant plus a few plane waves, so what one boat meets corrects the water near it
fully and distant water in part. A Kalman filter estimates the waves' weights, and with them each
boat's own error in speed and compass, which would otherwise pass for a current.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array, Points
from seahelm.estimation.current.sets import Set, component
from seahelm.models.sea import Flow

MEMORY_S = 12 * 3_600.0

_UNIFORM_SD_MPS = 0.07
_BANDS = ((30_000.0, 3, 0.04), (11_000.0, 6, 0.025))  # wavelength in m, directions, sd in m/s
_BOAT_SD = 0.04  # of the speed, and in radians of the compass
_OUTLIER_SDS = 2.5

_WAVES_RADPM = np.concatenate(
    [
        math.tau / length_m * np.exp(1j * np.pi * np.arange(count) / count)
        for length_m, count, _ in _BANDS
    ]
)
_WAVE_SDS_MPS = [sd_mps / math.sqrt(count) for _, count, sd_mps in _BANDS for _ in range(count)]
_SDS_MPS = np.array([_UNIFORM_SD_MPS, *_WAVE_SDS_MPS, *_WAVE_SDS_MPS])
SHAPES = len(_SDS_MPS)


def shapes(points_m: Points) -> Array:
    """The constant, the cosines and the sines, on a new last axis."""
    # Single precision is ample for a phase, and its sine is ten times quicker.
    phases = (np.asarray(points_m)[..., None] * _WAVES_RADPM.conj()).real.astype(np.float32)
    return np.concatenate([np.ones_like(phases[..., :1]), np.cos(phases), np.sin(phases)], axis=-1)


@dataclass(frozen=True)
class Corrected:
    forecast: Flow
    weights_mps: Points

    def at(self, points_m: Points, clock_s: Array) -> Points:
        return self.forecast.at(points_m, clock_s) + shapes(points_m) @ self.weights_mps


class Correction(NamedTuple):
    """`mean` is the shapes' weights, then the boats' errors. `covariance` has real parts first."""

    mean: Points
    covariance: Array
    clock_s: float = 0.0

    @classmethod
    def unknown(cls, boats: int) -> "Correction":
        return cls(np.zeros(SHAPES + boats, complex), _prior(boats))

    @property
    def weights_mps(self) -> Points:
        return self.mean[:SHAPES]

    def speed_share(self, boat: int) -> float:
        """A boat's speed through the water, over the stated one."""
        return max(float(abs(1 + self.mean[SHAPES + boat])), 0.1)

    def predict(self, clock_s: float) -> "Correction":
        """The estimate stands, but is trusted less."""
        decay = math.exp(-max(clock_s - self.clock_s, 0) / MEMORY_S)
        prior = _prior(len(self.mean) - SHAPES)
        return Correction(self.mean, prior + decay**2 * (self.covariance - prior), clock_s)

    def update(self, boat: int, set_: Set) -> "Correction":
        """An outlier is taken for a change in the constant, as a forecast can be wildly wrong."""
        mean, covariance, noise_m2ps2 = self.mean, self.covariance, set_.variance_m2ps2
        row = np.zeros_like(mean)
        row[:SHAPES], row[SHAPES + boat] = shapes(set_.position_m), set_.through_water_mps
        for direction in set_.directions:
            innovation_mps = ((set_.unexplained_mps - row @ mean) / direction).real
            along = component(row, direction)
            if innovation_mps**2 > _OUTLIER_SDS**2 * (along @ covariance @ along + noise_m2ps2):
                constant = np.arange(len(along)) % len(row) == 0
                covariance = covariance + np.diag(innovation_mps**2 * constant)
            cross = covariance @ along
            gain = cross / (along @ cross + noise_m2ps2)
            real, imaginary = (gain * innovation_mps).reshape(2, -1)
            mean, covariance = mean + real + 1j * imaginary, covariance - np.outer(gain, cross)
        return Correction(mean, (covariance + covariance.T) / 2, self.clock_s)


@cache
def _prior(boats: int) -> Array:
    return np.diag(np.tile(np.append(_SDS_MPS, [_BOAT_SD] * boats), 2) ** 2)
