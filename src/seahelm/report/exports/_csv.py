"""A row for each ping, which a spreadsheet opens and `seahelm locate` reads."""

import math
from collections.abc import Iterator

import numpy as np

from seahelm.formats.antimeridian import wrap_lon
from seahelm.formats.utc import utc
from seahelm.runtime.history import History

MARK = (
    "time,target,lat,lon,transducer_depth_m,range_m,"
    "kept,residual_m,estimate_lat,estimate_lon,estimate_accuracy_m,unused_range_m"
)
_FORMULA_STARTS = ("=", "+", "-", "@")


def text(history: History) -> Iterator[str]:
    pings = history.pings
    target = text_cell(history.header.settings.target)
    # A range that guidance gave no position has a column of its own, where no fit will use it.
    unused = np.isnan(pings.kept)
    columns_and_decimals = [
        (pings.lat, 9),
        (wrap_lon(pings.lon), 9),
        (pings.depth_m, 3),
        (np.where(unused, np.nan, pings.range_m), 4),
        (pings.kept, 0),
        (pings.residual_m, 4),
        (pings.estimate_lat, 9),
        (pings.estimate_lon, 9),
        (pings.accuracy_m, 4),
        (np.where(unused, pings.range_m, np.nan), 4),
    ]
    yield MARK + "\r\n"
    for row, time in enumerate(utc(pings.time_s)):
        numbers = (number_cell(column[row], decimals) for column, decimals in columns_and_decimals)
        yield ",".join([time, target, *numbers]) + "\r\n"


def number_cell(value: float, decimals: int) -> str:
    return "" if math.isnan(value) else f"{value:.{decimals}f}"


def text_cell(value: str) -> str:
    """Quoted as RFC 4180 says. A leading apostrophe stops a spreadsheet running it as a formula."""
    if value.lstrip().startswith(_FORMULA_STARTS):
        value = "'" + value
    return value if value.isalnum() else '"' + value.replace('"', '""') + '"'
