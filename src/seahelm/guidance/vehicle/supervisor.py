"""What forbids steering, whatever the mission: the operator, a stop, the want of a fix."""

from typing import Literal, NamedTuple

from seahelm.core.messages import Control, Restart, Signal, Stop

NO_FIXES = "the fixes have stopped"


class Supervisor(NamedTuple):
    """`takeover` and `stopped` hold their reasons. A `restarted` run has had no fix since.

    `order` stands since `ordered_s`. If the vehicle had already turned home then, the operator was
    `forewarned`.
    """

    takeover: str | None = None
    stopped: str | None = None
    blind: bool = False
    restarted: bool = False
    order: Literal["hold", "home"] | None = None
    ordered_s: float = 0.0
    forewarned: bool = False

    @property
    def interruption(self) -> str | None:
        """Why the vehicle may not be steered."""
        return self.takeover or self.stopped or (NO_FIXES if self.blind else None)

    def after(self, signal: Signal) -> "Supervisor":
        match signal:
            case Control(granted=True):
                return self._replace(takeover=None)
            case Control(reason=reason):
                return self._replace(takeover=reason or "the operator has control")
            case Stop(reason=reason):
                return self._replace(stopped=reason or "the run was stopped")
            case Restart():
                return self._replace(stopped=None, blind=True, restarted=True)
        return self
