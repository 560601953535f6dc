"""What the operator states about a closed-loop collecting run, beyond what a plan needs."""

from typing import Annotated, Literal, TypeAlias

from seahelm.core.settings import Flag
from seahelm.planning.settings import CollectSettings

PilotName: TypeAlias = Literal["planner", "greedy", "sweep"]


class RunSettings(CollectSettings, frozen=True, kw_only=True):
    """A boat that `stands_by` is not done while it has trips left, even with nothing to fetch."""

    pilot: Annotated[PilotName, Flag("Who chooses pieces. Others are for comparison.")] = "planner"
    reach: Annotated[float, Flag("Metres within which a piece can be picked up.", 0.5, 500)] = 5.0
    sight: Annotated[
        float, Flag("Metres within which a boat reports pieces. In a simulation, 50.", 0, 5_000)
    ] = 0.0
    stands_by: bool = False
