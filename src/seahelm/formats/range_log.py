"""A CSV log of ranges or travel times, to one target or several."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from seahelm.core.arrays import Array
from seahelm.core.errors import InputError
from seahelm.core.messages import MAX_DEPTH_M, MAX_RANGE_M
from seahelm.estimation.survey import SurveyPings
from seahelm.formats.columns import Spellings
from seahelm.formats.survey import DEFAULT_TARGET, RANGE_PER_TWO_WAY_TIME_MPS, Survey
from seahelm.formats.table import POSITION_SPELLINGS, CsvTable
from seahelm.models.acoustics import NOMINAL_SOUND_SPEED_MPS

MAX_TARGETS = 1_000

_SPELLINGS: Spellings = {
    **POSITION_SPELLINGS,
    "time": ["timestamp", "date time", "time utc", "utc", "time s", "unix time", "date time utc"],
    "target": ["target id", "transponder", "transponder id", "beacon", "beacon id"],
    "transducer_depth_m": ["transducer depth", "vehicle depth m", "vehicle depth"],
    "range_m": ["range", "slant range", "slant range m", "range metres", "range meters"],
    "one_way_time_s": ["one way time", "one way travel time s", "owtt s"],
    "two_way_time_s": ["two way time", "two way travel time s", "twtt s", "twt s"],
    "one_way_time_ms": ["one way travel time ms", "owtt ms"],
    "two_way_time_ms": ["two way travel time ms", "twtt ms", "twt ms"],
}
_METRES_PER_UNIT = {
    "two_way_time_s": RANGE_PER_TWO_WAY_TIME_MPS,
    "two_way_time_ms": RANGE_PER_TWO_WAY_TIME_MPS / 1000,
    "one_way_time_s": NOMINAL_SOUND_SPEED_MPS,
    "one_way_time_ms": NOMINAL_SOUND_SPEED_MPS / 1000,
    "range_m": 1.0,
}
"""In order of preference: a travel time is the measurement, and a range is derived from it."""


def read_range_log(path: Path, lines: Sequence[str]) -> list[Survey]:
    table = CsvTable(path, lines, _SPELLINGS, required=["lat", "lon"])
    assumed: list[str] = []
    range_m = _ranges_m(table, assumed)
    answered = range_m > 0  # modems log a time-out as nothing, zero or a negative number
    pings = SurveyPings(table.latitudes(), table.longitudes(), _depths_m(table, assumed), range_m)
    for name, values in zip(["lat", "lon", "transducer_depth_m"], pings, strict=False):
        table.require(name, answered & np.isnan(values))

    targets = table.labels("target") if "target" in table else []
    if not any(targets):
        targets = [DEFAULT_TARGET] * len(table)
    table.require("target", answered & np.array([not target for target in targets], dtype=bool))
    rows: dict[str, list[int]] = {target: [] for target in targets if target}
    if len(rows) > MAX_TARGETS:
        raise table.error(table.header_line, f"a file may hold at most {MAX_TARGETS:,} targets")
    order = _time_order(table, assumed)
    for row in order[answered[order]].tolist():
        rows[targets[row]].append(row)
    return [
        Survey(target, SurveyPings(*(column[own] for column in pings)), assumed=tuple(assumed))
        for target, own in rows.items()
    ]


def _ranges_m(table: CsvTable, assumed: list[str]) -> Array:
    present = [name for name in _METRES_PER_UNIT if name in table]
    if not present:
        cause = "no column is named range_m, one_way_time_s or two_way_time_s"
        raise table.error(table.header_line, cause)
    range_m = np.full(len(table), np.nan)
    for name in present:
        limit = MAX_RANGE_M / _METRES_PER_UNIT[name]
        column_m = table.numbers(name, -MAX_RANGE_M, limit) * _METRES_PER_UNIT[name]
        range_m = np.where(np.isnan(range_m), column_m, range_m)
    if len(present) > 1:
        assumed.append(f"Each row's measurement is the first it has of {', '.join(present)}.")
    if "range_m" in present:
        assumed.append(f"Ranges are in metres, at {NOMINAL_SOUND_SPEED_MPS:g} m/s.")
    return range_m


def _depths_m(table: CsvTable, assumed: list[str]) -> Array:
    if "transducer_depth_m" in table:
        depth_m = table.numbers("transducer_depth_m", -100, MAX_DEPTH_M)
        if not np.isnan(depth_m).all():
            return depth_m
    assumed.append("The transducer is at the surface: there is no transducer_depth_m.")
    return np.zeros(len(table))


def _time_order(table: CsvTable, assumed: list[str]) -> Array:
    """The fit needs only the pings' order, so a log is not refused over its clock."""
    if "time" in table:
        try:
            time_s = table.times_s("time")
        except InputError as error:
            assumed.append(f"Rows are in order of time, which could not be checked ({error}).")
        else:
            if not np.isnan(time_s).any():
                return np.argsort(time_s, kind="stable")
    return np.arange(len(table))
