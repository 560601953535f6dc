"""A battery's share and a fix's error, from the messages that carry them."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import Any

GAUGE_LIFETIME_S = 30.0
LARGEST_SD_M = 100_000.0
"""The most that a `nav` event may state."""


class BatteryGauge:
    """The emptiest of the batteries heard of late. `hear` may be called from any thread."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._readings: dict[str, tuple[float, float]] = {}

    def hear(self, location: str, share: float) -> None:
        """A share that is negative or not a number means unknown."""
        if 0 <= share <= 1:
            self._readings[location] = (share, self._clock())

    def share(self) -> float | None:
        oldest_s = self._clock() - GAUGE_LIFETIME_S
        readings = list(self._readings.values())
        return min((share for share, heard_s in readings if heard_s >= oldest_s), default=None)


def battery_share(battery: Any) -> float:
    """From a `sensor_msgs/BatteryState`. A driver that fills in nothing leaves an absent zero."""
    return float(battery.percentage) if battery.present or battery.percentage else math.nan


def cola2_battery_share(battery: Any) -> float:
    """COLA2 leaves the percentage and the capacity at zero, and puts per cents in the charge."""
    if 0 < battery.percentage <= 1:
        return float(battery.percentage)
    return float(battery.charge / (battery.capacity if battery.capacity > 0 else 100))


def position_sd_m(east_m2: float, north_m2: float) -> float | None:
    """The larger of the two. A variance of zero is one that nobody filled in."""
    if east_m2 > 0 and north_m2 > 0:
        return min(math.sqrt(max(east_m2, north_m2)), LARGEST_SD_M)
    return None
