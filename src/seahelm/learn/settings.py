"""What the settings of every training run share, and how they are read. This needs no JAX."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self, TypeAlias

import msgspec
from msgspec import Meta, Struct

from seahelm.core.errors import InputError
from seahelm.formats.toml import read_toml

if TYPE_CHECKING:
    from seahelm.learn.learner import Learner

VERSION = 1

Amount: TypeAlias = Annotated[float, Meta(ge=0, le=1e6)]
Positive: TypeAlias = Annotated[float, Meta(gt=0, le=1e6)]
Chance: TypeAlias = Annotated[float, Meta(ge=0, le=1)]
Count: TypeAlias = Annotated[int, Meta(ge=1, le=100_000)]
Units: TypeAlias = Annotated[int, Meta(ge=1, le=2048)]
Discount: TypeAlias = Annotated[float, Meta(ge=0, lt=1)]


class SettingsTable(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The base of a table of settings. It refuses unknown keys."""


class Training(SettingsTable, frozen=True, kw_only=True):
    """All that a run's result depends on. Each task adds its own settings, and its learner."""

    steps: Annotated[int, Meta(ge=1, le=10**12)] = 1
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0
    checkpoint_every_s: Amount = 20.0

    looks_up: ClassVar[bool] = False
    """As for `speedups.compiled`."""

    @classmethod
    def read(cls, source: str, overrides: dict[str, Any] | None = None) -> Self:
        """From a scenario's name or a TOML file, as `settings_table` reads them."""
        raise NotImplementedError

    def learner(self) -> "Learner[Any]":
        raise NotImplementedError

    def policy_file(self, state: Any) -> bytes:
        raise NotImplementedError

    def to_toml(self) -> str:
        """A file that `read` turns back into these settings."""
        return f"version = {VERSION}\n{msgspec.toml.encode(self).decode()}"


def settings_table(
    source: str, scenarios: Collection[str], overrides: dict[str, Any] | None = None
) -> dict[str, Any]:
    """What a scenario's name or a TOML file states. Overrides have dotted keys: `ppo.epochs`."""
    if source.lower() in scenarios:
        table: dict[str, Any] = {"scenario": {"base": source.lower()}}
    elif Path(source).is_file():
        table = read_toml(Path(source), VERSION)
    else:
        raise InputError(f"{source} is no file, nor one of the scenarios {', '.join(scenarios)}")
    for key, value in (overrides or {}).items():
        *path, name = key.lower().replace("-", "_").split(".")
        _inner_table(table, path, source)[name] = value
    _inner_table(table, ["scenario"], source)
    return table


def _inner_table(table: dict[str, Any], path: list[str], source: str) -> dict[str, Any]:
    for name in path:
        table = table.setdefault(name, {})
        if not isinstance(table, dict):
            raise InputError(f"{source}: {name} is not a table")
    return table
