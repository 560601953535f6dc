"""`seahelm collect plan`"""

import sys
import time
from json import dumps
from pathlib import Path
from typing import Any

from seahelm.api.flags import PLAN
from seahelm.cli.flags import with_flags
from seahelm.core.extras import require_extra
from seahelm.formats.folders import new_run_folder


@with_flags(PLAN)
def plan(debris: Path, /, *, json: bool = False, **flags: Any) -> None:
    """Plan routes that meet the debris where it will be, and export them.

    Parameters
    ----------
    debris
        Sightings, as CSV (lat, lon, and any of id, value, mass_kg and time) or GeoJSON points.
    json
        Print JSON, and write no files unless --out asks. Otherwise --out defaults to one in runs/.
    """
    began_s, writes = time.monotonic(), "out" in flags or not json
    require_extra("collect")
    from seahelm.api.planning import make_plan, save_plan
    from seahelm.cli.collect.summary import summary

    planned = make_plan(debris, flags, writes, began_s)
    # Printed first, so that a folder that cannot be written does not cost the user the plan.
    print(dumps(planned.itinerary.as_json(), indent=2) if json else summary(planned.itinerary))
    if writes:
        folder = flags.get("out") or new_run_folder("plan")
        report = save_plan(planned, folder) or "none: that needs the report extra"
        print(f"Exports   {folder}\nReport    {report}", file=sys.stderr if json else sys.stdout)
