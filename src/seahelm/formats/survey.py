"""What every reader of collected ranges gives."""

from typing import NamedTuple

from seahelm.core.arrays import Array
from seahelm.core.messages import RunWarning
from seahelm.estimation.survey import SurveyPings

DEFAULT_TARGET = "1"


class Survey(NamedTuple):
    """One target's pings from one file, and what else the file says of it.

    `pings` leaves out those that the operator `struck_out`, and those `skipped` for want of a fix.
    `ignored` has the headings that were not read, and `assumed` has sentences for the user.
    `unexplained_depth_m` has a depth for each ping, from a column that does not say whose.
    """

    target: str
    pings: SurveyPings
    struck_out: int = 0
    skipped: int = 0
    drop_point: tuple[float, float] | None = None
    header_depth_m: float | None = None
    unexplained_depth_m: Array = None
    ignored: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()
    warnings: tuple[RunWarning, ...] = ()


def has_fix(lat: Array, lon: Array) -> Array:
    """Receivers log a missing fix as nothing, or as zero for both."""
    return abs(lat) + abs(lon) > 0
