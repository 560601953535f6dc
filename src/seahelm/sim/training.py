"""The settings of a run that trains a tracking pilot."""

from typing import Any, Literal, Self

from seahelm.core.errors import InputError
from seahelm.formats.policy import Policy, encode_policy
from seahelm.formats.toml import checked
from seahelm.learn.actor_critic import Algorithm, OffPolicySettings
from seahelm.learn.off_policy import OffPolicy
from seahelm.learn.ppo import PPO, PPOSettings
from seahelm.learn.sac import SAC
from seahelm.learn.settings import Training, settings_table
from seahelm.learn.td3 import TD3, ddpg
from seahelm.sim.paper import PaperScenario
from seahelm.sim.randomised import RandomisedScenario
from seahelm.sim.rollout import TrackingEnvironment

_DEFAULTS: dict[str, dict[str, Any]] = {
    "default": {"algorithm": "ppo", "steps": 6_000_000},
    "paper": {"algorithm": "sac", "steps": 1_600_000},
}
_MOST_LIGHT_UNITS, _MOST_LIGHT_BATCH = 96, 256


class TrackingTraining(Training, frozen=True, kw_only=True):
    algorithm: Literal["sac", "td3", "ddpg", "ppo"]
    lstm: bool = False
    scenario: RandomisedScenario | PaperScenario
    ppo: PPOSettings = PPOSettings()
    off_policy: OffPolicySettings = OffPolicySettings()

    def __post_init__(self) -> None:
        if self.lstm and self.algorithm == "ppo":
            raise InputError("the LSTM is for sac, td3 and ddpg; choose one with --algorithm")

    @property
    def suits_one_thread(self) -> bool:
        """Whether every kernel is as short as those of the paper's own method."""
        light = isinstance(self.scenario, PaperScenario) and self.scenario.estimator != "particle"
        settings = self.off_policy
        small = sum(settings.units) <= _MOST_LIGHT_UNITS and settings.batch <= _MOST_LIGHT_BATCH
        return light and small and self.algorithm != "ppo"

    @classmethod
    def read(cls, source: str, overrides: dict[str, Any] | None = None) -> Self:
        table = settings_table(source, _DEFAULTS, overrides)
        base = table["scenario"].setdefault("base", "default")
        if not isinstance(base, str) or base not in _DEFAULTS:
            raise InputError(f"{source}: scenario.base must be default or paper, not {base!r}")
        return checked(_DEFAULTS[base] | table, cls, source)

    def learner(self) -> PPO | OffPolicy:
        environment, settings = TrackingEnvironment.for_training(self.scenario), self.off_policy
        if self.algorithm == "ppo":
            return PPO(environment, self.ppo, self.steps)
        by_name: dict[str, Algorithm] = {
            "sac": SAC(settings),
            "td3": TD3(settings),
            "ddpg": ddpg(settings),
        }
        return OffPolicy(environment, by_name[self.algorithm], settings, self.lstm)

    def policy_file(self, state: Any) -> bytes:
        learner, features = self.learner(), self.scenario.observation_spec.features
        actor = learner.actor(state)
        return encode_policy(Policy(actor, features, learner.history_steps, self.to_toml()))
