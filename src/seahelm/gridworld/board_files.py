"""The sea roomba's boards, as JSON: a list of them, or one."""

import json
from pathlib import Path
from typing import Any

from seahelm.core.errors import InputError
from seahelm.formats.toml import checked
from seahelm.gridworld.board import Board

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


def _respelled(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        name = key.strip().lower().replace("-", "_").replace(" ", "_")
        if name in table:
            raise ValueError(f"{key} is given twice")
        table[name] = value
    return table
