"""The page for one run of either mission: the result first, then how it came about."""

from pathlib import Path

from seahelm.report import tables
from seahelm.report.page import Block, Facts, Note, sections, write_page
from seahelm.report.run import _collecting, _tracking, _vehicles
from seahelm.report.wording import instant
from seahelm.runtime.journal import Journal
from seahelm.runtime.reducer.history import DebrisLog, RunHistory

__all__ = ["FILE_NAME", "write_report"]

FILE_NAME = "report.html"


def write_report(journal: Journal, out: Path | None = None) -> Path:
    """`out` is the page or its folder, and is by default the run's folder."""
    path = out or journal.path.parent
    if path.is_dir():
        path /= FILE_NAME
    history, header = RunHistory(journal), journal.header
    if isinstance(history.mission, DebrisLog):
        mission = _collecting.parts(history, history.mission, journal.sea())
    else:
        mission = _tracking.parts(history, history.mission)
    findings = [*mission.findings, *_vehicles.findings(history)]
    blocks: list[Block] = [Facts([*mission.facts, *_vehicles.facts(history)])]
    blocks += [Note(text, warning=True) for text in findings]
    blocks += sections(
        {
            **mission.figures,
            "Battery": _vehicles.battery(history),
            **mission.listings,
            "States": _vehicles.states(history),
            "Refused events": _vehicles.refusals(history),
            "Settings": tables.settings(header.settings, *_vehicles.provenance(header)),
        }
    )
    subtitle = f"Run {journal.path.resolve().parent.name} · vehicle {header.vehicle}"
    if (end_s := history.run.time) is not None:
        subtitle += f" · {instant(end_s - history.run.elapsed_s)} to {instant(end_s)} UTC"
    write_page(path, history.run.layer.title, blocks, subtitle)
    return path
