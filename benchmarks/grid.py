"""The sea roomba's network against nearest-piece-first and the optimum, on seas of many kinds.

python benchmarks/grid.py [POLICY]
"""

import sys
from pathlib import Path

from seahelm.gridworld.board_files import read_scenario
from seahelm.gridworld.nearest import Nearest
from seahelm.gridworld.policy_file import SHIPPED, read_grid_policy
from seahelm.gridworld.scoring import optimum, sampled

SEED = 2020
ANYWHERE = {"start": "random", "end": "random", "move_prob": [0.7, 1.0]}


def square(side, **fields):
    return read_scenario("a", ANYWHERE | {"width": side, "height": side} | fields)


# Each with its number of boards, and whether the exact solver can take them.
SEAS = {
    "rough": (read_scenario("rough", {}), 10_000, False),
    "rough, stranding not charged": (
        read_scenario("rough", {"stranding_penalty": 0}),
        10_000,
        False,
    ),
    "3x3, 1 to 6 pieces": (square(3), 300, True),
    "5x5, 1 to 6 pieces": (square(5), 300, True),
    "5x5, moves succeed 30 to 50%": (square(5, move_prob=[0.3, 0.5]), 300, True),
    "10x10, 1 to 6 pieces": (square(10), 300, True),
    "7x7, 5 still creatures": (square(7, creatures=5), 300, True),
    "8x8, 23 pieces": (square(8, pieces=23), 300, False),
    "20x20, 10 pieces": (square(20, pieces=10), 300, False),
    "30x30, 40 pieces, battery 600": (square(30, pieces=40, battery=600), 100, False),
}

network = read_grid_policy(Path(sys.argv[1]) if sys.argv[1:] else SHIPPED)
print("| Boards | DQN | Returned | Nearest | Returned | DQN's lead | Optimum |")
for name, (scenario, count, solvable) in SEAS.items():
    boards = scenario.boards(count, SEED)
    learned, plain = (sampled(agent, boards, 1, SEED) for agent in (network, Nearest()))
    cells = [
        name,
        *("{mean:.3f} | {returned:.2%}".format(**each.summary()) for each in (learned, plain)),
        "{value:.3f} ({low:.3f} to {high:.3f})".format(**learned.lead_over(plain)),
        f"{optimum(boards).mean.mean():.3f}" if solvable else "",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)
