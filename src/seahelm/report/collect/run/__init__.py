"""The page for one collecting run: the outcome first, then how it came about."""

from pathlib import Path

from seahelm.models.sea import Sea
from seahelm.report.collect import tables
from seahelm.report.collect.run import _map, _series, _summary, _tables
from seahelm.report.page import Block, Section, write_page
from seahelm.report.wording import instant
from seahelm.runtime.fleet_history import read_fleet_history
from seahelm.runtime.journal import Journal

__all__ = ["write_collection_report"]


def write_collection_report(journal: Journal, sea: Sea, path: Path) -> None:
    history = read_fleet_history(journal)
    header = history.header
    sections: dict[str, list[Block]] = {
        "Map": [_map.film(history, sea)],
        "Boats": _tables.boats(history),
        "Battery": _series.battery(history),
        "Value": _series.value(history),
        "Left behind": _tables.left(history),
        "Pick-ups": _tables.pickups(history),
        "States": _tables.states(history),
        "Refused events": _tables.refusals(history),
        "Settings": tables.settings(header.settings, ("sailed with", f"Seahelm {header.seahelm}")),
    }
    blocks: list[Block] = [_summary.headline(history), *_summary.warnings(history)]
    blocks += [Section(title, content) for title, content in sections.items() if content]
    subtitle = [
        f"Run {journal.path.resolve().parent.name}",
        f"vehicle {header.vehicle}",
        f"departure {instant(header.settings.start)} UTC, from which all times count",
    ]
    write_page(path, "Collecting debris", blocks, " · ".join(subtitle))
