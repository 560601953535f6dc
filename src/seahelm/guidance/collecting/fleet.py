"""The state of the collecting mission's step."""

from math import inf
from typing import Literal, NamedTuple, TypeAlias

from seahelm.core.messages import Command, Reply, Status, Waypoint
from seahelm.estimation.current.correction import Correction
from seahelm.estimation.debris_tracks import DebrisTracks
from seahelm.guidance.collecting.reckoning import Reckoning
from seahelm.guidance.vehicle.battery import Battery
from seahelm.guidance.vehicle.navigation import Navigation, RejectedFixes
from seahelm.guidance.vehicle.path_following import Course
from seahelm.guidance.vehicle.supervisor import Supervisor

ABSENT_AFTER_S = 600.0
"""A boat that cannot be steered for this long has its pieces given to the others."""

Mode: TypeAlias = Literal["moored", "sailing", "collecting"]


class Setpoint(NamedTuple):
    """With no `aim_m` the boat holds."""

    status: Status
    aim_m: complex | None = None
    reason: str | None = None
    piece: int | None = None
    collect: bool = False


class Task(NamedTuple):
    """The piece that a boat is after, or with None the way in. It is given up at `until_s`."""

    piece: int | None
    until_s: float = inf
    course: Course | None = None


class VehicleState(NamedTuple):
    """One boat. `trips` holds the pieces still to be called at, on this trip and the later ones.

    A boat that is moored or collecting is free at `free_s`. `turned_home` is the reason, once the
    battery has overruled the plan. `news` is the latest that the boat's next plan must know of.
    """

    trips_left: int
    navigation: Navigation | None = None
    rejected: RejectedFixes | None = None
    supervisor: Supervisor = Supervisor()
    battery: Battery = Battery()
    reckoning: Reckoning = Reckoning()
    mode: Mode = "moored"
    free_s: float = 0.0
    trips: tuple[tuple[int, ...], ...] = ()
    task: Task | None = None
    aboard: tuple[int, ...] = ()
    looked_from_m: complex = 0j
    spare_s: float = inf
    check_s: float = -inf
    turned_home: str | None = None
    steered_s: float = 0.0
    news: int = 0
    command: Command | None = None
    aim_m: complex = 0j
    reply: Reply = Reply("waiting", [], None, [])

    @property
    def position_m(self) -> complex:
        """Home, until it has reported."""
        return complex(*self.navigation.pose.position_m) if self.navigation else 0j

    @property
    def under_way(self) -> bool:
        return isinstance(self.command, Waypoint)

    @property
    def calls(self) -> tuple[int, ...]:
        return self.trips[0] if self.trips else ()

    @property
    def in_hand(self) -> int | None:
        """The piece that it is picking up."""
        return self.task.piece if self.task and self.mode == "collecting" else None

    def with_calls(self, calls: tuple[int, ...]) -> "VehicleState":
        return self._replace(trips=(calls, *self.trips[1:]))

    def is_absent(self, clock_s: float) -> bool:
        return clock_s - self.steered_s > ABSENT_AFTER_S


class FleetState(NamedTuple):
    """All that guidance remembers. `time` is the events' own at `clock_s`, once there is a fix.

    `news` counts what has happened that a new plan should know of. `urgent` is its count at the
    last news that cannot wait, and `planned` its count when the present plan was asked for.
    """

    boats: tuple[VehicleState, ...]
    tracks: DebrisTracks
    correction: Correction
    clock_s: float = 0.0
    time: float | None = None
    news: int = 0
    urgent: int = 0
    planned: int = -1
    declined: str | None = None

    def with_boat(self, number: int, boat: VehicleState) -> "FleetState":
        return self._replace(boats=(*self.boats[:number], boat, *self.boats[number + 1 :]))

    def with_news(self) -> "FleetState":
        return self._replace(news=self.news + 1)

    def with_urgent_news(self) -> "FleetState":
        return self._replace(news=self.news + 1, urgent=self.news + 1)

    def wanting_plan(self, number: int) -> "FleetState":
        fleet = self.with_urgent_news()
        return fleet.with_boat(number, self.boats[number]._replace(news=fleet.news))

    def value_ps(self) -> float:
        """What a second of a boat's time has brought in so far."""
        taken = (self.tracks.fate == "collected") | (self.tracks.fate == "unconfirmed")
        return float(self.tracks.value[taken].sum()) / (len(self.boats) * self.clock_s + 1)

    def load_kg(self, boat: VehicleState) -> float:
        return float(self.tracks.mass_kg[list(boat.aboard)].sum())
