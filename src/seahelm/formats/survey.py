"""What every reader of collected ranges gives."""

from typing import NamedTuple

from seahelm.estimation.survey import SurveyPings
from seahelm.models.acoustics import NOMINAL_SOUND_SPEED_MPS

DEFAULT_TARGET = "1"
RANGE_PER_TWO_WAY_TIME_MPS = NOMINAL_SOUND_SPEED_MPS / 2


class Survey(NamedTuple):
    """One target's pings from one file, with any turn-around time still in their ranges.

    `turnaround_s` is what the file states. `struck_out` counts the pings that the operator
    rejected, which `pings` leaves out. `assumed` and `warnings` are sentences for the user.
    """

    target: str
    pings: SurveyPings
    turnaround_s: float | None = None
    struck_out: int = 0
    assumed: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    def less_turnaround(self, turnaround_s: float) -> SurveyPings:
        delay_m = turnaround_s * RANGE_PER_TWO_WAY_TIME_MPS
        return self.pings._replace(range_m=self.pings.range_m - delay_m)
