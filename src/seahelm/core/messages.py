"""Events that a vehicle reports, and the replies that guidance gives.

These are the line protocol's objects, so fields keep its names. Units are metres, seconds and
WGS 84 degrees.
"""

import math
from typing import Literal, TypeAlias

from msgspec import Struct

from seahelm.core.errors import InputError

MAX_TIME_S = 1e11
MAX_DEPTH_M = 12_000.0
MAX_RANGE_M = 100_000.0
MAX_SPEED_MPS = 50.0

Covariance: TypeAlias = tuple[tuple[float, float], tuple[float, float]]
Status: TypeAlias = Literal["waiting", "searching", "tracking", "holding", "done"]
Motion: TypeAlias = Literal["unknown", "still", "straight", "turning"]


class Timed(Struct, frozen=True):
    time: float

    def __post_init__(self) -> None:
        require_within("time", self.time, -MAX_TIME_S, MAX_TIME_S)


class Nav(Timed, frozen=True, tag="nav", omit_defaults=True):
    """A position fix. `heading` is clockwise from true north."""

    lat: float
    lon: float
    heading: float
    depth: float | None = None
    speed: float | None = None
    battery: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_within("lat", self.lat, -90, 90)
        require_within("lon", self.lon, -360, 360)
        require_within("heading", self.heading, -360, 360)
        require_within("depth", self.depth, -100, MAX_DEPTH_M)
        require_within("speed", self.speed, -MAX_SPEED_MPS, MAX_SPEED_MPS)
        require_within("battery", self.battery, 0, 1)


class Range(Timed, frozen=True, tag="range", omit_defaults=True):
    """The one-way slant distance at 1500 m/s, or None where the ping got no answer.

    `age` is how long before `time` the ping reached the target, for a modem that reports late.
    """

    target: str | int
    range: float | None
    age: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        require_within("range", self.range, 0, MAX_RANGE_M)
        require_within("age", self.age, 0, MAX_TIME_S)


class Control(Timed, frozen=True, tag="control", omit_defaults=True):
    """The vehicle grants or withdraws leave to steer. Guidance has it until told otherwise."""

    granted: bool
    reason: str | None = None


class Tick(Timed, frozen=True, tag="tick"):
    """Time has passed with no news, which is how guidance learns that the fixes have stopped."""


class Stop(Timed, frozen=True, tag="stop"):
    """The run is ending, and the vehicle is to be left holding."""

    reason: str = "the run was stopped"


class Restart(Timed, frozen=True, tag="restart"):
    """The run goes on after a break, in which the vehicle and the clock may have gone anywhere."""


class Waypoint(Struct, frozen=True, tag="waypoint"):
    lat: float
    lon: float


class Hold(Struct, frozen=True, tag="hold"):
    pass


Signal: TypeAlias = Control | Tick | Stop | Restart
Event: TypeAlias = Nav | Range | Signal
Command: TypeAlias = Waypoint | Hold


class TargetEstimate(Struct, frozen=True):
    """`accuracy` is the semi-major axis of `cov`'s 95% ellipse; `velocity` is east, north."""

    id: str
    lat: float
    lon: float
    cov: Covariance
    accuracy: float
    depth: float
    sound_speed: float
    velocity: tuple[float, float]
    motion: Motion


class Sounding(Struct, frozen=True):
    """Where the transducer was for a range that was heard, and what the estimator made of it.

    `residual` is the range less the one that the updated estimate implies.
    """

    lat: float
    lon: float
    depth: float
    kept: bool
    residual: float


class Reply(Struct, frozen=True, omit_defaults=True):
    """A `command` of None means carry on. `reason` says why guidance holds or waits."""

    state: Status
    ping: list[str]
    command: Command | None
    targets: list[TargetEstimate]
    sounding: Sounding | None = None
    reason: str | None = None
    error: str | None = None


def require_within(name: str, value: float | None, lowest: float, highest: float) -> None:
    """Refuse a value outside its limits, NaN included. None passes."""
    if value is not None and not (math.isfinite(value) and lowest <= value <= highest):
        raise InputError(f"{name} must be from {lowest:g} to {highest:g}, not {value:g}")
