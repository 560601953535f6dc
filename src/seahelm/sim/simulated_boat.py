"""One boat of a simulated fleet: its autopilot, its hull and its battery."""

import cmath
import math

import numpy as np

from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import Hold, Nav, Reply, Waypoint
from seahelm.guidance.collecting.settings import RunSettings
from seahelm.models.motion import Pose, chase
from seahelm.sim.debris_world import ModelErrors

_FIX_SD_M = 0.5
_HEADING_SD_RAD = math.radians(1.0)
_GAUGE_SD = 0.002
_WORST_SDS = 2.5
_ARRIVED_M = 1.0
_SHORTEST_STEP_S = 0.5
_LEAST_TURN_RADIUS_M = 0.01


class SimulatedBoat:
    """It points at its waypoint, and keeps station there or on a hold, if the current lets it.

    Away from its berth the battery drains at one rate, whatever the boat is doing.
    """

    def __init__(
        self,
        name: str,
        settings: RunSettings,
        errors: ModelErrors,
        berth: tuple[complex, float],
        random: np.random.Generator,
    ) -> None:
        self.name, self._settings, self._random = name, settings, random
        self.position_m, self._yaw_rad = berth
        longer, faster = np.clip(random.standard_normal(2), -_WORST_SDS, _WORST_SDS).tolist()
        self._endurance_s = settings.endurance * (1 + errors.endurance * longer)
        self._speed_mps = settings.speed * (1 + errors.speed * faster)
        self.battery, self.current_mps = 1.0, 0j
        self.moored, self.done = True, False
        self._waypoint_m: complex | None = None
        self._moored_s = 0.0

    def obey(self, reply: Reply, frame: LocalFrame) -> None:
        self.done = reply.state == "done"
        self.moored |= reply.state in ("recharging", "done")
        match reply.command:
            case Waypoint(lat, lon):
                self._waypoint_m = complex(frame.to_point(lat, lon))
                self.moored, self._moored_s = False, 0.0
            case Hold():
                self._waypoint_m = None

    def fix(self, time: float, frame: LocalFrame) -> Nav:
        east, north, yaw, gauge = self._random.standard_normal(4).tolist()
        point_m = np.complex128(self.position_m + _FIX_SD_M * complex(east, north))
        lat, lon = map(float, frame.from_point(point_m))
        heading_deg = frame.to_heading_deg(self._yaw_rad + _HEADING_SD_RAD * yaw, lat, lon)
        battery = round(min(max(self.battery + _GAUGE_SD * gauge, 0.0), 1.0), 2)
        return Nav(time, lat, lon, heading_deg, battery=battery, boat=self.name)

    def advance(self, elapsed_s: float) -> None:
        if self.moored:
            self._moored_s += elapsed_s
            if self._moored_s >= self._settings.recharge_time:
                self.battery = 1.0
            return
        self.battery = max(self.battery - elapsed_s / self._endurance_s, 0.0)
        while elapsed_s > 0 and self.battery and self._waypoint_m is not None:
            to_go_m = abs(self._waypoint_m - self.position_m)
            if to_go_m < _ARRIVED_M:
                break
            # No step may carry it past the waypoint.
            soonest_s = to_go_m / (self._speed_mps + abs(self.current_mps))
            step_s = min(elapsed_s, max(soonest_s, _SHORTEST_STEP_S / self._speed_mps))
            self._sail(self._waypoint_m, step_s)
            elapsed_s -= step_s
        swept_mps = max(abs(self.current_mps) - self._speed_mps * bool(self.battery), 0)
        self.position_m += cmath.rect(swept_mps * elapsed_s, cmath.phase(self.current_mps))

    def _sail(self, waypoint_m: complex, elapsed_s: float) -> None:
        here_m, there_m, drift_m = np.array(
            [[self.position_m], [waypoint_m], [self.current_mps * elapsed_s]]
        ).view(float)
        radius_m = max(self._settings.turn_radius, _LEAST_TURN_RADIUS_M)
        before = Pose(here_m, np.float64(self._yaw_rad))
        after = chase(before, there_m, self._speed_mps * elapsed_s, radius_m, drift_m)
        self.position_m, self._yaw_rad = complex(*after.position_m), float(after.yaw_rad)
