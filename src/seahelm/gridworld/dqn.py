"""Deep Q-learning for the sea roomba: act, store, sample and update, in one compiled loop."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, NamedTuple

import jax
import jax.numpy as jnp
import optax
from msgspec import Meta

from seahelm.core.arrays import Array, Mask, Scalar, choose
from seahelm.core.errors import InputError
from seahelm.gridworld.environment import GridEnvironment, at_action, explore
from seahelm.gridworld.features import PIECE_FEATURES, ROBOT_FEATURES
from seahelm.gridworld.network import NetworkAgent, QNetwork
from seahelm.gridworld.task import PICK_UP_REWARD, Episodes, step
from seahelm.learn.learner import Count, Discount, Units, episode_scalars
from seahelm.learn.networks import fresh_network
from seahelm.learn.replay import Replay
from seahelm.sim.environment import Outcome
from seahelm.sim.sampler import Chance, Positive, Settings

Layers = Annotated[tuple[Units, ...], Meta(min_length=1, max_length=8)]

_SPARES_A_STEP = 7
_MOST_REGRET = 2.0
"""A gap wider than this is plain already."""
_RISK_WEIGHT = 20.0
"""Of the loss in the chance of stranding, against that in points of reward."""


class DQNSettings(Settings, frozen=True):
    environments: Count = 32
    stretch_steps: Annotated[int, Meta(ge=1, le=100)] = 2
    """The most steps of real reward in a target. With 1 it is plain one-step Q-learning."""
    stretches_a_round: Count = 256
    replay: Annotated[int, Meta(ge=0, le=10**7)] = 50_000
    """With 0, each update learns from the latest stretch alone."""
    batch: Count = 128
    piece_units: Layers = (32, 32)
    head_units: Layers = (128, 64)
    learning_rate: Positive = 1e-3
    discount: Discount = 0.99
    target_rate: Chance = 0.02
    exploration: Chance = 0.5
    """The chance that a stretch starts with a random action."""
    gap_weight: Discount = 0.8
    """Advantage learning (Bellemare et al. 2016): how much of its regret an action is charged."""

    def __post_init__(self) -> None:
        if self.piece_units[-1] % 2:
            raise InputError("the last of piece_units must be even, as it is pooled in two halves")


class Transition(NamedTuple):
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


class Progress(NamedTuple):
    network: QNetwork
    target: QNetwork
    optimiser: Any
    replay: Replay[Transition]
    episodes: Episodes


@dataclass(frozen=True)
class DQN:
    environment: GridEnvironment
    settings: DQNSettings
    steps: int

    @property
    def steps_per_round(self) -> int:
        settings = self.settings
        return settings.environments * settings.stretch_steps * settings.stretches_a_round

    def start(self, key: jax.Array) -> Progress:
        settings = self.settings
        piece_key, head_key, reset_key = jax.random.split(key, 3)
        piece = fresh_network(piece_key, (len(PIECE_FEATURES), *settings.piece_units), 1.0)
        pooled = settings.piece_units[-1] + len(ROBOT_FEATURES)
        head = fresh_network(head_key, (pooled, *settings.head_units, 2), 0.1)
        network = QNetwork(piece.layers, head.layers)
        episodes = self.environment.reset(reset_key, settings.environments)
        zero = episodes.move_prob
        one = Transition(episodes, zero, zero, zero, zero, zero, zero, episodes)
        like = jax.tree.map(
            lambda field: _as_rows(jnp.stack([field] * settings.stretch_steps)), one
        )
        replay = Replay.empty(like, settings.replay)
        return Progress(network, network, self._optimiser.init(network), replay, episodes)

    def improve(self, progress: Progress, key: jax.Array) -> tuple[Progress, dict[str, Scalar]]:
        shape = self.settings.stretches_a_round, self.settings.stretch_steps
        environment, steps = self.environment, shape[0] * shape[1]
        spare_key, draw_key, sample_key = jax.random.split(key, 3)
        spares = environment.reset(spare_key, self.settings.environments + _SPARES_A_STEP * steps)
        draws = environment.draws(draw_key, steps, progress.episodes)
        given = (
            _SPARES_A_STEP * jnp.arange(steps).reshape(shape),
            draws.reshape(*shape, *draws.shape[1:]),
            jax.random.split(sample_key, shape[0]),
        )
        progress, (outcomes, loss) = jax.lax.scan(partial(self._cycle, spares), progress, given)
        ended = jnp.maximum((outcomes.terminated | outcomes.truncated).sum(), 1)
        figures = {"returned": outcomes.terminated.sum() / ended, "loss": loss.mean()}
        return progress, episode_scalars(outcomes) | figures

    def agent(self, progress: Progress) -> NetworkAgent:
        """The target network, which is the steadier for being an average."""
        return NetworkAgent(jax.device_get(progress.target), self._stranding_penalty)

    @property
    def _stranding_penalty(self) -> float:
        return self.environment.scenario.stranding_penalty

    @property
    def _optimiser(self) -> Any:
        updates = max(self.steps // self.settings.environments, 1)
        rate = optax.linear_schedule(self.settings.learning_rate, 0.0, updates)
        return optax.flatten(optax.adam(rate))

    def _cycle(self, spares: Episodes, progress: Progress, given: Any) -> tuple[Progress, Any]:
        """Play a stretch of steps, then make as many updates."""
        settings, (first_spares, draws, sample_key) = self.settings, given
        # Only the first step explores, so what follows any step is the greedy policy's doing.
        exploration = settings.exploration * (jnp.arange(settings.stretch_steps) == 0)
        act = partial(self._act, progress.target, spares)
        episodes, steps = jax.lax.scan(act, progress.episodes, (first_spares, draws, exploration))
        lessons, replay = joined(steps), progress.replay
        if settings.replay:
            latest = jax.tree.map(_as_rows, lessons)
            replay = replay.add(latest)
            rows = replay.sample(sample_key, settings.stretch_steps * settings.batch, like=latest)
            lessons = jax.tree.map(partial(_as_batches, settings.stretch_steps), rows)
        (network, target, optimiser), loss = jax.lax.scan(self._update, progress[:3], lessons)
        reward = steps.gain - self._stranding_penalty * steps.stranded
        outcomes = Outcome(reward, steps.home, steps.stranded)
        return Progress(network, target, optimiser, replay, episodes), (outcomes, loss)

    def _act(
        self, network: QNetwork, spares: Episodes, before: Episodes, given: Any
    ) -> tuple[Episodes, Transition]:
        first_spare, draws, exploration = given
        q = network.estimate(before).q(self._stranding_penalty)
        action, _ = explore(q, exploration, draws)
        after, effect = step(before, action, draws[2:])
        regret = q.max(axis=0) - at_action(q, action)
        gain = effect.reward + self._stranding_penalty * effect.stranded
        discount = jnp.full_like(gain, self.settings.discount)
        fresh = jax.tree.map(
            lambda field: jax.lax.dynamic_slice_in_dim(field, first_spare, len(action), -1), spares
        )
        done = Transition(
            before, action, regret, gain, discount, effect.home, effect.stranded, after
        )
        return choose(done.over, fresh, after), done

    def _update(self, trainee: Any, lesson: Transition) -> tuple[Any, Scalar]:
        network, target, optimiser = trainee
        loss, slope = jax.value_and_grad(self._loss)(network, target, lesson)
        change, optimiser = self._optimiser.update(slope, optimiser)
        network = optax.apply_updates(network, change)
        target = optax.incremental_update(network, target, self.settings.target_rate)
        return (network, target, optimiser), loss

    def _loss(self, network: QNetwork, target: QNetwork, lesson: Transition) -> Scalar:
        """The network sees the battery, so a flat one is an end like any other: nothing follows."""
        settings, later = self.settings, target.estimate(lesson.after)
        best = later.q(self._stranding_penalty).argmax(axis=0)
        goes_on = ~lesson.over
        gain = (
            lesson.gain
            + lesson.discount * goes_on * at_action(later.gain, best)
            - settings.gap_weight * jnp.minimum(lesson.regret, _MOST_REGRET)
        )
        stranding = jnp.where(goes_on, at_action(later.stranding, best), lesson.stranded)
        now = network.estimate(lesson.before, lesson.action)
        gain_loss = optax.huber_loss(now.gain[0], gain, delta=PICK_UP_REWARD)
        risk_loss = optax.sigmoid_binary_cross_entropy(now.stranding_logit[0], stranding)
        return jnp.mean(gain_loss + _RISK_WEIGHT * risk_loss)


def joined(steps: Transition) -> Transition:
    """Each step of a stretch, carried on to the end of the stretch or of its episode.

    One step of going back and forth costs too little for the network to notice. Several show.
    """

    def join(later: Transition, now: Transition) -> tuple[Transition, Transition]:
        onward = later._replace(
            before=now.before,
            action=now.action,
            regret=now.regret,
            gain=now.gain + now.discount * later.gain,
            discount=now.discount * later.discount,
        )
        return (choose(now.over, now, onward),) * 2

    last = jax.tree.map(lambda field: field[-1], steps)
    nothing = last._replace(gain=jnp.zeros_like(last.gain), discount=jnp.ones_like(last.gain))
    return jax.lax.scan(join, nothing, steps, reverse=True)[1]


def _as_rows(field: Array) -> Array:
    """The replay wants one record a row, and the task wants the batch last."""
    records = field.shape[0] * field.shape[-1]
    return jnp.moveaxis(field, -1, 1).reshape(records, *field.shape[1:-1])


def _as_batches(count: int, rows: Array) -> Array:
    return jnp.moveaxis(rows.reshape(count, len(rows) // count, *rows.shape[1:]), 1, -1)
