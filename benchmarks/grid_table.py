"""What each of tabular Q-learning's settings is worth, on a quarter of the default training.

python benchmarks/grid_table.py
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from seahelm.formats.policy import FILE_NAME
from seahelm.gridworld.policy_file import read_grid_policy
from seahelm.gridworld.scenario import SCENARIOS
from seahelm.gridworld.scoring import sampled
from seahelm.gridworld.training import GridTraining
from seahelm.learn import run

STEPS, SEED = 50_000_000, 2020
CHANGES = [
    {},
    {"discount": 0.95},
    {"method": "watkins"},
    {"replay": 1_000_000},
    {"skip_failed_moves": False},
    {"exploring_starts": 0.0},
]

boards = SCENARIOS["b-test"].boards(5000, SEED)
for change in CHANGES:
    settings = {f"q_learning.{name}": value for name, value in change.items()}
    began_s = time.process_time()
    with TemporaryDirectory() as folder:
        run.train(GridTraining.read("b", settings | {"steps": STEPS}), Path(folder))
        took_s, agent = time.process_time() - began_s, read_grid_policy(Path(folder, FILE_NAME))
    figures = "{mean:.3f} | {returned:.2%}".format(**sampled(agent, boards, 1, SEED).summary())
    print(f"| {change} | {figures} | {took_s:.0f} s |", flush=True)
