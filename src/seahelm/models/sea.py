"""How the water and the air move, and so how debris does."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from seahelm.core.arrays import Array, Points


class Flow(Protocol):
    def at(self, points_m: Points, clock_s: Array) -> Points:
        """Velocities in m/s, NaN where nothing is known. Points and times broadcast together."""


@dataclass(frozen=True)
class Uniform:
    """The same velocity everywhere and always."""

    velocity_mps: complex = 0j

    def at(self, points_m: Points, clock_s: Array) -> Points:
        return np.full(np.broadcast(points_m, clock_s).shape, self.velocity_mps, complex)


class Sea(NamedTuple):
    current: Flow = Uniform()
    wind: Flow = Uniform()
