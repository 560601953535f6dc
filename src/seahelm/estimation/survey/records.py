"""What a survey's fit takes and gives."""

from dataclasses import dataclass
from typing import NamedTuple

from seahelm.core.arrays import Array, Matrix
from seahelm.core.messages import MAX_DEPTH_M, require_within


class SurveyPings(NamedTuple):
    """Answered pings to one target, in the order in which they were made.

    `depth_m` is the transducer's. `range_m` is the one-way travel time at the nominal sound speed.
    """

    lat: Array
    lon: Array
    depth_m: Array
    range_m: Array


@dataclass(frozen=True)
class Known:
    """What the operator vouches for. A depth or sound speed is held fixed; None is fitted.

    `position_error_m` is the standard deviation of the vehicle's own fixes. It decides only how
    slight a bend in the track is still believed.
    """

    depth_m: float | None = None
    sound_speed_mps: float | None = None
    position_error_m: float = 2.0

    def __post_init__(self) -> None:
        require_within("depth", self.depth_m, 0, MAX_DEPTH_M)
        require_within("sound-speed", self.sound_speed_mps, 1300, 1700)
        require_within("position-error", self.position_error_m, 0, 1000)


class Place(NamedTuple):
    lat: float
    lon: float
    depth_m: float


class SurveyFix(NamedTuple):
    """The covariance is on true east and north, and spans `alternative` where there is one.

    `accepted` and `residual_m` have an entry for each ping; a late echo's residual is positive.
    """

    place: Place
    alternative: Place | None
    covariance_m2: Matrix
    depth_sd_m: float
    sound_speed_mps: float
    sound_speed_sd_mps: float
    accepted: Array
    residual_m: Array
    residual_rms_m: float
    warnings: list[str]
