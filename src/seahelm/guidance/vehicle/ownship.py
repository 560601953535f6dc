"""One vehicle's view of the fleet, which is what the layer and the missions work on."""

import cmath
from typing import Any, NamedTuple

from seahelm.core.settings import VehicleSettings
from seahelm.estimation.current.correction import Corrected, shapes
from seahelm.estimation.current.nowcast import Nowcast
from seahelm.guidance.vehicle.context import Context, Waters
from seahelm.guidance.vehicle.navigation import Navigation, reckon
from seahelm.guidance.vehicle.state import FleetState, VehicleState
from seahelm.models.motion import LEAST_TURN_RADIUS_M, Pose
from seahelm.models.sea import Uniform

BERTH_RADIUS_M = 15.0
SHORTEST_LEAD_M = 30.0
FIT_TO_SAIL = 0.05
"""The share of the battery, beyond the reserve, that a vehicle needs to leave its berth."""
SLOW_SHARE = 0.65
"""Below this share of its speed, a vehicle is not moving as commanded."""
_FIT_SHARE = 0.9  # of the speed
_CLOSE_SHARE = 0.15
_OFF_BERTH_M = 50.0


class Ownship(NamedTuple):
    """`number` counts from 0. Whatever needs a position needs a first fix."""

    context: Context
    fleet: FleetState
    number: int

    @property
    def name(self) -> str:
        return self.settings.boat_names()[self.number]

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
        return max(self.settings.turn_radius, LEAST_TURN_RADIUS_M)

    @property
    def speed_share(self) -> float:
        """Of the stated speed, to count on."""
        return min(max(self.vehicle.tide.speed_share(self.settings.speed), 0.01), 1.0)

    @property
    def speed_mps(self) -> float:
        return self.settings.speed * self.speed_share

    @property
    def is_slowed(self) -> bool:
        """By more than a stated speed may be expected to err."""
        return self.speed_share < _FIT_SHARE

    @property
    def forecast_is_borne_out(self) -> bool:
        """A tide that a forecast lacks would show at any hour, as an error or as a trend."""
        tide = self.vehicle.tide
        if isinstance(self.context.forecast, Uniform) or any(tide.significant_mps):
            return False
        return bool(abs(tide.stream_mps(self.clock_s)) < _CLOSE_SHARE * self.settings.speed)

    @property
    def berth_radius_m(self) -> float:
        return max(BERTH_RADIUS_M, 2 * self.settings.turn_radius)

    @property
    def dragged_m(self) -> float:
        """How far it is from its station; 0 while that is no further than a hold may wander."""
        station_m = self.vehicle.station_m
        off_m = 0.0 if station_m is None else abs(self.position_m - station_m)
        return off_m if off_m > 2 * self.berth_radius_m else 0.0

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
        """Only the tide filter tells a slow vehicle from a current, so it has the last word."""
        navigation, tide, here_m = self.navigation, self.vehicle.tide, self.position_m
        weights_mps, unmapped_mps, hidden = self.fleet.correction.weights_mps, 0j, None
        if self.settings.holds_ground_speed:
            hidden = cmath.rect(1, navigation.pose.yaw_rad)
        elif tide.sets and not self.forecast_is_borne_out:
            unmapped_mps = tide.stream_mps(tide.clock_s) - shapes(here_m) @ weights_mps
        mapped = Corrected(self.context.forecast, weights_mps)
        local = None if self.is_slowed else navigation.current
        return Nowcast(mapped, unmapped_mps, tide, local, here_m, self.clock_s, hidden)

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
