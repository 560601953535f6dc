"""The sea roomba's boards as JSON, and its scenarios by name or from a TOML file."""

import json
from numbers import Real
from pathlib import Path
from typing import Any

import msgspec

from seahelm.core.errors import InputError
from seahelm.formats.toml import checked
from seahelm.gridworld.board import Board
from seahelm.gridworld.scenario import SCENARIOS, SPANS, GridScenario
from seahelm.learn.settings import settings_table

MAX_BYTES = 16 * 2**20
MAX_BOARDS = 10_000


def read_boards(path: Path, overrides: dict[str, Any] | None = None) -> list[Board]:
    """`overrides` replace fields on every board."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: a file of boards may be at most {MAX_BYTES // 2**20} MiB")
    try:
        document = json.loads(path.read_bytes(), object_pairs_hook=_respelled)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not JSON that holds boards: {error}") from None
    listed = document if isinstance(document, list) else [document]
    if not 1 <= len(listed) <= MAX_BOARDS:
        raise InputError(f"{path}: a file holds 1 to {MAX_BOARDS:,} boards, not {len(listed):,}")
    changes = _respelled(list((overrides or {}).items()))
    return [
        checked(each | changes if isinstance(each, dict) else each, Board, f"{path}: board {n}")
        for n, each in enumerate(listed, start=1)
    ]


def read_scenario(source: str, overrides: dict[str, Any]) -> GridScenario:
    """The boards alone, whichever agent is to play them."""
    return scenario_of(settings_table(source, SCENARIOS)["scenario"] | overrides, source)


def scenario_of(stated: dict[str, Any], source: str) -> GridScenario:
    """What is not stated comes from the `base`. One number will do for a span."""
    spans = {name: [stated[name]] * 2 for name in SPANS if isinstance(stated.get(name), Real)}
    fields = stated | spans
    base = str(fields.pop("base", "a")).lower()
    if base not in SCENARIOS:
        raise InputError(
            f"{source}: there is no scenario {base!r}; choose from {', '.join(SCENARIOS)}"
        )
    return checked(msgspec.to_builtins(SCENARIOS[base]) | fields, GridScenario, source)


def _respelled(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        name = key.strip().lower().replace("-", "_").replace(" ", "_")
        if name in table:
            raise ValueError(f"{key} is given twice")
        table[name] = value
    return table
