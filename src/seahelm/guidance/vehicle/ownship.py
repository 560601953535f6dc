"""One vehicle's view of the fleet, which is what the layer and the missions work on."""

from typing import Any, NamedTuple

from seahelm.core.settings import VehicleSettings
from seahelm.guidance.vehicle.context import Context, Waters
from seahelm.guidance.vehicle.navigation import Navigation, reckon
from seahelm.guidance.vehicle.state import FleetState, VehicleState
from seahelm.models.motion import Pose

BERTH_RADIUS_M = 15.0
SHORTEST_LEAD_M = 30.0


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
        return self.context.waters(self.fleet.origin)

    @property
    def lead_m(self) -> float:
        """How far ahead along a path the waypoint is set."""
        run_m = self.settings.speed * self.navigation.interval_s
        return max(SHORTEST_LEAD_M, 4 * self.settings.turn_radius, 3 * run_m)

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
        settings, vehicles = self.settings, self.fleet.vehicles
        radius_m = max(BERTH_RADIUS_M, 2 * settings.turn_radius)
        beside_m, off_m = 2 * settings.separation + radius_m, abs(self.position_m - harbour_m)
        if not radius_m <= off_m <= radius_m + beside_m * (len(vehicles) - 1):
            return off_m < radius_m
        return self.vehicle.moored or any(
            other.navigation and other.moored and abs(other.position_m - self.position_m) < beside_m
            for other in vehicles
        )
