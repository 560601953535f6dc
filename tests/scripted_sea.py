"""Ranges from scripted tracks, and a plain boat, written without the product's own physics.

Points are complex numbers, east + i north.
"""

import cmath
import math

import numpy as np
from geographiclib.geodesic import Geodesic

from seahelm.core.chart import Chart
from seahelm.core.messages import Hold, Nav, Range, Waypoint
from seahelm.estimation.filters import Ping
from seahelm.formats.policy import SHIPPED
from seahelm.guidance.settings import TrackSettings
from seahelm.runtime.assembly import assemble

EPOCH_S = 1.7e9


def mission(**stated):
    usual = {"turn_radius": 50.0, "ping_interval": 20.0, "target_depth": 80.0, "target_speed": 0.0}
    return TrackSettings(**usual | stated).mission()


def circle(centre=0j, radius_m=120.0, speed_mps=1.0):
    return lambda time_s: centre + cmath.rect(radius_m, speed_mps * time_s / radius_m)


def ping_at(place, range_m):
    position_m, zero = np.array([place.real, place.imag]), np.float64(0)
    return Ping(position_m, zero, np.float64(range_m or 0), np.bool_(range_m is not None), zero)


def follow(estimator, stated, vehicle, target, times_s, *, seed=0, depth_m=80.0, **channel):
    """The belief, the miss and whether the range was kept, at each time.

    `spoil(number, range)` may lengthen a range or return None for no answer.
    """
    range_scale, noise_m = channel.get("range_scale", 1.0), channel.get("noise_m", 1.0)
    spoil = channel.get("spoil", lambda number, range_m: range_m)
    random, state, last_s, results = np.random.default_rng(seed), estimator.start(stated), 0.0, []
    for number, time_s in enumerate(times_s):
        true_m = math.hypot(abs(vehicle(time_s) - target(time_s)), depth_m)
        ping = ping_at(
            vehicle(time_s), spoil(number, range_scale * true_m + random.normal(0, noise_m))
        )
        state = estimator.predict(state, stated, np.float64(time_s - last_s))
        state, kept = estimator.correct(
            state, stated, ping, random.normal(size=estimator.draws_shape)
        )
        belief, last_s = estimator.belief(state), time_s
        results.append((belief, complex(*belief.position_m) - target(time_s), bool(kept)))
    return results


class Boat:
    """Sails what a tracker commands, in still water or a current, anywhere on the ellipsoid."""

    def __init__(self, origin=(48.0, -5.0), chart=None, current=0j, **stated):
        usual = {"turn_radius": 10.0, "ping_interval": 6.0, "target_depth": 30.0}
        self.settings = TrackSettings(**usual | {"target_speed": 0.0} | stated)
        self.tracker = assemble(self.settings, chart or Chart(), SHIPPED)
        self.origin, self.current, self.random = origin, current, np.random.default_rng(5)
        self.state, self.time_s, self.place, self.heading, self.waypoint = None, 0.0, 0j, 1j, None
        self.track, self.replies = [], []
        # What a test may spoil: the fixes, the compass, and each range.
        self.fix_error, self.fix_sd, self.compass_deg, self.depth_m = 0j, 0.0, 0.0, None
        self.spoil, self.sends_depth, self.antenna_ahead_m = lambda range_m: range_m, False, 0.0

    def geodetic(self, point):
        line = Geodesic.WGS84.Direct(
            *self.origin, 90 - math.degrees(cmath.phase(point)), abs(point)
        )
        return line["lat2"], line["lon2"], line["azi2"] - line["azi1"]

    def local(self, place):
        line = Geodesic.WGS84.Inverse(*self.origin, place.lat, place.lon)
        return cmath.rect(line["s12"], math.radians(90 - line["azi1"]))

    def fix(self):
        antenna = self.place + self.antenna_ahead_m * self.heading
        lat, lon, convergence_deg = self.geodetic(antenna + self.fix_error)
        heading = (90 - math.degrees(cmath.phase(self.heading)) + convergence_deg) % 360
        heading = (heading + self.compass_deg) % 360
        return Nav(EPOCH_S + self.time_s, lat, lon, heading, self.depth_m, sd=self.fix_sd)

    def tell(self, event):
        self.state, reply = self.tracker.step(self.state, event)
        self.replies.append(reply)
        if isinstance(reply.command, Waypoint | Hold):
            self.waypoint = None if reply.command == Hold() else self.local(reply.command)
        return reply

    def sail(self, pings, target, depth_m=30.0):
        """`target` is a point, a function of time, or None for a silent one.

        `depth_m` may be a function of time too.
        """
        for _ in range(3 * pings):
            if self.tell(self.fix()).ping:
                now_m = depth_m(self.time_s) if callable(depth_m) else depth_m
                range_m, sent_m = self._range_m(target, now_m), now_m if self.sends_depth else None
                self.tell(Range(EPOCH_S + self.time_s, "1", range_m, target_depth=sent_m))
            self._move(self.settings.ping_interval / 3)
        return self.replies[-1]

    def miss(self, target):
        """How far the last estimate is from a point, and whether its ellipse holds that."""
        estimate = self.replies[-1].targets[0]
        off = self.local(estimate) - target
        off_m = np.array([off.real, off.imag])
        return abs(off), off_m @ np.linalg.solve(estimate.cov, off_m) < 5.99

    def warned(self):
        return {warning.code: warning.text for warning in self.replies[-1].warnings}

    def _range_m(self, target, depth_m):
        if target is None:
            return None
        place = target(self.time_s) if callable(target) else target
        slant_m = math.hypot(abs(place - self.place), depth_m - (self.depth_m or 0.0))
        noise_m = self.random.normal(0, self.settings.range_noise)
        return self.spoil(slant_m + noise_m) if slant_m <= self.settings.max_range else None

    def _move(self, elapsed_s):
        self.time_s += elapsed_s
        for _ in range(4 if self.waypoint is not None else 0):
            step_m = self.settings.speed * elapsed_s / 4
            limit = step_m / self.settings.turn_radius
            turn = cmath.phase((self.waypoint - self.place) / self.heading)
            self.heading *= cmath.rect(1, max(-limit, min(limit, turn)))
            self.place += step_m * self.heading + self.current * elapsed_s / 4
        self.track.append(self.place)
