"""The learned pilot against the orbit and the greedy planner, each tuned for the very measure.

    python benchmarks/baselines.py [SCENARIO ...]

Every setting of a baseline is searched on one set of missions, separately for each scenario, and
it is then judged on fresh ones. With `default` as the scenario, the search is for settings that
suit every mission.
"""

import sys
from dataclasses import asdict, replace
from pathlib import Path

import jax
import numpy as np
from msgspec import structs

from seahelm.estimation.filters import MultiHypothesis
from seahelm.formats.policy import SHIPPED, read_pilot
from seahelm.learn.speedups import compiled, keep_to_one_thread
from seahelm.pilots import Greedy, Orbit
from seahelm.report.evaluation import worded
from seahelm.sim.faults import Faults
from seahelm.sim.rollout import rollout
from seahelm.sim.scores import EARLY_PINGS, ratios, scores
from seahelm.sim.training import TrackingTraining
from seahelm.sim.trial import run_trial

GENERATIONS, POPULATION, PARENTS = 6, 10, 3
TUNING_BATCH, TUNING_BATCHES, TUNING_PINGS, JUDGED_MISSIONS = 96, 2, 120, 768
HORIZONS = np.array([1, 2, 3, 4, 6])


class AnyHorizon:
    """The greedy planner, with a number of legs that can change without compiling again."""

    def __init__(self, legs, **settings):
        self.choice = abs(jax.numpy.log(legs / HORIZONS)).argmin()
        self.pilots = [Greedy(int(count), **settings) for count in HORIZONS]

    def decide(self, view, memory=None):
        return jax.lax.switch(self.choice, [pilot.decide for pilot in self.pilots], view)


def cut_short(scenario, pings):
    """The first pings of the same missions."""

    class Short(type(scenario), frozen=True):
        def draw(self, key, batch):
            return scenario.draw(key, batch)

    return Short(**structs.asdict(scenario) | {"pings": pings})


def tail(errors):
    """About the 90th percentile, but steadier: the logarithm's mean from the 80th to the 97th."""
    return np.log(np.percentile(errors[len(errors) // 2 :].mean(0), range(80, 98))).mean()


def early(errors):
    return errors[:EARLY_PINGS].mean()


def overall(errors):
    return np.log(errors[len(errors) // 2 :].mean(0)).mean()


def tuned(pilot, scenario, cost):
    """An evolution strategy over the logarithms of the pilot's settings."""
    names, kind = list(asdict(pilot)), AnyHorizon if isinstance(pilot, Greedy) else type(pilot)

    @compiled
    def batch_errors_m(logs, key):
        candidate = kind(**dict(zip(names, jax.numpy.exp(logs), strict=True)))
        _, records = rollout(scenario, scenario.training_estimator(), candidate, key, TUNING_BATCH)
        error_m = records.view.belief.position_m - records.world.target.position_m
        return jax.numpy.linalg.norm(error_m, axis=1)

    def errors_m(logs, generation):
        keys = jax.random.split(jax.random.key(generation), TUNING_BATCHES)
        return np.nan_to_num(np.hstack([batch_errors_m(logs, key) for key in keys]), nan=1e9)

    random, centre = np.random.default_rng(0), np.log([getattr(pilot, name) for name in names])
    for generation in range(GENERATIONS):
        steps = random.normal(0, 0.6 * 0.8**generation, (POPULATION // 2, len(names)))
        candidates = centre + np.vstack([0 * centre, steps, -steps])
        costs = [cost(errors_m(logs, generation)) for logs in candidates]
        centre = candidates[np.argsort(costs)[:PARENTS]].mean(axis=0)
    found = dict(zip(names, np.exp(centre).round(2).tolist(), strict=True))
    if "legs" in found:
        found["legs"] = int(HORIZONS[AnyHorizon(**found).choice])
    return replace(pilot, **found)


def compare(name):
    scenario = TrackingTraining.read(name).scenario
    measure, cost, pings = "median_m", overall, TUNING_PINGS
    if not scenario.targets.turning:
        measure, cost, pings = "early_m", early, EARLY_PINGS
    elif not scenario.targets.moored:
        measure, cost = "p90_m", tail
    # Where all is as stated, the explanations that doubt it would only cost time.
    estimator = (
        MultiHypothesis(explanations=1) if scenario.faults == Faults() else MultiHypothesis()
    )

    judging = cut_short(scenario, pings) if cost is early else scenario

    def judged(label, pilot):
        trial = run_trial(judging, estimator, pilot, JUDGED_MISSIONS, seed=1)
        figures = {key: scores(trial)[key] for key in (measure, "coverage")}
        print(f"  {label}:", "; ".join(f"{key} {worded(each)}" for key, each in figures.items()))
        if cost is early:
            print("    by ping:", trial.error_m[:EARLY_PINGS].mean(axis=1).round().tolist())
        return trial

    print(Path(name).stem)
    ours = judged("learned", read_pilot(SHIPPED))
    for pilot in (Orbit(), Greedy()):
        rival = tuned(pilot, cut_short(scenario, pings), cost)
        shares = ratios(ours, judged(rival, rival))
        words = "; ".join(f"{key} {worded(ratio)}" for key, ratio in shares.items())
        print("    learned over it:", words, flush=True)


if __name__ == "__main__":
    keep_to_one_thread()
    for name in sys.argv[1:] or sorted(Path(__file__).parent.glob("scenarios/*.toml")):
        compare(str(name))
