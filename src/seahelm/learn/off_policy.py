"""The compiled loop of the off-policy learners: act, store, sample, update."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax.random import normal, split

from seahelm.core.arrays import Array, Scalar
from seahelm.learn.actor_critic import (
    Agent,
    AgentInput,
    Algorithm,
    OffPolicySettings,
    TrainState,
    Transition,
)
from seahelm.learn.environment import Environment, draw_spares, restart_finished
from seahelm.learn.learner import episode_scalars
from seahelm.learn.networks import init_network
from seahelm.learn.replay import Replay
from seahelm.pilots.network import Network, blank_history, remember


class OffPolicyState(NamedTuple):
    agent: Agent
    replay: Replay[Transition]
    episodes: Any
    inputs: AgentInput


@dataclass(frozen=True)
class OffPolicy:
    environment: Environment[Any]
    algorithm: Algorithm
    settings: OffPolicySettings
    lstm: bool

    @property
    def steps_per_round(self) -> int:
        return self.settings.environments * self.settings.rollout_steps

    @property
    def history_steps(self) -> int:
        return self.settings.history_steps if self.lstm else 0

    def start(self, key: jax.Array) -> OffPolicyState:
        reset_key, actor_key, *critic_keys = split(key, (2 + self.algorithm.critics,))
        seen = len(self.environment.features)

        def fresh(key: jax.Array, width: int, outputs: int) -> Network:
            sizes = (width, *self.settings.units, outputs)
            return init_network(key, sizes, 0.1, seen + 1, self.lstm * self.settings.lstm_units)

        actor = fresh(actor_key, seen, self.algorithm.actor_outputs)
        critics = tuple(fresh(key, seen + 1, 1) for key in critic_keys)
        extra = self.algorithm.init_extra()
        agent = Agent(TrainState.of(actor), TrainState.of(critics), (actor, critics), extra)

        episodes = self.environment.reset(reset_key, self.settings.environments)
        observation = self.environment.observe(episodes)
        inputs = AgentInput(observation, blank_history(observation, self.history_steps))
        zero = jnp.zeros(self.settings.environments)
        like = Transition(inputs, zero, zero, zero > 0, inputs)
        return OffPolicyState(agent, Replay.empty(like, self.settings.replay), episodes, inputs)

    def train_round(
        self, state: OffPolicyState, key: jax.Array
    ) -> tuple[OffPolicyState, dict[str, Scalar]]:
        spare_key, key = split(key)
        spares = draw_spares(self.environment, spare_key, self.settings.environments)
        keys = split(key, (self.settings.rollout_steps, 5))
        state, (outcomes, losses) = jax.lax.scan(partial(self._step, spares), state, keys)
        return state, episode_scalars(outcomes) | jax.tree.map(jnp.mean, losses)

    def actor(self, state: OffPolicyState) -> Network:
        network: Network = state.agent.actor.weights
        return network

    def _step(
        self, spares: Any, state: OffPolicyState, keys: jax.Array
    ) -> tuple[OffPolicyState, Any]:
        environment, settings, before = self.environment, self.settings, state.inputs
        action_key, step_key, reset_key, sample_key, update_key = keys
        noise = normal(action_key, (settings.environments,))
        action = self.algorithm.explore(self.actor(state), before, noise)
        episodes, outcome = environment.step(state.episodes, action, step_key)
        history = remember(before.history, before.observation, action)
        after = AgentInput(environment.observe(episodes), history)
        transition = Transition(before, action, outcome.reward, outcome.terminated, after)
        replay = state.replay.add(transition)

        episodes = restart_finished(episodes, outcome, spares, reset_key)
        ended = (outcome.terminated | outcome.truncated)[:, None, None]
        inputs = AgentInput(environment.observe(episodes), jnp.where(ended, 0.0, history))

        def update(agent: Agent, given: tuple[Transition, Array]) -> tuple[Agent, Any]:
            return self.algorithm.update(agent, *given)

        # Sampled before the inner loop, which would otherwise have to carry the whole replay.
        updates, size = settings.updates_a_step, settings.batch
        samples = replay.sample(sample_key, updates * size, like=transition)
        batches = jax.tree.map(
            lambda field: field.reshape(updates, size, *field.shape[1:]), samples
        )
        noises = normal(update_key, (updates, 2, size))
        agent, losses = jax.lax.scan(update, state.agent, (batches, noises))
        return OffPolicyState(agent, replay, episodes, inputs), (outcome, losses)
