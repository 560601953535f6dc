"""What Rover and Sub do with targets in GUIDED. They sail at the sea's speed, whatever is asked."""

import cmath
import math

from seahelm.links.emulation.interface import Simulation
from seahelm.links.mavlink.emulated.storage import Storage
from seahelm.links.mavlink.wire import (
    POSITION_ONLY,
    VELOCITY_AND_TURN_RATE,
    VELOCITY_AND_YAW,
    Message,
    Place,
    place_of,
)

WP_RADIUS_M = 2.0
VELOCITY_LASTS_S = 3.0
BRAKING_S, LUNGE_M = 1.5, 6.0
LEG_START_S = 1.0


class GuidedRover:
    """`shown` is its echo: the target, or where it keeps station. It has none while it stops."""

    def __init__(self, sea: Simulation, storage: Storage) -> None:
        self._sea, self._storage = sea, storage
        self.enter()

    @property
    def takes_speed(self) -> bool:
        return self._bound_for is not None

    @property
    def heading_deg(self) -> None:
        return None

    def enter(self) -> None:
        self.shown: Place | None = self._sea.vehicle.place()
        self._bound_for: Place | None = None
        self._stopped_s = self._braked_s = -math.inf

    def go_to(self, place: Place) -> None:
        vehicle = self._sea.vehicle
        self.shown = self._bound_for = place
        # One that is still braking overshoots a target beside it, and gathers way to turn back.
        if self._sea.now_s < self._braked_s and abs(vehicle.offset_m(*place)) < WP_RADIUS_M:
            self._bound_for = vehicle.place(cmath.rect(LUNGE_M, vehicle.yaw_rad))
        vehicle.steer_to(*self._bound_for)

    def take(self, target: Message) -> None:
        if target.type_mask == POSITION_ONLY:
            self.go_to(place_of(target.lat_int, target.lon_int))
        elif target.type_mask == VELOCITY_AND_TURN_RATE:
            if self._bound_for:
                self._braked_s = self._sea.now_s + BRAKING_S
            self.shown, self._bound_for, self._stopped_s = None, None, self._sea.now_s

    def update(self) -> None:
        """It takes a target beyond its fence, and stops short of the fence without a word."""
        vehicle = self._sea.vehicle
        vehicle.adrift = self.shown is None and self._sea.now_s - self._stopped_s < VELOCITY_LASTS_S
        arrived = self._bound_for and abs(vehicle.offset_m(*self._bound_for)) <= WP_RADIUS_M
        if arrived or (self.shown is None and not vehicle.adrift):
            self.enter()
        if not self._bound_for or self._storage.stops_at_fence(self._bound_for):
            vehicle.waypoint_m = None


class GuidedSub:
    """`shown` is its last position target. It keeps its `heading_deg` unless it is given a yaw."""

    takes_speed = True

    def __init__(self, sea: Simulation, storage: Storage) -> None:
        self._sea, self._storage = sea, storage
        self.heading_deg: float | None = sea.vehicle.fix(sea.now_s).heading
        self.enter()

    def enter(self) -> None:
        self.shown: Place | None = self._sea.vehicle.place()
        self._starts_s = self._expires_s = math.inf
        self._sea.vehicle.waypoint_m = None

    def go_to(self, place: Place) -> None:
        """Each target stops it, and starts the leg afresh. One beyond its fence is refused."""
        if self._storage.allows(place):
            self.enter()
            self.shown, self._starts_s = place, self._sea.now_s + LEG_START_S
            if self.heading_deg is None:
                self.heading_deg = self._sea.vehicle.fix(self._sea.now_s).heading

    def take(self, target: Message) -> None:
        local = target.get_type() == "SET_POSITION_TARGET_LOCAL_NED"
        if target.type_mask == POSITION_ONLY and not local:
            self.go_to(place_of(target.lat_int, target.lon_int))
        elif target.type_mask == VELOCITY_AND_YAW and local:
            self._starts_s, self._expires_s = math.inf, self._sea.now_s + VELOCITY_LASTS_S
            if target.vx or target.vy:
                course_deg = math.degrees(math.atan2(target.vy, target.vx))
                along = abs(math.remainder(math.degrees(target.yaw) - course_deg, 360)) < 1
                self.heading_deg = None if along else math.degrees(target.yaw)
                self._sea.vehicle.steer_heading(course_deg)
            else:
                self._expires_s = -math.inf

    def update(self) -> None:
        vehicle, now_s = self._sea.vehicle, self._sea.now_s
        if self.shown and now_s >= self._starts_s:
            vehicle.steer_to(*self.shown)
            if abs(vehicle.offset_m(*self.shown)) <= WP_RADIUS_M:
                self._starts_s, self._expires_s = math.inf, now_s
        if now_s >= self._expires_s:
            vehicle.waypoint_m = None
