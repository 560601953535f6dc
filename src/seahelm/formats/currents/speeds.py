"""A component's stored numbers as metres a second, with NaN for all that are not measurements."""

import re
from collections.abc import Iterator

import numpy as np
from xarray import DataArray, Dataset

from seahelm.core.arrays import Array, Mask
from seahelm.core.errors import InputError
from seahelm.formats.currents.components import attribute, description
from seahelm.formats.currents.grids import staggered
from seahelm.formats.currents.media import Medium

_METRE = r"m(et(er|re)s?)?"
_A_SECOND = r"((/|per)s(ec(ond)?s?)?|s(ec(ond)?s?)?-1|ps)"
_UNITS_MPS = {
    rf"{_METRE}{_A_SECOND}": 1.0,
    rf"c(enti)?{_METRE}{_A_SECOND}": 0.01,
    rf"m(illi)?{_METRE}{_A_SECOND}": 0.001,
    rf"k(ilo)?{_METRE}((/|per)h(r|our)?|h(r|our)?-1)": 1 / 3.6,
    r"knots?|kts?|kn": 1852 / 3600,
    rf"(ft|feet|foot){_A_SECOND}": 0.3048,
}
_SMALLEST_MARKER = 99.0  # of the numbers that stand for "no value" undeclared: -99, 9999, 1e37...
_MASK_NAME = re.compile(r"(\w+_)?([tuv]|land|sea|landsea)?mask(_\w+)?|land|lsm")
_WATER = r"sea|water|ocean|wet"


def unit_mps(variable: DataArray) -> float | None:
    """None if the file does not say."""
    stated = attribute(variable, "units")
    bracketed = re.findall(r"[(\[](.*?)[)\]]", attribute(variable, "long_name"))
    for text in [stated] if stated else bracketed:
        for pattern, size_mps in _UNITS_MPS.items():
            if re.fullmatch(pattern, re.sub(r"[\s.*^_{}]", "", text)):
                return size_mps
    if stated:
        raise InputError(f"{variable.name} is in {stated!r}; use m/s, cm/s or knots")
    return None


def speeds_mps(crop: DataArray, medium: Medium) -> Array:
    values, unit = crop.values.astype(np.float32), unit_mps(crop)
    lowest, highest = _valid_range(crop)
    values[(values < lowest) | (values > highest) | np.isinf(values)] = np.nan
    limit_mps = medium.fastest_mps if unit else medium.usual_mps
    wild = np.abs(values) * (unit or 1) > limit_mps
    markers = np.abs(np.unique(values[wild]))
    if len(markers) > 2 or (markers < _SMALLEST_MARKER).any():
        raise InputError(
            f"{crop.name} reaches {markers.max() * (unit or 1):.3g} m/s, too fast for a "
            f"{medium.name}; {'check its units' if unit else 'give it a units attribute'}"
        )
    return np.where(wild, np.nan, values) * (unit or 1)


def _valid_range(variable: DataArray) -> tuple[float, float]:
    """xarray leaves this to its caller. A packed variable states its range in packed numbers."""
    attributes, packing = variable.attrs, variable.encoding
    stored = np.dtype(packing.get("dtype", float))
    # NetCDF fills unwritten integers with the second lowest, whether or not the file says so.
    floor = np.iinfo(stored).min + 2 if stored.kind == "i" else -np.inf
    ends = attributes.get("valid_min", floor), attributes.get("valid_max", np.inf)

    def unpacked(limit: Array, slack: float) -> float:
        if stored.kind in "iu" and np.asarray(limit).dtype.kind in "iu":
            scale, offset = packing.get("scale_factor", 1), packing.get("add_offset", 0)
            return float((int(limit) + slack) * scale + offset)
        return float(limit)

    lowest, highest = attributes.get("valid_range", ends)
    return unpacked(lowest, -0.5), unpacked(highest, 0.5)


def land_masks(dataset: Dataset, variable: DataArray) -> Iterator[DataArray]:
    """Those on the variable's own grid."""
    for name in map(str, dataset.variables):
        mask = dataset[name]
        named = _MASK_NAME.fullmatch(name.lower()) and "ice" not in description(mask)
        marked = attribute(mask, "standard_name") in ("land_binary_mask", "sea_binary_mask")
        if (named or marked) and mask.ndim >= 2 and set(mask.dims) <= set(variable.dims):
            yield mask
    if "mask_rho" in dataset.variables and variable.dims[-1] in ("xi_u", "xi_v", "xi_rho"):
        yield staggered(dataset["mask_rho"], variable)  # a face is wet only between two wet cells


def is_land(mask: DataArray) -> Mask:
    """Some files mark the water with 1, and others the land."""
    values = mask.values
    meanings = attribute(mask, "flag_meanings").split()
    flags = np.ravel(mask.attrs.get("flag_values", []))
    if meanings and len(meanings) == len(flags):
        return np.isin(values, flags[[bool(re.search("land|dry", each)) for each in meanings]])
    words = " ".join(attribute(mask, name) for name in ("long_name", "comment", "description"))
    one = re.search(rf"\b1\W+(?:is |for )?(land|{_WATER})", words)
    reverse = re.search(rf"(land|{_WATER})\s*[=:(]\s*1\b(?!\s*[=:])", words)
    stated = attribute(mask, "standard_name").partition("_binary_mask")
    meaning = (
        attribute(mask, "option_1")
        or (stated[1] and stated[0])
        or ((found := reverse or one) and found[1])
        or ("land" if re.fullmatch(r"land_?(mask)?|lsm", str(mask.name).lower()) else "water")
    )
    return values > 0.5 if meaning == "land" else ~(values > 0.5)
