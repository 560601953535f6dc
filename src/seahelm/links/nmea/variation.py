"""Magnetic variation from the World Magnetic Model, for a boat whose instruments give none."""

from functools import lru_cache
from typing import NamedTuple

YEAR_S = 365.2425 * 86_400
EXTRAPOLATED_YEARS = 10.0
"""Past its years the model's drift still beats none, but not for ever."""


class ModelledVariation(NamedTuple):
    """`east_deg` is None near a magnetic pole, where a compass is of no use."""

    east_deg: float | None
    trouble: str | None


def modelled_variation(lat: float, lon: float, time_s: float) -> ModelledVariation:
    return _at(round(lat, 2), round(lon, 2), round(1970 + time_s / YEAR_S, 1))


@lru_cache(maxsize=16)
def _at(lat: float, lon: float, year: float) -> ModelledVariation:
    from pygeomag import GeoMag

    model = GeoMag()
    first, last = model.life_span
    # A computer with no clock of its own wakes in 1970.
    usable_year = min(max(year, first), last + EXTRAPOLATED_YEARS)
    field = model.calculate(lat, lon, 0, usable_year, allow_date_outside_lifespan=True)
    if field.in_blackout_zone:
        return ModelledVariation(None, None)
    expired = f"the model of magnetic variation ran out in {last:.0f}: upgrade pygeomag"
    return ModelledVariation(field.d, expired if year > last else None)
