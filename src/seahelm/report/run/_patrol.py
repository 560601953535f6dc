"""A patrol's part of the page: where litter was found, where it comes from, and each day's haul."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta

import numpy as np

from seahelm.core.messages import LitterSource, RunWarning
from seahelm.core.shapes import vertices
from seahelm.core.water import project
from seahelm.report import colours, look
from seahelm.report.chart import draw_chart
from seahelm.report.debris_wording import MEANINGS
from seahelm.report.page import Block, Fact, Note, Plot, Summary, Table
from seahelm.report.run import _vehicles
from seahelm.report.thinning import MAX_TRACK_POINTS, evenly
from seahelm.report.wording import degrees_and_minutes, duration
from seahelm.runtime.reducer.debris import TAKEN, DebrisLayer, PieceRecord, worth
from seahelm.runtime.reducer.history import RunHistory

LEAST_FINDS, LEAST_SHARE = 5.0, 0.25
"""A source is named once it explains this many pieces, and sheds this share of the busiest's."""

_TRACK_S = 6 * 3_600.0
_MOST_DOTS, _MOST_DATES = 10_000, 8


def parts(history: RunHistory, layer: DebrisLayer) -> _vehicles.MissionParts:
    taken, sources, days = layer.taken(), _believed(layer.sources), history.run.elapsed_s / 86_400
    facts = [
        Fact("Pieces", f"{len(taken):,}", f"of {_sighted(layer):,} sighted"),
        Fact(
            "A day", f"{len(taken) / days:,.0f}" if days > 0.2 else "too soon", "pieces collected"
        ),
        Fact("Sources", str(len(sources)), "that stand out"),
    ]
    figures = {
        "Where litter was found": _map(history, layer, sources),
        "Where it seems to come from": _sources(layer, sources),
        "Each day's haul": _hauls(history, layer),
    }
    summary = _summary(history, layer, sources)
    listings = {"Seen and left": _left(layer)}
    return _vehicles.MissionParts(facts, list(_findings(history)), figures, listings, summary)


def _sighted(layer: DebrisLayer) -> int:
    """A piece that was looked for in vain was a false sighting, or is seen again as a new one."""
    return len(layer.pieces) - layer.fates()["not found"]


def _believed(sources: list[LitterSource]) -> list[LitterSource]:
    busiest = max((each.per_day for each in sources), default=0.0)
    return [s for s in sources if s.found >= LEAST_FINDS and s.per_day >= LEAST_SHARE * busiest]


def _summary(history: RunHistory, layer: DebrisLayer, sources: list[LitterSource]) -> Summary:
    result = (
        f"The patrol collected {len(layer.taken()):,} of the {_sighted(layer):,} pieces that it "
        f"saw in {duration(history.run.elapsed_s)}."
    )
    if sources:
        place = degrees_and_minutes(sources[0].lat, sources[0].lon)
        result += f" The busiest source seems to be near {place}."
    unconfirmed = layer.fates()["unconfirmed"]
    confirmed = (
        f"No boat confirmed {unconfirmed:,} of the" if unconfirmed else "Boats confirmed all"
    )
    trust = f"{confirmed} pick-ups. Litter that no boat saw is not counted."
    return Summary(result, trust, doubtful=unconfirmed > len(history.logs))


def _findings(history: RunHistory) -> Iterator[RunWarning]:
    for name, boat in history.run.vehicles.items():
        if boat.fix is None:
            yield RunWarning("unheard", f"Boat {name} was never heard from.")


def _map(history: RunHistory, layer: DebrisLayer, sources: list[LitterSource]) -> list[Block]:
    figure, frame, chart = look.map_figure(), layer.settings.frame(), history.run.chart
    in_range_m = layer.settings.speed * layer.settings.endurance
    fence_m = vertices(project(chart.fence, frame))
    view_m = np.append(fence_m * np.minimum(in_range_m / (abs(fence_m) + 1), 1), 0j)
    centre_m, half_m = look.frame_view(figure, view_m, 50.0)
    figure.update_yaxes(range=centre_m.imag + np.array([-0.55, 0.55]) * np.ptp(view_m.imag))
    draw_chart(figure, chart, frame, centre_m, 8 * half_m)
    for number, (name, log) in enumerate(history.logs.items()):
        track = log.track.rows
        track = track[track.elapsed_s > history.run.elapsed_s - _TRACK_S]
        track = track[evenly(track.size, MAX_TRACK_POINTS // len(history.logs))]
        pale = look.translucent(colours.colour(number), 0.3)
        look.add_line(figure, f"Boat {name}", frame.to_point(track.lat, track.lon), pale)
    for name, pieces, colour in [
        ("Collected", layer.taken(), look.ORANGE),
        ("Left", layer.left(), look.GREY),
    ]:
        places = np.reshape([(piece.lat, piece.lon) for piece in pieces], (-1, 2))
        points_m = frame.to_point(*places[evenly(len(places), _MOST_DOTS)].T).round(1)
        look.add_marks(figure, name, points_m, color=look.translucent(colour, 0.6), size=5)
    sizes = [16 + 24 * (each.per_day / sources[0].per_day) ** 0.5 for each in sources]
    look.add_points(
        figure,
        "Source",
        [frame.to_point(each.lat, each.lon) for each in sources],
        mode="markers+text",
        text=[str(number) for number, _ in enumerate(sources, 1)],
        textposition="top right",
        marker={"color": look.PURPLE, "symbol": "circle-open", "size": sizes, "line_width": 2},
    )
    look.add_marks(figure, "Home", [0j], color=look.INK, symbol="square-open", size=11)
    figure.update_layout(legend_itemsizing="constant")
    caption = f"Metres from home. The lines are the boats' last {_TRACK_S / 3_600:g} hours."
    return [Plot(figure, caption)]


def _sources(layer: DebrisLayer, sources: list[LitterSource]) -> list[Block]:
    if not sources:
        return [Note("No place stands out yet.")]
    rows = [
        [
            number,
            degrees_and_minutes(each.lat, each.lon),
            f"{each.per_day:,.0f}",
            f"{each.found:,.0f}",
        ]
        for number, each in enumerate(sources, 1)
    ]
    note = Note(
        "These are inferred from the drift, mostly over the last week. The true source may lie "
        "further up-drift, and a corner that traps litter can pass for one."
    )
    return [Table(["Source", "Near", "Pieces a day", "Finds that it explains"], rows), note]


def _hauls(history: RunHistory, layer: DebrisLayer) -> list[Block]:
    settings, hours = layer.settings, layer.settings.working_hours()
    zone = hours.zone if hours else UTC

    def day(clock_s: float) -> date:
        return datetime.fromtimestamp(settings.start + clock_s, zone).date()

    real = (each for each in layer.pieces.values() if each.fate != "not found")
    seen, hauls = Counter(day(each.known_s) for each in real), defaultdict(list)
    for piece in layer.taken():
        hauls[day(piece.clock_s)].append(piece)
    first, last = day(0), day(history.run.elapsed_s)
    days = [first + timedelta(number) for number in range((last - first).days + 1)]
    figure = look.figure(f"Day ({zone})", "Pieces collected", 300).update_layout(barmode="stack")
    figure.update_xaxes(type="category", dtick=len(days) // _MOST_DATES + 1)
    for number, name in enumerate(history.logs):
        counts = [sum(piece.boat == name for piece in hauls[each]) for each in days]
        bars = {"x": list(map(str, days)), "y": counts, "marker_color": colours.colour(number)}
        figure.add_bar(name=f"Boat {name}", **bars)
    rows = [[each, f"{seen[each]:,}", *_totals(hauls[each])] for each in days]
    columns = ["Day", "Newly seen", "Collected", "Value", "Mass reported"]
    return [Plot(figure, "The first and last days may be partial."), Table(columns, rows, "By day")]


def _totals(pieces: list[PieceRecord]) -> list[str]:
    masses_kg = [piece.mass_kg for piece in pieces if piece.mass_kg is not None]
    mass = f"{sum(masses_kg):,.1f} kg" if masses_kg else "none"
    return [f"{len(pieces):,}", f"{worth(pieces):,.6g}", mass]


def _left(layer: DebrisLayer) -> list[Block]:
    fates = [(fate, count) for fate, count in layer.fates().most_common() if fate not in TAKEN]
    rows = [[fate, MEANINGS.get(fate, "not yet fetched"), f"{count:,}"] for fate, count in fates]
    return [Table(["Fate", "Meaning", "Pieces"], rows)] if rows else []
