"""Which way a file's two components point, in the local frame."""

import math

import numpy as np
from xarray import DataArray, Dataset

from seahelm.core.arrays import Points
from seahelm.core.errors import InputError
from seahelm.core.geodesy import LocalFrame
from seahelm.formats.currents.components import Components, attribute
from seahelm.formats.currents.grids import Crop, find_crop
from seahelm.formats.currents.mesh import Places, grid_axes, locate

_ALIGNED_RAD = math.radians(1)


def directions(
    dataset: Dataset,
    components: Components,
    frame: LocalFrame,
    points_m: Points,
    places: Places,
    radius_m: float,
) -> tuple[Points, Points]:
    """A unit vector for each component at each point. `places` has them in the first's grid."""
    lat, lon = frame.from_point(points_m)
    east = np.exp(1j * np.angle(frame.to_point(lat, lon + 1e-4) - points_m))
    if components.along == "compass":
        return east, 1j * east
    x_axis, y_axis = grid_axes(places)
    if components.along is None:
        if (np.abs(np.angle(x_axis * east.conj())) > _ALIGNED_RAD).any():
            raise InputError(
                f"the grid is turned from north, and {components.first.name} does not say whether "
                "it points east or along the grid; give it a CF standard name"
            )
        return east, 1j * east
    if "angle" in dataset.variables and "xi_rho" in (angle := dataset["angle"]).dims:
        stated = east * _roms_turn(angle, find_crop(dataset, angle, frame, radius_m), points_m)
        x_axis = np.where(np.isfinite(stated), stated, x_axis)
        return x_axis, 1j * x_axis
    return x_axis, y_axis


def _roms_turn(angle: DataArray, crop: Crop, points_m: Points) -> Points:
    """ROMS states how far its x axis is turned from east, at the centres of its cells."""
    values = angle.isel(crop.indices).transpose(*crop.indices).values
    angle_rad = np.radians(values) if "deg" in attribute(angle, "units") else values
    return locate(crop.nodes_m, points_m).sample(np.exp(1j * angle_rad))
