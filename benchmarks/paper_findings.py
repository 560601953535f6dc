"""The tracking paper's findings, tested on its own scenario with least squares.

seahelm sweep paper --set algorithm=sac,td3,ddpg --set lstm=false,true --out runs/paper
python benchmarks/paper_findings.py runs/paper
"""

import math
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jax
import numpy as np

from seahelm.estimation.filters import LeastSquares
from seahelm.formats.policy import FILE_NAME, read_pilot
from seahelm.learn.speedups import compiled
from seahelm.pilots.interface import Decision
from seahelm.pilots.learned import PAPER_OBSERVATION, Learned
from seahelm.pilots.orbit import circling_turn_rad
from seahelm.sim.paper import PaperScenario
from seahelm.sim.rollout import rollout

MISSIONS = 1024
OPEN_SEA = PaperScenario()
HARBOUR = PaperScenario(  # every length a twentieth, which makes the scale 20
    speed_mps=0.3,
    ping_interval_s=5.0,
    start_distance_m=(2.0, 50.0),
    depth_m=(0.75, 15.0),
    current_mps=(0.0, 0.09),
    range_noise_m=0.05,
    max_range_m=45.0,
)


@dataclass(frozen=True)
class Circle:
    """About the estimate: root 2 times the depth, which is best where noise grows with range.

    `least_m` keeps it within what the vehicle can turn, or sets a fixed radius.
    """

    least_m: float
    depths: float

    def decide(self, view, memory=None):
        radius_m = jax.numpy.maximum(self.depths * view.belief.depth_m, self.least_m)
        belief = view.belief
        return Decision(
            circling_turn_rad(view, belief.position_m, belief.velocity_mps, radius_m, 1)
        )


@cache
def compiled_rollout(scenario, make_pilot):
    key = jax.random.key(2**31)
    return compiled(
        lambda given: rollout(scenario, LeastSquares(), make_pilot(*given), key, MISSIONS)[1]
    )


def plain(actor):
    return Learned(PAPER_OBSERVATION, actor)


def with_memory(actor):
    return Learned(PAPER_OBSERVATION, actor, history_steps=5)


def figures(scenario, make_pilot, *given):
    """The mean return, and medians over missions of the second half's error and distance."""
    records = jax.tree.map(np.asarray, compiled_rollout(scenario, make_pilot)(given))
    estimate_m, world = records.view.belief.position_m, records.world
    error_m, seen_m, true_m = (
        np.linalg.norm(one - other, axis=1)
        for one, other in (
            (estimate_m, world.target.position_m),
            (estimate_m, world.vehicle.position_m),
            (world.target.position_m, world.vehicle.position_m),
        )
    )
    reward, over = map(np.asarray, scenario.equations(seen_m[1:] / 1000, error_m[1:] / 1000))
    alive = np.cumsum(over, axis=0) - over == 0
    settled = (np.median(values[100:].mean(axis=0)) for values in (error_m, true_m))
    return (reward * alive).sum(axis=0).mean(), *settled


if __name__ == "__main__":
    print(f"{'':40}return  error m  loop m  loop at scale 20")
    for run in sorted(Path(sys.argv[1]).glob(f"*/{FILE_NAME}")):
        pilot = read_pilot(run)
        make = with_memory if pilot.history_steps else plain
        reward, error_m, loop_m = figures(OPEN_SEA, make, pilot.actor)
        small_m = figures(HARBOUR, make, pilot.actor)[2]
        print(
            f"{run.parent.name:40}{reward:6.0f}{error_m:9.2f}{loop_m:8.0f}{small_m:8.1f}",
            flush=True,
        )
    for circle in ((130.0, math.sqrt(2)), (130.0, 0.0), (160.0, 0.0), (200.0, 0.0), (280.0, 0.0)):
        reward, error_m, loop_m = figures(OPEN_SEA, Circle, *circle)
        name = f"circle of {circle[0]:.0f} m or {circle[1]:.2f} depths"
        print(f"{name:40}{reward:6.0f}{error_m:9.2f}{loop_m:8.0f}")
