"""The sea roomba's scenarios, by name or from the `[scenario]` table of a TOML file."""

from numbers import Real
from pathlib import Path
from typing import Any

import msgspec

from seahelm.core.errors import InputError
from seahelm.formats.toml import checked, read_toml
from seahelm.gridworld.scenario import SCENARIOS, SPANS, GridScenario

VERSION = 1

_NAMES = ", ".join(SCENARIOS)


def read_scenario(scenario: str, overrides: dict[str, Any]) -> GridScenario:
    """The boards alone, whichever agent is to play them."""
    return scenario_of(settings_table(scenario)["scenario"] | overrides, scenario)


def settings_table(scenario: str) -> dict[str, Any]:
    if scenario.lower() in SCENARIOS:
        return {"scenario": {"base": scenario}}
    if not Path(scenario).is_file():
        raise InputError(f"{scenario} is no file, nor one of the scenarios {_NAMES}")
    table = read_toml(Path(scenario), VERSION)
    _require_table(table.setdefault("scenario", {}), scenario)
    return table


def scenario_of(stated: dict[str, Any], source: str) -> GridScenario:
    """What is not stated comes from the `base`. One number will do for a span."""
    _require_table(stated, source)
    fields = stated | {
        name: [stated[name]] * 2 for name in SPANS if isinstance(stated.get(name), Real)
    }
    base = str(fields.pop("base", "a")).lower()
    if base not in SCENARIOS:
        raise InputError(f"{source}: scenario.base must be one of {_NAMES}, not {base!r}")
    return checked(msgspec.to_builtins(SCENARIOS[base]) | fields, GridScenario, source)


def _require_table(stated: object, source: str) -> None:
    if not isinstance(stated, dict):
        raise InputError(f"{source}: scenario is not a table")
