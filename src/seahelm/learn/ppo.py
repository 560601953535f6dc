"""Proximal policy optimisation (Schulman and others, 2017), with a critic that sees the truth."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import optax

from seahelm.core.arrays import Array, Scalar
from seahelm.core.errors import InputError
from seahelm.learn.learner import Count, Discount, Units, episode_scalars
from seahelm.learn.networks import fresh_network
from seahelm.pilots.network import Network, forward
from seahelm.sim.draws import normal, split
from seahelm.sim.environment import (
    Environment,
    Observations,
    Outcome,
    draw_spares,
    restart_finished,
)
from seahelm.sim.sampler import Chance, Positive, Settings


class PPOSettings(Settings, frozen=True):
    environments: Count = 128
    rollout_steps: Count = 160
    epochs: Count = 3
    minibatches: Count = 20
    actor_units: tuple[Units, ...] = (64, 64)
    critic_units: tuple[Units, ...] = (96, 96)
    learning_rate: Positive = 3e-3
    """At the start. It falls evenly to nothing over the run."""
    discount: Discount = 0.98
    trace_decay: Chance = 0.8
    clip: Positive = 0.2
    first_action_sd: Positive = 0.25
    last_action_sd: Positive = 0.15

    def __post_init__(self) -> None:
        if self.environments * self.rollout_steps < 2 * self.minibatches:
            raise InputError("minibatches must leave at least two steps in each")


class Networks(NamedTuple):
    actor: Network
    critic: Network


class Progress(NamedTuple):
    networks: Networks
    optimiser: Any
    episodes: Any
    rounds: Scalar


class Sample(NamedTuple):
    observation: Observations
    truths: Observations
    action: Scalar
    """Before it is squashed."""
    log_chance: Scalar
    advantage: Scalar
    value: Scalar


@dataclass(frozen=True)
class PPO:
    environment: Environment[Any]
    settings: PPOSettings
    steps: int
    history_steps: int = 0

    @property
    def steps_per_round(self) -> int:
        return self.settings.environments * self.settings.rollout_steps

    def start(self, key: jax.Array) -> Progress:
        actor_key, critic_key, reset_key = split(key, (3,))
        episodes = self.environment.reset(reset_key, self.settings.environments)
        seen = len(self.environment.features)
        known = seen + self.environment.reveal(episodes).shape[-1]
        networks = Networks(
            fresh_network(actor_key, (seen, *self.settings.actor_units, 1), output_gain=0.01),
            fresh_network(critic_key, (known, *self.settings.critic_units, 1), output_gain=0.3),
        )
        return Progress(networks, self._optimiser.init(networks), episodes, jnp.zeros((), int))

    def improve(self, progress: Progress, key: jax.Array) -> tuple[Progress, dict[str, Scalar]]:
        """One round: sail, then learn from it."""
        settings = self.settings
        rollout_key, shuffle_key = split(key)
        narrowing = settings.last_action_sd / settings.first_action_sd
        action_sd = settings.first_action_sd * narrowing ** (progress.rounds / self._rounds)
        episodes, samples, outcomes = self._roll_out(progress, action_sd, rollout_key)

        def descend(carry: tuple[Networks, Any], rows: Array) -> tuple[Any, dict[str, Scalar]]:
            networks, optimiser = carry
            batch = Sample(*(field[rows] for field in samples))
            gradient, losses = jax.grad(self._loss, has_aux=True)(networks, batch, action_sd)
            updates, optimiser = self._optimiser.update(gradient, optimiser)
            return (optax.apply_updates(networks, updates), optimiser), losses

        size = self.steps_per_round // settings.minibatches
        shape = (settings.epochs * settings.minibatches, size)
        rows = jax.random.randint(shuffle_key, shape, 0, self.steps_per_round)
        (networks, optimiser), losses = jax.lax.scan(
            descend, (progress.networks, progress.optimiser), rows
        )
        scalars = episode_scalars(outcomes) | {name: loss.mean() for name, loss in losses.items()}
        return Progress(networks, optimiser, episodes, progress.rounds + 1), scalars

    def actor(self, progress: Progress) -> Network:
        return progress.networks.actor

    def value(self, networks: Networks, observation: Observations, truths: Observations) -> Scalar:
        """The network gives a mean reward, which is of unit size whatever the discount."""
        inputs = jnp.concatenate([observation, truths], axis=-1)
        return forward(networks.critic, inputs)[..., 0] / (1 - self.settings.discount)

    @property
    def _rounds(self) -> int:
        return math.ceil(self.steps / self.steps_per_round)

    @property
    def _optimiser(self) -> Any:
        updates = self._rounds * self.settings.epochs * self.settings.minibatches
        return optax.adam(optax.linear_schedule(self.settings.learning_rate, 0.0, updates), b2=0.99)

    def _roll_out(
        self, progress: Progress, action_sd: Scalar, key: jax.Array
    ) -> tuple[Any, Sample, Outcome]:
        environment, networks = self.environment, progress.networks
        spare_key, key = split(key)
        spares = draw_spares(environment, spare_key, self.settings.environments)

        def appraise(episodes: Any) -> Scalar:
            return self.value(networks, environment.observe(episodes), environment.reveal(episodes))

        def act(episodes: Any, keys: jax.Array) -> tuple[Any, tuple[Any, ...]]:
            action_key, step_key, reset_key = keys
            observation, truths = environment.observe(episodes), environment.reveal(episodes)
            noise = normal(action_key, (len(observation),))
            action = forward(networks.actor, observation)[:, 0] + action_sd * noise
            episodes, outcome = environment.step(episodes, jnp.tanh(action), step_key)
            # The future of an episode that ran out of time must be valued before it is replaced.
            cut_value = jax.lax.cond(
                outcome.truncated.any(), appraise, lambda _: jnp.zeros_like(noise), episodes
            )
            episodes = restart_finished(episodes, outcome, spares, reset_key)
            return episodes, (observation, truths, action, -(noise**2) / 2, outcome, cut_value)

        keys = split(key, (self.settings.rollout_steps, 3))
        episodes, (*taken, outcome, cut_value) = jax.lax.scan(act, progress.episodes, keys)
        value = self.value(networks, taken[0], taken[1])
        next_value = jnp.concatenate([value[1:], appraise(episodes)[None]])
        next_value = jnp.where(outcome.truncated, cut_value, next_value)
        advantage = advantages(
            outcome, value, next_value, self.settings.discount, self.settings.trace_decay
        )
        fields = (*taken, advantage, value + advantage)
        samples = Sample(
            *(field.reshape(self.steps_per_round, *field.shape[2:]) for field in fields)
        )
        return episodes, samples, outcome

    def _loss(
        self, networks: Networks, batch: Sample, action_sd: Scalar
    ) -> tuple[Scalar, dict[str, Scalar]]:
        clip = self.settings.clip
        noise = (batch.action - forward(networks.actor, batch.observation)[:, 0]) / action_sd
        ratio = jnp.exp(-(noise**2) / 2 - batch.log_chance)
        advantage = (batch.advantage - batch.advantage.mean()) / (batch.advantage.std() + 1e-8)
        gain = jnp.minimum(ratio * advantage, jnp.clip(ratio, 1 - clip, 1 + clip) * advantage)
        error = self.value(networks, batch.observation, batch.truths) - batch.value
        critic_loss = jnp.mean((error * (1 - self.settings.discount)) ** 2)
        clipped = jnp.mean(jnp.abs(ratio - 1) > clip)
        return critic_loss - gain.mean(), {"critic_loss": critic_loss, "clipped_share": clipped}


def advantages(
    outcome: Outcome, value: Array, next_value: Array, discount: float, trace_decay: float
) -> Array:
    """Generalised advantage estimates, for arrays with time on the first axis."""
    surprise = outcome.reward + discount * jnp.where(outcome.terminated, 0.0, next_value) - value
    carried = discount * trace_decay * ~(outcome.terminated | outcome.truncated)

    def earlier(later: Scalar, step: tuple[Scalar, Scalar]) -> tuple[Scalar, Scalar]:
        advantage = step[0] + step[1] * later
        return advantage, advantage

    return jax.lax.scan(earlier, jnp.zeros_like(value[0]), (surprise, carried), reverse=True)[1]
