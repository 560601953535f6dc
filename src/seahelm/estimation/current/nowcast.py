"""One vehicle's answer for the current, which its safety layer and its way home both use."""

import cmath

import numpy as np

from seahelm.core.arrays import Array, Points
from seahelm.estimation.current.local import Current
from seahelm.estimation.current.tide import Tide
from seahelm.models.sea import Flow

_LOCAL_LASTS_S = 600.0


class Nowcast:
    """What the vehicle has lately met, giving way to the mapped current and the tide's change.

    `now_mps` is its value at the vehicle, and is always finite. `unmapped_mps` is added everywhere.
    `hidden` is the heading, if the autopilot hides the current along it.
    """

    def __init__(
        self,
        mapped: Flow,
        unmapped_mps: complex,
        tide: Tide,
        local: Current | None,
        here_m: complex,
        clock_s: float,
        hidden: complex | None = None,
    ) -> None:
        self._mapped, self._unmapped_mps = mapped, unmapped_mps
        self._tide, self._clock_s, self._residual_mps = tide, clock_s, 0j
        wider_mps = complex(self._wider_mps(here_m, clock_s))
        wider_mps = 0j if cmath.isnan(wider_mps) else wider_mps
        if local:  # it is shrunk towards still water. This shrinks it towards the wider estimate
            self._residual_mps = complex(*local.velocity_mps) - float(local.trust) * wider_mps
        if hidden is not None:
            self._residual_mps = 1j * hidden * (self._residual_mps / hidden).imag
        self.now_mps = wider_mps + self._residual_mps

    def at(self, points_m: Points, clock_s: Array) -> Points:
        local_mps = self._residual_mps * np.exp((self._clock_s - clock_s) / _LOCAL_LASTS_S)
        return self._wider_mps(points_m, clock_s) + local_mps

    def _wider_mps(self, points_m: Points, clock_s: Array) -> Points:
        everywhere_mps = self._unmapped_mps + self._tide.change_mps(clock_s)
        return self._mapped.at(points_m, clock_s) + everywhere_mps
