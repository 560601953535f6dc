"""Running, planning and stepping the missions. Keyword arguments are the commands' flags."""

import time
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from seahelm.api import flags as known
from seahelm.api.flags import require_known
from seahelm.api.runner import run_mission
from seahelm.api.tracking import set_up_tracking
from seahelm.core.extras import require_extra
from seahelm.guidance.tracking import Tracker

if TYPE_CHECKING:
    from seahelm.api.collecting import PlanningCollector
    from seahelm.api.runs import Run
    from seahelm.formats.itinerary import Itinerary
    from seahelm.guidance.patrol.patroller import Patroller

FilePath: TypeAlias = str | PathLike[str]


def track(**flags: Any) -> "Run":
    """Run `seahelm track` to its end, and open the run."""
    require_known(flags, known.TRACK)
    return _opened(run_mission(set_up_tracking(flags)).folder)


def collect(debris: FilePath | None = None, /, **flags: Any) -> "Run":
    """Run `seahelm collect run` to its end, and open the run."""
    require_known(flags, known.COLLECT)
    require_extra("collect")
    from seahelm.api.collecting import set_up_collecting

    return _opened(run_mission(set_up_collecting(Path(debris) if debris else None, flags)).folder)


def plan(debris: FilePath, /, **flags: Any) -> "Itinerary":
    """Plan as `seahelm collect plan` does. Files are written only if `out` is given."""
    began_s, out = time.monotonic(), flags.get("out")
    require_known(flags, known.PLAN)
    require_extra("collect")
    from seahelm.api.planning import make_plan, save_plan

    planned = make_plan(Path(debris), flags, bool(out), began_s)
    if out:
        save_plan(planned, Path(out))
    return planned.itinerary


def tracker(**flags: Any) -> Tracker:
    """Tracking guidance, for a caller that steps it with events of its own."""
    require_known(flags, [*known.TRACKING, "policy", "fleet_policy", "sound_profile"])
    guidance = set_up_tracking(flags | {"vehicle": "stdio"}).guidance
    assert isinstance(guidance, Tracker)
    return guidance


def collector(debris: FilePath | None = None, /, **flags: Any) -> "PlanningCollector | Patroller":
    """Collecting or patrol guidance, for a caller that steps it with events of its own."""
    require_known(flags, [*known.COLLECTING, "policy"])
    require_extra("collect")
    from seahelm.api.collecting import stepped_guidance

    return stepped_guidance(Path(debris) if debris else None, flags)


def _opened(folder: Path) -> "Run":
    from seahelm.api.runs import open_run

    return open_run(folder)
