"""Deterministic policy gradients: TD3 (Fujimoto and others, 2018), and DDPG, which it refines."""

from dataclasses import dataclass

import jax
import jax.numpy as jnp

from seahelm.core.arrays import Array, Scalar
from seahelm.learn.actor_critic import (
    Agent,
    AgentInput,
    OffPolicySettings,
    Transition,
    fit_critics,
    values,
)
from seahelm.pilots.network import Network, act, forward

SMOOTHING_LIMIT = 0.5
SATURATION = 2.0
"""The actor pays for outputs beyond this. Far out, tanh has no slope left to bring it back by."""


@dataclass(frozen=True)
class TD3:
    settings: OffPolicySettings
    critics: int = 2
    smoothing_sd: float = 0.2
    actor_delay: int = 2
    actor_outputs: int = 1

    def init_extra(self) -> Scalar:
        """The count of updates."""
        return jnp.zeros((), int)

    def explore(self, actor: Network, inputs: AgentInput, noise: Scalar) -> Scalar:
        return jnp.clip(act(actor, *inputs) + self.settings.exploration_sd * noise, -1, 1)

    def update(
        self, agent: Agent, batch: Transition, noise: Array
    ) -> tuple[Agent, dict[str, Scalar]]:
        settings, (target_actor, target_critics) = self.settings, agent.targets
        jitter = jnp.clip(self.smoothing_sd * noise[0], -SMOOTHING_LIMIT, SMOOTHING_LIMIT)
        smoothed = act(target_actor, *batch.after) + jitter
        next_value = values(target_critics, batch.after, jnp.clip(smoothed, -1, 1)).min(axis=0)
        critics, critic_loss = fit_critics(agent.critics, batch, next_value, settings)

        def actor_loss(actor: Network) -> Scalar:
            unsquashed = forward(actor, *batch.before)[:, 0]
            value = values(critics.weights[:1], batch.before, jnp.tanh(unsquashed))
            return jnp.mean(jnp.maximum(jnp.abs(unsquashed) - SATURATION, 0) ** 2 - value)

        def update_actor(agent: Agent) -> Agent:
            gradient = jax.grad(actor_loss)(agent.actor.weights)
            actor = agent.actor.apply_gradient(gradient, settings.actor_learning_rate)
            return agent._replace(actor=actor).soft_updated(settings.target_rate)

        agent = agent._replace(critics=critics, extra=agent.extra + 1)
        due = agent.extra % self.actor_delay == 0
        agent = jax.lax.cond(due, update_actor, lambda same: same, agent)
        return agent, {"critic_loss": critic_loss}


def ddpg(settings: OffPolicySettings) -> TD3:
    """DDPG (Lillicrap and others, 2016) is TD3 without its three refinements."""
    return TD3(settings, critics=1, smoothing_sd=0.0, actor_delay=1)
