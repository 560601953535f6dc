"""Closed-loop collecting on real currents and a real coast: the planner against rules of thumb.

    python benchmarks/collecting.py CURRENTS.nc LAND.geojson --out patches.jsonl

Each mission's result is appended to --out, so a run that is interrupted goes on where it stopped.
"""

import argparse
import json
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import shapely
import xarray
from msgspec.structs import replace

from seahelm.core.water import open_water
from seahelm.formats.chart import read_chart
from seahelm.formats.currents import read_sea
from seahelm.guidance.collecting.collector import Collector
from seahelm.guidance.collecting.context import CollectContext
from seahelm.guidance.collecting.pilots import REPEATABLE, make_pilot
from seahelm.guidance.collecting.settings import RunSettings
from seahelm.models.debris import Piece
from seahelm.runtime.dispatch import Dispatcher, InlineExecutor
from seahelm.sim.debris_world import ModelErrors
from seahelm.sim.simulated_fleet import USUAL_SIGHT_M, SimulatedFleet

MOSS_LANDING = (36.806, -121.792)
PILOTS = ("planner", "greedy", "sweep")
PIECES, PATCHES, PATCH_SD_M, WITHIN_M = 200, 12, 150.0, 6_000.0
SURPRISES = ModelErrors(current_mps=0.05, endurance=0.1, failed_pickups=0.1, unlisted=0.0)
FIX_INTERVAL_S = 10.0


def scatter(settings, chart, even, random):
    frame = settings.frame()
    water = open_water(chart, frame) & shapely.Point(0, 0).buffer(WITHIN_M, quad_segs=32)

    def afloat(draw):
        while not shapely.contains_xy(water, (point_m := draw()).real, point_m.imag):
            pass
        return point_m

    def anywhere():
        return complex(*random.uniform(-WITHIN_M, WITHIN_M, 2))

    centres_m = [afloat(anywhere) for _ in range(PATCHES)]

    def in_a_patch():
        return random.choice(centres_m) + complex(*random.normal(0, PATCH_SD_M, 2))

    points_m = np.array([afloat(anywhere if even else in_a_patch) for _ in range(PIECES)])
    places = np.transpose(frame.from_point(points_m)).tolist()
    values = random.lognormal(0, 1, PIECES).tolist()
    return [Piece(str(n), *places[n], values[n]) for n in range(PIECES)]


def sail(context, pilot):
    """What a session does, with no journal."""
    collector, state = Collector(context), None
    dispatcher = Dispatcher(collector, pilot, InlineExecutor(pilot))
    link = SimulatedFleet(context, SURPRISES, FIX_INTERVAL_S)
    began_s, plans, declined = time.process_time(), 0, None
    for routes in dispatcher(state, 0.0):
        state, declined = collector.step(state, routes)[0], routes.declined
    for event in link.events():
        state, reply = collector.step(state, event)
        link.send(reply)
        for routes in dispatcher(state, event.time):
            state, plans = collector.step(state, routes)[0], plans + 1
    tally = link.tally
    return {
        "value": tally.value,
        "pieces": tally.pieces,
        "aground": len(tally.aground),
        "stranded": len(tally.stranded),
        "lowest_battery": tally.lowest_battery,
        "closest_m": tally.closest_m,
        "declined": bool(declined),
        "plans": plans,
        "cpu_s": time.process_time() - began_s,
    }


def draw(options, span, seed):
    """A mission's context."""
    random = np.random.default_rng([seed, options.even])
    start = round(random.uniform(span[0], span[1] - 12 * 3_600))
    settings = RunSettings(home=MOSS_LANDING, boats=2, sight=options.sight, seed=seed, start=start)
    chart = read_chart(None, options.land)
    sea, _ = read_sea(settings, 0.0, settings.speed * settings.endurance, currents=options.currents)
    return CollectContext.of(settings, chart, sea, scatter(settings, chart, options.even, random))


def mission(options, span, seed):
    result = {"seed": seed}
    for pilot in options.pilots:
        context = draw(options, span, seed)
        context = context._replace(settings=replace(context.settings, pilot=pilot))
        result["listed"] = float(context.problem.debris.value.sum())
        result[pilot] = sail(context, make_pilot(context, *REPEATABLE))
    return result


def report(results, pilots):
    def column(pilot, name):
        return np.array([result[pilot][name] for result in results])

    draws = np.random.default_rng(0).integers(len(results), size=(10_000, len(results)))
    print(f"{len(results)} missions, listing {np.mean([r['listed'] for r in results]):.1f} each")
    for pilot in pilots:
        values = column(pilot, "value")
        low, high = np.percentile(values[draws].mean(1), [2.5, 97.5])
        print(
            f"{pilot:8} value {values.mean():.1f} ({low:.1f} to {high:.1f}),",
            f"pieces {column(pilot, 'pieces').mean():.1f},",
            *(
                f"{name} {column(pilot, name).sum()},"
                for name in ("stranded", "aground", "declined")
            ),
            f"battery {column(pilot, 'lowest_battery').min():.1%} at least",
            f"and {np.median(column(pilot, 'lowest_battery')):.1%} at the median,",
            f"closest {column(pilot, 'closest_m').min():.1f} m,",
            f"{column(pilot, 'plans').mean():.0f} plans, {column(pilot, 'cpu_s').mean():.1f} CPU-s",
        )
    if "planner" not in pilots or len(pilots) == 1:
        return
    ours, rivals = column("planner", "value"), {p: column(p, "value") for p in pilots[1:]}
    rivals["whichever did better in each mission"] = np.max(list(rivals.values()), axis=0)
    for name, theirs in rivals.items():
        low, high = np.percentile(ours[draws].sum(1) / theirs[draws].sum(1) - 1, [2.5, 97.5])
        gain = ours.sum() / theirs.sum() - 1
        print(f"over {name}: {gain:+.1%} ({low:+.1%} to {high:+.1%}); wins {(ours > theirs).sum()}")


def site_parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("currents", type=Path)
    parser.add_argument("land", type=Path)
    parser.add_argument("--even", action="store_true", help="spread the debris evenly")
    parser.add_argument("--sight", type=float, default=USUAL_SIGHT_M)
    return parser


def time_span(path):
    with xarray.open_dataset(path) as currents:
        return currents.time.values[[0, -1]].astype("datetime64[s]").astype(float)


def main():
    parser = site_parser(__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--missions", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--pilots", nargs="+", choices=PILOTS, default=PILOTS)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    span = time_span(options.currents)
    options.out.touch()
    results = [json.loads(line) for line in options.out.read_text().splitlines()]
    seeds = set(range(options.first_seed, options.first_seed + options.missions))
    to_sail = sorted(seeds - {result["seed"] for result in results})
    with ProcessPoolExecutor(options.workers) as pool, options.out.open("a") as out:
        for result in pool.map(partial(mission, options, span), to_sail):
            print(json.dumps(result), file=out, flush=True)
            results.append(result)
    report([result for result in results if result["seed"] in seeds], options.pilots)


if __name__ == "__main__":
    main()
