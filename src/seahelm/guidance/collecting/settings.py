"""What the operator states about a closed-loop collecting run, beyond what a plan needs."""

from typing import Literal, TypeAlias

from seahelm.planning.settings import CollectSettings

PilotName: TypeAlias = Literal["planner", "greedy", "sweep"]


class RunSettings(CollectSettings, frozen=True, kw_only=True):
    """`reach` is how near a piece must be for a pick-up, and `sight` to report it."""

    LIMITS = CollectSettings.LIMITS | {"reach": (0.5, 500.0), "sight": (0.0, 5_000.0)}

    pilot: PilotName = "planner"
    reach: float = 5.0
    sight: float = 0.0
