"""Wall time for SAC to reach one return on the paper's scenario: Seahelm and Stable-Baselines3.

    pip install stable-baselines3
    python benchmarks/sac_race.py [SEED ...]

Both get the same networks, learning rates, number of environments and updates a step, and each the
batch size that suits it. Stable-Baselines3 also gets Seahelm's batched simulator, so that it is not
held up by stepping.

Each clock includes building and compiling, and stops while the policy is judged. A seed means
other draws to each, so their times are averaged before they are compared. It takes half an hour.
"""

import gc
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import jax
import numpy as np
import torch
from stable_baselines3 import SAC
from stable_baselines3.common.vec_env import VecEnv

from seahelm.gym.tracking import TrackingVectorEnv
from seahelm.learn.run import train
from seahelm.learn.speedups import keep_to_one_thread
from seahelm.pilots.network import act
from seahelm.sim.training import TrackingTraining

TRAINING = TrackingTraining.read("paper")
SETTINGS = TRAINING.off_policy
ROUND_STEPS = SETTINGS.environments * SETTINGS.rollout_steps
# Its own default. Most of its update is overhead, so it would lose by Seahelm's smaller batch.
PEER_BATCH = 256
MOST_STEPS = 5_000_000
GOAL = 200
SEEDS = range(16)
JUDGED_EPISODES = 1024


def mean_return(policy):
    """Over fixed episodes, without exploration."""
    episodes = TrackingVectorEnv(JUDGED_EPISODES, "paper")
    (seen, _), alive, total = episodes.reset(seed=99), True, 0.0
    for _ in range(TRAINING.scenario.pings):
        seen, reward, terminated, *_ = episodes.step(policy(seen))
        total, alive = total + alive * reward, alive & ~terminated
    return total.mean()


class FinishedError(Exception):
    pass


class Stopwatch:
    """It runs while a learner works, and ends the race at the goal."""

    def __init__(self):
        self.steps, self.elapsed_s, self._began_s = 0, 0.0, time.perf_counter()

    def judge(self, policy):
        self.elapsed_s += time.perf_counter() - self._began_s
        self.steps, self.reward = self.steps + ROUND_STEPS, mean_return(policy)
        if self.reward >= GOAL:
            raise FinishedError
        if self.steps >= MOST_STEPS:
            sys.exit(f"No result: the return is only {self.score:.0f} after {self.steps:,} steps")
        self._began_s = time.perf_counter()


def seahelm(seed, judge):
    """As `seahelm train paper` runs, but for as long as it takes."""
    training = TrackingTraining.read("paper", {"seed": seed, "steps": MOST_STEPS})

    def probe(state):
        judge(partial(act, jax.tree.map(np.array, training.learner().actor(state))))
        return {}

    with TemporaryDirectory() as folder:
        train(training, Path(folder), probe=probe)


class Batched(VecEnv):
    """Stable-Baselines3 wants an episode restarted in the step that ends it."""

    def __init__(self, seed):
        self.episodes, self.first_seed = TrackingVectorEnv(SETTINGS.environments, "paper"), seed
        spaces = self.episodes.single_observation_space, self.episodes.single_action_space
        super().__init__(SETTINGS.environments, *spaces)

    def reset(self):
        return self.episodes.reset(seed=self.first_seed)[0]

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        seen, reward, terminated, truncated, _ = self.episodes.step(self.actions)
        infos = [
            {"terminal_observation": observation, "TimeLimit.truncated": cut}
            for observation, cut in zip(seen, truncated, strict=True)
        ]
        if (ended := terminated | truncated).any():
            seen, _ = self.episodes.reset(options={"reset_mask": ended})
        return seen, reward, ended, infos

    def get_attr(self, *_, **__):
        return [None] * self.num_envs

    close = env_is_wrapped = env_method = set_attr = get_attr


def stable_baselines(seed, judge):
    model = SAC(
        "MlpPolicy",
        Batched(seed),
        learning_rate=SETTINGS.actor_learning_rate,
        buffer_size=SETTINGS.replay,
        batch_size=PEER_BATCH,
        tau=SETTINGS.target_rate,
        gamma=SETTINGS.discount,
        gradient_steps=SETTINGS.updates_a_step,
        policy_kwargs={"net_arch": list(SETTINGS.units)},
        seed=seed,
    )
    while True:
        model.learn(ROUND_STEPS, reset_num_timesteps=False)
        judge(lambda observation: model.predict(observation, deterministic=True)[0])


def race(learn, seed):
    """Seconds to the goal."""
    jax.clear_caches()
    watch = Stopwatch()
    with suppress(FinishedError):
        learn(seed, watch.judge)
    result = f"{watch.score:.0f} in {watch.elapsed_s:.1f} s, {watch.steps:,} steps"
    print(f"seed {seed}, {learn.__name__}: {result}", flush=True)
    return watch.elapsed_s


if __name__ == "__main__":
    # With networks this small, two threads are slower for both.
    keep_to_one_thread()
    torch.set_num_threads(1)
    gc.freeze()  # or each pays for collecting among the other's imports
    seeds = map(int, sys.argv[1:] or SEEDS)
    times_s = [(race(seahelm, seed), race(stable_baselines, seed)) for seed in seeds]
    ours_s, theirs_s = np.transpose(times_s)
    resampled = partial(np.random.default_rng(0).choice, size=(10_000, len(times_s)))
    for average in (np.mean, np.median):
        ratio = average(theirs_s) / average(ours_s)
        ratios = average(resampled(theirs_s), axis=1) / average(resampled(ours_s), axis=1)
        low, high = np.percentile(ratios, [2.5, 97.5])
        print(f"By the {average.__name__}: {ratio:.1f} times faster ({low:.1f} to {high:.1f})")
