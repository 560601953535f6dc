"""The parts of a run's page that are the same for every mission."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

import msgspec
import numpy as np
import shapely
from msgspec.structs import asdict

from seahelm.core.arrays import Mask
from seahelm.core.chart import Polygon
from seahelm.core.geodesy import LocalFrame, earth_centred
from seahelm.formats.antimeridian import cut_polygon, wrap_lon
from seahelm.report import look
from seahelm.report.animated_map import VehiclePath
from seahelm.report.page import Block, Fact, Note, Table
from seahelm.report.run._time_plot import TimePlot
from seahelm.report.tables import MAX_ROWS
from seahelm.report.thinning import MAX_POINTS, MAX_TRACK_POINTS, evenly
from seahelm.report.wording import Row, duration, instant
from seahelm.runtime.journal import Header, TrackHeader
from seahelm.runtime.reducer.history import Records, RunHistory, VehicleLog

MAX_QUOTED_CHARACTERS = 200

_LIMIT = {"color": look.RED, "width": 1, "dash": "dash"}


class MissionParts(NamedTuple):
    """What a mission adds to the page. `findings` are reasons to doubt or to act."""

    facts: list[Fact]
    findings: list[str]
    figures: dict[str, list[Block]]
    listings: dict[str, list[Block]]


def facts(history: RunHistory) -> Iterator[Fact]:
    tracks = (log.track.rows for log in history.logs.values())
    legs_m = np.vstack([np.diff(earth_centred(each.lat, each.lon), axis=0) for each in tracks])
    sailed_km = np.linalg.norm(legs_m, axis=1).sum() / 1000
    yield Fact("Duration", duration(history.run.elapsed_s), f"{sailed_km:,.2f} km sailed")
    if readings := [each for each in map(least_battery, history.logs.values()) if each is not None]:
        reserve = history.run.header.settings.reserve
        yield Fact("Least battery", f"{min(readings):.0%}", f"reserve {reserve:.0%}")


def least_battery(log: VehicleLog) -> float | None:
    battery = log.track.rows.battery
    return float(np.nanmin(battery)) if np.isfinite(battery).any() else None


def findings(history: RunHistory) -> Iterator[str]:
    run, chart = history.run, history.run.header.chart
    for name, log in history.logs.items():
        who, track, least = run.label(name), log.track.rows, least_battery(log)
        if least is not None and least < run.header.settings.reserve:
            yield f"{who} ran its battery down to {least:.1%}, which is into the reserve."
        astray = _inside(chart.keep_out, track) | ~_inside(chart.fence, track) & bool(chart.fence)
        if astray.any():
            yield (
                f"{who} was outside the fence or in a keep-out zone at {astray.sum():,} of its "
                f"{track.size:,} positions."
            )
    if run.refused:
        yield f"Events refused, and left out of everything shown here: {run.refused:,}."


def _inside(polygons: list[Polygon], track: Records) -> Mask:
    area = shapely.union_all([cut_polygon(polygon) for polygon in polygons])
    shapely.prepare(area)
    return np.asarray(shapely.intersects_xy(area, wrap_lon(track.lon), track.lat))


def paths(
    history: RunHistory, frame: LocalFrame, through_s: Sequence[float] = ()
) -> list[VehiclePath]:
    """However much they are thinned, they keep their places at the times `through_s`."""
    most, found = MAX_TRACK_POINTS // len(history.logs), []
    for name, log in history.logs.items():
        track = log.track.rows
        if thinned := track.size > most:
            through = np.searchsorted(track.elapsed_s, through_s).clip(max=track.size - 1)
            track = track[np.union1d(evenly(track.size, min(most, MAX_POINTS)), through)]
        if track.size:
            points_m = frame.to_point(track.lat, track.lon)
            found.append(VehiclePath(history.run.label(name), track.elapsed_s, points_m, thinned))
    return found


def battery(history: RunHistory) -> list[Block]:
    charge, spare = TimePlot(history, "Battery (%)"), TimePlot(history, "Spare time (min)")
    for (name, log), colour in zip(history.logs.items(), cycle(look.VEHICLES)):
        who, track = history.run.label(name), log.track.rows
        charge.add(who, track.elapsed_s, 100 * track.battery, mode="lines", line_color=colour)
        spare.add(who, track.elapsed_s, track.spare_s / 60, mode="lines", line_color=colour)
    charge.figure.update_yaxes(range=[0, 102])
    charge.figure.add_hline(100 * history.run.header.settings.reserve, line=_LIMIT)
    spare.figure.add_hline(0, line=_LIMIT)
    return [
        *charge.blocks("The dashed line is the reserve."),
        *spare.blocks("Battery beyond the way home and the reserve. At 0, a vehicle turns home."),
    ]


def states(history: RunHistory) -> list[Block]:
    """The last changes say why a run ended as it did, so a long list loses its middle."""
    half, rows = max(MAX_ROWS // (2 * len(history.logs)), 5), []
    lengths_s = defaultdict(list)
    for name, log in history.logs.items():
        who, shown = history.run.label(name), log.intervals
        if len(shown) > 2 * half:
            for each in shown:
                lengths_s[who, each.state].append(each.length_s)
            shown = shown[:half] + shown[-half:]
        for each in shown:
            when = duration(each.elapsed_s), instant(each.time_s)
            rows.append((who, *when, each.state, duration(each.length_s), each.reason or ""))
    listed: list[Block] = [Table(["", "From", "UTC", "State", "For", "Reason"], rows)]
    if not lengths_s:
        return listed if rows else []
    sums = [
        (*key, f"{len(each):,}", duration(sum(each)), duration(max(each)))
        for key, each in lengths_s.items()
    ]
    note = Note(f"Below are only the first and last {half} of those changes.")
    return [Table(["", "State", "Times", "In all", "Longest"], sums), note, *listed]


def refusals(history: RunHistory) -> list[Block]:
    rows = [
        ("the start" if after_s is None else instant(after_s), _quote(error), _quote(offered))
        for after_s, error, offered in history.refusals
    ]
    blocks: list[Block] = [Table(["After (UTC)", "Cause", "Event"], rows)] if rows else []
    if history.run.refused > len(rows):
        blocks.insert(0, Note(f"Below are the first {len(rows)} of {history.run.refused:,}."))
    return blocks


def _quote(said: object) -> str:
    text = said if isinstance(said, str) else msgspec.json.encode(said).decode()
    return text if len(text) <= MAX_QUOTED_CHARACTERS else text[:MAX_QUOTED_CHARACTERS] + "…"


def provenance(header: Header) -> Iterator[Row]:
    for kind, polygons in asdict(header.chart).items():
        yield f"{kind.capitalize().replace('_', '-')} polygons", str(len(polygons))
    if isinstance(header, TrackHeader):
        yield "Policy SHA-256", header.policy_sha256 or "none"
    yield "Sailed with", f"Seahelm {header.seahelm}"
