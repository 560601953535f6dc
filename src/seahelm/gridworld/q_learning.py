"""Tabular Q-learning for the sea roomba. A batch of episodes is played, then learned from."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from msgspec import Meta

from seahelm.core.arrays import Array, Mask, Scalar, choose
from seahelm.core.errors import InputError
from seahelm.gridworld.environment import explore, reset, rollout_draws
from seahelm.gridworld.scenario import GridScenario
from seahelm.gridworld.table import TableAgent, TableLayout
from seahelm.gridworld.task import ACTIONS, Episodes, step
from seahelm.learn.replay import Replay
from seahelm.learn.settings import Chance, Count, SettingsTable

MAX_BATCH_STEPS = 1_000_000


class QLearningSettings(SettingsTable, frozen=True):
    method: Literal["backward", "watkins"] = "backward"
    trace_decay: Chance = 0.7
    """Watkins' lambda."""
    learning_rate: tuple[Chance, Chance] = (1.0, 0.1)
    """At first and at last. It falls as the square of the share of the run that is done."""
    discount: Chance = 1.0
    exploration: Chance = 0.3
    exploring_starts: Chance = 0.75
    """The share of episodes that begin anywhere, on a full board, with a random action."""
    skip_failed_moves: bool = True
    """All actions fail alike, so a failure that changes nothing says nothing of which is best."""
    environments: Count = 1024
    episode_steps: Count = 12
    """An episode is cut here, and the table's own values stand in for the rest."""
    episodes_a_board: Count = 1
    boards_a_round: Count = 512
    """In each environment."""
    replay: Annotated[int, Meta(ge=0, le=10**7)] = 0
    """Steps to keep. After each batch, as many as it took are drawn from them and learned again."""

    def __post_init__(self) -> None:
        if self.environments * self.episode_steps > MAX_BATCH_STEPS:
            raise InputError(f"environments times episode_steps may be at most {MAX_BATCH_STEPS:,}")


class TableSteps(NamedTuple):
    row: Scalar
    action: Scalar
    reward: Scalar
    next_row: Scalar
    final: Mask
    """Nothing follows it. A mere time limit is not final."""
    counts: Mask


class QLearningState(NamedTuple):
    q: Annotated[Array, "row action"]
    replay: Replay[TableSteps]
    batches: Scalar


@dataclass(frozen=True)
class QLearning:
    scenario: GridScenario
    layout: TableLayout
    settings: QLearningSettings
    steps: int

    @property
    def steps_per_round(self) -> int:
        return self.settings.boards_a_round * self.settings.episodes_a_board * self._steps_a_batch

    @property
    def _steps_a_batch(self) -> int:
        """Each episode is counted at its longest."""
        return self.settings.environments * self.settings.episode_steps

    def start(self, key: jax.Array) -> QLearningState:
        zero = jnp.zeros(self._steps_a_batch)
        replay = Replay.empty(TableSteps(*[zero] * len(TableSteps._fields)), self.settings.replay)
        return QLearningState(
            jnp.zeros((self.layout.rows, len(ACTIONS))), replay, jnp.zeros((), int)
        )

    def train_round(
        self, state: QLearningState, key: jax.Array
    ) -> tuple[QLearningState, dict[str, Scalar]]:
        boards, repeats = self.settings.boards_a_round, self.settings.episodes_a_board
        board_key, key = jax.random.split(key)
        board_keys = jnp.repeat(jax.random.split(board_key, boards), repeats)
        keys = board_keys, jax.random.split(key, boards * repeats)
        state, figures = jax.lax.scan(self._batch, state, keys)
        return state, jax.tree.map(jnp.mean, figures)

    def agent(self, state: QLearningState) -> TableAgent:
        columns = np.asarray(state.q).T
        highest = np.maximum(np.maximum(*columns[:2]), np.maximum(*columns[2:]))
        bits = [(column == highest).view(np.uint8) << n for n, column in enumerate(columns)]
        return TableAgent(self.layout, np.bitwise_or.reduce(bits))

    def _batch(self, state: QLearningState, keys: Any) -> tuple[QLearningState, Any]:
        settings, (q, replay, batches) = self.settings, state
        done = jnp.minimum(batches * (self._steps_a_batch / self.steps), 1)
        first, last = settings.learning_rate
        rate = first + (last - first) * done**2
        play_key, sample_key = jax.random.split(keys[1])
        steps, greedy, figures = self._play(q, *self._starts(keys[0]), play_key)
        if settings.method == "watkins":
            q = watkins(q, steps, greedy, rate, settings.discount, settings.trace_decay)
        else:
            q = backward_pass(q, steps, rate, settings.discount)
        if settings.replay:
            latest = jax.tree.map(jnp.ravel, steps)
            replay = replay.add(latest)
            again = replay.sample(sample_key, len(latest.row), like=latest)
            q = _update(q, again, _one_step_target(q, again, settings.discount), rate)
        return QLearningState(q, replay, batches + 1), figures

    def _starts(self, key: jax.Array) -> tuple[Episodes, Mask]:
        """Most states hold the most pieces, and episodes pass through the rest on their way."""
        layout, batch = self.layout, self.settings.environments
        board_key, start_key = jax.random.split(key)
        chance, place = jax.random.uniform(start_key, (2, batch))
        exploring = chance < self.settings.exploring_starts
        episodes = reset(self.scenario, board_key, batch, crowded=exploring)
        cell = (place * (layout.width * layout.height - 1)).astype(int)
        cell += cell >= layout.end[1] * layout.width + layout.end[0]
        robot = jnp.stack([cell % layout.width, cell // layout.width])
        under = (episodes.trash == robot[:, None]).all(axis=0)
        moved = episodes._replace(robot=robot, afloat=episodes.afloat & ~under)
        return choose(exploring, moved, episodes), exploring

    def _play(
        self, q: Array, first: Episodes, exploring: Mask, key: jax.Array
    ) -> tuple[TableSteps, Mask, dict[str, Scalar]]:
        settings = self.settings

        def move(carried: Any, draws: Array) -> tuple[Any, Any]:
            before, row, live, starting = carried
            exploration = jnp.where(starting, 1.0, settings.exploration)
            action, greedy = explore(q[row].T, exploration, draws)
            after, effect = step(before, action, draws[2:])
            next_row = jnp.where(effect.home | ~live, 0, self.layout.row(after))
            final = effect.home | (effect.stranded & (before.stranding_penalty > 0))
            idle = settings.skip_failed_moves & effect.failed & (next_row == row) & ~final
            steps = TableSteps(row, action, effect.reward, next_row, final, live & ~idle)
            carried = after, next_row, live & ~effect.home & ~effect.stranded, starting & idle
            return carried, (steps, greedy, live * effect.reward)

        carried = first, self.layout.row(first), jnp.ones_like(exploring), exploring
        draws = rollout_draws(self.scenario, key, settings.episode_steps, first)
        _, (steps, greedy, reward) = jax.lax.scan(move, carried, draws)
        return steps, greedy, {"return": reward.sum() / len(exploring)}


def backward_pass(q: Array, steps: TableSteps, rate: Scalar, discount: float) -> Array:
    """The paper's update, last step first, so that each step sees what the later ones learned."""

    def learn(q: Array, now: TableSteps) -> tuple[Array, None]:
        return _update(q, now, _one_step_target(q, now, discount), rate), None

    return jax.lax.scan(learn, q, steps, reverse=True)[0]


def watkins(
    q: Array, steps: TableSteps, greedy: Mask, rate: Scalar, discount: float, trace_decay: float
) -> Array:
    """Watkins' Q(lambda), applied when the episode is over.

    A step's eligibility falls by `discount * trace_decay` a step, and is cut by an action that is
    not greedy. Summing the errors backwards gives each step its whole credit in one sweep.
    """
    value = q[steps.row, steps.action]
    error = _one_step_target(q, steps, discount) - value

    def credit(later: Scalar, now: tuple[Scalar, Mask, Mask]) -> tuple[Scalar, Scalar]:
        error, greedy, counts = now
        own = error + discount * trace_decay * later
        return jnp.where(counts, greedy * own, later), own

    given = error, greedy, steps.counts
    _, credits = jax.lax.scan(credit, jnp.zeros(value.shape[1:]), given, reverse=True)
    return _update(q, steps, value + credits, rate)


def _one_step_target(q: Array, steps: TableSteps, discount: float) -> Scalar:
    left, right, up, down = jnp.unstack(q[steps.next_row], axis=-1)
    best = jnp.maximum(jnp.maximum(left, right), jnp.maximum(up, down))
    return steps.reward + discount * ~steps.final * best


def _update(q: Array, steps: TableSteps, target: Scalar, rate: Scalar) -> Array:
    """Where several steps share an entry, one of them sets it: their sum would overshoot."""
    value = q[steps.row, steps.action]
    row = jnp.where(steps.counts, steps.row, len(q))
    return q.at[row, steps.action].set(value + rate * (target - value), mode="drop")
