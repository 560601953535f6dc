"""What the operator states about a closed-loop collecting run, beyond what a plan needs."""

from typing import Literal, TypeAlias

from seahelm.core.messages import require_within
from seahelm.core.settings import CollectSettings

PilotName: TypeAlias = Literal["planner", "greedy", "sweep"]

_LATEST_START_S = 86_400.0
_LIMITS = {"reach": (0.5, 500.0), "sight": (0.0, 5_000.0), "separation": (1.0, 1_000.0)}


class RunSettings(CollectSettings, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """`reach` is how near a piece must be for a pick-up, and `sight` for the boat to report it.

    An autopilot that `holds_ground_speed` hides the current along its track.
    """

    pilot: PilotName = "planner"
    reach: float = 5.0
    sight: float = 0.0
    separation: float = 10.0
    holds_ground_speed: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, limits in _LIMITS.items():
            require_within(name, getattr(self, name), *limits)

    def boat_names(self) -> list[str]:
        return [str(number) for number in range(1, self.boats + 1)]


def believed_late_s(stamped_s: float) -> float:
    """How late a boat's first fix is. One stamped early, or a day late, is on some other clock."""
    return stamped_s if 0 <= stamped_s <= _LATEST_START_S else 0.0
