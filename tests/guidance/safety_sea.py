"""Random basins, hostile pilots and a boat that share no code with the safety layer.

Points are complex numbers, east + i north.
"""

import cmath
import math
import random
import time
from dataclasses import dataclass, field

import numpy as np
import shapely

from seahelm.core.chart import Chart
from seahelm.core.geodesy import LocalFrame
from seahelm.guidance.safety import SafetyLayer, Situation
from seahelm.models.motion import Pose

FRAME = LocalFrame(47.0, -5.0)
STEPS_PER_FIX = 5
AT_REST = 0.05  # of cruise speed


def vector(point):
    return np.array([point.real, point.imag])


def polygons(shape):
    return [
        [
            list(zip(*FRAME.to_geodetic(np.array(ring.coords).T)[::-1], strict=True))
            for ring in shapely.get_rings(part)
        ]
        for part in shapely.get_parts(shapely.segmentize(shape, 500))
    ]


def layer_for(water, boat):
    return SafetyLayer(Chart(fence=polygons(water)), FRAME, boat.speed, boat.radius)


def blob(rng, centre, smallest, largest, corners):
    angles = [(corner + rng.uniform(0, 0.8)) * math.tau / corners for corner in range(corners)]
    points = [centre + cmath.rect(rng.uniform(smallest, largest), angle) for angle in angles]
    return shapely.Polygon([vector(point) for point in points])


def random_basin(rng, radius):
    """A concave basin with islands, a thin pier, and a creek too narrow to turn in.

    Also returns the head of the creek.
    """
    size = radius * rng.uniform(10, 20)
    water = blob(rng, 0j, 0.45 * size, size, rng.randint(6, 16))
    head, pier = (cmath.rect(1.2 * size, rng.uniform(0, math.tau)) for _ in range(2))
    water |= shapely.LineString([(0, 0), vector(head)]).buffer(radius * rng.uniform(0.3, 0.95))
    water -= shapely.LineString([vector(0.3 * pier), vector(pier)]).buffer(0.2, quad_segs=1)
    for _ in range(rng.randint(1, 4)):
        centre = cmath.rect(rng.uniform(0.2, 0.8) * size, rng.uniform(0, math.tau))
        extent = radius * rng.uniform(0.1, 3)
        water -= blob(rng, centre, 0.4 * extent, extent, rng.randint(4, 9))
    return max(shapely.get_parts(water), key=lambda part: part.area), head


@dataclass
class Boat:
    """`speed` and `radius` are as stated; the truth differs by the two scales."""

    position: complex = 0j
    yaw: float = 0.0
    speed: float = 1.0
    radius: float = 5.0
    fix_interval: float = 1.5
    current: complex = 0j
    speed_scale: float = 1.0
    radius_scale: float = 1.0
    fix_noise: float = 0.1
    steers_over_ground: bool = False
    pivots: bool = False
    way: float = 1.0  # share of cruise speed
    curvature: float = 0.0

    def bearing(self, point):
        return math.remainder(cmath.phase(point - self.position) - self.yaw, math.tau)

    def advance(self, waypoint, seconds):
        run = self.speed * self.speed_scale * seconds
        if waypoint is None:  # carry some way, then keep station
            self.way *= math.exp(-run / (0.35 * self.radius))
            if abs(self.current) > self.speed:
                self.position += (
                    (1 - self.way) * seconds * self.current * (1 - self.speed / abs(self.current))
                )
        elif self.pivots and self.way < AT_REST and abs(off := self.bearing(waypoint)) > 0.3:
            self.yaw += math.copysign(min(abs(off), 0.5 * seconds), off)
        else:
            self.way = 1.0
            leg = waypoint - self.position
            course = cmath.phase(leg)
            if self.steers_over_ground:
                across = (self.current / cmath.rect(self.speed, course)).imag
                course -= math.asin(max(-1, min(1, across)))
            tightest = 1 / (self.radius * self.radius_scale)
            error = math.remainder(course - self.yaw, math.tau)
            helm = tightest * max(-1, min(1, error / max(0.15, run * tightest)))
            self.curvature += (helm - self.curvature) * min(1, run / (0.1 * self.radius))
            self.yaw += self.curvature * run
        self.position += self.way * (cmath.rect(run, self.yaw) + self.current * seconds)


def random_boat(rng, water, radius):
    """Somewhere with room to turn, heading anywhere."""
    roomy = max(shapely.get_parts(water.buffer(-2.5 * radius)), key=lambda part: part.area)
    west, south, east, north = roomy.bounds
    while not roomy.contains(
        start := shapely.Point(rng.uniform(west, east), rng.uniform(south, north))
    ):
        pass
    speed = rng.uniform(0.3, 2)
    return Boat(
        position=complex(start.x, start.y),
        yaw=rng.uniform(0, math.tau),
        speed=speed,
        radius=radius,
        fix_interval=radius / speed * rng.choice([0.1, 0.3, 0.3, 0.6, 1.0]),
        current=cmath.rect(speed * min(0.4, rng.uniform(0, 0.5)), rng.uniform(0, math.tau)),
        speed_scale=rng.uniform(0.85, 1.15),
        radius_scale=rng.uniform(0.9, 1.2),
        fix_noise=rng.uniform(0.1, 0.4),
        steers_over_ground=rng.random() < 0.3,
    )


def ahead(boat, direction):
    lead = max(2.5 * boat.radius, 9 * boat.speed * boat.fix_interval)
    return boat.position + cmath.rect(lead, cmath.phase(direction))


def towards(goal):
    return lambda boat: ahead(boat, goal - boat.position)


def at_the_wall(water):
    def pilot(boat):
        link = shapely.shortest_line(water.boundary, shapely.Point(vector(boat.position)))
        return ahead(boat, complex(*link.coords[0]) - boat.position)

    return pilot


def wandering(rng):
    course = [rng.uniform(0, math.tau)]

    def pilot(boat):
        if rng.random() < 0.1:
            course[0] = rng.uniform(0, math.tau)
        return ahead(boat, cmath.rect(1, course[0]))

    return pilot


@dataclass
class Voyage:
    track: list = field(default_factory=list)
    waypoints: list = field(default_factory=list)  # one a fix; None is a hold
    screen_s: list = field(default_factory=list)

    @property
    def line(self):
        return shapely.LineString([vector(point) for point in self.track])

    def nearest(self, point):
        return min(abs(place - point) for place in self.track)


def sail(layer, boat, pilot, radii, seed=0, keep_out=None, unknown_for=3):
    """Sail for as long as `radii` turn radii take. The current is unknown for the first few."""
    rng, voyage = random.Random(seed), Voyage(track=[boat.position])

    def noise(sd):
        return complex(rng.gauss(0, sd), rng.gauss(0, sd))

    step = boat.speed * boat.fix_interval / boat.radius
    misjudged = boat.current + noise(0.05 * boat.speed)
    for fix in range(round(radii / step)):
        current, sd = (0j, 0.2) if fix * step < unknown_for else (misjudged, 0.05)
        pose = Pose(vector(boat.position + noise(boat.fix_noise)), boat.yaw + rng.gauss(0, 0.035))
        at_rest = boat.way < AT_REST
        situation = Situation(pose, vector(current), sd * boat.speed, boat.fix_interval, at_rest)
        wanted = vector(pilot(boat))
        began = time.thread_time()
        answer = layer.screen(situation, wanted, keep_out)
        voyage.screen_s.append(time.thread_time() - began)
        voyage.waypoints.append(None if answer is None else complex(*answer))
        steps = max(STEPS_PER_FIX, round(20 * step))
        for _ in range(steps):
            boat.advance(voyage.waypoints[-1], boat.fix_interval / steps)
            voyage.track.append(boat.position)
    return voyage


def abandon(boat, waypoint):
    """With no further command, the boat runs to its waypoint and stops. None if it never does."""
    voyage = Voyage(track=[boat.position])
    seconds = 0.05 * boat.radius / boat.speed
    for _ in range(2_000):
        if waypoint is not None and abs(waypoint - boat.position) < 0.3 * boat.radius:
            waypoint = None
        boat.advance(waypoint, seconds)
        voyage.track.append(boat.position)
        if boat.way < 0.01:
            return voyage
    return None


def hostile_mission(seed):
    """The water, a boat in it, and a pilot that cares nothing for either."""
    rng = random.Random(seed)
    radius = 5 * 20 ** rng.random()
    water, creek_head = random_basin(rng, radius)
    pilots = [wandering(rng), at_the_wall(water), towards(creek_head)]
    return water, random_boat(rng, water, radius), pilots[seed % len(pilots)]
