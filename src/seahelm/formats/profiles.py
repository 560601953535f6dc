"""Platform profiles: TOML files that hold flags of `seahelm track`."""

from pathlib import Path

from seahelm.core.errors import InputError
from seahelm.formats.toml import checked, read_toml
from seahelm.guidance.settings import TrackSettings

VERSION = 1
SHIPPED = Path(__file__).parents[1] / "profiles"


def read_profile(platform: str) -> TrackSettings:
    """The settings of a shipped profile, by name, or of a file."""
    shipped = {path.stem: path for path in sorted(SHIPPED.glob("*.toml"))}
    path = shipped.get(platform.lower(), Path(platform))
    if not path.is_file():
        raise InputError(f"platform {platform!r} is no file, nor one of {', '.join(shipped)}")
    table = read_toml(path, VERSION)
    if "battery_reserve" in table:
        table["reserve"] = table.pop("battery_reserve")
    if isinstance(table.get("target"), int):
        table["target"] = str(table["target"])
    return checked(table, TrackSettings, path)
