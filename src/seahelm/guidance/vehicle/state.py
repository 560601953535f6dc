"""What the vehicle layer remembers, as plain data."""

from math import inf
from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Points
from seahelm.core.geofence import AutopilotFence
from seahelm.core.messages import Command, Reply, Waypoint
from seahelm.core.settings import VehicleSettings
from seahelm.estimation.current.correction import Correction
from seahelm.estimation.current.sets import Reckoning, Scatter
from seahelm.estimation.current.tide import Tide
from seahelm.guidance.vehicle.battery import Battery
from seahelm.guidance.vehicle.context import ClosedArea
from seahelm.guidance.vehicle.navigation import Navigation, RejectedFixes
from seahelm.guidance.vehicle.path_following import Path
from seahelm.guidance.vehicle.supervisor import Supervisor


class Homing(NamedTuple):
    """`reason` is why the vehicle has turned home, once it has. The next check is at `check_s`.

    It is `urgent` once the reserve is no longer to spare either. A `precaution` is a reason to head
    home that may yet pass. On its way, the vehicle either follows a `path` or is `retracing` its
    trail, back to the point `first`.
    """

    spare_s: float = inf
    check_s: float = -inf
    reason: str | None = None
    urgent: bool = False
    precaution: str | None = None
    path: Path | None = None
    retracing: bool = False
    first: int = 0
    arrives_s: float = inf
    """The clock at which it would have been home, had it turned at the last check."""

    def lapsed(self) -> "Homing":
        """The way home is to be found and timed afresh."""
        return self._replace(check_s=-inf, path=None, retracing=False)


class VehicleState(NamedTuple):
    """`clock_s` is that of its latest event. `command` stands, and leads to `aim_m`.

    It has made too little way in each of its last `slow_sets` minutes, and is `stalled` if it
    made none when it was last driven. `station_m` is where its present hold at sea began. `reply`
    is its last, with its own warnings alone.
    """

    tide: Tide
    battery: Battery
    navigation: Navigation | None = None
    rejected: RejectedFixes | None = None
    clock_s: float = 0.0
    supervisor: Supervisor = Supervisor()
    reckoning: Reckoning = Reckoning()
    on_pace: Reckoning = Reckoning()  # `reckoning`, when it last made the way that was expected
    scatter: Scatter = Scatter()
    slow_sets: int = 0
    stalled: bool = False
    trail_m: Points = np.empty(0, complex)
    homing: Homing = Homing()
    moored: bool = True
    station_m: complex | None = None
    command: Command | None = None
    aim_m: complex = 0j
    reply: Reply = Reply("waiting", [], None, [])

    @classmethod
    def first(cls, settings: VehicleSettings) -> "VehicleState":
        battery = Battery(settings.endurance)
        if settings.charge is not None:
            battery = battery.charged_to(settings.charge)
        return cls(Tide.unknown(settings.speed), battery)

    @property
    def position_m(self) -> complex:
        """The origin, until it has reported."""
        return complex(*self.navigation.pose.position_m) if self.navigation else 0j

    @property
    def under_way(self) -> bool:
        return isinstance(self.command, Waypoint)

    @property
    def working(self) -> bool:
        return self.under_way or self.reply.state == "collecting"


class Contact(NamedTuple):
    """Another vehicle, as it was at `clock_s`. One with no `aim_m` holds, unless it is `manual`.

    `plan_mps` is the mean velocity that a teammate has announced, while it is at work.
    """

    boat: int
    clock_s: float
    position_m: complex
    yaw_rad: float
    speed_mps: float
    aim_m: complex | None
    manual: bool
    working: bool
    plan_mps: complex | None = None


class FleetState(NamedTuple):
    """`time` is the events' own at `clock_s`, once there is a fix. `origin` is the frame's."""

    vehicles: tuple[VehicleState, ...]
    correction: Correction
    origin: tuple[float, float] | None
    clock_s: float = 0.0
    time: float | None = None
    closed: tuple[ClosedArea, ...] = ()
    fences: tuple[AutopilotFence, ...] = ()
    teammates: tuple[Contact, ...] = ()
    """The vehicles that others steer, as their packets last showed them."""
