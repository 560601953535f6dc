"""What each of the speed-ups for XLA is worth: CPU time with it switched off, over that with all.

    python benchmarks/speedups.py [--workloads NAME ...] [--off NAME ...] [--repeats N]

One earns its place if it gains a fifth on some workload. Each variant is compiled afresh, and then
they take turns at a round of the work, since a shared machine's speed drifts. The time to train is
that to compile and start, plus the median round times the rounds of a default run.
"""

import argparse
import math
import sys
import time
from contextlib import ExitStack
from functools import partial
from unittest.mock import patch

import jax
import jax.numpy as jnp
import numpy as np
from throughput import simulator

from seahelm.core import plane
from seahelm.core import speedups as arithmetic
from seahelm.gridworld.training import GridTraining
from seahelm.learn import speedups
from seahelm.sim.training import TrackingTraining

TURNS = 7

speedups.keep_to_one_thread()
KEY = jax.random.key(0)


def replaced(function, plain):
    """Patches for every module that has imported the function."""
    ours = [
        each for name, each in sys.modules.items() if name.startswith(("seahelm", "throughput"))
    ]
    places = [(each, name) for each in ours for name, it in vars(each).items() if it is function]
    assert places
    return [patch.object(*place, plain) for place in places]


def plain_unit(angle_rad):
    return arithmetic.materialise(plane.vector(jnp.cos(angle_rad), jnp.sin(angle_rad)))


SWITCHES = {
    "series": replaced(plane.unit, plain_unit) + replaced(arithmetic.arctangent, jnp.atan2),
    "materialise": replaced(arithmetic.materialise, lambda same: same),
    "fusion-type": [patch.dict(speedups._CPU_OPTIONS, clear=True)],
    "older-emitters": [patch.dict(speedups._OLDER_EMITTERS, clear=True)],
}


def stepping(name, batch):
    run, state, actions = simulator(name, batch)
    ready = run.lower(state, actions, KEY).compile()
    return (lambda state, key: ready(state, actions, key)), state, 0.0, 1


def training(task, name):
    settings, began_s = task.read(name), time.process_time()
    learner = settings.learner()
    state = jax.block_until_ready(speedups.compiled(learner.start)(KEY))
    run = speedups.compiled(learner.train_round, consumes_first=True, looks_up=settings.looks_up)
    ready, rounds = run.lower(state, KEY).compile(), settings.steps / learner.steps_per_round
    return ready, state, time.process_time() - began_s, math.ceil(rounds)


WORKLOADS = {
    "paper-steps": partial(stepping, "paper", 512),
    "default-steps": partial(stepping, "default", 128),
    "train-paper": partial(training, TrackingTraining, "paper"),
    "train-default": partial(training, TrackingTraining, "default"),
    "train-table": partial(training, GridTraining, "b"),
}


def prepared(workload, patches):
    jax.clear_caches()
    with ExitStack() as stack:
        for each in patches:
            stack.enter_context(each)
        return workload()


def cpu_seconds(workload, variants):
    runs, states, setup_s, rounds = map(
        list, zip(*(prepared(workload, v) for v in variants), strict=True)
    )
    round_s = np.empty((TURNS, len(runs)))
    for turn, number in np.ndindex(round_s.shape):
        key, began_s = jax.random.key(turn), time.process_time()
        states[number], _ = jax.block_until_ready(runs[number](states[number], key))
        round_s[turn, number] = time.process_time() - began_s
    return setup_s + rounds[0] * np.median(round_s, axis=0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=WORKLOADS)
    parser.add_argument("--off", nargs="+", choices=SWITCHES, default=SWITCHES)
    parser.add_argument("--repeats", type=int, default=3)
    flags = parser.parse_args()
    variants = [[], *(SWITCHES[name] for name in flags.off)]
    for name in flags.workloads:
        seconds = np.array([cpu_seconds(WORKLOADS[name], variants) for _ in range(flags.repeats)])
        print(f"{name}: {np.median(seconds[:, 0]):.3g} s with all", flush=True)
        for switch, ratios in zip(flags.off, (seconds[:, 1:] / seconds[:, :1]).T, strict=True):
            print(f"  without {switch:16}{np.median(ratios):.2f} times, of {ratios.round(2)}")
