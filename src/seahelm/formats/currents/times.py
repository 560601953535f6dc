"""Which of a file's records a mission needs."""

import warnings
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import cftime
import numpy as np
from xarray import DataArray, Dataset

from seahelm.core.arrays import Array
from seahelm.core.errors import InputError
from seahelm.formats.currents.components import attribute
from seahelm.planning.settings import CollectSettings

LONGEST_GAP_S = 6 * 3_600.0
_SNAPSHOT_LIFE_S = 24 * 3_600.0
_OVERRUN = 1.25  # a battery may outlast its rating, so later records are kept if there are any
_UNIX = "seconds since 1970-01-01"
_REAL_CALENDARS = ("standard", "gregorian", "proleptic_gregorian")


class Records(NamedTuple):
    """The records at `indices` along `axis` hold at `clock_s`; one that is held steady repeats.

    `kept` leaves out those that are read only to fill gaps. Values may be interpolated between
    records that are up to `bridge_s` apart.
    """

    axis: str | None
    indices: Array
    clock_s: Array
    kept: slice
    bridge_s: float
    notes: list[str]


def find_records(
    dataset: Dataset, variable: DataArray, settings: CollectSettings, earliest_s: float
) -> Records:
    until_s = _OVERRUN * settings.mission_s
    time = _time_variable(dataset, variable)
    axis = str(time.dims[0]) if time is not None and time.ndim else None

    def steady(note: str) -> Records:
        ends_s = np.array([earliest_s, until_s])
        return Records(axis, np.zeros(2, int), ends_s, slice(None), np.inf, [note])

    if time is None:
        if timelike := [each for each in variable.dims if "time" in str(each).lower()]:
            raise InputError(f"{timelike[0]} needs units such as 'hours since 2024-01-01'")
        return steady(f"{variable.name} has no time, and is taken as steady")
    clock_s, indices = np.unique(_unix_s(time) - settings.start, return_index=True)
    clock_s, indices = clock_s[np.isfinite(clock_s)], indices[np.isfinite(clock_s)]
    if not len(clock_s):
        raise InputError(f"{time.name} holds no times")
    first, last = (instant(settings.start + each_s) for each_s in clock_s[[0, -1]])
    if len(clock_s) == 1 and abs(clock_s[0]) <= _SNAPSHOT_LIFE_S:
        return steady(f"{variable.name} has one record, of {first}, which is taken as steady")
    _require_cover(clock_s, settings, earliest_s, f"the data run from {first} to {last}")

    bridge_s, notes = max(LONGEST_GAP_S, 1.5 * float(np.median(np.diff(clock_s)))), []
    if clock_s[-1] < settings.mission_s:
        notes.append(f"the data end at {last}, within the reserve; the last record is held")
        held_s = np.arange(settings.mission_s, clock_s[-1], -LONGEST_GAP_S)[::-1]
        clock_s = np.append(clock_s, held_s)
        indices = np.pad(indices, (0, len(held_s)), "edge")
    kept = _bracket(clock_s, earliest_s, until_s)
    read = _bracket(clock_s, clock_s[kept][0] - LONGEST_GAP_S, clock_s[kept][-1] + LONGEST_GAP_S)
    kept = slice(kept.start - read.start, kept.stop - read.start)
    return Records(axis, indices[read], clock_s[read], kept, bridge_s, notes)


def usable_s(settings: CollectSettings) -> float:
    """When the last trip must be in."""
    return settings.mission_s - settings.endurance * settings.reserve


def instant(unix_s: float) -> str:
    try:
        return f"{datetime(1970, 1, 1) + timedelta(seconds=unix_s):%Y-%m-%dT%H:%M}Z"
    except OverflowError:
        return f"Unix time {unix_s:g}"


def _require_cover(clock_s: Array, settings: CollectSettings, earliest_s: float, span: str) -> None:
    if clock_s[0] > 0 or clock_s[-1] < usable_s(settings):
        start, end = instant(settings.start), instant(settings.start + usable_s(settings))
        raise InputError(f"{span}, and the mission from {start} to {end}; check --start")
    if clock_s[0] > earliest_s:
        seen = instant(settings.start + earliest_s)
        raise InputError(f"{span}, so a sighting of {seen} is too old to drift; remove it")


def _bracket(clock_s: Array, from_s: float, until_s: float) -> slice:
    first = max(int(np.searchsorted(clock_s, from_s, "right")) - 1, 0)
    return slice(first, min(int(np.searchsorted(clock_s, until_s)) + 1, len(clock_s)))


def _time_variable(dataset: Dataset, variable: DataArray) -> DataArray | None:
    """The time at which the values hold, rather than the time at which a forecast was made."""
    times = [
        each
        for each in (dataset[name] for name in dataset.variables)
        if " since " in attribute(each, "units")
        and each.ndim <= 1
        and set(each.dims) <= set(variable.dims)
    ]

    def merit(time: DataArray) -> tuple[int, bool, bool, bool]:
        kind = attribute(time, "standard_name")
        return time.size, kind == "time", "reference" not in kind, time.name in time.dims

    return max(times, key=merit, default=None)


def _unix_s(time: DataArray) -> Array:
    """A date in a model's calendar is taken for the real date of that name, or NaN if none is."""
    values, units = np.ravel(time.values).astype(float), str(time.attrs["units"])
    calendar = attribute(time, "calendar") or "standard"
    calendar = calendar.replace("gregorian_proleptic", "proleptic_gregorian")  # as ROMS spells it
    try:
        with warnings.catch_warnings(action="ignore", category=cftime.CFWarning):
            if calendar not in _REAL_CALENDARS:
                return np.array(
                    [_real_s(each) for each in cftime.num2date(values, units, calendar)]
                )
            ends = cftime.num2date([0, 1], units, calendar)
            epoch_s, next_s = cftime.date2num(ends, _UNIX, calendar)
    except (ValueError, OverflowError) as error:
        raise InputError(f"{time.name}, in {units!r}, cannot be read as dates: {error}") from None
    return np.round(epoch_s + values * (next_s - epoch_s))


def _real_s(date: cftime.datetime) -> float:
    try:
        return datetime.fromisoformat(date.isoformat()).replace(tzinfo=UTC).timestamp()
    except (ValueError, AttributeError):
        return np.nan
