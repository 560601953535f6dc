"""A current or a wind from a NetCDF file, resampled to a square grid in the local frame."""

import math
import warnings
from pathlib import Path

import numpy as np
import xarray
from xarray import Dataset

from seahelm.core.arrays import Points
from seahelm.core.errors import InputError
from seahelm.formats.currents.components import Components, find_components
from seahelm.formats.currents.directions import directions
from seahelm.formats.currents.field import MAX_VALUES, Field, read_field
from seahelm.formats.currents.media import Medium
from seahelm.formats.currents.mesh import locate
from seahelm.formats.currents.times import find_records, instant, usable_s
from seahelm.models.gridded import Gridded
from seahelm.planning.settings import CollectSettings

# Nodes to a cell of the file's: the most, and the fewest that are given up to keep the usual size.
_FINEST, _COARSEST = 16, 2
_USUAL_VALUES = 600_000
_MAX_RADIUS_M = 2_000_000.0


def read_flow(
    path: Path,
    medium: Medium,
    settings: CollectSettings,
    earliest_s: float,
    radius_m: float,
    *,
    required: bool,
) -> tuple[Gridded, list[str]] | None:
    """The flow and notes on it, or None if the file holds none and it is not required."""
    try:
        with _open(path) as dataset:
            if components := find_components(dataset, medium):
                radius_m = min(radius_m, _MAX_RADIUS_M)
                return _flow(dataset, components, medium, settings, min(earliest_s, 0), radius_m)
            if not required:
                return None
            raise InputError(
                f"no {medium.name} among {', '.join(map(str, dataset.data_vars))[:200]}; "
                "its two components need CF standard names"
            )
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (OSError, RuntimeError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read as NetCDF: {cause}") from None


def _open(path: Path) -> Dataset:
    with path.open("rb") as file:
        classic = file.read(3) == b"CDF"
    with warnings.catch_warnings(action="ignore", category=xarray.SerializationWarning):
        dataset = xarray.open_dataset(
            path, engine="netcdf4", decode_times=False, decode_timedelta=False, cache=False
        )
    # The library reads zeros past the end of a classic file, and they would pass for still water.
    variables = dataset.variables.values()
    needed = sum(each.size * np.dtype(each.encoding["dtype"]).itemsize for each in variables)
    if classic and needed > path.stat().st_size:
        dataset.close()
        raise InputError("the file is cut short; download it again")
    return dataset


def _flow(
    dataset: Dataset,
    components: Components,
    medium: Medium,
    settings: CollectSettings,
    earliest_s: float,
    radius_m: float,
) -> tuple[Gridded, list[str]]:
    frame = settings.frame()
    records = find_records(dataset, components.first, settings, earliest_s)
    first, second = (
        read_field(dataset, variable, medium, records, frame, radius_m)
        for variable in (components.first, components.second)
    )
    nodes_m, spacing_m = _square_grid(first, radius_m)
    points_m = nodes_m.ravel()
    places = locate(first.nodes_m, points_m)
    staggered = not np.array_equal(first.nodes_m, second.nodes_m)
    second_places = locate(second.nodes_m, points_m) if staggered else places
    x_axis, y_axis = directions(dataset, components, frame, points_m, places, radius_m)
    velocity_mps = x_axis.astype(np.complex64) * places.sample(first.speeds_mps)
    velocity_mps += y_axis.astype(np.complex64) * second_places.sample(second.speeds_mps)

    velocity_mps = _sharpened(velocity_mps.reshape(-1, *nodes_m.shape))

    # An unknown record stands in each stretch of time that is too long to bridge.
    clock_s = records.clock_s[records.kept]
    breaks = np.flatnonzero(np.diff(clock_s) > records.bridge_s) + 1
    clock_s = np.insert(clock_s, breaks, (clock_s[breaks - 1] + clock_s[breaks]) / 2)
    velocity_mps = np.insert(velocity_mps, breaks, np.nan, axis=0)
    flow = Gridded(complex(nodes_m[0, 0]), spacing_m, clock_s, velocity_mps)
    _require_data_at_home(flow, medium, settings)

    notes = [
        f"the {medium.name} is {components.first.name} and {components.second.name}, in cells of "
        f"{min(first.cell_m):,.0f} m, up to {np.diff(clock_s).max() / 3600:.3g} h apart in time",
        *records.notes,
        *first.notes,
    ]
    if len(breaks):
        notes.append(f"records are missing round {instant(settings.start + clock_s[breaks[0]])}")
    if spacing_m > min(first.cell_m):
        notes.append(f"to fit in memory, the {medium.name} is sampled every {spacing_m:,.0f} m")
    return flow, notes


def _square_grid(field: Field, radius_m: float) -> tuple[Points, float]:
    """Nodes [north, east] and their spacing, as far as the radius or the file's grid reaches."""
    cell_m, nodes_m = min(field.cell_m), field.nodes_m[np.isfinite(field.nodes_m)]
    spans_m = [
        np.clip(
            [each.min() - max(field.cell_m), each.max() + max(field.cell_m)], -radius_m, radius_m
        )
        for each in (nodes_m.real, nodes_m.imag)
    ]
    volume = len(field.speeds_mps) * np.ptp(spans_m, axis=1).prod()
    usual_m = np.clip(math.sqrt(volume / _USUAL_VALUES), cell_m / _FINEST, cell_m / _COARSEST)
    spacing_m = max(float(usual_m), math.sqrt(volume / MAX_VALUES))
    east_m, north_m = (
        spacing_m * np.arange(low_m // spacing_m - 1, high_m // spacing_m + 2)
        for low_m, high_m in spans_m
    )
    return east_m + 1j * north_m[:, None], spacing_m


def _sharpened(velocity_mps: Points) -> Points:
    """Chords cut a curve's corners by a twelfth of its second difference, on average.

    That bias would add up along a track, so the nodes are moved the other way.
    """
    for values in (velocity_mps, velocity_mps.swapaxes(1, 2)):
        bias_mps = np.diff(values, 2) / 12
        values[..., 1:-1] -= np.where(np.isnan(bias_mps), 0, bias_mps)
    return velocity_mps


def _require_data_at_home(flow: Gridded, medium: Medium, settings: CollectSettings) -> None:
    clock_s = np.clip(flow.clock_s, 0, usable_s(settings) - 1e-3)
    if (unknown := np.isnan(flow.at(0j, clock_s))).any():
        raise InputError(
            f"no {medium.name} is known at home at "
            f"{instant(settings.start + clock_s[unknown.argmax()])}, and the gap is too large to "
            f"fill; give another file or --start, or type a --{medium.name}"
        )
