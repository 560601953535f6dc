"""Plans a collecting mission in the time allowed, and saves it. This needs the collect extra."""

import time
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from seahelm.api.debris_inputs import now, read_inputs
from seahelm.api.flags import Flags, PlanFlags, read_group
from seahelm.core.extras import has_extra
from seahelm.formats.itinerary import Itinerary
from seahelm.planning import search
from seahelm.planning.orienteering import Effort
from seahelm.planning.problem import Problem
from seahelm.planning.settings import CollectSettings
from seahelm.planning.setup import build_problem
from seahelm.report.exports.missions import REPORT_NAME, PlanFiles, check_plan_folder

LEAST_SEARCH_SHARE = 0.5

# Roughly what starting and leaving Python take, and what follows the search.
_OVERHEAD_S, _OVERHEAD_A_PIECE_S = 0.6, 0.0001
_FILES_S, _FILES_A_PIECE_S = 0.3, 0.0002


class Planned(NamedTuple):
    itinerary: Itinerary
    problem: Problem
    exports: PlanFiles | None


def make_plan(debris: Path, flags: Flags, writes: bool, began_s: float) -> Planned:
    """With time left to save it, if the caller `writes`. `began_s` is on the monotonic clock."""
    own, settings = read_group(PlanFlags, flags), read_group(CollectSettings, flags, start=now())
    _, chart, sea, pieces, notes = read_inputs(debris, settings, flags)
    if own.out:
        check_plan_folder(own.out, pieces)  # before the wait
    if writes and has_extra("report"):
        import_module("seahelm.report.plan")  # now, so that the search allows for it
    problem = build_problem(settings, chart, sea, pieces)
    spare_s = own.seconds - (time.monotonic() - began_s) - _overhead_s(len(pieces), writes)
    plan = search.plan(problem, Effort(max(spare_s, LEAST_SEARCH_SHARE * own.seconds)))
    itinerary = Itinerary.of(problem, plan, pieces, chart, notes)
    if not writes:
        return Planned(itinerary, problem, None)
    exports = PlanFiles.of(itinerary)
    return Planned(itinerary._replace(notes=notes + exports.notes), problem, exports)


def save_plan(planned: Planned, folder: Path) -> Path | None:
    """Returns the report, which is written if its extra is installed."""
    itinerary, problem, exports = planned
    assert exports
    page = None
    if has_extra("report"):
        from seahelm.report.plan import plan_page

        page = plan_page(itinerary, problem.sea, problem.waterway.land)
    exports.write(folder, itinerary.sighted, page)
    return folder / REPORT_NAME if page else None


def _overhead_s(pieces: int, writes: bool) -> float:
    files_s = _FILES_S + _FILES_A_PIECE_S * pieces if writes else 0
    return _OVERHEAD_S + _OVERHEAD_A_PIECE_S * pieces + files_s
