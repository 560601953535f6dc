"""Sail seeded missions of both kinds with orders, tides and wrong gauges, and count the losses.

python benchmarks/getting_home.py [--missions N] [--first-seed N] [--workers N] [--inshore]

The counts so far are printed every 500 missions. The figures are in docs/results.md.
"""

import argparse
import statistics
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import compress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from guidance.hard_missions import HardMission, InshoreMission

REPORT_EVERY = 500


def outcome(mission_type, seed):
    began_s, mission = time.process_time(), mission_type(seed).sail()
    verdict = "home"
    if mission.aground:
        verdict = "aground"
    elif mission.stranded:
        verdict = "stranded" if mission.could_get_home else "could not have got home"
    if verdict in ("aground", "stranded"):
        boat, reply = mission.boat, mission.reply
        print(
            f"seed {seed}: {verdict}, {abs(boat.position):.0f} m out with {boat.battery:.0%};",
            f"{mission.kind}, gauge {mission.gauge}, {mission.met}; {reply.state}: {reply.reason}",
            flush=True,
        )
    warned, cpu_s = "stranding" in mission.warned, time.process_time() - began_s
    return mission.kind, verdict, mission.boat.battery, mission.met, warned, cpu_s


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--missions", type=int, default=10_000)
    parser.add_argument("--first-seed", type=int, default=100_000)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--inshore", action="store_true", help="put all the work beside a shore")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.missions)
    sail, results = partial(outcome, InshoreMission if options.inshore else HardMission), []
    with ProcessPoolExecutor(options.workers) as pool:
        for result in pool.map(sail, seeds, chunksize=10):
            results.append(result)
            if len(results) % REPORT_EVERY == 0 or len(results) == len(seeds):
                report(results)
    return any(verdict in ("aground", "stranded") for _, verdict, *_ in results)


def report(results):
    kinds, verdicts, batteries, faults, warned, cpu_s = zip(*results, strict=True)
    for (kind, verdict), count in sorted(Counter(zip(kinds, verdicts, strict=True)).items()):
        print(f"{kind:8} {verdict:24} {count}")
    left = [each for each, verdict in zip(batteries, verdicts, strict=True) if verdict == "home"]
    first, *_, median = statistics.quantiles(left, n=100)[:50]
    print(f"battery on arrival: median {median:.0%}, first percentile {first:.0%}")
    print(f"warned of stranding: {dict(Counter(compress(verdicts, warned)))}")
    print(f"faults: {dict(Counter(fault for met in faults for fault in met))}")
    print(f"{len(results)} missions in {sum(cpu_s) / 60:.1f} CPU-minutes", flush=True)


if __name__ == "__main__":
    sys.exit(main())
