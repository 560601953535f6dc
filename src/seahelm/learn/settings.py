"""What the settings of every training run share, and how they are read. This needs no JAX."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self, TypeAlias

import msgspec
from msgspec import Meta, Struct

from seahelm.core import plugins
from seahelm.core.errors import InputError
from seahelm.formats.tensors import TensorFormat
from seahelm.formats.toml import read_toml

if TYPE_CHECKING:
    from seahelm.learn.learner import Learner

NEWEST_VERSION = 2
"""Of any task's settings."""

Table: TypeAlias = dict[str, Any]
"""Settings as a TOML file holds them. It has a [scenario], which may be empty."""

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

    version: Annotated[int, Meta(ge=1, le=1)] = 1
    steps: Annotated[int, Meta(ge=1, le=10**12)] = 1
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0
    checkpoint_every_s: Amount = 20.0

    scenarios: ClassVar[Collection[str]]
    """The names of the task's own."""
    policy_format: ClassVar[TensorFormat]
    looks_up: ClassVar[bool] = False
    """As for `speedups.compiled`."""

    @classmethod
    def read(cls, source: str, overrides: dict[str, Any] | None = None) -> Self:
        """From a scenario's name or a TOML file, as `settings_table` reads them."""
        return cls.from_table(settings_table(source, cls.scenarios, overrides), source)

    @classmethod
    def from_table(cls, table: Table, source: str) -> Self:
        """With the defaults for whatever the table does not state."""
        raise NotImplementedError

    def is_based_on(self, stated: dict[str, Any]) -> bool:
        """Whether this run's scenario derives from the `base` that a [scenario] table names."""
        raise NotImplementedError

    def learner(self) -> "Learner[Any]":
        raise NotImplementedError

    def first_state(self, fresh: Any) -> Any:
        """The state that a new run starts from, given the learner's own."""
        return fresh

    def policy_file(self, state: Any) -> bytes:
        raise NotImplementedError

    def to_toml(self) -> str:
        """A file that `read` turns back into these settings."""
        return msgspec.toml.encode(self).decode()

    def changed(self, stated: Table, source: str) -> Self:
        """These settings, but for the keys that are `stated`."""
        table = msgspec.to_builtins(self)
        for key, value in stated.items():
            both_tables = isinstance(value, dict) and isinstance(table.get(key), dict)
            table[key] = table[key] | value if both_tables else value
        return self.from_table(table, source)

    def require_agreement(self, stated: Table, folder: Path) -> None:
        """Refuse whatever is `stated` and differs from these, the settings saved in the folder."""
        if "base" in stated["scenario"] and not self.is_based_on(stated["scenario"]):
            clashes = [f"its scenario is not {stated['scenario']['base']}"]
        else:
            saved, asked = _dotted(self), _dotted(self.changed(stated, str(folder)))
            clashes = [
                f"{key} is {saved[key]}, not {asked[key]}"
                for key in saved
                if saved[key] != asked[key]
            ]
        if clashes:
            raise InputError(
                f"{folder} holds a run with other settings: {'; '.join(clashes)}. "
                "To resume it, leave that out; to start afresh, give another --out"
            )


def settings_table(
    source: str | None, scenarios: Collection[str], overrides: dict[str, Any] | None = None
) -> Table:
    """What a scenario's name or a TOML file states. Overrides have dotted keys: `ppo.epochs`.

    The arguments are the user's own words, so code that they name may run. The file's may not.
    """
    if source is None:
        table: Table = {}
    elif source.lower() in scenarios:
        table = {"scenario": {"base": source.lower()}}
    elif Path(source).is_file():
        table = read_toml(Path(source), NEWEST_VERSION)
    elif re.fullmatch(r"[\w-]+|[\w.]+:[\w.]+", source):
        table = {"scenario": {"base": source}}
        plugins.allow(source)
    else:
        raise InputError(f"{source} is no file, nor one of the scenarios {', '.join(scenarios)}")
    for key, value in (overrides or {}).items():
        *path, name = key.lower().replace("-", "_").split(".")
        _inner_table(table, path, source or key)[name] = value
        if isinstance(value, str):
            plugins.allow(value)
    _inner_table(table, ["scenario"], source or "--set")
    return table


def _dotted(training: Training) -> dict[str, str]:
    """Each value as text, under its key or under `table.key`."""
    values: dict[str, Any] = {}
    for key, value in msgspec.to_builtins(training).items():
        if isinstance(value, dict):
            values |= {f"{key}.{name}": each for name, each in value.items()}
        else:
            values[key] = value
    return {key: msgspec.json.encode(value).decode() for key, value in values.items()}


def _inner_table(table: dict[str, Any], path: list[str], source: str) -> dict[str, Any]:
    for name in path:
        table = table.setdefault(name, {})
        if not isinstance(table, dict):
            raise InputError(f"{source}: {name} is not a table")
    return table
