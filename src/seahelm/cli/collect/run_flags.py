"""The flags of `collect run` that `collect plan` does not have."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from seahelm.cli.flags import Seconds, TimeScale
from seahelm.guidance.collecting.settings import PilotName


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class RunFlags:
    """The links, the pilot and the run.

    Parameters
    ----------
    vehicle
        sim; stdio, for JSON lines from any number of boats; or, once for each boat,
        mavlink:ADDRESS or nmea:PORT.
    pilot
        Who chooses the pieces. greedy and sweep are for comparison.
    reach
        Metres within which a boat can pick a piece up. Default 5.
    sight
        Metres within which a boat reports the pieces that it sees. Default 50 in a simulation, and
        otherwise 0.
    separation
        Metres to keep between boats. Default 10.
    seconds
        The search for the first plan, with real boats. Later ones get a fifth of it.
    wait_for_plans
        For a simulator on stdio that outruns the clock: plan between replies, and not beside them.
    duration
        Seconds until a MAVLink or NMEA run ends, with the boats holding wherever they are.
    time_scale
        For rehearsal only: the value that `emulate` was given.
    out
        The run's folder. Default: a new one under runs/. A run there that was cut off goes on.
    resume
        Go on with the run in that folder even if it ended in good order.
    live
        Serve a read-only page on this PORT of 127.0.0.1, or on HOST:PORT.
    """

    vehicle: tuple[str, ...] = ("sim",)
    pilot: PilotName = "planner"
    reach: float | None = None
    sight: float | None = None
    separation: float | None = None
    seconds: Annotated[float, Parameter(validator=validators.Number(gt=0, lte=3_600))] = 10.0
    wait_for_plans: bool = False
    duration: Seconds = None
    time_scale: TimeScale = 1.0
    out: Path | None = None
    resume: bool = False
    live: str | None = None

    @property
    def simulated(self) -> bool:
        return self.vehicle == ("sim",)

    @property
    def on_stdio(self) -> bool:
        return self.vehicle == ("stdio",)
