"""Simulator steps for each CPU-second, with random actions, restarts and observations.

    python benchmarks/throughput.py [--jaxmarl PATH]

PATH is a checkout of JaxMARL's `utracking` branch, which is then timed in the same run with one
vehicle and one target. It needs flax and chex. The contenders take turns, since a shared machine's
speed drifts, and their actions are drawn beforehand. On a GPU, read the wall-clock column.
"""

import argparse
import importlib
import sys
import time
import types
from collections import defaultdict
from pathlib import Path

import jax
import numpy as np
from jax.random import split

from seahelm.learn.environment import draw_spares, restart_finished
from seahelm.learn.speedups import compiled, keep_to_one_thread
from seahelm.sim.rollout import TrackingEnvironment
from seahelm.sim.training import TrackingTraining

TURNS = 15
BATCHES = (256, 512, 800, 1024)
STEPS = 200


def timings(run, state, actions):
    """CPU and wall seconds a step, for one call after another. The first call compiles."""
    for key in jax.random.split(jax.random.key(1), 1 + TURNS):
        cpu_s, wall_s = time.process_time(), time.perf_counter()
        state, _ = jax.block_until_ready(run(state, actions, key))
        yield np.array([time.process_time() - cpu_s, time.perf_counter() - wall_s]) / actions.size


def simulator(name, batch, steps=STEPS, **settings):
    """A compiled run of some steps, the state to start it from, and its actions."""
    overrides = {f"scenario.{key}": value for key, value in settings.items()}
    environment = TrackingEnvironment.for_training(TrackingTraining.read(name, overrides).scenario)

    def run(state, actions, key):
        spare_key, key = split(key)
        spares = draw_spares(environment, spare_key, batch)

        def step(state, given):
            action, (step_key, restart_key) = given
            state, outcome = environment.step(state, action, step_key)
            state = restart_finished(state, outcome, spares, restart_key)
            return state, (environment.observe(state), outcome.reward)

        return jax.lax.scan(step, state, (actions, split(key, (steps, 2))))

    key = jax.random.key(0)
    state = compiled(lambda key: environment.reset(key, batch))(key)
    return compiled(run), state, jax.random.uniform(key, (steps, batch), minval=-1)


def seahelm(*arguments, **settings):
    return timings(*simulator(*arguments, **settings))


def jaxmarl(checkout, method, batch, steps=STEPS, compiler=jax.jit):
    # Its packages import every other environment and their engines, so stand in for them.
    for package in ("jaxmarl", "jaxmarl.environments"):
        sys.modules[package] = types.ModuleType(package)
        sys.modules[package].__path__ = [str(checkout.joinpath(*package.split(".")))]
    kind = importlib.import_module("jaxmarl.environments.utracking").UTracking
    environment = kind(num_agents=1, num_landmarks=1, tracking_method=method, pre_init_pos_len=1000)

    def step(state, given):
        action, keys = given
        actions = dict.fromkeys(environment.agents, action)
        seen, state, reward, *_ = jax.vmap(environment.step)(keys, state, actions)
        return state, (seen, reward)

    def run(state, actions, key):
        return jax.lax.scan(step, state, (actions, jax.random.split(key, actions.shape)))

    key = jax.random.key(0)
    _, state = jax.vmap(environment.reset)(jax.random.split(key, batch))
    return timings(compiler(run), state, jax.random.randint(key, (steps, batch), 0, 5))


def contenders(checkout):
    for batch in BATCHES:
        yield ("Seahelm paper", batch), seahelm("paper", batch)
    yield ("Seahelm paper, particles", 16), seahelm("paper", 16, 50, estimator="particle")
    yield ("Seahelm default", 128), seahelm("default", 128)
    yield ("Seahelm default, 8 hypotheses", 64), seahelm("default", 64, hypotheses=8)
    if checkout:
        for batch in BATCHES:
            yield ("JaxMARL", batch), jaxmarl(checkout, "ls", batch)
        yield ("JaxMARL, with our options", 512), jaxmarl(checkout, "ls", 512, compiler=compiled)
        yield ("JaxMARL, particles", 8), jaxmarl(checkout, "pf", 8, 10)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jaxmarl", type=Path)
    checkout = parser.parse_args().jaxmarl
    keep_to_one_thread()
    print("Device:", jax.devices()[0].device_kind)
    runs = dict(contenders(checkout))
    turns = [list(map(next, runs.values())) for _ in range(1 + TURNS)]
    best = defaultdict(float)
    for (name, batch), (cpu, wall) in zip(runs, 1 / np.median(turns[1:], axis=0), strict=True):
        print(f"{name:32}batch {batch:<6}{cpu:12,.0f} a CPU-second{wall:14,.0f} a second")
        family = name.split(",")[0]
        best[family] = max(best[family], cpu)
    if checkout:
        print(f"Each at its best: {best['Seahelm paper'] / best['JaxMARL']:.1f} times JaxMARL")
