"""What the tracking mission remembers."""

from math import inf
from typing import Any, NamedTuple

from seahelm.core.messages import RunWarning, Sounding, TargetEstimate
from seahelm.estimation.filters import Belief
from seahelm.guidance.tracking.placeholders import Repeats
from seahelm.guidance.tracking.track import Track

PINGS_TO_CONFIRM_ACCURACY = 5


class Steering(NamedTuple):
    """The last decision: a waypoint, or else a `fault`. `decided_at_m` is by the odometer."""

    wanted_m: complex | None = None
    decided_s: float = 0.0
    decided_at_m: float = 0.0
    pilot_memory: Any = None
    fault: str | None = None


OVERDUE = Steering(decided_s=-inf)


class TrackingState(NamedTuple):
    """`belief`, `estimate` and `sounding` are for the latest event.

    `warnings` are of the fit. `nearest_m` is how close the vehicle has come to the rough position.
    """

    track: Track
    steering: Steering = Steering()
    belief: Belief | None = None
    estimate: TargetEstimate | None = None
    sounding: Sounding | None = None
    pinged_s: float = -inf
    ranged_s: float = -inf
    granted_s: float = 0.0
    accurate_pings: int = 0
    withdrawn: bool = False
    repeats: Repeats = Repeats()
    warnings: tuple[RunWarning, ...] = ()
    depth_sent_s: float = -inf
    nearest_m: float = inf

    @property
    def done(self) -> bool:
        return self.accurate_pings >= PINGS_TO_CONFIRM_ACCURACY

    def silence_s(self, clock_s: float) -> float:
        """Time under the operator's hand, or on the way back from it, does not count."""
        return max(clock_s - max(self.track.heard_s, self.granted_s), 0.0)

    def holding(self, fault: str | None = None) -> "TrackingState":
        """With no waypoint, until the next decision."""
        return self._replace(steering=self.steering._replace(wanted_m=None, fault=fault))
