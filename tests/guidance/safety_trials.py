"""Seeded trials of recovery, berths, strong streams and giving way, judged by geometry alone."""

import cmath
import math
import random
from typing import NamedTuple

import shapely
from guidance.safety_sea import (
    FRAME,
    Boat,
    ahead,
    blob,
    polygons,
    random_boat,
    sail,
    towards,
    vector,
)

from seahelm.core.chart import Chart
from seahelm.guidance.safety import KeepOut, SafetyLayer, Situation, Traffic
from seahelm.models.motion import Pose

QUAY = shapely.box(0, -3_000, 3_000, 3_000)
CHANNEL_WIDTHS_M = 3_000, 75, 55, 45
NOTHING = shapely.Polygon()


def place(point):
    return shapely.Point(point.real, point.imag)


def layer_on(boat, fence=NOTHING, land=NOTHING, zones=(), **options):
    fence, land = ([] if each.is_empty else polygons(each) for each in (fence, land))
    chart = Chart(fence, land, [polygon for zone in zones for polygon in polygons(zone)])
    return SafetyLayer(chart, FRAME, boat.speed, boat.radius, pivots=boat.pivots, **options)


class Recovery(NamedTuple):
    """`run` is the distance sailed to the water, and `straight` how far off that was."""

    back: bool
    aground: bool
    trespassed: bool
    strayed_again: bool
    holding: bool
    run: float
    straight: float
    screen_s: list


def recovery(seed):
    """A boat up to 200 m outside a concave fence, or in an area that is closed round it.

    Islands and one other zone lie near it, and its pilot wants to stay where it is.
    """
    rng = random.Random(seed)
    radius, margin = rng.uniform(2, 10), rng.choice([0, 20])
    fence = blob(rng, 0j, 350, 700, rng.randint(5, 12))
    outside = seed % 2
    room = fence.buffer(200) - fence if outside else fence.buffer(-30)
    boat = random_boat(rng, room, radius)
    start = boat.position

    def nearby():
        centre, size = start + cmath.rect(rng.uniform(30, 150), rng.uniform(0, math.tau)), 60
        return blob(rng, centre, 5, size, rng.randint(4, 9)) - place(start).buffer(3 * radius + 5)

    land, other = shapely.union_all([nearby() for _ in range(3)]), nearby()
    closed = [] if outside else [blob(rng, start, 15, rng.uniform(30, 250), rng.randint(6, 9))]
    zones = shapely.union_all([other, *closed])
    water = fence - land - zones.buffer(margin)
    straight = water.distance(place(start))
    layer = layer_on(boat, fence, land, [other, *closed], zone_margin_m=margin)
    voyage = sail(layer, boat, towards(start), (3 * straight + 250) / radius + 25, seed)
    inside = [water.contains(place(point)) for point in voyage.track]
    back = inside.index(True) if any(inside) else len(inside) - 1
    later = shapely.MultiPoint([vector(point) for point in voyage.track[back:]])
    return Recovery(
        any(inside),
        land.intersects(voyage.line),
        other.intersects(voyage.line),
        not (fence - zones).buffer(1).contains(later),
        voyage.waypoints[-1] is None,
        sum(abs(b - a) for a, b in zip(voyage.track[:back], voyage.track[1:], strict=False)),
        straight,
        voyage.screen_s,
    )


def leaves_berth(seed, pivots):
    """From rest 0.5 to 4 m off a quay, or in its corner with a pier: the voyage, and the land."""
    rng = random.Random(seed)
    land = QUAY | shapely.box(-60, rng.uniform(1.5, 4), 1, 8) if seed % 2 else QUAY
    current = cmath.rect(rng.uniform(0, 0.2), rng.uniform(0, math.tau))
    boat = Boat(-rng.uniform(0.5, 4), rng.uniform(-1, 1), current=current, pivots=pivots, way=0)
    return sail(layer_on(boat, land=land), boat, towards(-500 - 200j), 20, seed), land


def in_a_stream(seed, slowest, fastest):
    """Whether it goes aground with a pilot that makes for the shore, and whether it had to.

    It had to if it does so on every steady heading. The shore is a wall or an island.
    """
    rng = random.Random(seed)
    land = blob(rng, 50, 25, 50, 8) if seed % 2 else QUAY
    start = complex(-rng.uniform(40, 150), rng.uniform(-30, 30))
    current = cmath.rect(rng.uniform(slowest, fastest), rng.uniform(-1.6, 1.6))
    state = {"position": start, "yaw": rng.uniform(0, math.tau), "current": current}
    state["steers_over_ground"] = seed % 3 == 0
    boat = Boat(**state)
    voyage = sail(layer_on(boat, land=land), boat, towards(50), 60, seed, unknown_for=0)

    def grounds_on(heading):
        boat, track = Boat(**state), [vector(start)]
        for _ in range(600):
            boat.advance(ahead(boat, heading), 0.5)
            track.append(vector(boat.position))
        return land.dwithin(shapely.LineString(track), 2)

    aground = land.intersects(voyage.line)
    return aground, aground and all(grounds_on(1j ** (k / 6)) for k in range(24))


def encounter(land, boats, goals, seconds, margin=20, separation=10):
    """Each boat's track. A boat with no goal lies still, and later ones give way to earlier."""
    layer = layer_on(boats[0], land=land, margin_m=margin)
    tracks, aims = [[boat.position] for boat in boats], [None] * len(boats)
    for _ in range(seconds):
        for number, (boat, goal) in enumerate(zip(boats, goals, strict=True)):
            circles = [
                KeepOut(
                    vector(other.position),
                    separation + (2 + 2 * other.radius) * (aim is not None and rank < number),
                    passing=aim is not None,
                )
                for rank, (other, aim) in enumerate(zip(boats, aims, strict=True))
                if other is not boat
            ]
            aims[number] = None
            if goal is not None and abs(goal - boat.position) > 5:
                # Led along the line from its start, as by a route, and crabbing.
                line = shapely.LineString([vector(tracks[number][0]), vector(goal)])
                wanted = line.interpolate(line.project(place(boat.position)) + 30)
                wanted = complex(wanted.x, wanted.y) - boat.current.real * min(
                    30, abs(goal - boat.position)
                )
                now = Situation(
                    Pose(vector(boat.position), boat.yaw), vector(boat.current), 0.03, 1
                )
                answer = layer.screen(now, vector(wanted), Traffic(tuple(circles)))
                aims[number] = None if answer is None else complex(*answer)
            for _ in range(4):
                boat.advance(aims[number], 0.25)
            tracks[number].append(boat.position)
    return tracks


def meeting(seed, margin=20):
    """Two boats on the margin's edge of a wall or a channel: head on, or one lying still.

    Returns the least distances from land and from each other, and whether both arrived.
    """
    rng = random.Random(seed)
    width = CHANNEL_WIDTHS_M[seed // 2 % 4]
    land = QUAY | shapely.box(-6_000, -60, -width, 60)
    lanes = [-20.05 - rng.uniform(0, 4) for _ in range(2)]
    current = cmath.rect(rng.uniform(0, 0.2), rng.uniform(0, math.tau))
    lies_still = seed % 2
    boats = [
        Boat(complex(lanes[0], 0 if lies_still else 70), -math.pi / 2, radius=3, current=current),
        Boat(complex(lanes[1], -70), math.pi / 2, radius=3, current=current),
    ]
    goals = [None if lies_still else lanes[0] - 120j, lanes[1] + 120j]
    tracks = encounter(land, boats, goals, 600, margin)
    return (
        land.distance(shapely.MultiPoint([vector(point) for track in tracks for point in track])),
        min(abs(a - b) for a, b in zip(*tracks, strict=True)),
        all(goal is None or abs(goal - t[-1]) < 8 for goal, t in zip(goals, tracks, strict=True)),
    )
