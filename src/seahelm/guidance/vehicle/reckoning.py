"""Dead reckoning over a boat's straight runs, to compare with where it really went."""

import cmath
from typing import NamedTuple

from seahelm.guidance.vehicle.navigation import Navigation

LONG_ENOUGH_S = 60.0
_GATHERING_WAY_S = 8.0
_MOST_TURN_RAD = 0.35
_LONGEST_GAP_S = 60.0


class Reckoning(NamedTuple):
    """Sums over the fixes between which the boat cruised. `cruised_s` is since it last stopped."""

    elapsed_s: float = 0.0
    over_ground_m: complex = 0j
    through_water_m: complex = 0j
    cruised_s: float = 0.0

    def after(
        self, before: Navigation, after: Navigation, speed_mps: float, aim_m: complex | None
    ) -> "Reckoning":
        """`aim_m` is the waypoint, if the boat was cruising towards it all the while."""
        elapsed_s = after.clock_s - before.clock_s
        if aim_m is None or elapsed_s > _LONGEST_GAP_S:
            return self._replace(cruised_s=0.0)
        first, last = (cmath.rect(1, each.pose.yaw_rad) for each in (before, after))
        if self.cruised_s < _GATHERING_WAY_S or abs(last - first) > _MOST_TURN_RAD:
            return self._replace(cruised_s=self.cruised_s + elapsed_s)
        # An autopilot turns at once, and from then on only as the waypoint's bearing does.
        from_m, to_m = (complex(*each.pose.position_m) for each in (before, after))
        swing_rad = cmath.phase((aim_m - to_m) * (aim_m - from_m).conjugate())
        return Reckoning(
            self.elapsed_s + elapsed_s,
            self.over_ground_m + to_m - from_m,
            self.through_water_m + cmath.rect(speed_mps * elapsed_s, -swing_rad / 2) * last,
            self.cruised_s + elapsed_s,
        )

    def afresh(self) -> "Reckoning":
        return Reckoning(cruised_s=self.cruised_s)
