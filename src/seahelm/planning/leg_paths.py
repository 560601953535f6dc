"""The corners that a trip's legs go round, while the legs are being timed."""

import numpy as np

from seahelm.core.arrays import Mask, Points
from seahelm.planning.waterway import Waterway

_CREEP_M = 5.0


class LegPaths:
    """A leg keeps its corners while its ends only creep. `blocked` marks those with no way."""

    def __init__(self, waterway: Waterway) -> None:
        self._waterway = waterway
        self.blocked: Mask = None
        self._known: dict[int, Points] = {}

    def bends(self, from_m: Points, to_m: Points) -> dict[int, Points]:
        hidden = ~self._waterway.in_sight(from_m, to_m)
        self.blocked = np.zeros_like(hidden)
        if not hidden.any():
            return {}
        # A trip's own ends may lie inside the margin, but no piece may.
        self.blocked[1:] |= ~self._waterway.contains(from_m[1:])
        self.blocked[:-1] |= ~self._waterway.contains(to_m[:-1])
        bends = {}
        for leg in np.flatnonzero(hidden & ~self.blocked).tolist():
            path_m = self._path(leg, np.array([from_m[leg], to_m[leg]]))
            if path_m is None:
                self.blocked[leg] = True
            else:
                bends[leg] = path_m[1:-1]
        return bends

    def _path(self, leg: int, ends_m: Points) -> Points | None:
        if (known_m := self._known.get(leg)) is not None and len(known_m) > 2:
            moved_m = np.abs(ends_m - known_m[[0, -1]])
            joined = (moved_m == 0) | self._waterway.in_sight(ends_m, known_m[[1, -2]])
            if moved_m.max() < _CREEP_M and joined.all():
                return known_m
        self._known[leg] = self._waterway.path(*ends_m)
        return self._known[leg]
