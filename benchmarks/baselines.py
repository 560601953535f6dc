"""The learned pilot against the orbit and the greedy planner, each tuned for the very measure.

    python benchmarks/baselines.py [SCENARIO ...]

A baseline's settings are searched on one set of missions, separately for each scenario, and then
judged on fresh ones. The shipped policy faces them all, and so does a specialist, trained for that
scenario and measure alone. With `default` as the scenario, it searches for settings that suit every
mission.
"""

import sys
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import jax
import numpy as np
from msgspec import structs

from seahelm.core.plane import length
from seahelm.estimation.filters import MultiHypothesis
from seahelm.formats.policy import FILE_NAME, SHIPPED, read_pilot
from seahelm.learn.run import train
from seahelm.learn.speedups import compiled, keep_to_one_thread
from seahelm.pilots import Greedy, Orbit
from seahelm.report.evaluation import worded
from seahelm.sim.randomised import RandomisedScenario
from seahelm.sim.rollout import rollout
from seahelm.sim.scores import EARLY_PINGS, ratios, scores
from seahelm.sim.training import TrackingTraining
from seahelm.sim.trial import run_trial

GENERATIONS, POPULATION, PARENTS = 6, 10, 3
TUNING_MISSIONS, JUDGED_MISSIONS = 256, 768
ESTIMATOR = MultiHypothesis(12)

SPECIALIST = {
    "steps": 12_000_000,
    "ppo.environments": 256,
    "ppo.actor_units": [96, 96],
    "ppo.critic_units": [128, 128],
    "ppo.learning_rate": 2e-3,
    "ppo.last_action_sd": 0.12,
}
HURRIED_SPECIALIST = SPECIALIST | {"steps": 4_000_000, "ppo.rollout_steps": 56, "ppo.discount": 0.9}


class Hurried(RandomisedScenario, frozen=True):
    """Only the early error counts, in metres. The filter's own figure for it steadies that."""

    def reward(self, state):
        variance_m2 = abs(state.view.belief.position_covariance_m2.trace())
        return -(length(state.error_m) + variance_m2**0.5) / 200, state.pings >= EARLY_PINGS - 1


def tail(errors):
    """About the 90th percentile, but steadier: the logarithm's mean from the 80th to the 97th."""
    return np.log(np.percentile(errors[len(errors) // 2 :].mean(0), range(80, 98))).mean()


def early(errors):
    return errors[:EARLY_PINGS].mean()


def overall(errors):
    return np.log(errors[len(errors) // 2 :].mean(0)).mean()


def tuned(pilot, scenario, cost):
    """An evolution strategy over the logarithms of the pilot's real-valued settings."""
    names = [name for name, value in asdict(pilot).items() if isinstance(value, float)]

    def with_settings(logs, exp=np.exp):
        return replace(pilot, **dict(zip(names, exp(logs), strict=True)))

    @compiled
    def errors_m(logs, key):
        candidate = with_settings(logs, jax.numpy.exp)
        _, records = rollout(scenario, MultiHypothesis(6), candidate, key, TUNING_MISSIONS)
        error_m = records.view.belief.position_m - records.world.target.position_m
        return jax.numpy.linalg.norm(error_m, axis=1)

    random = np.random.default_rng(0)
    centre = np.log([getattr(pilot, name) for name in names])
    for generation in range(GENERATIONS):
        steps = random.normal(0, 0.6 * 0.8**generation, (POPULATION // 2, len(names)))
        candidates, key = (
            centre + np.vstack([0 * centre, steps, -steps]),
            jax.random.key(generation),
        )
        costs = [cost(np.nan_to_num(errors_m(logs, key), nan=1e9)) for logs in candidates]
        centre = candidates[np.argsort(costs)[:PARENTS]].mean(axis=0)
    return with_settings(centre, lambda logs: np.exp(logs).round(2).tolist())


def specialist(name, hurried):
    training = TrackingTraining.read(name, HURRIED_SPECIALIST if hurried else SPECIALIST)
    if hurried:
        training = structs.replace(training, scenario=Hurried(**structs.asdict(training.scenario)))
    with TemporaryDirectory() as folder:
        train(training, Path(folder))
        return read_pilot(Path(folder) / FILE_NAME)


def compare(name):
    scenario = TrackingTraining.read(name).scenario
    targets = scenario.targets
    measure, cost = "median_m", overall
    if not (targets.moored and targets.turning):
        measure, cost = ("early_m", early) if targets.moored else ("p90_m", tail)

    def judged(label, pilot):
        trial = run_trial(scenario, ESTIMATOR, pilot, JUDGED_MISSIONS, seed=1)
        print(f"  {label}: {measure} {worded(scores(trial)[measure])}")
        if cost is early:
            print("    by ping:", trial.error_m[:EARLY_PINGS].mean(axis=1).round().tolist())
        return trial

    print(Path(name).stem)
    policies = {"learned": read_pilot(SHIPPED), "specialist": specialist(name, cost is early)}
    ours = {label: judged(label, pilot) for label, pilot in policies.items()}
    for pilot in (Orbit(), Greedy()):
        for label, rival in (("as shipped", pilot), ("tuned", tuned(pilot, scenario, cost))):
            theirs = judged(f"{rival}, {label}", rival)
            for who, trial in ours.items():
                shares = (f"{key} {worded(ratio)}" for key, ratio in ratios(trial, theirs).items())
                print(f"    {who} over it:", "; ".join(shares), flush=True)


if __name__ == "__main__":
    keep_to_one_thread()
    for name in sys.argv[1:] or sorted(Path(__file__).parent.glob("scenarios/*.toml")):
        compare(str(name))
