"""One vehicle's view of the fleet, which is what the layer and the missions work on."""

import cmath
from typing import Any, NamedTuple

from seahelm.core.settings import VehicleSettings
from seahelm.estimation.current.correction import Corrected
from seahelm.estimation.current.nowcast import Nowcast
from seahelm.guidance.vehicle.context import Context, Waters
from seahelm.guidance.vehicle.navigation import Navigation, reckon
from seahelm.guidance.vehicle.state import FleetState, VehicleState
from seahelm.models.motion import Pose

BERTH_RADIUS_M = 15.0
SHORTEST_LEAD_M = 30.0
FIT_TO_SAIL = 0.05
"""The share of the battery, beyond the reserve, that a vehicle needs to leave its berth."""
SLOW_SHARE = 0.65
"""Below this share of its speed, a vehicle is not moving as commanded."""
_SETS_TO_CONFIRM = 3
_OFF_BERTH_M = 50.0
_LEAST_TURN_RADIUS_M = 0.01


class Ownship(NamedTuple):
    """`number` counts from 0. Whatever needs a position needs a first fix."""

    context: Context
    fleet: FleetState
    number: int

    @property
    def name(self) -> str:
        return str(self.number + 1)

    @property
    def settings(self) -> VehicleSettings:
        return self.context.settings

    @property
    def vehicle(self) -> VehicleState:
        return self.fleet.vehicles[self.number]

    @property
    def clock_s(self) -> float:
        return self.fleet.clock_s

    @property
    def navigation(self) -> Navigation:
        navigation = self.vehicle.navigation
        assert navigation
        return navigation

    @property
    def position_m(self) -> complex:
        """At the last fix."""
        return self.vehicle.position_m

    @property
    def pose(self) -> Pose:
        """At the latest event, by dead reckoning from the last fix."""
        vehicle = self.vehicle
        return reckon(self.settings.speed, self.navigation, vehicle.clock_s, vehicle.under_way)

    @property
    def waters(self) -> Waters:
        assert self.fleet.origin
        return self.context.waters(self.fleet.origin, self.fleet.closed, self.fleet.fences)

    @property
    def home_m(self) -> complex:
        """The frame's origin, unless the operator states another place."""
        home = self.settings.home
        stated = home and home != self.fleet.origin
        return complex(self.waters.frame.to_point(*home)) if home and stated else 0j

    @property
    def turn_radius_m(self) -> float:
        """Never quite zero, so that it may be divided by."""
        return max(self.settings.turn_radius, _LEAST_TURN_RADIUS_M)

    @property
    def speed_share(self) -> float:
        """Of the stated speed, to count on. A brief loss may be only a slow start."""
        least = 0.01 if self.vehicle.slow_sets >= _SETS_TO_CONFIRM else SLOW_SHARE
        return min(max(self.vehicle.tide.speed_share(self.settings.speed), least), 1.0)

    @property
    def berth_radius_m(self) -> float:
        return max(BERTH_RADIUS_M, 2 * self.settings.turn_radius)

    @property
    def too_low_to_sail(self) -> bool:
        share = self.vehicle.battery.share
        return share is not None and share < self.settings.reserve + FIT_TO_SAIL

    @property
    def lead_m(self) -> float:
        """How far ahead along a path the waypoint is set."""
        run_m = self.settings.speed * self.navigation.interval_s
        return max(SHORTEST_LEAD_M, 4 * self.settings.turn_radius, 3 * run_m)

    def current(self) -> Nowcast:
        navigation = self.navigation
        mapped = Corrected(self.context.forecast, self.fleet.correction.weights_mps)
        heading = (
            cmath.rect(1, navigation.pose.yaw_rad) if self.settings.holds_ground_speed else None
        )
        return Nowcast(
            mapped, self.vehicle.tide, navigation.current, self.position_m, self.clock_s, heading
        )

    def updated(self, **changes: Any) -> "Ownship":
        """With these fields of its `VehicleState` replaced."""
        vehicles = list(self.fleet.vehicles)
        vehicles[self.number] = self.vehicle._replace(**changes)
        return self.with_fleet(vehicles=tuple(vehicles))

    def with_fleet(self, **changes: Any) -> "Ownship":
        return Ownship(self.context, self.fleet._replace(**changes), self.number)

    def advanced(self, clock_s: float, time: float) -> "Ownship":
        """To the time of an event. The fleet's clock is that of the vehicle furthest on."""
        own = self.updated(clock_s=clock_s)
        return own.with_fleet(clock_s=clock_s, time=time) if clock_s >= self.clock_s else own

    def has_berthed(self, harbour_m: complex) -> bool:
        """Where others are lying in the way, a vehicle berths beside them."""
        off_m, beside_m = abs(self.position_m - harbour_m), self._beside_m
        if not self.berth_radius_m <= off_m <= self._harbour_radius_m:
            return off_m < self.berth_radius_m
        return self.vehicle.moored or any(
            other.navigation and other.moored and abs(other.position_m - self.position_m) < beside_m
            for other in self.fleet.vehicles
        )

    def has_left(self, harbour_m: complex) -> bool:
        """Whether it is further off than a vehicle that berthed there would wander."""
        return abs(self.position_m - harbour_m) > self._harbour_radius_m + _OFF_BERTH_M

    @property
    def _beside_m(self) -> float:
        return 2 * self.settings.separation + self.berth_radius_m

    @property
    def _harbour_radius_m(self) -> float:
        return self.berth_radius_m + self._beside_m * (len(self.fleet.vehicles) - 1)
