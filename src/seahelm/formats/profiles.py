"""Platform profiles: TOML files that describe a vehicle, by the flags of either mission."""

from pathlib import Path
from typing import Any

from seahelm.core.errors import InputError
from seahelm.core.settings import ALIASES, VehicleSettings, flags_of
from seahelm.formats.flag_values import read_values
from seahelm.formats.toml import read_toml
from seahelm.guidance.collecting.settings import RunSettings
from seahelm.guidance.settings import TrackSettings

VERSION = 1
SHIPPED = Path(__file__).parents[1] / "profiles"


def read_profile(platform: str, kind: type[VehicleSettings] = TrackSettings) -> dict[str, Any]:
    """What a shipped profile or a file states for one kind of mission, and nothing else."""
    shipped = {path.stem: path for path in sorted(SHIPPED.glob("*.toml"))}
    path = shipped.get(platform.lower(), Path(platform))
    if not path.is_file():
        raise InputError(f"platform {platform!r} is no file, nor one of {', '.join(shipped)}")
    table = read_toml(path, VERSION)
    if unknown := sorted(
        table.keys() - {*flags_of(TrackSettings), *flags_of(RunSettings), *ALIASES, "version"}
    ):
        raise InputError(f"{path}: unknown field `{unknown[0]}`")
    # Each mission has its own pilots. Both have a greedy one, and that means tracking's.
    if (table.get("pilot") in ("planner", "sweep")) == (kind is TrackSettings):
        table.pop("pilot", None)
    try:
        return read_values(kind, table)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
