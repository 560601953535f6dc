"""What a survey's fit takes and gives."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from seahelm.core.arrays import Array, Matrix
from seahelm.core.errors import InputError
from seahelm.core.messages import MAX_DEPTH_M, RunWarning, require_within
from seahelm.models.acoustics import NOMINAL_SOUND_SPEED_MPS
from seahelm.models.ranging import GNSS_SD_M, MAX_LEVER_M, LeverArm
from seahelm.models.refraction import SoundProfile

FixInstant: TypeAlias = Literal["send", "midway", "receive"]
FIX_SHARES: dict[FixInstant, float] = {"send": 0.0, "midway": 0.5, "receive": 1.0}

MAX_TURNAROUND_S = 10.0
SOUND_SPEED_LIMITS_MPS = 1300, 1700
SOUND_SPEED_SD_MPS = 30.0
"""Wide enough for a cold lake and for the Red Sea."""

_PROFILE_SD_MPS = 2.0
_EXACT_DEPTH_SD_M, _EXACT_SOUND_SPEED_SD_MPS = 1e-3, 1.5e-4


class SurveyPings(NamedTuple):
    """Answered pings to one target, in the order in which they were made.

    `depth_m` is the transducer's. `range_m` is half the round trip at the nominal sound speed, with
    any turn-around time still in it. The rest are None where they were not logged, and a heading
    may be NaN.
    """

    lat: Array
    lon: Array
    depth_m: Array
    range_m: Array
    time_s: Array = None
    heading_deg: Array = None
    pitch_deg: Array = None
    roll_deg: Array = None
    turnaround_s: Array = None

    def take(self, chosen: Array) -> "SurveyPings":
        return SurveyPings(*(None if column is None else column[chosen] for column in self))


@dataclass(frozen=True)
class Known:
    """What the operator states. None is fitted, and the ranges may overrule the rest.

    `depth_tolerance_m` is two standard deviations. `position_error_m` is one, each way, of the
    slow error in the vehicle's own fixes; the default is that of ordinary GNSS.
    """

    depth_m: float | None = None
    sound_speed_mps: float | None = None
    position_error_m: float = GNSS_SD_M
    depth_tolerance_m: float = 0.0
    turnaround_s: float | None = None
    lever_forward_m: float | None = None
    lever_starboard_m: float | None = None
    lever_down_m: float | None = None
    fix_at: FixInstant | None = None
    profile: SoundProfile | None = None

    def __post_init__(self) -> None:
        require_within("depth", self.depth_m, 0, MAX_DEPTH_M)
        require_within("depth-tolerance", self.depth_tolerance_m, 0, MAX_DEPTH_M)
        require_within("sound-speed", self.sound_speed_mps, *SOUND_SPEED_LIMITS_MPS)
        require_within("position-error", self.position_error_m, 0, 1000)
        require_within("turnaround, in seconds,", self.turnaround_s, 0, MAX_TURNAROUND_S)
        for axis, length_m in zip(("forward", "starboard", "down"), self.lever, strict=True):
            require_within(f"lever-{axis}", length_m, -MAX_LEVER_M, MAX_LEVER_M)
        if self.fix_at not in (None, *FIX_SHARES):
            raise InputError(f"fix-at must be send, midway or receive, not {self.fix_at!r}")
        if self.depth_tolerance_m and self.depth_m is None:
            raise InputError("--depth-tolerance needs --depth")
        if self.profile and self.sound_speed_mps:
            raise InputError("give --sound-speed or --sound-profile, but not both")

    @property
    def lever(self) -> LeverArm:
        stated_m = self.lever_forward_m, self.lever_starboard_m, self.lever_down_m
        return LeverArm(*(length_m or 0.0 for length_m in stated_m))

    @property
    def depth_sd_m(self) -> float:
        return max(self.depth_tolerance_m / 2, _EXACT_DEPTH_SD_M)

    @property
    def log_range_scale(self) -> float:
        """A profile is taken out of the ranges, which leaves them at the nominal speed."""
        return math.log(NOMINAL_SOUND_SPEED_MPS / (self.sound_speed_mps or NOMINAL_SOUND_SPEED_MPS))

    @property
    def log_range_scale_sd(self) -> float:
        if self.sound_speed_mps:
            return _EXACT_SOUND_SPEED_SD_MPS / NOMINAL_SOUND_SPEED_MPS
        return (_PROFILE_SD_MPS if self.profile else SOUND_SPEED_SD_MPS) / NOMINAL_SOUND_SPEED_MPS


class Place(NamedTuple):
    lat: float
    lon: float
    depth_m: float


class SurveyFix(NamedTuple):
    """The covariance is on true east and north, and spans `alternative` where there is one.

    `accepted` and `residual_m` have an entry for each ping; a late echo's residual is positive.
    `turnaround_s`, `lever` and `fix_at` are those that the fit used, whether stated or fitted.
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
    turnaround_s: float
    lever: LeverArm
    fix_at: FixInstant
    warnings: list[RunWarning]
