"""Where a stream that nobody forecast is going.

    stream(t) = steady + phase * cos(w t) + quadrature * sin(w t),    w = 2 pi / 12.42 h

A Kalman filter estimates these three vectors, and the vehicle's own error in speed and compass. The
quadrature is the stream's trend, and shows within half an hour. Whether today's stream is steady or
tidal takes hours to tell, and until then the covariance allows for both. Priors are shares of the
vehicle's speed, since that is what makes a stream matter.

A vehicle may be fouled, or may sail into a race. On one heading the two look alike, yet they have
opposite effects on the way back. So the filter keeps both as hypotheses, until a turn tells.
"""

import math
from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array, Points
from seahelm.estimation.current.hypotheses import Hypotheses
from seahelm.estimation.current.sets import LONG_ENOUGH_S, Set, component

PERIOD_S = 44_712.0
"""Of the principal lunar tide. Others are followed as a drift in its trend."""

STEADY, PHASE, QUADRATURE, VEHICLE = range(4)
_TIDAL = slice(PHASE, VEHICLE)
# Real parts, then imaginary. The vehicle's are its speed and its compass.
_PRIOR_SDS = np.tile([0.2, 0.5, 1.2, 0.05], 2)
_HOURLY_SDS = np.tile([0.04, 0.0, 0.12, 0.03], 2)
_RACE_SDS, _WEED_SDS = np.tile([0.3, 0.0, 0.0, 0.0], 2), 0.35 * np.eye(8)[VEHICLE]
_WEED_LOSS = 0.45
_RACE_CHANCE, _WEED_CHANCE = 0.002, 0.005  # from one set to the next
_MOST_CHANCES = 10.0  # over a gap between sets
_FASTEST, _TOO_FAST_ODDS = 0.05, 0.01  # weed may fall away, but seldom leaves a vehicle faster
_HYPOTHESES = 6
_SIGNIFICANT_SDS = 2.0
_SLOWER, _PLAUSIBLE = 0.07, 0.001  # the share of the speed that is lost, and the chance of that
_FIRST_SETS, _PLAUSIBLE_AT_FIRST = 3, 0.01  # until the sets tell, the chance is that of any weed


class Tide(NamedTuple):
    """As of `clock_s`. Every state is in m/s; the vehicle's error is so at its cruising speed.

    `mean` and `covariance` sum up the `hypotheses`, which rest on so many `sets`.
    `significant_mps` is the phase and the quadrature, each shrunk to nothing if it could be noise.
    """

    hypotheses: Hypotheses
    mean: Points
    covariance: Array
    clock_s: float = 0.0
    sets: int = 0
    significant_mps: tuple[complex, complex] = (0j, 0j)

    @classmethod
    def unknown(cls, speed_mps: float) -> "Tide":
        covariance = np.diag(speed_mps * _PRIOR_SDS) ** 2
        only = Hypotheses(np.ones(1), np.zeros((1, 8)), covariance[None])
        return cls(only, np.zeros(4, complex), covariance)

    def update(self, clock_s: float, set_: Set, speed_mps: float) -> "Tide":
        elapsed_s = max(clock_s - self.clock_s, 0.0)
        growth = (speed_mps * _HOURLY_SDS) ** 2 * min(elapsed_s, PERIOD_S) / 3_600
        same = self.hypotheses.predict(_transition(elapsed_s), growth)
        chances = min(max(elapsed_s / LONG_ENOUGH_S, 1), _MOST_CHANCES)
        race, weed = (speed_mps * _RACE_SDS) ** 2, (speed_mps * _WEED_SDS) ** 2
        same_speed = Hypotheses.joined(same, same.widened(chances * _RACE_CHANCE, race))
        new_speed = same_speed.redrawn(
            chances * _WEED_CHANCE, VEHICLE, -_WEED_LOSS * speed_mps, weed[VEHICLE]
        )
        row, directions = _rows(np.float64(0), set_.through_water_mps / speed_mps), set_.directions
        found = Hypotheses.joined(same_speed, new_speed).update(
            component(row, directions[:, None]),
            (set_.unexplained_mps / directions).real,
            set_.variance_m2ps2,
        )
        jumps = np.repeat([0 * race, race, weed, race + weed], len(same.weights), axis=0)
        too_fast = (jumps[:, VEHICLE] > 0) & (found.means[:, VEHICLE] > _FASTEST * speed_mps)
        found = found._replace(weights=np.where(too_fast, _TOO_FAST_ODDS, 1) * found.weights)
        # A jump that came part of the way through this set shows in full only in the next.
        hypotheses = found.widened(1.0, jumps).pruned(_HYPOTHESES)
        parts, covariance = found.moments()
        mean = parts[:4] + 1j * parts[4:]
        significant_mps = _significant_mps(mean, covariance)
        return Tide(hypotheses, mean, covariance, clock_s, self.sets + 1, significant_mps)

    def if_fouled(self, speed_mps: float) -> "Tide | None":
        """The estimate if the vehicle is slower than it seems; None unless that is plausible."""
        means = self.hypotheses.means
        slower = means[:, VEHICLE] < self.mean[VEHICLE].real - _SLOWER * speed_mps
        shares = self.hypotheses.shares * slower
        if shares.sum() < (_PLAUSIBLE if self.sets >= _FIRST_SETS else _PLAUSIBLE_AT_FIRST):
            return None
        parts = shares @ means / shares.sum()
        mean = parts[:4] + 1j * parts[4:]
        return self._replace(mean=mean, significant_mps=_significant_mps(mean, self.covariance))

    def shortfall_mps(self, clock_s: float, set_: Set, speed_mps: float) -> float:
        """How much less way the vehicle made along its heading than was expected."""
        own_mps = self.mean[VEHICLE] * set_.through_water_mps / speed_mps
        lacking_mps = self.stream_mps(clock_s) + own_mps - set_.unexplained_mps
        return float((lacking_mps / set_.directions[-1]).real)

    def speed_share(self, speed_mps: float) -> float:
        """The vehicle's speed through the water, over the stated one."""
        return float(1 + self.mean[VEHICLE].real / speed_mps)

    def stream_mps(self, clock_s: Array, period_s: float = PERIOD_S) -> Points:
        """With another `period_s`, if it has the same trend now but is of such a tide."""
        angle_rad = math.tau / period_s * (clock_s - self.clock_s)
        steady_mps, phase_mps, quadrature_mps, _ = self.mean.tolist()
        rising_mps = period_s / PERIOD_S * quadrature_mps
        return steady_mps + phase_mps * np.cos(angle_rad) + rising_mps * np.sin(angle_rad)

    def set_sd_mps(self, clock_s: Array, heading: complex) -> Array:
        """Of the stream and the vehicle's own error together, along a heading."""
        rows = component(_rows(clock_s - self.clock_s, heading), np.exp(1j * np.angle(heading)))
        return np.sqrt(((rows @ self.covariance) * rows).sum(axis=-1))

    @property
    def quadrature_sd_mps(self) -> float:
        """In the direction, east or north, in which it is less well known."""
        return math.sqrt(self.covariance.diagonal()[QUADRATURE::4].max())

    def change_mps(self, clock_s: Array) -> Points:
        """How far the stream will have changed by then, as far as that is significant."""
        phase_mps, quadrature_mps = self.significant_mps
        angle_rad = math.tau / PERIOD_S * (clock_s - self.clock_s)
        return phase_mps * (np.cos(angle_rad) - 1) + quadrature_mps * np.sin(angle_rad)


def _significant_mps(mean: Points, covariance: Array) -> tuple[complex, complex]:
    noise = _SIGNIFICANT_SDS**2 * covariance.diagonal().reshape(2, -1).mean(axis=0)
    phase, quadrature = (mean * (1 - noise / np.maximum(abs(mean) ** 2, noise)))[_TIDAL]
    return complex(phase), complex(quadrature)


def _transition(elapsed_s: float) -> Array:
    angle_rad = math.tau / PERIOD_S * elapsed_s
    cos, sin, transition = math.cos(angle_rad), math.sin(angle_rad), np.eye(8)
    for part in (transition[:4, :4], transition[4:, 4:]):
        part[_TIDAL, _TIDAL] = [[cos, sin], [-sin, cos]]
    return transition


def _rows(ahead_s: Array, heading: complex) -> Points:
    angle_rad = math.tau / PERIOD_S * ahead_s
    rows = np.ones((*np.shape(ahead_s), 4), complex)
    rows[..., PHASE], rows[..., QUADRATURE] = np.cos(angle_rad), np.sin(angle_rad)
    rows[..., VEHICLE] = heading
    return rows
