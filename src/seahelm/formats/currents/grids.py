"""The part of a variable's grid that lies round home: regular, curvilinear or projected."""

import re
from typing import NamedTuple

import numpy as np
from xarray import DataArray, Dataset

from seahelm.core.arrays import Array, Points
from seahelm.core.errors import InputError
from seahelm.core.geodesy import LocalFrame
from seahelm.formats.antimeridian import wrap_lon
from seahelm.formats.currents.components import attribute
from seahelm.formats.currents.gaps import REACH_CELLS

_MARGIN_CELLS = REACH_CELLS + 1
_SEARCH_NODES = 200  # along each axis, in the first look at a curvilinear grid
_COORDINATES = {
    "latitude": (r"(nav_|x)?lat(itude)?s?(_\w+)?", r"degrees?_?n(orth)?"),
    "longitude": (r"(nav_|x)?lon(g|gitude)?s?(_\w+)?", r"degrees?_?e(ast)?"),
}
_X_AXIS = re.compile(r"(x|xc|xi|i|nx|ni|rlon|easting|west_east)(_\w+)?", re.IGNORECASE)


class Crop(NamedTuple):
    """`indices` selects along the y axis and then the x axis, and `nodes_m` is [y, x]."""

    indices: dict[str, Array]
    nodes_m: Points


def find_crop(dataset: Dataset, variable: DataArray, frame: LocalFrame, radius_m: float) -> Crop:
    lat, lon = (_coordinate(dataset, variable, name) for name in _COORDINATES)
    rim = frame.from_point(radius_m * np.exp(2j * np.pi * np.arange(72) / 72))
    if lat is not None and lon is not None and lat.ndim == lon.ndim == 1 and lat.dims != lon.dims:
        indices, lats, lons = _regular(lat, lon, frame, *rim)
    elif lat is not None and lon is not None and lat.ndim == lon.ndim == 2:
        indices, lats, lons = _curvilinear(lat, lon, frame, radius_m)
    elif attribute(variable, "grid_mapping"):
        indices, lats, lons = _projected(dataset, variable, *rim)
    elif "lat_rho" in dataset.variables and "lon_rho" in dataset.variables:
        lat, lon = (staggered(dataset[name], variable) for name in ("lat_rho", "lon_rho"))
        indices, lats, lons = _curvilinear(lat, lon, frame, radius_m)
    else:
        raise InputError(
            f"{variable.name} is not on a grid with latitudes and longitudes, or a grid_mapping; "
            "an unstructured mesh must be put on a grid first"
        )
    if min(lats.shape) < 2:
        raise InputError(f"{variable.name} has a single row or column; save a wider area")
    return Crop(indices, _to_points(frame, lats, lons))


def _coordinate(dataset: Dataset, variable: DataArray, kind: str) -> DataArray | None:
    names, units = _COORDINATES[kind]
    found = [
        each
        for each in (dataset[name] for name in dataset.variables)
        if each.ndim and set(each.dims) <= set(variable.dims)
        if not attribute(each, "standard_name").startswith("grid_") or each.ndim == 2
        if attribute(each, "standard_name") == kind
        or re.fullmatch(units, attribute(each, "units"))
        or re.fullmatch(names, str(each.name).lower())
    ]
    listed = str(variable.encoding.get("coordinates", "")).split()
    return max(found, key=lambda each: each.name in listed, default=None)


def _regular(
    lat: DataArray, lon: DataArray, frame: LocalFrame, rim_lats: Array, rim_lons: Array
) -> tuple[dict[str, Array], Array, Array]:
    lons = np.unwrap(lon.values.astype(float), period=360)
    if np.ptp(lons) + 1.5 * np.abs(np.diff(lons)).max(initial=0) >= 360:
        lons = frame.lon + wrap_lon(lons - frame.lon)  # moves the seam to the far side of the earth
    home_lon = lons.mean() + wrap_lon(frame.lon - lons.mean())
    rows = _span(lat.values, rim_lats)
    columns = _span(lons.round(9), home_lon + wrap_lon(rim_lons - frame.lon))
    indices = {str(lat.dims[0]): rows, str(lon.dims[0]): columns}
    lats, lons = np.meshgrid(lat.values[rows], lons[columns], indexing="ij")
    return indices, lats, lons


def _curvilinear(
    lat: DataArray, lon: DataArray, frame: LocalFrame, radius_m: float
) -> tuple[dict[str, Array], Array, Array]:
    axes = sorted(map(str, lat.dims), key=lambda axis: _is_x(lat[axis]))
    strides = {axis: max(lat.sizes[axis] // _SEARCH_NODES, 1) for axis in axes}

    def read(selection: dict[str, Array]) -> list[Array]:
        return [each.isel(selection).transpose(*axes).values for each in (lat, lon)]

    sparse = {axis: slice(None, None, stride) for axis, stride in strides.items()}
    distance_m = np.abs(_to_points(frame, *read(sparse)))
    near = np.nonzero(distance_m <= max(radius_m, np.nanmin(distance_m)))
    indices = {}
    for (axis, stride), found in zip(strides.items(), near, strict=True):
        ends = stride * np.array([found.min() - 2, found.max() + 2])
        rising = lat[axis].values[0] <= lat[axis].values[-1]
        indices[axis] = _span(np.arange(lat.sizes[axis]), ends)[:: 1 if rising else -1]
    lats, lons = read(indices)
    return indices, lats, lons


def _projected(
    dataset: Dataset, variable: DataArray, rim_lats: Array, rim_lons: Array
) -> tuple[dict[str, Array], Array, Array]:
    import pyproj  # slow to import, and only these grids need it

    name = str(variable.attrs["grid_mapping"]).split(":")[0].strip()
    try:
        system = pyproj.CRS.from_cf(dataset[name].attrs)
    except (KeyError, pyproj.exceptions.CRSError) as error:
        raise InputError(f"the grid_mapping {name} cannot be used: {error}") from None
    project = pyproj.Transformer.from_crs("EPSG:4326", system, always_xy=True).transform
    axes = [variable[axis] for axis in variable.dims if axis in variable.coords]
    x = next((axis for axis in axes if _is_x(axis)), None)
    y = next((axis for axis in axes if _is_y(axis)), None)
    if x is None or y is None:
        raise InputError(f"{variable.name} has a grid_mapping, but no x and y coordinates")
    xs, ys = (
        axis.values * (1000.0 if attribute(axis, "units").startswith("k") else 1.0)
        for axis in (x, y)
    )
    rim_xs, rim_ys = project(rim_lons, rim_lats)
    rows, columns = _span(ys, rim_ys), _span(xs, rim_xs)
    node_xs, node_ys = np.meshgrid(xs[columns], ys[rows])
    lons, lats = project(node_xs, node_ys, direction="INVERSE")
    return {str(y.name): rows, str(x.name): columns}, lats, lons


def _is_x(axis: DataArray) -> bool:
    standard = attribute(axis, "standard_name") in ("projection_x_coordinate", "grid_longitude")
    return standard or attribute(axis, "axis") == "x" or bool(_X_AXIS.fullmatch(str(axis.name)))


def _is_y(axis: DataArray) -> bool:
    standard = attribute(axis, "standard_name") in ("projection_y_coordinate", "grid_latitude")
    named = str(axis.name).lower() in ("y", "yc", "rlat", "northing")
    return standard or named or attribute(axis, "axis") == "y"


def staggered(centres: DataArray, variable: DataArray) -> DataArray:
    """A ROMS coordinate or mask of the cells' centres, at the faces that `variable` is on."""
    values = np.unwrap(np.unwrap(centres.values, period=360), period=360, axis=0)
    if variable.shape[-2:] == (len(values) - 1, values.shape[1]):
        values = (values[1:] + values[:-1]) / 2
    elif variable.shape[-2:] == (len(values), values.shape[1] - 1):
        values = (values[:, 1:] + values[:, :-1]) / 2
    elif variable.shape[-2:] != values.shape:
        raise InputError(f"{variable.name} does not fit the grid of {centres.name}")
    return DataArray(values, name=centres.name, dims=variable.dims[-2:])


def _span(coordinates: Array, wanted: Array) -> Array:
    """Indices, in order of rising coordinate, that cover what is wanted with a margin."""
    rising, order = np.unique(coordinates, return_index=True)
    first, last = np.searchsorted(rising, [wanted.min(), wanted.max()])
    return order[max(first - _MARGIN_CELLS, 0) : last + _MARGIN_CELLS]


def _to_points(frame: LocalFrame, lats: Array, lons: Array) -> Points:
    points_m = frame.to_point(lats.astype(float).ravel(), lons.astype(float).ravel())
    return points_m.reshape(lats.shape)
