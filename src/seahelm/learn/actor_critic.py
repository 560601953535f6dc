"""What SAC, TD3 and DDPG have in common: their settings, their networks and their experience."""

from typing import Annotated, Any, Literal, NamedTuple, Protocol

import jax
import jax.numpy as jnp
import optax
from msgspec import Meta

from seahelm.core.arrays import Array, Mask, Scalar
from seahelm.learn.environment import Observations
from seahelm.learn.settings import Amount, Chance, Count, Discount, Positive, SettingsTable, Units
from seahelm.pilots.network import History, Network, forward


class OffPolicySettings(SettingsTable, frozen=True):
    environments: Count = 64
    rollout_steps: Count = 200
    updates_a_step: Count = 4
    """Gradient steps for each step of all the environments together."""
    batch: Count = 64
    """A larger one learns in fewer steps, but in more time."""
    replay: Annotated[int, Meta(ge=1, le=10_000_000)] = 500_000
    units: tuple[Units, ...] = (64, 32)
    history_steps: Annotated[int, Meta(ge=1, le=64)] = 5
    lstm_units: Units = 16
    actor_learning_rate: Positive = 1e-3
    critic_learning_rate: Positive = 1e-3
    discount: Discount = 0.99
    target_rate: Chance = 0.01
    entropy_weight: Amount | Literal["automatic"] = "automatic"
    """SAC only."""
    exploration_sd: Amount = 0.3
    """TD3 and DDPG only."""


class AgentInput(NamedTuple):
    """All that an actor or a critic goes by."""

    observation: Observations
    history: History


class Transition(NamedTuple):
    """`after` is the last input of an episode that ended, never the first of the next."""

    before: AgentInput
    action: Scalar
    reward: Scalar
    terminated: Mask
    after: AgentInput


class TrainState(NamedTuple):
    """Weights, and their optimiser's state."""

    weights: Any
    optimiser: Any

    @classmethod
    def of(cls, weights: Any) -> "TrainState":
        return cls(weights, optax.scale_by_adam().init(weights))

    def apply_gradient(self, gradient: Any, learning_rate: float) -> "TrainState":
        steps, optimiser = optax.scale_by_adam().update(gradient, self.optimiser)
        weights = jax.tree.map(lambda old, step: old - learning_rate * step, self.weights, steps)
        return TrainState(weights, optimiser)


class Agent(NamedTuple):
    """`targets` are moving averages of the actor and critics. `extra` is the algorithm's own."""

    actor: TrainState
    critics: TrainState
    targets: tuple[Network, tuple[Network, ...]]
    extra: Any

    def soft_updated(self, rate: float) -> "Agent":
        online = self.actor.weights, self.critics.weights
        return self._replace(targets=optax.incremental_update(online, self.targets, rate))


class Algorithm(Protocol):
    @property
    def critics(self) -> int: ...

    @property
    def actor_outputs(self) -> int: ...

    def init_extra(self) -> Any: ...

    def explore(self, actor: Network, inputs: AgentInput, noise: Scalar) -> Scalar:
        """`noise`, here and in `update`, is standard normal."""

    def update(
        self, agent: Agent, batch: Transition, noise: Annotated[Array, "2 batch"]
    ) -> tuple[Agent, dict[str, Scalar]]: ...


def values(
    critics: tuple[Network, ...], inputs: AgentInput, action: Scalar
) -> Annotated[Array, "critic batch"]:
    joined = jnp.concatenate([inputs.observation, action[:, None]], axis=-1)
    return jnp.stack([forward(critic, joined, inputs.history)[:, 0] for critic in critics])


def fit_critics(
    critics: TrainState, batch: Transition, next_value: Scalar, settings: OffPolicySettings
) -> tuple[TrainState, Scalar]:
    """One step towards the Bellman target. Only a termination, not a time limit, cuts it short."""
    target = batch.reward + settings.discount * jnp.where(batch.terminated, 0.0, next_value)

    def loss(weights: tuple[Network, ...]) -> Scalar:
        return jnp.mean((values(weights, batch.before, batch.action) - target) ** 2)

    error, gradient = jax.value_and_grad(loss)(critics.weights)
    return critics.apply_gradient(gradient, settings.critic_learning_rate), error
