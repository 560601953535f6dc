"""A simulated vehicle, sea and target, stepped with NumPy as fast as guidance answers."""

import math
from collections.abc import Iterator

import numpy as np

from seahelm.core.arrays import Vector
from seahelm.core.chart import Chart
from seahelm.core.messages import Event, Hold, Nav, Range, Reply, Waypoint
from seahelm.guidance.settings import TrackSettings
from seahelm.links.interface import Idle, Link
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

FIXES_A_PING = 4


class SimulatedLink(Link):
    """The settings' seed fixes the whole mission. It ends after `pings` intervals, or when done."""

    def __init__(
        self, settings: TrackSettings, chart: Chart, pings: int, start_time: float
    ) -> None:
        self._settings, self._pings, self._start_time = settings, pings, start_time
        self._random = np.random.default_rng(settings.seed)
        self._frame, self._conditions, self._world = stage(settings, chart, self._random)
        self._waypoint_m: Vector | None = None
        self._ping_wanted = self._done = False

    def events(self, idle: Idle = bool) -> Iterator[Event]:
        interval_s = self._settings.ping_interval / FIXES_A_PING
        for tick in range(self._pings * FIXES_A_PING):
            time = self._start_time + tick * interval_s
            # Drawn whether used or not, so that every pilot meets the same target.
            normal, even = self._random.standard_normal(5), self._random.random(5)
            yield self._fix(time, FixDraws(normal[:2], normal[2]))
            if self._ping_wanted:
                self._ping_wanted = False
                range_m, heard = echo(
                    self._conditions, self._world, ChannelDraws(normal[3], *even[:3])
                )
                yield Range(time, self._settings.target, float(range_m) if heard else None)
            if self._done:
                return
            self._advance(np.float64(interval_s), MotionDraws(normal[4], *even[3:]))

    def send(self, reply: Reply) -> None:
        self._ping_wanted |= bool(reply.ping)
        self._done = reply.state == "done"
        match reply.command:
            case Waypoint(lat, lon):
                self._waypoint_m = self._frame.to_local(lat, lon)
            case Hold():
                self._waypoint_m = None

    def truth(self) -> tuple[float, float]:
        lat, lon = self._frame.to_geodetic(self._world.target.position_m)
        return float(lat), float(lon)

    def _fix(self, time: float, draws: FixDraws) -> Nav:
        pose = fix(self._conditions, self._world, draws)
        lat, lon = map(float, self._frame.to_geodetic(pose.position_m))
        return Nav(time, lat, lon, self._frame.to_heading_deg(float(pose.yaw_rad), lat, lon))

    def _advance(self, elapsed_s: float, draws: MotionDraws) -> None:
        world = move_target(self._conditions, self._world, elapsed_s, draws)
        waypoint_m = self._waypoint_m
        step_m = self._conditions.speed_mps * elapsed_s
        # On hold, or on arrival, the autopilot keeps station.
        if waypoint_m is not None and math.dist(waypoint_m, world.vehicle.position_m) > step_m:
            vehicle = move_vehicle(self._conditions, world.vehicle, waypoint_m, elapsed_s)
            world = world._replace(vehicle=vehicle)
        self._world = world
