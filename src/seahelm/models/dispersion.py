"""How far a piece strays from its neighbours: a random walk, drawn out by the current's shear.

A covariance of complex points z is held as the mean of |z|² and the mean of z², whose angle is
twice that of the long axis.
"""

from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array, Points

PROBE_M = 50.0
"""The shear is found by drifting places this far east and north of a piece."""

_SIGHTING_SD_M = 3.0
_DIFFUSIVITY_M2PS = 0.1
_LEEWAY_SD_MPS = 0.002


class Dispersion(NamedTuple):
    square_m2: Array
    skew_m2: Points

    @classmethod
    def after(cls, age_s: Array) -> "Dispersion":
        """In water with no shear."""
        variance_m2 = _SIGHTING_SD_M**2 + _walk_m2(np.abs(age_s))
        return cls(2 * variance_m2, np.zeros(len(age_s), complex))

    def sheared(self, east_m: Points, north_m: Points) -> "Dispersion":
        """By the flow that took the two probes to these offsets: z -> a z + b conj(z)."""
        known = ~np.isnan(east_m + north_m)
        a = np.where(known, (east_m - 1j * north_m) / (2 * PROBE_M), 1)
        b = np.where(known, (east_m + 1j * north_m) / (2 * PROBE_M), 0)
        square_m2, skew_m2 = self
        return Dispersion(
            (abs(a) ** 2 + abs(b) ** 2) * square_m2 + 2 * (a * b.conj() * skew_m2).real,
            a**2 * skew_m2 + b**2 * skew_m2.conj() + 2 * a * b * square_m2,
        )

    def aged(self, age_s: Array, elapsed_s: float) -> "Dispersion":
        age_s = np.abs(age_s)
        return self.widened(_walk_m2(age_s + elapsed_s) - _walk_m2(age_s))

    def widened(self, variance_m2: Array) -> "Dispersion":
        return self._replace(square_m2=self.square_m2 + 2 * variance_m2)

    def axes_m(self) -> tuple[Array, Array]:
        """Standard deviations along the long axis and the short one."""
        skew_m2 = np.minimum(abs(self.skew_m2), 0.999 * self.square_m2)
        return np.sqrt((self.square_m2 + skew_m2) / 2), np.sqrt((self.square_m2 - skew_m2) / 2)

    def spread(self, pieces: Array, normal: Points) -> Points:
        """`[piece, draw]`: offsets that are scattered so, from draws of a unit normal."""
        chosen = Dispersion(self.square_m2[pieces, None], self.skew_m2[pieces, None])
        long_m, short_m = chosen.axes_m()
        along = np.exp(0.5j * np.angle(chosen.skew_m2))
        return along * (long_m * normal.real + 1j * short_m * normal.imag)


def _walk_m2(age_s: Array) -> Array:
    return 2 * _DIFFUSIVITY_M2PS * age_s + (_LEEWAY_SD_MPS * age_s) ** 2
