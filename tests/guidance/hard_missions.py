"""Seeded missions of both kinds, with orders, unforecast tides, wrong gauges and other faults.

The boat and the water share no code with guidance. Points are complex numbers, east + i north, from
home. Nothing here ever plans to come home: the target is tracked for as long as guidance will, and
the route lists every piece whatever the battery.
"""

import cmath
import math
import random
from copy import copy
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import shapely
from guidance.safety_sea import FRAME, blob, polygons, vector
from scipy.sparse.csgraph import dijkstra

from seahelm.core.chart import Chart
from seahelm.core.messages import Control, Hold, Nav, Order, Range, Restart, Routes, Tick, Waypoint
from seahelm.formats.policy import SHIPPED, read_pilot
from seahelm.guidance.collecting.collector import Collector
from seahelm.guidance.collecting.context import CollectContext
from seahelm.guidance.collecting.settings import RunSettings
from seahelm.guidance.settings import TrackSettings
from seahelm.guidance.tracking import Tracker
from seahelm.models.debris import Piece
from seahelm.models.sea import Sea

PILOT = read_pilot(SHIPPED)
GAUGES = ("right", "right", "reboots", "sticks", "falls silent", "reads high", "none")
FAULTS = (
    "hold",
    "hold",
    "home",
    "close",
    "takeover",
    "no fixes",
    "jump",
    "restart",
    "weed",
    "cell",
)
TIDE_PERIODS_S = (44_712, 44_712, 86_164, 22_356)
AT_HOME_M, DEPTH_M, FIXES_A_BATTERY = 25.0, 30.0, 260
REACTION_S = 120.0
"""What a fault may cost: a minute to notice it, and another to undo that minute's sailing."""


def place(point):
    return tuple(map(float, FRAME.to_geodetic(vector(point))))


def anywhere(rng, nearest_m, furthest_m):
    return cmath.rect(rng.uniform(nearest_m, furthest_m), rng.uniform(0, math.tau))


@dataclass
class Water:
    """A steady current and a tide, which may be faster than a boat that is in open water."""

    steady: complex
    tide: complex
    period_s: float
    phase: float
    land: shapely.Geometry = field(default_factory=shapely.Polygon)
    fence: shapely.Geometry | None = None

    @classmethod
    def random(cls, rng, speed, radius, reach_m):
        charted = rng.random() < 0.6
        strongest = speed * (0.5 if charted else 1.2)
        steady, tide = anywhere(rng, 0, 0.25 * speed), anywhere(rng, 0, strongest)
        water = cls(steady, tide, rng.choice(TIDE_PERIODS_S), 0.0)
        while True:  # nobody launches into a stream that is plainly too strong
            water.phase = rng.uniform(0, math.tau)
            if abs(water.current(0)) < 0.6 * speed:
                break
        if charted:
            sizes_m = [rng.uniform(0.02, 0.15) * reach_m for _ in range(rng.randint(2, 6))]
            water.land = shapely.union_all(
                [
                    blob(rng, anywhere(rng, size + 60 + 6 * radius, reach_m), size / 3, size, 7)
                    for size in sizes_m
                ]
            )
            if rng.random() < 0.5:
                water.fence = blob(rng, 0j, 0.5 * reach_m, 1.3 * reach_m, 9)
        return water

    def current(self, time_s):
        return self.steady + self.tide * math.sin(math.tau * time_s / self.period_s + self.phase)

    def chart(self):
        land = [] if self.land.is_empty else polygons(self.land)
        return Chart(polygons(self.fence) if self.fence else [], land)

    def allows(self, shape):
        return not self.land.intersects(shape) and (not self.fence or self.fence.contains(shape))


@dataclass
class Boat:
    """It points at its waypoint, keeps station if it can, and drains at one rate away from home."""

    water: Water
    speed: float
    radius: float
    endurance_s: float
    battery: float
    heading: complex
    position: complex = 0j
    waypoint: complex | None = None
    time_s: float = 0.0

    @property
    def berthed(self):
        return self.waypoint is None and abs(self.position) < AT_HOME_M

    def move(self, step_s):
        self.time_s += step_s
        if self.berthed:
            return
        self.battery -= step_s / self.endurance_s
        current, run = self.water.current(self.time_s), self.speed * step_s
        if self.waypoint is None or abs(leg := self.waypoint - self.position) < run:
            swept = max(abs(current) - self.speed, 0)
            self.position += cmath.rect(swept * step_s, cmath.phase(current))
            return
        turn = max(-run / self.radius, min(run / self.radius, cmath.phase(leg / self.heading)))
        self.position += run * self.heading * cmath.rect(1, turn / 2) + current * step_s
        self.heading *= cmath.rect(1, turn)

    def could_follow(self, way, delay_s):
        """For one who knew the tide and the battery."""
        time_s = self.time_s + delay_s
        flat_s = self.time_s + self.battery * self.endurance_s
        for start, end in pairwise(way):
            to_go_m = abs(end - start)
            while to_go_m > 0 and time_s < flat_s:
                set_ = self.water.current(time_s) * abs(end - start) / (end - start)
                made_good = set_.real + math.sqrt(max(self.speed**2 - set_.imag**2, 0))
                made_good *= abs(set_.imag) < self.speed
                step_s = to_go_m / made_good if 10 * made_good > to_go_m else 10
                to_go_m, time_s = to_go_m - step_s * made_good - 1e-9, time_s + step_s
        return time_s < flat_s


def shortest_way(points, joined):
    """From the first point to the last. With no way there, it is one that is far too long."""
    lengths = np.abs(np.subtract.outer(points, points)) + 1e-9
    _, previous = dijkstra(np.where(joined, lengths, 0), False, 0, return_predecessors=True)
    way = [len(points) - 1]
    while way[-1] > 0:
        way.append(previous[way[-1]])
    return [1e9, 0] if way[-1] else [points[each] for each in reversed(way)]


def way_round(hazards, start):
    """Home, by the corners of what is to be avoided, and as far off them as the default margin."""
    hazards = hazards.difference(shapely.Point(vector(start)).buffer(1))
    corners = shapely.get_coordinates(hazards.buffer(20, quad_segs=1)) @ [1, 1j]
    points = np.array([start, *corners, 0])
    ends = np.stack(np.broadcast_arrays(points[:, None], points), -1)
    return shortest_way(
        points, ~hazards.intersects(shapely.linestrings(ends[..., None].view(float)))
    )


def way_back(track, meeting_m):
    """Home through water that has been crossed, changing tracks wherever they meet."""
    line = shapely.LineString([vector(each) for each in track[::-1]])
    places = shapely.line_interpolate_point(line, np.append(np.arange(0, line.length, 8), 1e9))
    points = shapely.get_coordinates(places) @ [1, 1j]
    return shortest_way(points, np.abs(np.subtract.outer(points, points)) < 8 + meeting_m)


class HardMission:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.kind, self.gauge = ("track", "collect")[seed % 2], rng.choice(GAUGES)
        speed, radius, charge = rng.uniform(0.7, 2), rng.uniform(2, 10), rng.uniform(0.5, 1)
        stated_s = math.exp(rng.uniform(math.log(1_800), math.log(14_400)))
        reach_m, self.fix_s = 0.4 * speed * stated_s, min(stated_s / FIXES_A_BATTERY, 30)
        self.water = Water.random(rng, speed, radius, reach_m)
        # A battery that is much weaker than stated can only be known by its gauge.
        working = self.gauge in ("right", "reboots")
        self.boat = Boat(
            self.water,
            speed * rng.uniform(0.9, 1.1),
            radius * rng.uniform(0.9, 1.2),
            stated_s * rng.uniform(0.7 if working else 0.95, 1.1),
            charge,
            anywhere(rng, 1, 1),
        )
        stated = {"speed": speed, "turn_radius": radius, "endurance": stated_s}
        if self.gauge == "none":
            stated["charge"] = charge
        self.places = [self._afloat(reach_m) for _ in range(6)]
        self.guidance, self.state = self._guidance(stated, reach_m, working), None
        self.gauge_fails_s = rng.uniform(0, 0.6) * stated_s * charge
        self.faults = sorted(
            (rng.uniform(0.02, 0.8) * stated_s * charge, rng.choice(FAULTS))
            for _ in range(rng.randint(1, 4))
        )
        self.track, self.reading, self.reply = [0j, 0j], charge, None
        self.met, self.closed, self.moments = [], [], []
        self.warned = set()

    def sail(self):
        boat, limit_s = self.boat, 3 * self.boat.endurance_s
        while boat.battery > 0 and boat.time_s < limit_s and not self._is_over():
            if self.faults and self.faults[0][0] <= boat.time_s:
                self.met.append(fault := self.faults.pop(0)[1])
                self._note_moment(after_fault=False)
                getattr(self, "_" + fault.replace(" ", "_"))(self.rng.uniform(4, 20) * self.fix_s)
            self._step()
        return self

    @property
    def aground(self):
        return not self.water.allows(shapely.LineString([vector(each) for each in self.track]))

    @property
    def stranded(self):
        return abs(self.boat.position) >= AT_HOME_M

    @property
    def could_get_home(self):
        """False only if it was a fault, which guidance could not foresee, that put home too far."""
        water = self.water
        for after_fault, boat, fixes, closed in self.moments:
            here = shapely.Point(vector(boat.position))  # an area that it is in may be left
            hazards = [water.land, *(one for one in self.closed[:closed] if not one.contains(here))]
            hazards += [water.fence.exterior.buffer(0.1, quad_segs=1)] if water.fence else []
            ways = [way_round(shapely.union_all(hazards), boat.position)]
            if self.kind == "track" and water.land.is_empty:
                ways.append(way_back(self.track[:fixes], boat.speed * self.fix_s))
            if not all(boat.could_follow(way, REACTION_S * after_fault) for way in ways):
                return not after_fault
        return True

    def _afloat(self, reach_m):
        while not self.water.allows(shapely.Point(vector(at := anywhere(self.rng, 100, reach_m)))):
            pass
        return at

    def _guidance(self, stated, reach_m, gauge_works):
        if self.kind == "collect":
            pieces = [Piece(str(n), *place(at)) for n, at in enumerate(self.places)]
            settings = RunSettings(home=place(0j), reach=5.0, windage=0.0, **stated)
            return Collector(CollectContext.of(settings, self.water.chart(), Sea(), pieces))
        if gauge_works and self.rng.random() < 0.5:
            del stated["endurance"]
        modem = {"max_range": 3 * reach_m, "ping_interval": 3 * self.fix_s, "range_noise": 1.0}
        settings = TrackSettings(target_depth=DEPTH_M, target_speed=0, **modem, **stated)
        return Tracker(settings, self.water.chart(), PILOT)

    def _is_over(self):
        return self.boat.berthed and self.boat.time_s > 60 and self.reply.state != "waiting"

    def _tell(self, event):
        self.state, reply = self.guidance.step(self.state, event)
        match reply.command:
            case Waypoint(lat, lon):
                self.boat.waypoint = complex(*FRAME.to_local(lat, lon))
            case Hold():
                self.boat.waypoint = None
        self.reply = reply
        self.warned.update(warning.code for warning in reply.warnings)
        return reply

    def _order(self, order, **more):
        assert not self._tell(Order(self.boat.time_s, order, **more)).error

    def _step(self, error=0j):
        boat, rng = self.boat, self.rng
        if self.kind == "collect" and self.state is None:
            self._tell(Routes(0.0, [[[str(n) for n in range(len(self.places))]]], 10**9, [1]))
        noise = complex(rng.gauss(0, 0.3), rng.gauss(0, 0.3))
        heading = (90 - math.degrees(cmath.phase(boat.heading)) + rng.gauss(0, 1)) % 360
        fix = Nav(
            boat.time_s, *place(boat.position + noise + error), heading, battery=self._gauge()
        )
        if self._tell(fix).ping:
            slant_m = math.hypot(abs(self.places[0] - boat.position), DEPTH_M) + rng.gauss(0, 1)
            self._tell(Range(boat.time_s, "1", slant_m))
        self._drift()

    def _drift(self):
        steps = math.ceil(self.fix_s / 1.5)
        for _ in range(steps):
            self.boat.move(self.fix_s / steps)
            self.track.append(self.boat.position)

    def _gauge(self):
        battery, failed = self.boat.battery, self.boat.time_s > self.gauge_fails_s
        if self.gauge == "none" or (failed and self.gauge == "falls silent"):
            return None
        if not failed:
            self.reading = battery
        elif self.gauge == "sticks":
            battery = self.reading
        elif self.gauge == "reboots":
            battery += 1 - self.reading
        return round(min(max(battery + 0.04 * (self.gauge == "reads high"), 0), 1), 2)

    def _for(self, length_s, step):
        end_s = self.boat.time_s + length_s
        while self.boat.time_s < end_s and self.boat.battery > 0:
            step()

    def _note_moment(self, after_fault=True):
        self.moments.append((after_fault, copy(self.boat), len(self.track), len(self.closed)))

    def _hold(self, length_s):
        self._order("hold")
        self._note_moment()
        if self.rng.random() < 0.7:  # or else it is forgotten
            self._for(length_s, self._step)
            self._order("resume")

    def _home(self, length_s):
        self._order("home")
        if self.rng.random() < 0.5:
            self._for(length_s, self._step)
            self._order("resume")

    def _close(self, _):
        rng, size_m = self.rng, self.rng.uniform(20, 150)
        area = blob(rng, self.boat.position + anywhere(rng, 0, 2 * size_m), size_m / 2, size_m, 6)
        if area.distance(shapely.Point(0, 0)) > 100:
            self._order("close", id=len(self.met), area=polygons(area)[0][0])
            self.closed.append(area)
            self._note_moment()

    def _takeover(self, length_s):
        self._tell(Control(self.boat.time_s, granted=False))
        self.boat.waypoint = None
        self._for(length_s, self._step)
        self._tell(Control(self.boat.time_s, granted=True))
        self._note_moment()

    def _no_fixes(self, length_s):
        self._for(length_s, lambda: (self._tell(Tick(self.boat.time_s)), self._drift()))
        self._note_moment()

    def _jump(self, _):
        error = anywhere(self.rng, 1_500, 5_000)
        for _ in range(self.rng.randint(1, 5)):
            self._step(error)
        self._note_moment()

    def _restart(self, length_s):
        self._for(length_s, self._drift)
        self._tell(Restart(self.boat.time_s))
        self._note_moment()

    def _weed(self, _):
        self.boat.speed *= self.rng.uniform(0.5, 0.9)
        self._note_moment()

    def _cell(self, _):
        if self.gauge in ("right", "reboots", "reads high"):
            self.boat.battery -= self.rng.uniform(0.05, 0.2) * self.boat.battery
            self._note_moment()


class InshoreMission(HardMission):
    """Where there is a chart, the target and every piece lie within 25 m of land or the fence."""

    def _afloat(self, reach_m):
        water, at = self.water, super()._afloat(max(0.3 * reach_m, 200))
        if water.land.is_empty:
            return at
        shore = water.land.boundary | water.fence.boundary if water.fence else water.land.boundary
        foot = complex(*shapely.shortest_line(shore, shapely.Point(vector(at))).coords[0])
        return foot + cmath.rect(
            min(self.rng.uniform(2, 25), abs(at - foot)), cmath.phase(at - foot)
        )
