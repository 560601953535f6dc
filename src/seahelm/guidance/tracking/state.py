"""The state of the tracking mission's step."""

from math import inf
from typing import NamedTuple, TypeAlias

from seahelm.core.messages import Reply
from seahelm.guidance.safety import SafetyLayer
from seahelm.guidance.tracking.helm import CommandState
from seahelm.guidance.tracking.track import Track
from seahelm.guidance.vehicle.navigation import Navigation, RejectedFixes
from seahelm.guidance.vehicle.supervisor import Supervisor

PINGS_TO_CONFIRM_ACCURACY = 5


class TrackingState(NamedTuple):
    """All that guidance remembers once it has a first fix. `reply` is the last one given."""

    navigation: Navigation
    safety: SafetyLayer
    track: Track
    supervisor: Supervisor = Supervisor()
    helm: CommandState = CommandState()
    reply: Reply = Reply("waiting", [], None, [])
    clock_s: float = 0.0
    pinged_s: float = -inf
    ranged_s: float = -inf
    granted_s: float = 0.0
    accurate_pings: int = 0
    rejected: RejectedFixes | None = None

    @property
    def done(self) -> bool:
        return self.accurate_pings >= PINGS_TO_CONFIRM_ACCURACY

    @property
    def silence_s(self) -> float:
        """Time under the operator's hand, on the way out from the dock, does not count."""
        return self.clock_s - max(self.track.heard_s, self.granted_s)

    def deciding_afresh(self) -> "TrackingState":
        """The standing waypoint is forgotten, and a decision is overdue."""
        return self._replace(helm=CommandState(decided_s=-inf, command=self.helm.command))

    def with_nothing_sent(self) -> "TrackingState":
        """The next command goes out even if it is the same as the last."""
        return self._replace(helm=self.helm._replace(command=None))

    def handed_control(self) -> "TrackingState":
        track = self.track
        if not track.heard:
            track = track._replace(heard_from_m=self.navigation.pose.position_m)
        return self._replace(track=track, granted_s=self.clock_s).deciding_afresh()


State: TypeAlias = TrackingState | Supervisor | None
"""None at first. Until the first fix there is nothing to remember but the watch."""
