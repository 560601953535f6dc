"""Columns whose heading names a quantity and then its unit, such as `Slant range (km)`."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array
from seahelm.formats.columns import Columns, Spellings

Units = Mapping[str, tuple[float, Sequence[str]]]
"""For each unit: its size, and its other spellings."""

LENGTH_M: Units = {
    "m": (1.0, ["metres", "meters", ""]),
    "km": (1000.0, []),
    "ft": (0.3048, ["feet"]),
    "yd": (0.9144, ["yards"]),
}
TIME_S: Units = {"s": (1.0, ["sec", "seconds"]), "ms": (1e-3, ["msec"]), "us": (1e-6, [])}
ANGLE_DEG: Units = {"deg": (1.0, ["degrees", "true", ""]), "rad": (180 / math.pi, [])}
SPEED_MPS: Units = {"mps": (1.0, ["m/s", ""])}


class Quantity(NamedTuple):
    """Its columns are named as `name_unit`. `bare` are headings that mean its first unit.

    Of two headings for one unit, the earlier in these lists is read.
    """

    name: str
    others: Sequence[str]
    units: Units
    bare: Sequence[str] = ()

    def spellings(self) -> Spellings:
        first = next(iter(self.units))
        return {
            f"{self.name}_{unit}": [
                *(f"{stem} {end}?" for stem in (self.name, *self.others) for end in (unit, *ends)),
                *(self.bare if unit == first else ()),
            ]
            for unit, (_, ends) in self.units.items()
        }

    def columns(self, table: Columns) -> list[str]:
        return [name for unit in self.units if (name := f"{self.name}_{unit}") in table]

    def read(self, table: Columns, lowest: float, highest: float) -> Array:
        """Each row's first value, in the unit of size 1. It is NaN where there is none."""
        values = np.full(len(table), np.nan)
        for name in self.columns(table):
            size, _ = self.units[unit := name.rpartition("_")[2]]
            column = size * table.numbers(name, lowest / size, highest / size, unit)
            values = np.where(np.isnan(values), column, values)
        return values


def spellings_of(*quantities: Quantity) -> Spellings:
    return {name: others for each in quantities for name, others in each.spellings().items()}
