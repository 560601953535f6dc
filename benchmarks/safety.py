"""Sail seeded missions under the safety layer, and time it. The figures are in docs/safety.md.

python benchmarks/safety.py [--missions N] [--first-seed N]
"""

import argparse
import cmath
import math
import random
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
import shapely

from seahelm.core.chart import Chart
from seahelm.guidance.safety import KeepOut, SafetyLayer

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from guidance import safety_sea as sea

HARBOUR = shapely.box(-50, -40, 50, 40)


def times(seconds: list[float]) -> str:
    median_ms, p99_ms = 1e3 * np.percentile(seconds, [50, 99])
    return f"screen takes {median_ms:.3f} ms (median), {p99_ms:.3f} ms (99th percentile)"


def hostile_missions(seeds: range) -> None:
    counts: Counter[str] = Counter()
    gaps_radii, screen_s = [], []
    for seed in seeds:
        water, boat, pilot = sea.hostile_mission(seed)
        voyage = sea.sail(sea.layer_for(water, boat), boat, pilot, radii=60, seed=seed)
        unguided = sea.abandon(boat, voyage.waypoints[-1])
        counts["left the water"] += not water.contains(voyage.line)
        counts["left it once abandoned"] += not (unguided and water.contains(unguided.line))
        counts["ended holding"] += voyage.waypoints[-1] is None
        gaps_radii.append(water.boundary.distance(voyage.line) / boat.radius)
        screen_s += voyage.screen_s
    print(f"{len(seeds)} hostile missions: {dict(counts)}")
    print(f"  closest approach {min(gaps_radii):.2f} turn radii; {times(screen_s)}")


def starts_by_a_wall(seeds: range) -> None:
    """A 5 m boat under way, heading anywhere, in a current that it does not yet know."""
    layer = sea.layer_for(HARBOUR, sea.Boat())
    for nearest_m, furthest_m in (1, 4), (4, 12):
        counts: Counter[str] = Counter()
        for seed in seeds:
            rng = random.Random(seed)
            boat = sea.Boat(
                position=50 - rng.uniform(nearest_m, furthest_m),
                yaw=rng.uniform(0, math.tau),
                current=cmath.rect(rng.uniform(0, 0.4), rng.uniform(0, math.tau)),
            )
            voyage = sea.sail(layer, boat, sea.towards(500), radii=5, seed=seed)
            left = not HARBOUR.contains(voyage.line)
            held_at_once = voyage.waypoints[0] is None
            counts["left though held at once"] += left and held_at_once
            counts["left after a waypoint"] += left and not held_at_once
            counts["ended holding inside"] += not left and voyage.waypoints[-1] is None
        print(f"{len(seeds)} starts {nearest_m} to {furthest_m} m from a wall: {dict(counts)}")


def rugged_island(corners: int) -> shapely.Polygon:
    """6 km across, with bays at every scale, and its west coast near the origin."""
    rng, angles = np.random.default_rng(0), np.linspace(0, math.tau, corners, endpoint=False)
    waves = np.arange(3, 1_000)[:, None]
    ripples = np.cos(waves * angles + rng.uniform(0, math.tau, waves.shape)) / waves**1.3
    coast = 4_000 + (3_000 + 900 * ripples.sum(axis=0)) * np.exp(1j * angles)
    return shapely.Polygon(np.column_stack([coast.real, coast.imag]))


def timings() -> None:
    coast, harbour = Chart(land=sea.polygons(rugged_island(5_000))), Chart(sea.polygons(HARBOUR))
    stand_off = KeepOut(sea.vector(20 + 0j), 15.0)
    cases = {
        "no chart": (Chart(), 5, sea.towards(0), None),
        "far from the coast": (coast, 5, sea.towards(0), None),
        "along a harbour wall": (harbour, 5, sea.at_the_wall(HARBOUR), None),
        "round a stand-off in a harbour": (harbour, 5, sea.towards(20), stand_off),
        "along the coast, 20 m radius": (coast, 20, sea.towards(4_000), None),
        "along the coast, 100 m radius": (coast, 100, sea.towards(4_000), None),
    }
    for name, (chart, radius_m, pilot, keep_out) in cases.items():
        boat = sea.Boat(radius=radius_m, fix_interval=0.3 * radius_m, current=0.05j)
        began = time.thread_time()
        layer = SafetyLayer(chart, sea.FRAME, boat.speed, radius_m)
        built_ms = 1e3 * (time.thread_time() - began)
        voyage = sea.sail(layer, boat, pilot, radii=300, keep_out=keep_out)
        gap_m = HARBOUR.boundary.distance(voyage.line)
        nearest = f"; nearest the wall {gap_m:.1f} m" if chart is harbour else ""
        print(f"{name}: built in {built_ms:.0f} ms; {times(voyage.screen_s)}{nearest}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--missions", type=int, default=600)
    parser.add_argument("--first-seed", type=int, default=1_000)
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.missions)
    hostile_missions(seeds)
    starts_by_a_wall(seeds)
    timings()
