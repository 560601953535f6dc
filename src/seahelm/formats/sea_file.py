"""The current and wind that a mission was planned with, kept so that it can be replayed exactly."""

from pathlib import Path

import numpy as np
import shapely
from msgspec import Struct

from seahelm.core.arrays import Array
from seahelm.core.errors import InputError
from seahelm.formats.tensors import TensorFormat, encode_tensors, read_tensors
from seahelm.models.gridded import Gridded
from seahelm.models.sea import Flow, Sea, Uniform

FILE_NAME = "sea.safetensors"
FORMAT = TensorFormat("sea", version=2, max_bytes=512 * 2**20)
"""Version 2 may also give the outline of water that is still."""


class _Uniform(Struct, tag="uniform"):
    east_mps: float
    north_mps: float


class _Grid(Struct, tag="grid"):
    west_m: float
    south_m: float
    spacing_m: float


class _About(Struct):
    current: _Uniform | _Grid
    wind: _Uniform | _Grid


def encode_sea(sea: Sea) -> bytes:
    arrays: dict[str, Array] = {}
    about = _About(_stored("current", sea.current, arrays), _stored("wind", sea.wind, arrays))
    return encode_tensors(FORMAT, arrays, about)


def read_sea_file(path: Path) -> Sea:
    arrays, about = read_tensors(FORMAT, path, _About)
    try:
        return Sea(_flow("current", about.current, arrays), _flow("wind", about.wind, arrays))
    except (KeyError, ValueError, shapely.errors.GEOSException) as error:
        raise InputError(f"{path}: the sea is damaged ({error})") from None


def _stored(name: str, flow: Flow, arrays: dict[str, Array]) -> _Uniform | _Grid:
    if isinstance(flow, Uniform):
        return _Uniform(float(flow.velocity_mps.real), float(flow.velocity_mps.imag))
    if not isinstance(flow, Gridded):
        raise TypeError(f"a {type(flow).__name__} cannot be stored; sample it on a grid")
    arrays[f"{name}.clock_s"] = flow.clock_s
    arrays[f"{name}.velocity_mps"] = flow.velocity_mps.view(np.float32)  # east, north, east...
    if flow.still is not None:
        arrays[f"{name}.still_wkb"] = np.frombuffer(flow.still.wkb, np.uint8)
    return _Grid(float(flow.corner_m.real), float(flow.corner_m.imag), float(flow.spacing_m))


def _flow(name: str, about: _Uniform | _Grid, arrays: dict[str, Array]) -> Flow:
    if isinstance(about, _Uniform):
        return Uniform(complex(about.east_mps, about.north_mps))
    corner_m = complex(about.west_m, about.south_m)
    velocity_mps = arrays[f"{name}.velocity_mps"].view(np.complex64)
    wkb = arrays.get(f"{name}.still_wkb")
    still = None if wkb is None else shapely.from_wkb(wkb.tobytes())
    return Gridded(corner_m, about.spacing_m, arrays[f"{name}.clock_s"], velocity_mps, still)
