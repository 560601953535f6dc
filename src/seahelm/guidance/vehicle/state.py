"""What the vehicle layer remembers, as plain data."""

from math import inf
from typing import NamedTuple

from seahelm.core.messages import Command, Reply, Waypoint
from seahelm.estimation.current.correction import Correction
from seahelm.guidance.vehicle.battery import Battery
from seahelm.guidance.vehicle.navigation import Navigation, RejectedFixes
from seahelm.guidance.vehicle.path_following import Path
from seahelm.guidance.vehicle.reckoning import Reckoning
from seahelm.guidance.vehicle.supervisor import Supervisor


class Homing(NamedTuple):
    """`reason` is why the vehicle has turned home, once it has. The next check is at `check_s`."""

    spare_s: float = inf
    check_s: float = -inf
    reason: str | None = None
    path: Path | None = None


class VehicleState(NamedTuple):
    """`clock_s` is that of its latest event. `command` stands, and leads to `aim_m`."""

    navigation: Navigation | None = None
    rejected: RejectedFixes | None = None
    clock_s: float = 0.0
    supervisor: Supervisor = Supervisor()
    battery: Battery = Battery()
    reckoning: Reckoning = Reckoning()
    homing: Homing = Homing()
    moored: bool = True
    command: Command | None = None
    aim_m: complex = 0j
    reply: Reply = Reply("waiting", [], None, [])

    @property
    def position_m(self) -> complex:
        """The origin, until it has reported."""
        return complex(*self.navigation.pose.position_m) if self.navigation else 0j

    @property
    def under_way(self) -> bool:
        return isinstance(self.command, Waypoint)


class FleetState(NamedTuple):
    """`time` is the events' own at `clock_s`, once there is a fix. `origin` is the frame's."""

    vehicles: tuple[VehicleState, ...]
    correction: Correction
    origin: tuple[float, float] | None
    clock_s: float = 0.0
    time: float | None = None
