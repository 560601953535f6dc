"""The settings of a training run: everything that its result depends on."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias

import msgspec
from msgspec import Meta, Struct

from seahelm.core.errors import InputError
from seahelm.formats.policy import Policy, encode_policy
from seahelm.formats.toml import checked, read_toml
from seahelm.learn.actor_critic import Algorithm, OffPolicySettings
from seahelm.learn.learner import Learner
from seahelm.learn.off_policy import OffPolicy
from seahelm.learn.ppo import PPO, PPOSettings
from seahelm.learn.sac import SAC
from seahelm.learn.td3 import TD3, ddpg
from seahelm.sim.compiling import compiled
from seahelm.sim.paper import PaperScenario
from seahelm.sim.randomised import RandomisedScenario
from seahelm.sim.sampler import Amount
from seahelm.sim.tracking import TrackingEnvironment

VERSION = 1

AlgorithmName: TypeAlias = Literal["sac", "td3", "ddpg", "ppo"]

_DEFAULTS: dict[str, dict[str, Any]] = {
    "default": {"algorithm": "ppo", "steps": 6_000_000},
    "paper": {"algorithm": "sac", "steps": 1_600_000},
}
_MOST_LIGHT_UNITS, _MOST_LIGHT_BATCH = 96, 256


class Training(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    algorithm: AlgorithmName
    lstm: bool = False
    steps: Annotated[int, Meta(ge=1, le=10**12)]
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0
    checkpoint_every_s: Amount = 20.0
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

    def learner(self) -> Learner[Any]:
        environment, settings = TrackingEnvironment(self.scenario), self.off_policy
        if self.algorithm == "ppo":
            return PPO(environment, self.ppo, self.steps)
        algorithms: dict[str, Algorithm] = {
            "sac": SAC(settings),
            "td3": TD3(settings),
            "ddpg": ddpg(settings),
        }
        return OffPolicy(environment, algorithms[self.algorithm], settings, self.lstm)

    def compile(self, train_round: Callable[..., Any]) -> Callable[..., Any]:
        return compiled(train_round, consumes_first=True)

    def policy_file(self, state: Any) -> bytes:
        learner, features = self.learner(), self.scenario.observation_spec.features
        actor = learner.actor(state)
        return encode_policy(Policy(actor, features, learner.history_steps, self.to_toml()))

    def is_in(self, path: Path) -> bool:
        return read_training(str(path)) == self

    def to_toml(self) -> str:
        """A file that `read_training` turns back into these settings."""
        return f"version = {VERSION}\n{msgspec.toml.encode(self).decode()}"


def read_training(scenario: str, overrides: dict[str, Any] | None = None) -> Training:
    """From `default`, `paper` or a TOML file. Overrides have dotted keys, such as `ppo.epochs`."""
    if scenario.lower() in _DEFAULTS:
        table: dict[str, Any] = {"scenario": {"base": scenario.lower()}}
    elif Path(scenario).is_file():
        table = read_toml(Path(scenario), VERSION)
    else:
        raise InputError(f"scenario {scenario!r} is no file, nor default or paper")
    override(table, overrides or {}, scenario)
    base = _inner_table(table, ["scenario"], scenario).setdefault("base", "default")
    if not isinstance(base, str) or base not in _DEFAULTS:
        raise InputError(f"{scenario}: scenario.base must be default or paper, not {base!r}")
    return checked(_DEFAULTS[base] | table, Training, scenario)


def override(table: dict[str, Any], overrides: dict[str, Any], source: str) -> None:
    for key, value in overrides.items():
        *path, name = key.lower().replace("-", "_").split(".")
        _inner_table(table, path, source)[name] = value


def _inner_table(table: dict[str, Any], path: list[str], source: str) -> dict[str, Any]:
    for name in path:
        table = table.setdefault(name, {})
        if not isinstance(table, dict):
            raise InputError(f"{source}: {name} is not a table")
    return table
