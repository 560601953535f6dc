"""What forbids steering, whatever the mission: the operator, the battery, the want of a fix."""

from typing import NamedTuple

from seahelm.core.messages import Control, Nav, Restart, Signal, Stop

BATTERY_RECOVERY = 0.05
"""A battery reads higher once the motors stop, and that must not start them again."""


class Supervisor(NamedTuple):
    """`withdrawn` and `stopped` hold their reasons. A `restarted` run has had no fix since."""

    withdrawn: str | None = None
    stopped: str | None = None
    blind: bool = False
    restarted: bool = False
    low_battery: bool = False

    def told(self, signal: Signal) -> "Supervisor":
        match signal:
            case Control(granted=True):
                return self._replace(withdrawn=None)
            case Control(reason=reason):
                return self._replace(withdrawn=reason or "the operator has control")
            case Stop(reason=reason):
                return self._replace(stopped=reason or "the run was stopped")
            case Restart():
                return self._replace(stopped=None, blind=True, restarted=True)
        return self

    def fixed(self, fix: Nav, battery_reserve: float) -> "Supervisor":
        low_battery = self.low_battery
        if fix.battery is not None:
            low_battery = fix.battery < battery_reserve + BATTERY_RECOVERY * low_battery
        return Supervisor(self.withdrawn, self.stopped, low_battery=low_battery)

    def reason_to_hold(self) -> str | None:
        if self.stopped:
            return self.stopped
        if self.blind:
            return "the fixes have stopped"
        return "the battery is low" if self.low_battery else None
