"""The page for `seahelm locate`: each target's fix, the track round it, and the residuals."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import plotly.graph_objects as go

from seahelm.core.arrays import Array, Points
from seahelm.core.geodesy import LocalFrame
from seahelm.estimation.survey import SurveyFix
from seahelm.formats.located import (
    Located,
    coded,
    left_out,
    position,
    position_and_depth,
    spread,
    towards,
)
from seahelm.report import look
from seahelm.report.page import Block, Fact, Facts, Note, Plot, Section, Table, write_page
from seahelm.report.thinning import evenly
from seahelm.report.wording import degrees_and_minutes, metres

MAX_PLOTTED_TARGETS = 40
_RESIDUAL_AXIS_IN_RMS = 8
_VISIBLE_SHARE_OF_RANGE = 0.05


def write_survey_report(results: Sequence[Located], path: Path, source: str) -> None:
    blocks: list[Block] = [_overview(results)] if len(results) > 1 else []
    for index, result in enumerate(results):
        plots = _plots(result) if index < MAX_PLOTTED_TARGETS else []
        blocks.append(Section(f"Target {result.name}, {result.file}", [*_words(result), *plots]))
    subtitle = "Positions are WGS 84. Accuracy is the semi-major axis of the 95% ellipse."
    write_page(path, "Transponder survey", blocks, subtitle, source=source)


def _overview(results: Sequence[Located]) -> Section:
    rows = [
        (
            Path(result.file).name,
            result.name,
            position(result.fix.place),
            metres(result.accuracy),
            metres(result.fix.place.depth_m),
            ", ".join(result.warning_codes),
        )
        for result in results
    ]
    columns = ("File", "Target", "Position", "Accuracy", "Depth", "Warnings")
    return Section("All targets", [Table(columns, rows)])


def _words(result: Located) -> Iterator[Block]:
    fix, drift = result.fix, result.drift
    yield from (Note(coded(warning), warning=True) for warning in fix.warnings)
    yield Facts(
        [
            Fact("Position", position(fix.place), degrees_and_minutes(*fix.place[:2])),
            Fact("Accuracy", metres(result.accuracy), "95%"),
            Fact("Depth", metres(fix.place.depth_m), spread(fix.depth_sd_m, "m")),
            Fact(
                "Sound speed",
                f"{fix.sound_speed_mps:,.1f} m/s",
                spread(fix.sound_speed_sd_mps, "m/s"),
            ),
            Fact("Pings used", f"{result.used:,}", left_out(result)),
            *([Fact("Drift", metres(drift["distance"]), towards(drift))] if drift else []),
        ]
    )
    if fix.alternative:
        yield Note(f"The other solution is {position_and_depth(fix.alternative)}.")
    if result.date:
        yield Note(f"The first ping was at {result.date}.")
    if result.ignored:
        yield Note(f"Columns ignored: {', '.join(result.ignored)}.")
    yield Note("Assumed: " + " ".join(result.assumed))


def _plots(result: Located) -> Iterator[Block]:
    fix = result.fix
    frame = LocalFrame(fix.place.lat, fix.place.lon)
    survey_map = look.map_figure(height_px=520)
    _add_pings(survey_map, frame.to_point(result.pings.lat, result.pings.lon), fix.accepted)
    if result.drift:
        drop_m = frame.to_point(result.drift["drop_lat"], result.drift["drop_lon"])
        look.add_marks(survey_map, "Drop point", [drop_m], symbol="circle-open", color=look.INK)
    yield Plot(_with_fix(survey_map, fix, frame), "Where each ping was made, from the fix.")
    if result.accuracy < _VISIBLE_SHARE_OF_RANGE * np.median(result.pings.range_m):
        close_up = _with_fix(look.map_figure(height_px=320), fix, frame)
        yield Plot(close_up, "The fix and its 95% ellipse, close up.")
    yield _residuals(fix)


def _with_fix(figure: go.Figure, fix: SurveyFix, frame: LocalFrame) -> go.Figure:
    look.add_ellipse(figure, fix.covariance_m2)
    solutions = [("Fix", fix.place, "star"), ("Other solution", fix.alternative, "star-open")]
    for name, place, symbol in solutions:
        points_m = [frame.to_point(place.lat, place.lon)] if place else []
        look.add_marks(figure, name, points_m, symbol=symbol, size=13, color=look.INK)
    return figure


def _residuals(fix: SurveyFix) -> Plot:
    """Outliers are pinned to the edge, or one of them would flatten all the rest."""
    edge_m = max(
        _RESIDUAL_AXIS_IN_RMS * fix.residual_rms_m, abs(fix.residual_m[fix.accepted]).max()
    )
    figure = look.figure("Answered ping", "Measured less fitted range (m)")
    points = np.arange(len(fix.accepted)) + 1 + 1j * fix.residual_m.clip(-edge_m, edge_m)
    _add_pings(figure, points, fix.accepted)
    return Plot(
        figure,
        f"Used pings fit to {metres(fix.residual_rms_m)} rms. "
        f"Any that miss by more than {metres(edge_m)} are drawn at that distance.",
    )


def _add_pings(figure: go.Figure, points: Points, accepted: Array) -> None:
    used, rejected = (each[evenly(each.size)] for each in (points[accepted], points[~accepted]))
    look.add_marks(figure, "Used", used, color=look.BLUE, size=5)
    look.add_marks(figure, "Rejected", rejected, color=look.RED, size=8, symbol="x")
