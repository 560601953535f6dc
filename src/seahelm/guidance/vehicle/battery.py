"""How much battery is left, and how fast it is really going."""

import math
from typing import NamedTuple

BATTERY_RECOVERY = 0.05
"""A battery reads higher once the motors stop, and that must not start them again."""

_MEMORY_S = 3_600.0
_PRIOR_SHARE = 0.03
"""The stated endurance counts for as much as a measurement over this share of the battery."""
_BEST_CASE = 1.1
"""No battery is believed to last longer than this many times the stated endurance."""


class Battery(NamedTuple):
    """`used` is the share that the gauge lost in the last `run_s`, older parts having faded.

    `ceiling` falls with the work done, whatever the gauge says: one may stick, or start again from
    full when the autopilot reboots.
    """

    reading: float = 1.0
    ceiling: float = 1.0
    used: float = 0.0
    run_s: float = 0.0

    @property
    def share(self) -> float:
        return max(min(self.reading, self.ceiling), 0.0)

    def charged_to(self, share: float) -> "Battery":
        return self._replace(reading=share, ceiling=1.0)

    def after(
        self, elapsed_s: float, reading: float | None, stated_s: float, working: bool
    ) -> "Battery":
        """With no reading, the stated endurance is counted down."""
        if reading is None:
            return self._replace(reading=self.reading - elapsed_s / stated_s)
        if not working:
            return self._replace(reading=reading)
        kept = math.exp(-elapsed_s / _MEMORY_S)
        return Battery(
            reading,
            min(self.ceiling - elapsed_s / (_BEST_CASE * stated_s), reading + BATTERY_RECOVERY),
            kept * self.used + self.reading - reading,
            kept * self.run_s + elapsed_s,
        )

    def endurance_s(self, stated_s: float) -> float:
        """How long a full battery would last."""
        drain_ps = (self.used + _PRIOR_SHARE) / (self.run_s + _PRIOR_SHARE * stated_s)
        return 1 / max(drain_ps, 1 / (_BEST_CASE * stated_s))

    def lasts_s(self, stated_s: float, down_to: float) -> float:
        return (self.share - down_to) * self.endurance_s(stated_s)
