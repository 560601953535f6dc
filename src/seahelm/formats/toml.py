"""Settings that people write by hand."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from seahelm.core.errors import InputError

Settings = TypeVar("Settings")

MAX_BYTES = 2**20


def read_toml(path: Path, newest: int) -> dict[str, Any]:
    """The file's tables, with keys in lower snake case however they were typed.

    `version` is among them, as a number, if the file states it.
    """
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: a settings file may be at most {MAX_BYTES // 2**20} MiB")
    try:
        table = _respelled(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None
    if not table:
        raise InputError(f"{path}: the file holds no settings")
    if (stated := str(table.get("version", 1))) not in map(str, range(1, newest + 1)):
        raise InputError(f"{path}: format version {stated}, but this Seahelm reads up to {newest}")
    return table | {"version": int(stated)} if "version" in table else table


def checked(table: dict[str, Any], kind: type[Settings], source: object) -> Settings:
    try:
        return msgspec.convert(table, kind, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{source}: {error}") from None


def _respelled(table: dict[str, Any]) -> dict[str, Any]:
    respelled: dict[str, Any] = {}
    for key, value in table.items():
        name = key.strip().lower().replace("-", "_").replace(" ", "_")
        if name in respelled:
            raise ValueError(f"{key} is given twice")
        respelled[name] = _respelled(value) if isinstance(value, dict) else value
    return respelled
