"""The simulated vehicle, water and target that emulated devices share."""

import math
from typing import Protocol

import numpy as np

from seahelm.core.arrays import Vector
from seahelm.core.chart import Chart
from seahelm.core.messages import Nav
from seahelm.core.plane import unit
from seahelm.guidance.settings import TrackSettings
from seahelm.links.rehearsal import stage
from seahelm.models.acoustics import ChannelDraws
from seahelm.models.tracking_world import (
    FixDraws,
    MotionDraws,
    echo,
    fix,
    move_target,
    move_vehicle,
)

STEP_S = 0.25
HORIZON_M = 1e6


class DeviceEmulator(Protocol):
    """An emulated device. Like a driver, it is called many times a second and owns no port."""

    def receive(self, data: bytes, now_s: float) -> None: ...

    def transmit(self, now_s: float) -> bytes: ...


class Sea:
    """The sea of `--vehicle sim`, moved by a clock. The vehicle keeps station until steered."""

    def __init__(self, settings: TrackSettings, chart: Chart, start_s: float) -> None:
        self.settings, self.now_s = settings, start_s
        # Separate streams, so that the target's path does not depend on how often it is pinged.
        staging = np.random.default_rng(settings.seed)
        self._motion, self._fixes, self._echoes = staging.spawn(3)
        self.frame, self.conditions, self.world = stage(settings, chart, staging)
        self.faults: set[str] = set()
        self.velocity_mps: Vector = np.zeros(2)
        self.waypoint_m: Vector | None = None

    def advance(self, now_s: float) -> None:
        while now_s > self.now_s:
            later_s = min(now_s, self.now_s + STEP_S)
            self._move(np.float64(later_s - self.now_s))
            self.now_s = later_s

    def steer_to(self, lat: float, lon: float) -> None:
        """Go there, and keep station on arrival."""
        self.waypoint_m = self.frame.to_local(lat, lon)

    def steer_heading(self, heading_deg: float) -> None:
        """Keep a true heading, for ever."""
        yaw_rad = self.frame.to_yaw_rad(heading_deg, *self.position())
        self.waypoint_m = self.world.vehicle.position_m + HORIZON_M * unit(np.float64(yaw_rad))

    def hold(self) -> None:
        self.waypoint_m = None

    def fix(self) -> Nav:
        """What the vehicle's navigation reports now, with its noise."""
        normal = self._fixes.standard_normal(3)
        pose = fix(self.conditions, self.world, FixDraws(normal[:2], normal[2]))
        lat, lon = map(float, self.frame.to_geodetic(pose.position_m))
        heading_deg = self.frame.to_heading_deg(float(pose.yaw_rad), lat, lon)
        return Nav(self.now_s, lat, lon, heading_deg, speed=math.hypot(*self.velocity_mps))

    def range_m(self) -> float | None:
        """The one-way range at 1500 m/s of a ping sent now, or None if it gets no answer."""
        draws = ChannelDraws(self._echoes.standard_normal(), *self._echoes.random(3))
        range_m, heard = echo(self.conditions, self.world, draws)
        return float(range_m) if heard else None

    def position(self) -> tuple[float, float]:
        """The vehicle's true latitude and longitude."""
        lat, lon = self.frame.to_geodetic(self.world.vehicle.position_m)
        return float(lat), float(lon)

    def truth(self) -> tuple[float, float]:
        """The target's true latitude and longitude."""
        lat, lon = self.frame.to_geodetic(self.world.target.position_m)
        return float(lat), float(lon)

    def _move(self, elapsed_s: float) -> None:
        draws = MotionDraws(self._motion.standard_normal(), *self._motion.random(2))
        world = move_target(self.conditions, self.world, elapsed_s, draws)
        before_m, waypoint_m = world.vehicle.position_m, self.waypoint_m
        arrival_m = self.conditions.speed_mps * STEP_S
        if waypoint_m is not None and math.dist(waypoint_m, before_m) > arrival_m:
            vehicle = move_vehicle(self.conditions, world.vehicle, waypoint_m, elapsed_s)
            world = world._replace(vehicle=vehicle)
        self.world, self.velocity_mps = world, (world.vehicle.position_m - before_m) / elapsed_s
