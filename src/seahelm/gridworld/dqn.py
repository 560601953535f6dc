"""Deep Q-learning for the sea roomba: act, store, sample and update, in one compiled loop."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, NamedTuple

import jax
import jax.numpy as jnp
import optax
from msgspec import Meta, field

from seahelm.core.arrays import Array, Mask, Scalar, choose
from seahelm.core.errors import InputError
from seahelm.gridworld.environment import at_action, explore, reset, rollout_draws
from seahelm.gridworld.features import PIECE_FEATURES, ROBOT_FEATURES
from seahelm.gridworld.network import NetworkAgent, QNetwork
from seahelm.gridworld.scenario import GridScenario
from seahelm.gridworld.task import PICK_UP_REWARD, Episodes, step
from seahelm.learn.environment import Outcome
from seahelm.learn.learner import episode_scalars
from seahelm.learn.networks import init_network
from seahelm.learn.replay import Replay
from seahelm.learn.settings import Chance, Count, Discount, Positive, SettingsTable, Units

Layers = Annotated[tuple[Units, ...], Meta(min_length=1, max_length=8)]

_SPARES_A_STEP = 7
_MAX_REGRET = 2.0
"""A gap wider than this is plain already."""
_RISK_WEIGHT = 20.0
"""Of the loss in the chance of stranding, against that in points of reward."""


class DQNSettings(SettingsTable, frozen=True):
    environments: Count = 32
    n_steps: Annotated[int, Meta(ge=1, le=100)] = field(default=2, name="stretch_steps")
    """The most steps of real reward in a target. With 1 it is plain one-step Q-learning."""
    rollouts_a_round: Count = field(default=256, name="stretches_a_round")
    replay: Annotated[int, Meta(ge=0, le=10**7)] = 50_000
    """With 0, each update learns from the latest rollout alone."""
    batch: Count = 128
    piece_units: Layers = (32, 32)
    head_units: Layers = (128, 64)
    learning_rate: Positive = 1e-3
    discount: Discount = 0.99
    target_rate: Chance = 0.02
    exploration: Chance = 0.5
    """The chance that a rollout starts with a random action."""
    gap_weight: Discount = 0.8
    """Advantage learning (Bellemare et al. 2016): how much of its regret an action is charged."""

    def __post_init__(self) -> None:
        if self.piece_units[-1] % 2:
            raise InputError("the last of piece_units must be even, as it is pooled in two halves")


class NStepTransition(NamedTuple):
    before: Episodes
    action: Scalar
    regret: Scalar
    """By how much the action's Q fell short of the best, when it was taken."""
    gain: Scalar
    discount: Scalar
    """Of whatever comes `after`."""
    home: Mask
    stranded: Mask
    after: Episodes

    @property
    def over(self) -> Mask:
        return self.home | self.stranded


class DQNState(NamedTuple):
    network: QNetwork
    target: QNetwork
    optimiser: Any
    replay: Replay[NStepTransition]
    episodes: Episodes


@dataclass(frozen=True)
class DQN:
    scenario: GridScenario
    settings: DQNSettings
    steps: int

    @property
    def steps_per_round(self) -> int:
        settings = self.settings
        return settings.environments * settings.n_steps * settings.rollouts_a_round

    def start(self, key: jax.Array) -> DQNState:
        settings = self.settings
        piece_key, head_key, reset_key = jax.random.split(key, 3)
        piece = init_network(piece_key, (len(PIECE_FEATURES), *settings.piece_units), 1.0)
        pooled = settings.piece_units[-1] + len(ROBOT_FEATURES)
        head = init_network(head_key, (pooled, *settings.head_units, 2), 0.1)
        network = QNetwork(piece.layers, head.layers)
        episodes = reset(self.scenario, reset_key, settings.environments)
        zero = episodes.move_prob
        one = NStepTransition(episodes, zero, zero, zero, zero, zero, zero, episodes)
        like = jax.tree.map(lambda part: _as_rows(jnp.stack([part] * settings.n_steps)), one)
        replay = Replay.empty(like, settings.replay)
        return DQNState(network, network, self._optimiser.init(network), replay, episodes)

    def train_round(self, state: DQNState, key: jax.Array) -> tuple[DQNState, dict[str, Scalar]]:
        shape = self.settings.rollouts_a_round, self.settings.n_steps
        scenario, steps = self.scenario, shape[0] * shape[1]
        spare_key, draw_key, sample_key = jax.random.split(key, 3)
        spares = reset(scenario, spare_key, self.settings.environments + _SPARES_A_STEP * steps)
        draws = rollout_draws(scenario, draw_key, steps, state.episodes)
        given = (
            _SPARES_A_STEP * jnp.arange(steps).reshape(shape),
            draws.reshape(*shape, *draws.shape[1:]),
            jax.random.split(sample_key, shape[0]),
        )
        state, (outcomes, loss) = jax.lax.scan(partial(self._cycle, spares), state, given)
        ended = jnp.maximum((outcomes.terminated | outcomes.truncated).sum(), 1)
        figures = {"returned": outcomes.terminated.sum() / ended, "loss": loss.mean()}
        return state, episode_scalars(outcomes) | figures

    def agent(self, state: DQNState) -> NetworkAgent:
        """The target network, which is the steadier for being an average."""
        return NetworkAgent(jax.device_get(state.target), self.scenario.stranding_penalty)

    @property
    def _optimiser(self) -> Any:
        updates = max(self.steps // self.settings.environments, 1)
        rate = optax.linear_schedule(self.settings.learning_rate, 0.0, updates)
        return optax.flatten(optax.adam(rate))

    def _cycle(self, spares: Episodes, state: DQNState, given: Any) -> tuple[DQNState, Any]:
        """Play a rollout of n steps, then make as many updates."""
        settings, (first_spares, draws, sample_key) = self.settings, given
        # Only the first step explores, so what follows any step is the greedy policy's doing.
        exploration = settings.exploration * (jnp.arange(settings.n_steps) == 0)
        act = partial(self._act, state.target, spares)
        episodes, steps = jax.lax.scan(act, state.episodes, (first_spares, draws, exploration))
        batches, replay = n_step_returns(steps), state.replay
        if settings.replay:
            latest = jax.tree.map(_as_rows, batches)
            replay = replay.add(latest)
            rows = replay.sample(sample_key, settings.n_steps * settings.batch, like=latest)
            batches = jax.tree.map(partial(_as_batches, settings.n_steps), rows)
        (network, target, optimiser), loss = jax.lax.scan(self._update, state[:3], batches)
        reward = steps.gain - self.scenario.stranding_penalty * steps.stranded
        outcomes = Outcome(reward, steps.home, steps.stranded)
        return DQNState(network, target, optimiser, replay, episodes), (outcomes, loss)

    def _act(
        self, network: QNetwork, spares: Episodes, before: Episodes, given: Any
    ) -> tuple[Episodes, NStepTransition]:
        first_spare, draws, exploration = given
        q = network.estimate(before).q(self.scenario.stranding_penalty)
        action, _ = explore(q, exploration, draws)
        after, effect = step(before, action, draws[2:])
        regret = q.max(axis=0) - at_action(q, action)
        gain = effect.reward + self.scenario.stranding_penalty * effect.stranded
        discount = jnp.full_like(gain, self.settings.discount)
        fresh = jax.tree.map(
            lambda part: jax.lax.dynamic_slice_in_dim(part, first_spare, len(action), -1), spares
        )
        done = NStepTransition(
            before, action, regret, gain, discount, effect.home, effect.stranded, after
        )
        return choose(done.over, fresh, after), done

    def _update(self, carry: Any, batch: NStepTransition) -> tuple[Any, Scalar]:
        network, target, optimiser = carry
        loss, gradient = jax.value_and_grad(self._loss)(network, target, batch)
        change, optimiser = self._optimiser.update(gradient, optimiser)
        network = optax.apply_updates(network, change)
        target = optax.incremental_update(network, target, self.settings.target_rate)
        return (network, target, optimiser), loss

    def _loss(self, network: QNetwork, target: QNetwork, batch: NStepTransition) -> Scalar:
        """The network sees the battery, so a flat one is an end like any other: nothing follows."""
        settings, later = self.settings, target.estimate(batch.after)
        best = later.q(self.scenario.stranding_penalty).argmax(axis=0)
        goes_on = ~batch.over
        gain = (
            batch.gain
            + batch.discount * goes_on * at_action(later.gain, best)
            - settings.gap_weight * jnp.minimum(batch.regret, _MAX_REGRET)
        )
        stranding = jnp.where(goes_on, at_action(later.stranding, best), batch.stranded)
        now = network.estimate(batch.before, batch.action)
        gain_loss = optax.huber_loss(now.gain[0], gain, delta=PICK_UP_REWARD)
        risk_loss = optax.sigmoid_binary_cross_entropy(now.stranding_logit[0], stranding)
        return jnp.mean(gain_loss + _RISK_WEIGHT * risk_loss)


def n_step_returns(steps: NStepTransition) -> NStepTransition:
    """Each step of a rollout, carried on to the end of the rollout or of its episode.

    One step of going back and forth costs too little for the network to notice. Several show.
    """

    def join(
        later: NStepTransition, now: NStepTransition
    ) -> tuple[NStepTransition, NStepTransition]:
        onward = later._replace(
            before=now.before,
            action=now.action,
            regret=now.regret,
            gain=now.gain + now.discount * later.gain,
            discount=now.discount * later.discount,
        )
        return (choose(now.over, now, onward),) * 2

    last = jax.tree.map(lambda part: part[-1], steps)
    nothing = last._replace(gain=jnp.zeros_like(last.gain), discount=jnp.ones_like(last.gain))
    return jax.lax.scan(join, nothing, steps, reverse=True)[1]


def _as_rows(part: Array) -> Array:
    """The replay wants one record a row, and the task wants the batch last."""
    records = part.shape[0] * part.shape[-1]
    return jnp.moveaxis(part, -1, 1).reshape(records, *part.shape[1:-1])


def _as_batches(count: int, rows: Array) -> Array:
    return jnp.moveaxis(rows.reshape(count, len(rows) // count, *rows.shape[1:]), 1, -1)
