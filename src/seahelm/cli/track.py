"""`seahelm track`"""

from typing import Any

from seahelm.api.flags import TRACK
from seahelm.api.tracking import set_up_tracking
from seahelm.cli.flags import with_flags
from seahelm.cli.running import run_and_print


@with_flags(TRACK)
def track(**flags: Any) -> None:
    """Steer a vehicle to find and follow a transponder."""
    run_and_print(set_up_tracking(flags))
