"""A CSV log of ranges or travel times, to one target or several."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from seahelm.core.arrays import Array
from seahelm.core.errors import InputError
from seahelm.core.messages import MAX_DEPTH_M, MAX_RANGE_M, RunWarning
from seahelm.estimation.survey import MAX_TURNAROUND_S, SurveyPings
from seahelm.formats.column_map import ColumnMap
from seahelm.formats.columns import Columns, Spellings
from seahelm.formats.quantities import ANGLE_DEG, LENGTH_M, TIME_S, Quantity, spellings_of
from seahelm.formats.split_angles import ANGLE_SPELLINGS, read_positions
from seahelm.formats.survey import DEFAULT_TARGET, Survey, has_fix
from seahelm.models.acoustics import NOMINAL_SOUND_SPEED_MPS
from seahelm.models.ranging import RANGE_PER_TWO_WAY_TIME_MPS

MAX_TARGETS = 1_000

_TWO_WAY = Quantity(
    "two_way_time",
    ["two way travel time", "twtt", "twt", "round trip time", "round trip", "rtt"],
    TIME_S,
    bare=["two way time"],
)
_ONE_WAY = Quantity("one_way_time", ["one way travel time", "owtt"], TIME_S, bare=["one way time"])
_RANGE = Quantity("range", ["slant range"], LENGTH_M)
_MEASUREMENTS = (
    (_TWO_WAY, RANGE_PER_TWO_WAY_TIME_MPS),
    (_ONE_WAY, NOMINAL_SOUND_SPEED_MPS),
    (_RANGE, 1.0),
)
"""In order of preference: a travel time is the measurement, and a range is derived from it."""

_TRANSDUCER_DEPTH = Quantity("transducer_depth", ["vehicle depth", "auv depth"], LENGTH_M)
_DEPTH = Quantity("depth", [], LENGTH_M)
_TURNAROUND = Quantity("turnaround", ["turnaround time", "tat", "delay"], TIME_S)
_HEADING = Quantity("heading", ["hdg", "true heading", "gyro"], ANGLE_DEG)
_PITCH, _ROLL = Quantity("pitch", [], ANGLE_DEG), Quantity("roll", [], ANGLE_DEG)

SPELLINGS: Spellings = {
    **ANGLE_SPELLINGS,
    "time": ["timestamp", "date time", "time utc", "utc", "time s", "unix time", "date time utc"],
    "date": ["date utc"],
    "target": ["target id", "transponder", "transponder id", "beacon", "beacon id"],
    "drop_lat": ["drop latitude"],
    "drop_lon": ["drop longitude"],
    **spellings_of(_TWO_WAY, _ONE_WAY, _RANGE, _TRANSDUCER_DEPTH, _DEPTH, _TURNAROUND),
    **spellings_of(_HEADING, _PITCH, _ROLL),
}
_MAY_MATTER = re.compile(
    r"depth|dra(ft|ught)|delay|turn.?around|sound|offset|lever|hemi|head|"
    r"(?<![a-z])(tat|min|minutes|site|station|instrument|id)(?![a-z])"
)
_DAY_S = 86_400


def read_range_log(path: Path, lines: Sequence[str], columns: ColumnMap) -> list[Survey]:
    table = columns.table(path, lines, SPELLINGS, required=["lat", "lon"])
    assumed: list[str] = []
    pings = _pings(table, assumed)
    answered = pings.range_m > 0  # modems log a time-out as nothing, zero or a negative number
    fixed = has_fix(pings.lat, pings.lon) & ~np.isnan(pings.depth_m)
    pings = pings._replace(time_s=_times_s(table, answered & fixed, assumed))
    order = np.arange(len(table)) if pings.time_s is None else pings.time_s.argsort(kind="stable")
    turnaround_s = _TURNAROUND.read(table, 0, MAX_TURNAROUND_S)
    drop_points = _drop_points(table)
    ignored = [heading for heading in table.unread_headings if heading]
    unexplained_m = None if pings.depth_m.any() else _unexplained_depths_m(table)
    if unexplained_m is None:
        ignored += map(table.heading, _DEPTH.columns(table))
    if "date" in table and "time" not in table:
        ignored.append(table.heading("date"))

    def survey(target: str, rows: Array) -> Survey:
        usable = answered[rows] & fixed[rows]
        own = pings._replace(turnaround_s=turnaround_s).take(rows)
        drop_point = _filled(drop_points[rows])
        return Survey(
            target,
            own._replace(turnaround_s=_filled(own.turnaround_s)).take(usable),
            skipped=int(answered[rows].sum() - usable.sum()),
            drop_point=None if drop_point is None else (drop_point[0].real, drop_point[0].imag),
            unexplained_depth_m=None if unexplained_m is None else unexplained_m[rows[usable]],
            ignored=tuple(ignored),
            assumed=tuple(assumed),
            warnings=tuple(_ignored_warnings(ignored)),
        )

    return [survey(*each) for each in _rows_by_target(table, answered, order).items()]


def _pings(table: Columns, assumed: list[str]) -> SurveyPings:
    """Every row, answered or not."""
    range_m = _ranges_m(table, assumed)
    depth_m = _TRANSDUCER_DEPTH.read(table, -100, MAX_DEPTH_M)
    heading_deg = _angles_deg(table, _HEADING)
    return SurveyPings(
        *read_positions(table),
        depth_m=np.zeros(len(table)) if np.isnan(depth_m).all() else depth_m,
        range_m=range_m,
        heading_deg=None if np.isnan(heading_deg).all() else heading_deg,
        pitch_deg=_filled(_angles_deg(table, _PITCH)),
        roll_deg=_filled(_angles_deg(table, _ROLL)),
    )


def _angles_deg(table: Columns, quantity: Quantity) -> Array:
    """The fit can do without these, so a column that cannot be read is only ignored."""
    try:
        angle_deg = quantity.read(table, -np.inf, np.inf)
    except InputError:
        for name in quantity.columns(table):
            table.leave_unread(name)
        return np.full(len(table), np.nan)
    return np.where(abs(angle_deg) > 360, np.nan, angle_deg)  # 511 or 999 means no reading


def _rows_by_target(table: Columns, answered: Array, order: Array) -> dict[str, Array]:
    targets = table.labels("target") if "target" in table else []
    if not any(targets):
        targets = [DEFAULT_TARGET] * len(table)
    table.require("target", answered & np.array([not target for target in targets], dtype=bool))
    rows: dict[str, list[int]] = {target: [] for target in targets if target}
    if len(rows) > MAX_TARGETS:
        raise table.error(table.header_line, f"a file may hold at most {MAX_TARGETS:,} targets")
    for row in order.tolist():
        if targets[row]:
            rows[targets[row]].append(row)
    return {target: np.array(own) for target, own in rows.items()}


def _ranges_m(table: Columns, assumed: list[str]) -> Array:
    present = [name for quantity, _ in _MEASUREMENTS for name in quantity.columns(table)]
    if not present:
        raise table.error(
            table.header_line,
            "no column is named range_m, one_way_time_s or two_way_time_s; "
            "--columns can say which it is, as in two_way_time_ms=HEADING",
        )
    range_m = np.full(len(table), np.nan)
    for quantity, metres_each in _MEASUREMENTS:
        column_m = metres_each * quantity.read(table, -MAX_RANGE_M, MAX_RANGE_M / metres_each)
        range_m = np.where(np.isnan(range_m), column_m, range_m)
    if len(present) > 1:
        assumed.append(f"Each row's measurement is the first it has of {', '.join(present)}.")
    if _RANGE.columns(table):
        unit = "in metres, " * ("range_m" in present)
        assumed.append(f"Ranges are {unit}at {NOMINAL_SOUND_SPEED_MPS:g} m/s.")
    return range_m


def _unexplained_depths_m(table: Columns) -> Array:
    """Such a column may be anybody's, so a log is not refused over it."""
    try:
        depth_m = _filled(_DEPTH.read(table, -MAX_DEPTH_M, MAX_DEPTH_M))
    except InputError:
        return None
    return depth_m if depth_m is None or np.median(depth_m) >= 0 else -depth_m


def _drop_points(table: Columns) -> Array:
    """As latitude + i longitude."""
    if "drop_lat" not in table and "drop_lon" not in table:
        return np.full(len(table), np.nan)
    if "drop_lat" not in table or "drop_lon" not in table:
        raise table.error(table.header_line, "a drop point needs both drop_lat and drop_lon")
    return table.latitudes("drop_lat") + 1j * table.longitudes("drop_lon")


def _times_s(table: Columns, needed: Array, assumed: list[str]) -> Array:
    """The fit can do with the pings' order, so a log is not refused over its clock."""
    if "time" not in table:
        return None
    try:
        time_s = table.times_s("time", date="date" if "date" in table else None)
        table.require("time", needed & np.isnan(time_s))
    except InputError as error:
        assumed.append(f"Rows are in order of time, which could not be checked ({error}).")
        return None
    time_s = _filled(time_s)
    if time_s is not None and ":" in "".join(table.texts("time")) and time_s.max() <= _DAY_S:
        return np.unwrap(time_s, period=_DAY_S)  # times of day, which may pass midnight
    return time_s


def _filled(values: Array) -> Array:
    """A blank takes the value above it, or else the first. None if all are blank."""
    given = ~np.isnan(values)
    return values[given][np.maximum(given.cumsum() - 1, 0)] if given.any() else None


def _ignored_warnings(headings: Sequence[str]) -> Iterator[RunWarning]:
    if doubtful := [repr(each[:40]) for each in headings if _MAY_MATTER.search(each.lower())]:
        yield RunWarning(
            "column-ignored",
            f"These columns were ignored, and may matter: {', '.join(doubtful)}. To use one, say "
            "what it is and its unit, as in --columns turnaround_ms=HEADING or target=HEADING.",
        )
