"""Plans a mission in the time allowed, then saves and prints the plan."""

import sys
import time
from importlib import import_module
from json import dumps
from pathlib import Path

from seahelm.cli.collect.inputs import Mission
from seahelm.cli.collect.summary import summary
from seahelm.core.extras import has_extra
from seahelm.formats.folders import new_run_folder
from seahelm.formats.itinerary import Itinerary
from seahelm.planning import search
from seahelm.planning.orienteering import Effort
from seahelm.planning.problem import Problem
from seahelm.planning.setup import build_problem
from seahelm.report.exports.missions import REPORT_NAME, Exports, earlier_exports

LEAST_SEARCH_SHARE = 0.5

# Roughly what starting and leaving Python take, and what follows the search.
_OVERHEAD_S, _OVERHEAD_A_PIECE_S = 0.6, 0.0001
_FILES_S, _FILES_A_PIECE_S = 0.3, 0.0002


def deliver_plan(
    mission: Mission, began_s: float, seconds: float, json: bool, out: Path | None
) -> None:
    """`began_s` is on the monotonic clock."""
    settings, chart, sea, pieces, notes = mission
    writes = bool(out) or not json
    if out:
        earlier_exports(out)  # a folder that would be refused is refused before the wait
    if writes and has_extra("report"):
        import_module("seahelm.report.collect.plan")  # now, so that the search allows for it
    problem = build_problem(settings, chart, sea, pieces)
    spare_s = seconds - (time.monotonic() - began_s) - _overhead_s(len(pieces), writes)
    plan = search.plan(problem, Effort(max(spare_s, LEAST_SEARCH_SHARE * seconds)))

    itinerary = Itinerary.of(problem, plan, pieces, chart, notes)
    saved = ""
    try:
        if writes:
            exports = Exports.of(itinerary)
            itinerary = itinerary._replace(notes=notes + exports.notes)
            saved = _save(exports, itinerary, problem, out or new_run_folder("plan"))
    finally:  # a folder that cannot be written does not cost the user the plan
        print(dumps(itinerary.as_json(), indent=2) if json else summary(itinerary))
    print(saved, end="", file=sys.stderr if json else sys.stdout)


def _overhead_s(pieces: int, writes: bool) -> float:
    files_s = _FILES_S + _FILES_A_PIECE_S * pieces if writes else 0
    return _OVERHEAD_S + _OVERHEAD_A_PIECE_S * pieces + files_s


def _save(exports: Exports, itinerary: Itinerary, problem: Problem, folder: Path) -> str:
    """Returns lines that say where the files are."""
    exports.write(folder)
    if not has_extra("report"):
        return f"Exports   {folder}\nReport    none: that needs the report extra\n"
    from seahelm.report.collect.plan import write_plan_report

    write_plan_report(itinerary, problem.sea, problem.waterway.land, folder / REPORT_NAME)
    return f"Exports   {folder}\nReport    {folder / REPORT_NAME}\n"
