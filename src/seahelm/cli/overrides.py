"""Flags that the training commands share. `--set KEY=VALUE` spells its values as in TOML."""

import tomllib
from typing import Annotated, Any, TypeAlias

from cyclopts import Parameter, validators

from seahelm.core.errors import InputError

Assignments: TypeAlias = Annotated[list[str] | None, Parameter(name="--set")]
Plugins: TypeAlias = Annotated[
    tuple[str, ...],
    Parameter(help="module:name of code that a file names and that may run. May be repeated."),
]
Seed: TypeAlias = Annotated[int, Parameter(validator=validators.Number(gte=0, lt=2**32))]


def alternatives(assignments: list[str] | None) -> dict[str, list[Any]]:
    """Each key's values, which commas separate: `algorithm=sac,td3`, `ppo.actor_units=[32,32]`."""
    table: dict[str, list[Any]] = {}
    for assignment in assignments or []:
        key, _, text = (part.strip() for part in assignment.partition("="))
        if not (key and text):
            raise InputError(f"--set {assignment}: write KEY=VALUE")
        if key in table:
            raise InputError(f"--set {key} is given twice")
        try:
            table[key] = tomllib.loads(f"values = [{text}]")["values"]
        except tomllib.TOMLDecodeError:  # bare words, which TOML would want quoted
            table[key] = [word.strip() for word in text.split(",")]
    return table


def overrides(assignments: list[str] | None, **flags: object) -> dict[str, Any]:
    """One value for each key, and then the flags that were given."""
    table = {}
    for key, values in alternatives(assignments).items():
        if len(values) != 1:
            raise InputError(f"--set {key} takes one value here; `seahelm sweep` tries several")
        table[key] = values[0]
    return table | {name: value for name, value in flags.items() if value is not None}
