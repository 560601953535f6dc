"""Tunes nearest-piece-first for the rough sea, one setting at a time, on boards no test uses.

python benchmarks/grid_baseline.py
"""

from dataclasses import replace
from functools import cache

from seahelm.gridworld.nearest import Nearest
from seahelm.gridworld.scenario import SCENARIOS
from seahelm.gridworld.scoring import sampled

SEED = 777
CHOICES = {
    "reserve_sd": (1.0, 1.5, 2.0, 2.5, 3.0),
    "hurry_sd": (1.5, 2.0, 2.5, 3.0),
    "caution": (0.25, 0.5, 0.75, 1.0, 2.0),
    "outward": (-0.2, 0.01, 0.2, 0.4),
    "sight": (2, 3, 5, 8),
}

boards = SCENARIOS["rough"].boards(3000, SEED)


@cache
def mean(agent):
    figures = sampled(agent, boards, 1, SEED).summary()
    print(f"{agent}  mean {figures['mean']:.3f}  returned {figures['returned']:.2%}", flush=True)
    return figures["mean"]


best, previous = Nearest(), None
while best != previous:
    previous = best
    for name, values in CHOICES.items():
        best = max((replace(best, **{name: value}) for value in values), key=mean)
print("best:", best)
