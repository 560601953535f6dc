"""The settings of a run that trains the sea roomba."""

from typing import Any, Literal, Self

from msgspec.structs import replace

from seahelm.core.errors import InputError
from seahelm.formats.toml import checked
from seahelm.gridworld.board import Board
from seahelm.gridworld.board_files import scenario_of
from seahelm.gridworld.dqn import DQN, DQNSettings
from seahelm.gridworld.policy_file import FORMAT, encode_grid_policy
from seahelm.gridworld.q_learning import QLearning, QLearningSettings
from seahelm.gridworld.scenario import SCENARIOS, GridScenario
from seahelm.gridworld.table import TableLayout
from seahelm.learn.settings import Table, Training

DQN_STEPS = 4_000_000
STEPS_A_ROW, LEAST_TABLE_STEPS, MOST_TABLE_STEPS = 75, 25_000_000, 200_000_000

PAPER: dict[str, Any] = {
    "agent": "q-learning",
    # 10,000 boards, 100 episodes on each, and up to 100 steps an episode.
    "steps": 100_000_000,
    "q_learning.learning_rate": [0.75, 0.75],
    "q_learning.discount": 0.95,
    "q_learning.exploration": 0.0,
    "q_learning.exploring_starts": 0.0,
    "q_learning.skip_failed_moves": False,
    "q_learning.environments": 50,
    "q_learning.episode_steps": 100,
    "q_learning.episodes_a_board": 100,
    "q_learning.boards_a_round": 5,
}
"""The paper's settings, as overrides. It names no exploration, so only ties are random."""


class GridTraining(Training, frozen=True, kw_only=True):
    agent: Literal["q-learning", "dqn"] = "q-learning"
    scenario: GridScenario
    q_learning: QLearningSettings = QLearningSettings()
    dqn: DQNSettings = DQNSettings()

    scenarios = SCENARIOS
    policy_format = FORMAT
    looks_up = True

    def __post_init__(self) -> None:
        if self.agent == "q-learning":
            self.layout.require_small()

    @classmethod
    def from_table(cls, table: Table, source: str) -> Self:
        scenario = scenario_of(table["scenario"], source)
        training = checked(table | {"scenario": scenario}, cls, source)
        return training if "steps" in table else training.with_default_steps()

    def is_based_on(self, stated: dict[str, Any]) -> bool:
        """A run saves its scenario's fields and no name, so the nearest named one stands for it."""
        unstated = [name for name in GridScenario.__struct_fields__ if name not in stated]
        differences = {
            base: sum(getattr(named, name) != getattr(self.scenario, name) for name in unstated)
            for base, named in SCENARIOS.items()
        }
        return differences.get(str(stated["base"]).lower()) == min(differences.values())

    @property
    def layout(self) -> TableLayout:
        scenario = self.scenario
        (width, widest), (height, highest) = scenario.width, scenario.height
        varies = (width, height) != (widest, highest)
        if varies or scenario.start == "random" or scenario.end == "random":
            raise InputError("a table serves one size, start and end; fix them, or use dqn")
        most = (min(span[1], width * height - 2) for span in (scenario.pieces, scenario.creatures))
        return TableLayout(width, height, scenario.start, scenario.end, *most)

    def with_default_steps(self) -> Self:
        if self.agent == "dqn":
            return replace(self, steps=DQN_STEPS)
        wanted = STEPS_A_ROW * self.layout.rows
        return replace(self, steps=min(max(wanted, LEAST_TABLE_STEPS), MOST_TABLE_STEPS))

    def learner(self) -> QLearning | DQN:
        if self.agent == "dqn":
            return DQN(self.scenario, self.dqn, self.steps)
        return QLearning(self.scenario, self.layout, self.q_learning, self.steps)

    def policy_file(self, state: Any) -> bytes:
        return encode_grid_policy(self.learner().agent(state), self.to_toml())


def table_training(layout: TableLayout, boards: list[Board], seed: int) -> GridTraining:
    """Default settings, on random boards of the same kind as these. Their trash is never read."""

    def span(name: str) -> Any:
        values = [getattr(board, name) for board in boards]
        return min(values), max(values)

    scenario = GridScenario(
        width=span("width"),
        height=span("height"),
        start=layout.start,
        end=layout.end,
        pieces=(1, layout.pieces),
        creatures=(0, layout.creatures),
        **{name: span(name) for name in ("move_prob", "battery", "trash_drift", "creature_drift")},
        **{name: span(name)[1] for name in ("collision_penalty", "stranding_penalty")},
    )
    return GridTraining(scenario=scenario, seed=seed).with_default_steps()
