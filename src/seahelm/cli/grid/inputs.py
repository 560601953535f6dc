"""Boards and agents, from what the user typed."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

from cyclopts import Parameter, validators

from seahelm.cli.overrides import overrides
from seahelm.core.errors import InputError
from seahelm.core.extras import require_extra
from seahelm.gridworld.board import Board
from seahelm.gridworld.board_files import MAX_BOARDS, read_boards, read_scenario
from seahelm.gridworld.exact import Exact, require_solvable
from seahelm.gridworld.nearest import Nearest, random_agent
from seahelm.gridworld.policy_file import SHIPPED, read_grid_policy
from seahelm.gridworld.scenario import SCENARIOS
from seahelm.gridworld.table import MAX_ROWS, TableAgent, TableLayout, layouts
from seahelm.gridworld.task import Agent

MAX_TABLES = 30
MAX_ROWS_IN_ALL = 3 * MAX_ROWS
"""Of the tables that are trained for one file of boards."""

_PLAIN: dict[str, Agent] = {"random": random_agent, "nearest": Nearest()}

AgentName: TypeAlias = Literal["random", "nearest", "q-learning", "dqn", "exact"]
BoardCount: TypeAlias = Annotated[
    int, Parameter(validator=validators.Number(gte=1, lte=MAX_BOARDS))
]


def boards_from(source: str, assignments: list[str] | None, count: int, seed: int) -> list[Board]:
    """Those in a JSON file, or `count` drawn from a scenario."""
    changes = {key.removeprefix("scenario."): each for key, each in overrides(assignments).items()}
    path = Path(source)
    if path.is_file() and path.suffix.lower() != ".toml" and source not in SCENARIOS:
        return read_boards(path, changes)
    return read_scenario(source, changes).boards(count, seed)


class Player:
    """An agent for some boards. They are checked at once; solving and training come later."""

    def __init__(
        self, name: AgentName | None, policy: Path | None, boards: dict[int, Board], source: str
    ) -> None:
        """`boards` are keyed by their numbers in `source`."""
        self.boards = list(boards.values())
        self.name: AgentName = name or "dqn"
        self._agent = _PLAIN.get(self.name)
        if policy or self.name == "dqn":
            path = policy or SHIPPED
            self._agent = read_grid_policy(path)
            self.name = "q-learning" if isinstance(self._agent, TableAgent) else "dqn"
            if name not in (None, self.name):
                raise InputError(f"{path} is a {self.name} policy, and --agent is {name}")
        for number, board in boards.items():
            try:
                self._check(board)
            except InputError as error:
                raise InputError(f"{source}: board {number}: {error}") from None
        self._tables = layouts(self.boards) if self.name == "q-learning" and not policy else {}
        rows = [layout.rows for layout in self._tables]
        if len(rows) > MAX_TABLES or sum(rows) > MAX_ROWS_IN_ALL or max(rows, default=0) > MAX_ROWS:
            raise InputError(
                f"{source}: each size, start and end needs its own table, which makes {len(rows)} "
                f"with {sum(rows):,} rows. That is too much to train; use dqn, or split the file"
            )

    def agents(self, seed: int) -> Iterator[tuple[Agent, list[int]]]:
        """Each agent, with the places in `boards` of those that it plays."""
        if self._agent is not None:
            yield self._agent, list(range(len(self.boards)))
        elif self.name == "exact":
            yield from ((Exact(board), [place]) for place, board in enumerate(self.boards))
        for layout, places in self._tables.items():
            yield _trained(layout, [self.boards[place] for place in places], seed), places

    def _check(self, board: Board) -> None:
        if self.name == "exact":
            require_solvable(board)
        elif isinstance(self._agent, TableAgent):
            if not self._agent.layout.holds(board):
                raise InputError(
                    f"the policy's table is for {self._agent.layout}; "
                    "leave out --policy to train another, or use dqn"
                )
        elif self.name == "q-learning":
            next(iter(layouts([board]))).require_small()


def _trained(layout: TableLayout, boards: list[Board], seed: int) -> Agent:
    require_extra("train")
    import jax

    from seahelm.cli.progress import TrainingBar
    from seahelm.gridworld.training import table_training
    from seahelm.learn.run import train_in_memory

    training = table_training(layout, boards, seed)
    with closing(TrainingBar()) as bar:
        bar.begin(f"a table for {layout},", training)
        state = train_in_memory(training, bar.show)
    jax.clear_caches()  # type: ignore[no-untyped-call]
    return training.learner().agent(state)
