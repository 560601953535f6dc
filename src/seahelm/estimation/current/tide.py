"""Where a stream that nobody forecast is going.

    stream(t) = steady + phase * cos(w t) + quadrature * sin(w t),    w = 2 pi / 12.42 h

A Kalman filter estimates these three vectors, and the vehicle's own error in speed and compass. The
quadrature is the stream's trend, and shows within half an hour. Whether today's stream is steady or
tidal takes hours to tell, and until then the covariance allows for both. Priors are shares of the
vehicle's speed, since that is what makes a stream matter.
"""

import math
from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array, Points
from seahelm.estimation.current.sets import Set, component, condition

PERIOD_S = 44_712.0
"""Of the principal lunar tide. Others are followed as a drift in its trend."""

STEADY, PHASE, QUADRATURE, VEHICLE = range(4)
_TIDAL = slice(PHASE, VEHICLE)
_PRIOR_SDS = np.array([0.2, 0.5, 0.8, 0.05])
_HOURLY_SDS = np.array([0.04, 0.0, 0.12, 0.03])
_STREAM_JUMPS, _VEHICLE_JUMPS = np.array([[1.0, 0.0, 0.0, 0.1], [0.02, 0.0, 0.0, 1.0]])
_SLOWED_SHARE = 0.85
_SIGNIFICANT_SDS = 2.0


class Tide(NamedTuple):
    """As of `clock_s`. Every state is in m/s; the vehicle's error is so at its cruising speed.

    `significant_mps` is the phase and the quadrature, each shrunk to nothing if it could be noise.
    """

    mean: Points
    covariance: Array
    clock_s: float = 0.0
    significant_mps: tuple[complex, complex] = (0j, 0j)

    @classmethod
    def unknown(cls, speed_mps: float) -> "Tide":
        return cls(np.zeros(4, complex), np.diag(np.tile(speed_mps * _PRIOR_SDS, 2) ** 2))

    def predict(self, clock_s: float, speed_mps: float) -> "Tide":
        elapsed_s = max(clock_s - self.clock_s, 0.0)
        cos, sin = _rows(np.float64(elapsed_s), 0j).real[_TIDAL]
        transition = np.eye(4)
        transition[_TIDAL, _TIDAL] = [[cos, sin], [-sin, cos]]
        both = np.kron(np.eye(2), transition)
        growth = np.tile(speed_mps * _HOURLY_SDS, 2) ** 2 * min(elapsed_s, PERIOD_S) / 3_600
        covariance = both @ self.covariance @ both.T + np.diag(growth)
        return Tide(transition @ self.mean, covariance, clock_s)

    def update(self, set_: Set, speed_mps: float) -> "Tide":
        """A sudden loss of way is put down to the vehicle, until a turn shows otherwise.

        If it were taken for a foul stream, the way home would seem quicker when it is slower.
        """
        heading = set_.through_water_mps / speed_mps
        row = _rows(np.float64(0), heading)
        slower = ((set_.unexplained_mps - row @ self.mean) * heading.conjugate()).real < 0
        was_slow = self.speed_share(speed_mps) < _SLOWED_SHARE
        may_jump = _VEHICLE_JUMPS if slower or was_slow else _STREAM_JUMPS
        mean, covariance = condition(self.mean, self.covariance, row, set_, may_jump)
        noise = _SIGNIFICANT_SDS**2 * covariance.diagonal().reshape(2, -1).mean(axis=0)
        shrunk = mean * (1 - noise / np.maximum(abs(mean) ** 2, noise))
        return Tide(mean, covariance, self.clock_s, tuple(shrunk[_TIDAL].tolist()))

    def speed_share(self, speed_mps: float) -> float:
        """The vehicle's speed through the water, over the stated one."""
        return float(1 + self.mean[VEHICLE].real / speed_mps)

    def stream_mps(self, clock_s: Array) -> Points:
        return _rows(clock_s - self.clock_s, 0j) @ self.mean

    def diurnal_stream_mps(self, clock_s: Array) -> Points:
        """If it has the same trend now, but is of a tide that comes once a day."""
        angle_rad = math.pi / PERIOD_S * (clock_s - self.clock_s)
        steady_mps, phase_mps, quadrature_mps, _ = self.mean
        return steady_mps + phase_mps * np.cos(angle_rad) + 2 * quadrature_mps * np.sin(angle_rad)

    def set_sd_mps(self, clock_s: Array, heading: complex) -> Array:
        """Of the stream and the vehicle's own error together, along a heading."""
        rows = component(_rows(clock_s - self.clock_s, heading), np.exp(1j * np.angle(heading)))
        return np.sqrt(((rows @ self.covariance) * rows).sum(axis=-1))

    def change_mps(self, clock_s: Array) -> Points:
        """How far the stream will have changed by then, as far as that is significant."""
        phase_mps, quadrature_mps = self.significant_mps
        angle_rad = math.tau / PERIOD_S * (clock_s - self.clock_s)
        return phase_mps * (np.cos(angle_rad) - 1) + quadrature_mps * np.sin(angle_rad)


def _rows(ahead_s: Array, heading: complex) -> Points:
    angle_rad = math.tau / PERIOD_S * ahead_s
    return np.stack(np.broadcast_arrays(1 + 0j, np.cos(angle_rad), np.sin(angle_rad), heading), -1)
