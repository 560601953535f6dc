"""Collecting missions for tests: invented water round a home, and a boat that shares no code."""

import cmath
import math
import os

from geographiclib.geodesic import Geodesic

from seahelm.core.chart import Chart
from seahelm.core.messages import Hold, Nav, Routes, Stop, Waypoint
from seahelm.guidance.collecting.collector import Collector
from seahelm.guidance.collecting.context import CollectContext
from seahelm.guidance.collecting.pilots import RoutePlan, make_pilot
from seahelm.guidance.collecting.settings import RunSettings
from seahelm.models.debris import Piece
from seahelm.models.sea import Sea
from seahelm.planning.orienteering import Effort
from seahelm.runtime.dispatch import Dispatcher, InlineExecutor

HOME = (41.0, 3.0)
START = 1_790_000_000.0
QUICK = Effort(iterations=100), Effort(iterations=20)
NO_CHART, STILL = Chart(), Sea()


def place(point_m):
    there = Geodesic.WGS84.Direct(*HOME, 90 - math.degrees(cmath.phase(point_m)), abs(point_m))
    return there["lat2"], there["lon2"]


def point(lat, lon):
    way = Geodesic.WGS84.Inverse(*HOME, lat, lon)
    return cmath.rect(way["s12"], math.radians(90 - way["azi1"]))


def box(south_west_m, north_east_m):
    west, south, east, north = (
        getattr(corner, part)
        for corner in (south_west_m, north_east_m)
        for part in ("real", "imag")
    )
    corners = [(west, south), (east, south), (east, north), (west, north), (west, south)]
    return [[place(complex(*corner))[::-1] for corner in corners]]


def pieces_at(*points_m, **more):
    return [Piece(f"p{n}", *place(point_m), **more) for n, point_m in enumerate(points_m)]


def context(pieces, chart=NO_CHART, sea=STILL, **settings):
    return CollectContext.of(RunSettings(home=HOME, start=START, **settings), chart, sea, pieces)


def sail(context, link, watch=None):
    """With the station's own pilot. Returns the last state."""
    collector, pilot = Collector(context), make_pilot(context, *QUICK)
    dispatcher, state = Dispatcher(collector, pilot, InlineExecutor(pilot)), None
    for routes in dispatcher(state, 0.0):
        state, _ = collector.step(state, routes)
    for event in link.events():
        state, reply = collector.step(state, event)
        assert reply.error is None
        link.send(reply)
        for routes in dispatcher(state, event.time):
            state, _ = collector.step(state, routes)
        if watch:
            watch(state, reply)
    return state


class InOrder:
    """A pilot that sends the one boat for every piece in turn, and dies if there are three."""

    soonest_s, latest_s = 60.0, 600.0

    def route(self, asked):
        if len(asked.debris.ids) == 3:
            os._exit(1)
        return RoutePlan([[list(range(len(asked.debris.ids)))]])


class Guided:
    """A boat's end of the line to its guidance."""

    @property
    def time(self):
        return START + self.clock_s

    def tell(self, event):
        self.state, reply = self.guidance.step(self.state, event)
        self.replies.append(reply)
        match reply.command:
            case Waypoint(lat, lon):
                self.waypoint_m = point(lat, lon)
            case Hold():
                self.waypoint_m = None
        return reply


class Skiff(Guided):
    """One boat under guidance, with no planner: the test gives the routes.

    It pivots, and either points at its waypoint or holds the line to it.
    """

    def __init__(self, context, current_mps=0j, endurance_s=None, holds_line=False):
        self.guidance, self.state, self.settings = Collector(context), None, context.settings
        self.current_mps, self._holds_line = current_mps, holds_line
        self.endurance_s = endurance_s or self.settings.endurance
        self.position_m, self.heading, self.battery, self.clock_s = 0j, 1 + 0j, 1.0, 0.0
        self.waypoint_m, self.track_m, self.replies = None, [], []

    def route(self, *trips):
        mission = (self.state or self.guidance.first).mission
        left = [boat.trips_left for boat in mission.boats]
        return self.tell(Routes(self.time, [list(map(list, trips))], mission.revision + 1, left))

    def debris(self):
        """As a stop would list it."""
        return self.guidance.step(self.state, Stop(self.time))[1].debris

    def fix(self):
        heading = (90 - math.degrees(cmath.phase(self.heading))) % 360
        battery = None if self.battery is None else round(max(self.battery, 0), 2)
        return self.tell(Nav(self.time, *place(self.position_m), heading, battery=battery))

    def step(self, step_s=4):
        for _ in range(step_s):
            self._move()
        self.track_m.append(self.position_m)
        return self.fix()

    def until(self, happened, most_s=20_000):
        while not happened(reply := self.step()):
            assert self.clock_s < most_s
        return reply

    def _move(self):
        self.clock_s += 1
        if self.battery is not None and self.replies and self.replies[-1].state != "recharging":
            self.battery -= 1 / self.endurance_s
        if self.waypoint_m is None or abs(self.waypoint_m - self.position_m) < 1:
            return
        halfway_m = self.position_m + self._velocity_mps(self.position_m) / 2
        self.position_m += self._velocity_mps(halfway_m)
        self._velocity_mps(self.position_m)

    def _velocity_mps(self, from_m):
        """Over the ground, once it has turned as its autopilot would there."""
        self.heading = cmath.rect(1, cmath.phase(self.waypoint_m - from_m))
        if self._holds_line:
            across = (self.current_mps / self.heading).imag / self.settings.speed
            self.heading *= cmath.rect(1, -math.asin(across))
        return self.settings.speed * self.heading + self.current_mps
