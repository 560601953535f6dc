"""One component round home, on the file's own grid: read, masked and filled."""

import math
from typing import NamedTuple

import numpy as np
from xarray import DataArray, Dataset

from seahelm.core.arrays import Array, Mask, Points
from seahelm.core.errors import InputError
from seahelm.core.geodesy import LocalFrame
from seahelm.formats.currents.components import surface_index
from seahelm.formats.currents.gaps import fill_in_space, fill_in_time, reach_m
from seahelm.formats.currents.grids import Crop, find_crop
from seahelm.formats.currents.media import CURRENT, Medium
from seahelm.formats.currents.mesh import locate
from seahelm.formats.currents.speeds import is_land, land_masks, speeds_mps, unit_mps
from seahelm.formats.currents.times import Records

MAX_VALUES = 20_000_000


class Field(NamedTuple):
    """`speeds_mps` is [time, y, x], and `cell_m` is the size along y and x of the cell at home."""

    nodes_m: Points
    cell_m: tuple[float, float]
    speeds_mps: Array
    notes: list[str]


def read_field(
    dataset: Dataset,
    variable: DataArray,
    medium: Medium,
    records: Records,
    frame: LocalFrame,
    radius_m: float,
) -> Field:
    crop = find_crop(dataset, variable, frame, radius_m)
    cell_m = _cell_at_home_m(crop.nodes_m, frame)
    if len(records.indices) * crop.nodes_m.size > MAX_VALUES:
        raise InputError(
            f"the mission needs more than {MAX_VALUES:,} values of {variable.name}; "
            "remove the oldest sightings, or thin the file"
        )
    given = _read(dataset, variable, medium, records, crop)
    bridged = fill_in_time(given, records.clock_s, records.bridge_s)[records.kept]
    filled = fill_in_space(bridged, cell_m)

    stages = [np.isfinite(each) for each in (given[records.kept], bridged, filled)]
    notes = _gap_notes(stages, np.abs(crop.nodes_m), cell_m, radius_m, medium)
    if unit_mps(variable) is None:
        notes.append(f"the {medium.name} has no units, and is taken to be in m/s")
    return Field(crop.nodes_m, cell_m, filled, notes)


def _cell_at_home_m(nodes_m: Points, frame: LocalFrame) -> tuple[float, float]:
    home = locate(nodes_m, np.zeros(1, complex))
    if not home.inside[0]:
        nearest_m = nodes_m.flat[np.nanargmin(np.abs(nodes_m))]
        lat, lon = frame.from_point(nearest_m)
        raise InputError(
            f"home, {frame.lat:g},{frame.lon:g}, is outside the grid, "
            f"which comes nearest at about {lat:.2f},{lon:.2f}"
        )
    return abs(home.y_edge_m[0]), abs(home.x_edge_m[0])


def _read(
    dataset: Dataset, variable: DataArray, medium: Medium, records: Records, crop: Crop
) -> Array:
    selection, repeats = dict(crop.indices), np.zeros_like(records.indices)
    if records.axis:
        selection[records.axis], repeats = np.unique(records.indices, return_inverse=True)
    for axis in set(map(str, variable.dims)) - set(selection):
        selection[axis] = surface_index(variable, axis, medium)

    def cut(whole: DataArray) -> DataArray:
        return whole.isel(selection, missing_dims="ignore")

    part = cut(variable)
    values = part.values.astype(np.float32)
    for mask in map(cut, land_masks(dataset, variable) if medium is CURRENT else []):
        values[mask.copy(data=is_land(mask)).broadcast_like(part).values] = np.nan
    speeds = speeds_mps(part.copy(data=values).transpose(..., *crop.indices), medium)
    return speeds.reshape(-1, *crop.nodes_m.shape)[repeats]


def _gap_notes(
    stages: list[Mask],
    distance_m: Array,
    cell_m: tuple[float, float],
    radius_m: float,
    medium: Medium,
) -> list[str]:
    """`stages` marks what is known: as given, after filling in time, and after filling in space."""
    near = distance_m <= radius_m + math.hypot(*cell_m)
    given, bridged, filled = (100 * known[:, near].mean() for known in stages)
    if given == 100:
        return []
    notes = [
        f"within {radius_m / 1000:,.1f} km of home, land included, the grid holds {given:.1f}% "
        f"of the {medium.name}; {bridged - given:.1f}% is filled from other times, "
        f"{filled - bridged:.1f}% from up to {reach_m(cell_m) / 1000:.3g} km away, "
        f"and {100 - filled:.1f}% stays unknown"
    ]
    nearest_m = np.where(stages[1] & np.isfinite(distance_m), distance_m, np.inf).min(axis=(1, 2))
    if (furthest_m := nearest_m[np.isfinite(nearest_m)].max(initial=0)) > max(cell_m):
        notes.append(
            f"the {medium.name} at home is an estimate: "
            f"the nearest data are up to {furthest_m / 1000:.3g} km away"
        )
    return notes
