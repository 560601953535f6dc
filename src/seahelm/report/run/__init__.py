"""The page for one tracking run: the fix first, then the evidence for it."""

from pathlib import Path

from seahelm.report.page import Block, Section, write_page
from seahelm.report.run import _maps, _series, _summary, _tables
from seahelm.report.wording import instant
from seahelm.runtime.history import History, read_history
from seahelm.runtime.journal import CollectHeader, Journal

__all__ = ["FILE_NAME", "write_report", "write_run_report"]

FILE_NAME = "report.html"


def write_report(journal: Journal, out: Path | None = None) -> Path:
    """`out` is the page or its folder, and is by default the run's folder."""
    path = out or journal.path.parent
    if path.is_dir():
        path /= FILE_NAME
    if isinstance(journal.header, CollectHeader):
        from seahelm.report.collect.run import write_collection_report

        write_collection_report(journal, journal.sea(), path)
    else:
        write_run_report(journal, path)
    return path


def write_run_report(journal: Journal, path: Path) -> None:
    history = read_history(journal)
    sections = {
        "Track": _maps.overview(history),
        "Final fix": _maps.close_up(history),
        "Accuracy": _series.accuracy(history),
        "Ranges": _series.ranges(history),
        "States": _tables.states(history),
        "Refused events": _tables.refusals(history),
        "Settings": _tables.settings(history),
    }
    blocks: list[Block] = [*_summary.headline(history), *_summary.warnings(history)]
    blocks += [Section(title, content) for title, content in sections.items() if content]
    title = f"Tracking target {history.header.settings.target}"
    write_page(path, title, blocks, _subtitle(journal, history))


def _subtitle(journal: Journal, history: History) -> str:
    parts = [f"Run {journal.path.resolve().parent.name}", f"vehicle {history.header.vehicle}"]
    if history.end_s is not None:
        parts.append(f"{instant(history.spells[0].time_s)} to {instant(history.end_s)} UTC")
    return " · ".join(parts)
