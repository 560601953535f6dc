"""What the operator states about a tracking mission."""

import math
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict, replace

from seahelm.core.errors import InputError
from seahelm.core.messages import MAX_DEPTH_M, MAX_RANGE_M, MAX_SPEED_MPS, Nav
from seahelm.core.settings import Flag, Pair, VehicleSettings, require_place
from seahelm.models.mission import Mission
from seahelm.models.ranging import GNSS_SD_M, MAX_LEVER_M
from seahelm.models.refraction import SoundProfile

HOLD_AFTER_INTERVALS = 60
LEAST_TURN_RADIUS_M = 0.1
"""What pilots are told of a vehicle that turns on the spot."""
LEVER_M = -MAX_LEVER_M, MAX_LEVER_M
LONGEST_TURNAROUND_S = 10.0
MAX_TEAM, MAX_TARGETS = 32, 256
FEWEST_PACKET_BYTES, MOST_PACKET_BYTES = 24, 1_024


class ListedTarget(Struct, frozen=True, omit_defaults=True):
    """One of several targets. Each field replaces the setting of its name, unless it is None."""

    target: str
    target_depth: float | None = None
    target_speed: float | None = None
    near: Pair | None = None
    turnaround: float | None = None


class Slot(NamedTuple):
    """A vehicle's turn on the acoustic channel, within each ping interval of the events' clock."""

    start_s: float
    length_s: float


class TrackSettings(VehicleSettings, frozen=True, kw_only=True):
    turn_radius: float = 20.0
    ping_interval: Annotated[float, Flag("The least seconds between pings.", 0.05, 3_600)] = 10.0
    max_range: Annotated[float, Flag("The modem's reach, in metres.", 1, MAX_RANGE_M)] = 1_000.0
    range_noise: Annotated[float, Flag("A range's standard deviation, in m.", 0.001, 1_000)] = 1.0
    target: Annotated[str, Flag("The transponder's id.")] = "1"
    target_depth: Annotated[
        float | None,
        Flag(
            "The target's depth in m, to some per cent. Left out, it is estimated.", 0, MAX_DEPTH_M
        ),
    ] = None
    target_speed: Annotated[
        float | None,
        Flag(
            "The most that it moves, in m/s; 0 means moored. Left out, it may move.",
            0,
            MAX_SPEED_MPS,
        ),
    ] = None
    near: Annotated[
        Pair | None, Flag("Roughly where it is. The vehicle goes there, and searches from there.")
    ] = None
    turnaround: Annotated[
        float,
        Flag(
            "Seconds before it answers, if the ranges still include that.", 0, LONGEST_TURNAROUND_S
        ),
    ] = 0.0
    position_error: Annotated[
        float | None,
        Flag(
            "The fixes' slow error in m, as one standard deviation each way, unless the receiver "
            "gives it. Default 1.5, for ordinary GNSS.",
            0,
            1_000,
        ),
    ] = None
    reckoning_error: Annotated[
        float, Flag("That error's growth under water, as a share of the distance run.", 0, 1)
    ] = 0.02
    estimator: Annotated[str, Flag("Or the paper's least-squares or particle, or a plug-in.")] = (
        "multi-hypothesis"
    )
    smoothing: Annotated[int, Flag("Report a weighted mean of this many estimates.", 0, 100)] = 0
    pilot: Annotated[str, Flag("Who chooses the course. Or orbit, greedy, or a plug-in.")] = (
        "learned"
    )
    fleet_pilot: Annotated[
        Literal["learned", "planner"] | None,
        Flag("Who steers a fleet. Default: learned for several on several, or else planner."),
    ] = None
    scale: Annotated[
        float | None, Flag("The paper's factor: 20 shrinks loops to a harbour's.", 0.001, 1_000)
    ] = None
    stand_off: Annotated[
        float | None,
        Flag(
            "Metres to keep from the target on the chart. Default: 3 m of slant distance.",
            0,
            MAX_RANGE_M,
        ),
    ] = None
    hold_after: Annotated[
        float | None,
        Flag("Seconds of silence before a hold. Default: 60 ping intervals.", 0.1, 1e7),
    ] = None
    accuracy: Annotated[
        float | None,
        Flag(
            "Done once the 95% ellipse's semi-major axis is within these metres.",
            0.001,
            MAX_RANGE_M,
        ),
    ] = None
    lever_forward: Annotated[
        float, Flag("Metres that the transducer lies ahead of the point that fixes give.", *LEVER_M)
    ] = 0.0
    lever_starboard: Annotated[float, Flag("Likewise, to starboard.", *LEVER_M)] = 0.0
    lever_down: Annotated[float, Flag("Likewise, below: on a boat, its depth.", *LEVER_M)] = 0.0
    boats: Annotated[int, Flag("How many vehicles this one Seahelm steers.", 1, MAX_TEAM)] = 1
    team: Annotated[
        int, Flag("How many vehicles share packets, each running its own Seahelm.", 1, MAX_TEAM)
    ] = 1
    boat: Annotated[int, Flag("This vehicle's number in that team.", 1, MAX_TEAM)] = 1
    packet_bytes: Annotated[
        int, Flag("The most that a packet may hold.", FEWEST_PACKET_BYTES, MOST_PACKET_BYTES)
    ] = 32
    listed_targets: tuple[ListedTarget, ...] = ()
    """In place of the one `target`."""
    sound_speeds: tuple[Pair, ...] = ()
    """Depths, and the speed of sound at each."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require_place("near", self.near)
        if not self.target:
            raise InputError("target must not be empty")
        if self.boat > self.team:
            raise InputError(f"--boat {self.boat} needs a --team of at least that many")
        if self.boats > 1 and self.team > 1:
            raise InputError("a member of a --team steers one vehicle, so leave out --boats")

    def boat_names(self) -> list[str]:
        return [str(number) for number in range(self.boat, self.boat + self.boats)]

    @property
    def fleet_size(self) -> int:
        """All the vehicles that work together, whoever steers them."""
        return max(self.boats, self.team)

    @property
    def is_fleet(self) -> bool:
        return self.fleet_size > 1 or len(self.listed_targets) > 1

    @property
    def needs_fleet_policy(self) -> bool:
        usual = "learned" if min(self.fleet_size, len(self.listed_targets)) > 1 else "planner"
        return self.is_fleet and (self.fleet_pilot or usual) == "learned"

    def slot(self, boat: str) -> Slot:
        length_s = self.ping_interval / self.fleet_size
        return Slot((int(boat) - 1) * length_s, length_s)

    def each_target(self) -> list["TrackSettings"]:
        """The settings as they would be for each target alone."""
        stated = (
            {name: value for name, value in asdict(listed).items() if value is not None}
            for listed in self.listed_targets
        )
        return [replace(self, listed_targets=(), **each) for each in stated] or [self]

    def mission(self) -> Mission:
        # A target that is faster than the vehicle could not be followed in any case.
        target_speed = self.speed if self.target_speed is None else self.target_speed
        return Mission(
            speed_mps=np.float64(self.speed),
            turn_radius_m=np.float64(max(self.turn_radius, LEAST_TURN_RADIUS_M)),
            ping_interval_s=np.float64(self.ping_interval),
            max_range_m=np.float64(self.max_range),
            range_noise_m=np.float64(self.range_noise),
            target_speed_mps=np.float64(target_speed),
            target_depth_m=np.float64(self.target_depth or 0.0),
            knows_depth=np.bool_(self.target_depth is not None),
            scale=None if self.scale is None else np.float64(self.scale),
        )

    def fix_sd_m(self, fix: Nav, submerged_m: float = 0.0) -> float:
        """A fix's slow error: as the receiver says, or else as stated, and growing in a dive."""
        if fix.sd is not None:
            return fix.sd
        surface_m = GNSS_SD_M if self.position_error is None else self.position_error
        return math.hypot(surface_m, self.reckoning_error * submerged_m)

    def profile(self) -> SoundProfile | None:
        return _profile(self.sound_speeds) if self.sound_speeds else None

    def hold_after_s(self) -> float:
        return self.hold_after or HOLD_AFTER_INTERVALS * self.ping_interval


@lru_cache(maxsize=4)
def _profile(sound_speeds: tuple[Pair, ...]) -> SoundProfile:
    """Every reply needs it, and a cast may have thousands of rows."""
    return SoundProfile(*np.transpose(sound_speeds))
