"""What the operator states about a closed-loop collecting run, beyond what a plan needs."""

from typing import Literal, TypeAlias

from seahelm.planning.settings import CollectSettings

PilotName: TypeAlias = Literal["planner", "greedy", "sweep"]

_LATEST_START_S = 86_400.0


class RunSettings(CollectSettings, frozen=True, kw_only=True):
    """`reach` is how near a piece must be for a pick-up, and `sight` to report it."""

    LIMITS = CollectSettings.LIMITS | {"reach": (0.5, 500.0), "sight": (0.0, 5_000.0)}

    pilot: PilotName = "planner"
    reach: float = 5.0
    sight: float = 0.0


def believed_late_s(stamped_s: float) -> float:
    """How late a boat's first fix is. One stamped early, or a day late, is on some other clock."""
    return stamped_s if 0 <= stamped_s <= _LATEST_START_S else 0.0
