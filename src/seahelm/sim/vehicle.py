"""A simulated vehicle, for any mission: its autopilot, hull, battery gauge and fixes."""

import cmath
import math
from typing import NamedTuple

import numpy as np

from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import Hold, Nav, Reply, Waypoint
from seahelm.core.settings import VehicleSettings
from seahelm.models.motion import LEAST_TURN_RADIUS_M, Pose, chase

_HEADING_SD_RAD = math.radians(1.0)
_GAUGE_SD = 0.002
_ARRIVED_M = 1.0
_HORIZON_M = 1e6
_SHORTEST_STEP_M = 0.5
_STEP_SHARE = 1 / 3  # of the way to the waypoint


class Performance(NamedTuple):
    """Where a vehicle differs from what was `stated`. With endless endurance it has no gauge."""

    stated: VehicleSettings
    speed_mps: float
    fix_sd_m: float
    endurance_s: float = math.inf
    recharge_s: float = math.inf
    stated_sd_m: float | None = None


class SimulatedVehicle:
    """It points at its waypoint, and keeps station there or on a hold, if the current lets it.

    One that is `adrift` goes with the current instead, until it is next steered or held.
    Away from its berth the battery drains at one rate, whatever the vehicle is doing. One that
    pivots does so only from rest, and at once.
    """

    def __init__(
        self,
        name: str,
        performance: Performance,
        frame: LocalFrame,
        berth: tuple[complex, float],
        random: np.random.Generator,
    ) -> None:
        self.name, self.frame, self._performance, self._random = name, frame, performance, random
        self.position_m, self.yaw_rad = berth
        self.battery = 1.0 if performance.stated.charge is None else performance.stated.charge
        self.current_mps = self.velocity_mps = 0j
        self.moored, self.done, self.adrift = True, False, False
        self.waypoint_m: complex | None = None
        self._moored_s = 0.0

    def obey(self, reply: Reply) -> None:
        if reply.boat:  # a reply for all may give another boat's state
            self.done, self.adrift = reply.state == "done", reply.drift
            self.moored |= reply.state in ("recharging", "done")
        match reply.command:
            case Waypoint(lat, lon):
                self.steer_to(lat, lon)
            case Hold():
                self.waypoint_m = None

    def steer_to(self, lat: float, lon: float) -> None:
        self.waypoint_m = complex(self.frame.to_point(lat, lon))
        self.moored, self.adrift, self._moored_s = False, False, 0.0
        if self._performance.stated.pivots and not self.velocity_mps:
            self.yaw_rad = cmath.phase(self.waypoint_m - self.position_m)

    def steer_heading(self, heading_deg: float) -> None:
        """Keep a true heading, for ever."""
        yaw_rad = self.frame.to_yaw_rad(heading_deg, *self.place())
        self.steer_to(*self.place(cmath.rect(_HORIZON_M, yaw_rad)))

    def place(self, offset_m: complex = 0j) -> tuple[float, float]:
        """The true latitude and longitude of the vehicle, or of a point beside it."""
        lat, lon = self.frame.from_point(np.complex128(self.position_m + offset_m))
        return float(lat), float(lon)

    def offset_m(self, lat: float, lon: float) -> complex:
        return complex(self.frame.to_point(lat, lon)) - self.position_m

    def fix(self, time: float) -> Nav:
        east, north, yaw, gauge = self._random.standard_normal(4).tolist()
        lat, lon = self.place(self._performance.fix_sd_m * complex(east, north))
        heading_deg = self.frame.to_heading_deg(self.yaw_rad + _HEADING_SD_RAD * yaw, lat, lon)
        battery = round(min(max(self.battery + _GAUGE_SD * gauge, 0.0), 1.0), 2)
        gauged = self._performance.endurance_s < math.inf
        reading, sd_m = battery if gauged else None, self._performance.stated_sd_m
        return Nav(time, lat, lon, heading_deg, battery=reading, boat=self.name, sd=sd_m)

    def advance(self, elapsed_s: float) -> None:
        before_m = self.position_m
        if self.moored:
            self._moored_s += elapsed_s
            if self._moored_s >= self._performance.recharge_s:
                self.battery = 1.0
        else:
            self.battery = max(self.battery - elapsed_s / self._performance.endurance_s, 0.0)
            self._move(elapsed_s)
        self.velocity_mps = (self.position_m - before_m) / elapsed_s

    def _move(self, elapsed_s: float) -> None:
        speed_mps = self._performance.speed_mps
        while elapsed_s > 0 and self.battery and self.waypoint_m is not None:
            to_go_m = abs(self.waypoint_m - self.position_m)
            if to_go_m < _ARRIVED_M:
                break
            # A turn moves it off its bearing, so it must take a new one well before the waypoint.
            longest_s = _STEP_SHARE * to_go_m / (speed_mps + abs(self.current_mps))
            step_s = min(elapsed_s, max(longest_s, _SHORTEST_STEP_M / speed_mps))
            self._sail(self.waypoint_m, step_s)
            elapsed_s -= step_s
        stems_mps = speed_mps if self.battery and not self.adrift else 0.0
        swept_mps = max(abs(self.current_mps) - stems_mps, 0)
        self.position_m += cmath.rect(swept_mps * elapsed_s, cmath.phase(self.current_mps))

    def _sail(self, waypoint_m: complex, elapsed_s: float) -> None:
        here_m, there_m, drift_m = np.array(
            [[self.position_m], [waypoint_m], [self.current_mps * elapsed_s]]
        ).view(float)
        radius_m = max(self._performance.stated.turn_radius, LEAST_TURN_RADIUS_M)
        before = Pose(here_m, np.float64(self.yaw_rad))
        after = chase(before, there_m, self._performance.speed_mps * elapsed_s, radius_m, drift_m)
        self.position_m, self.yaw_rad = complex(*after.position_m), float(after.yaw_rad)
