"""The current and the wind: typed in, or read from NetCDF and resampled round home."""

from pathlib import Path

from seahelm.core.errors import InputError
from seahelm.core.messages import require_within
from seahelm.formats.currents.media import CURRENT, WIND, Medium
from seahelm.models.sea import Flow, Sea, Uniform
from seahelm.planning.settings import CollectSettings


def read_sea(
    settings: CollectSettings,
    earliest_s: float,
    radius_m: float,
    *,
    current: tuple[float, float] | None = None,
    currents: Path | None = None,
    wind: tuple[float, float] | None = None,
    winds: Path | None = None,
) -> tuple[Sea, list[str]]:
    """The sea within `radius_m` of home, from `earliest_s` to the mission's end, and notes on it.

    `current` and `wind` are metres a second towards the east and the north. If no wind is given,
    any that `currents` holds is used.
    """
    notes: list[str] = []

    def flow(
        medium: Medium, typed: tuple[float, float] | None, path: Path | None, spare: Path | None
    ) -> Flow:
        if typed and path:
            raise InputError(f"give --{medium.name} or --{medium.name}s, not both")
        if typed:
            for speed_mps in typed:
                require_within(medium.name, speed_mps, -medium.fastest_mps, medium.fastest_mps)
            return Uniform(complex(*typed))
        if not (source := path or spare):
            return Uniform()
        from seahelm.formats.currents.netcdf import read_flow  # xarray is a slow, optional import

        read = read_flow(source, medium, settings, earliest_s, radius_m, required=bool(path))
        found, remarks = read or (Uniform(), [])
        notes.extend(f"{source.name}: {remark}." for remark in remarks)
        return found

    water = flow(CURRENT, current, currents, None)
    return Sea(water, flow(WIND, wind, winds, currents if settings.windage else None)), notes
