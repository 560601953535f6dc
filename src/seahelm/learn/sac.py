"""Soft actor-critic (Haarnoja and others, 2018), with a fixed or an automatic entropy weight."""

import math
from dataclasses import dataclass

import jax
import jax.numpy as jnp

from seahelm.core.arrays import Array, Scalar
from seahelm.learn.actor_critic import (
    Agent,
    AgentInput,
    OffPolicySettings,
    TrainState,
    Transition,
    fit_critics,
    values,
)
from seahelm.pilots.network import Network, forward

TARGET_ENTROPY = -1.0
LOG_SD_SPAN = (-5.0, 1.0)


@dataclass(frozen=True)
class SAC:
    settings: OffPolicySettings
    critics: int = 2
    actor_outputs: int = 2

    def init_extra(self) -> TrainState:
        """The logarithm of the automatic entropy weight."""
        return TrainState.of(jnp.zeros(()))

    def explore(self, actor: Network, inputs: AgentInput, noise: Scalar) -> Scalar:
        return sample_action(actor, inputs, noise)[0]

    def update(
        self, agent: Agent, batch: Transition, noise: Array
    ) -> tuple[Agent, dict[str, Scalar]]:
        settings, stated = self.settings, self.settings.entropy_weight
        weight: Scalar = jnp.exp(agent.extra.weights) if stated == "automatic" else stated

        def soft_value(
            actor: Network, critics: tuple[Network, ...], inputs: AgentInput, noise: Scalar
        ) -> tuple[Scalar, Scalar]:
            action, log_prob = sample_action(actor, inputs, noise)
            one, other = values(critics, inputs, action)
            least = jnp.where(one < other, one, other)  # its gradient costs less than a minimum's
            return least - weight * log_prob, log_prob

        next_value, _ = soft_value(agent.actor.weights, agent.targets[1], batch.after, noise[1])
        critics, critic_loss = fit_critics(agent.critics, batch, next_value, settings)

        def actor_loss(actor: Network) -> tuple[Scalar, Scalar]:
            value, log_prob = soft_value(actor, critics.weights, batch.before, noise[0])
            return -value.mean(), -log_prob.mean()

        gradient, entropy = jax.grad(actor_loss, has_aux=True)(agent.actor.weights)
        agent = agent._replace(
            actor=agent.actor.apply_gradient(gradient, settings.actor_learning_rate),
            critics=critics,
            extra=agent.extra.apply_gradient(
                entropy - TARGET_ENTROPY, settings.actor_learning_rate
            ),
        )
        scalars = {"critic_loss": critic_loss, "entropy": entropy, "entropy_weight": weight}
        return agent.soft_updated(settings.target_rate), scalars


def sample_action(actor: Network, inputs: AgentInput, noise: Scalar) -> tuple[Scalar, Scalar]:
    """An action from the squashed Gaussian, and the logarithm of its density."""
    mean, log_sd = forward(actor, *inputs).T
    log_sd = jnp.clip(log_sd, *LOG_SD_SPAN)
    unsquashed = mean + jnp.exp(log_sd) * noise
    # log(1 - tanh^2), in a form that stays finite when tanh rounds to 1.
    size = jnp.abs(unsquashed)
    log_slope = 2 * (math.log(2) - size - jnp.log(1 + jnp.exp(-2 * size)))
    return jnp.tanh(unsquashed), -(noise**2 + math.log(math.tau)) / 2 - log_sd - log_slope
