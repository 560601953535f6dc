"""One boat that sails either mission, so that each test holds for both. It shares no code."""

import cmath
import math

import shapely
from fleet_missions import HOME, START, Guided, pieces_at, place

from seahelm.core.chart import Chart
from seahelm.core.messages import Nav, Order, Range, Routes
from seahelm.guidance.collecting.collector import Collector
from seahelm.guidance.collecting.context import CollectContext
from seahelm.guidance.collecting.settings import RunSettings
from seahelm.guidance.settings import TrackSettings
from seahelm.guidance.tracking import Tracker
from seahelm.models.sea import Sea
from seahelm.pilots.orbit import Orbit

MISSIONS = ("track", "collect")
NO_CHART = Chart()


class Launch(Guided):
    """Its transponder or its one piece is at `goal_m`. `gauge` reads the battery."""

    def __init__(self, mission, goal_m=900, chart=NO_CHART, fix_s=5, lasts_s=4_000.0, **stated):
        sea = stated.pop("sea", Sea())
        stated = {"turn_radius": 3.0, "endurance": lasts_s} | stated
        self.mission, self.goal_m, self.fix_s, self.lasts_s = mission, goal_m, fix_s, lasts_s
        self.position_m, self.heading, self.waypoint_m, self.clock_s = 0j, 1 + 0j, None, 0
        self.battery, self.power, self.state, self.replies, self.track_m = 1.0, 1.0, None, [], []
        self.turn_radius_m = 3.0
        self.current_mps, self.gauge = lambda clock_s: 0j, lambda battery: round(battery, 2)
        if mission == "track":
            target = {"target_depth": 20.0, "target_speed": 0.0, "max_range": 6_000.0}
            settings = TrackSettings(**target | {"ping_interval": 2.0 * fix_s} | stated)
            self.guidance = Tracker(settings, chart, Orbit())
        else:
            settings = RunSettings(home=HOME, start=START, windage=0.0, **stated)
            self.guidance = Collector(CollectContext.of(settings, chart, sea, pieces_at(goal_m)))
            self.route()

    @property
    def reply(self):
        return self.replies[-1]

    @property
    def warnings(self):
        return {warning.code for warning in self.reply.warnings}

    @property
    def wake(self):
        return shapely.LineString([(each.real, each.imag) for each in self.track_m])

    def is_home(self):
        return self.waypoint_m is None and abs(self.position_m) < 15

    def route(self):
        """As a planner would, that sent it for the piece whatever its battery."""
        if self.mission == "collect":
            self.tell(Routes(self.time, [[["p0"]]], 10**6, [1]))

    def order(self, order, **more):
        return self.tell(Order(self.time, order, **more))

    def step(self):
        heading = (90 - math.degrees(cmath.phase(self.heading))) % 360
        fix = Nav(
            self.time, *place(self.position_m), heading, battery=self.gauge(self.battery), sd=0.0
        )
        if self.tell(fix).ping:
            self.tell(Range(self.time, "1", math.hypot(abs(self.goal_m - self.position_m), 20)))
        for _ in range(self.fix_s):
            self._move()

    def sail(self, seconds):
        for _ in range(seconds // self.fix_s):
            self.step()
        return self

    def until(self, happened, within_s=50_000):
        end_s = self.clock_s + within_s
        self.step()
        while not happened():
            assert self.clock_s < end_s, self.reply
            self.step()
        return self

    def _move(self):
        self.clock_s += 1
        self.track_m.append(self.position_m)
        if self.is_home():
            return
        self.battery -= 1 / self.lasts_s
        assert self.battery > 0, f"flat at {self.position_m:.0f}"
        if self.waypoint_m is not None and abs(leg_m := self.waypoint_m - self.position_m) > 1:
            limit_rad = self.power / self.turn_radius_m
            turn_rad = max(-limit_rad, min(limit_rad, cmath.phase(leg_m / self.heading)))
            self.heading *= cmath.rect(1, turn_rad)
            self.position_m += self.power * self.heading + self.current_mps(self.clock_s)
