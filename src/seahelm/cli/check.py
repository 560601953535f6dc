"""`seahelm check`"""

import sys
from contextlib import ExitStack, closing
from typing import Annotated, Any

from seahelm.api.flags import TRACKING, ClockFlags, PolicyFlags, SiteFlags, flags_in, read_group
from seahelm.cli.flags import with_flags
from seahelm.core.settings import Flag
from seahelm.formats.policy import SHIPPED
from seahelm.formats.terminal import printable
from seahelm.guidance.settings import TrackSettings
from seahelm.links.clock import SteadyClock
from seahelm.links.registry import ModemFlags, connect_modem, connect_vehicle
from seahelm.runtime.assembly import assemble
from seahelm.runtime.preflight import findings, listen

FAILED_STATUS = 1


class CheckFlags(PolicyFlags, frozen=True, kw_only=True):
    vehicle: Annotated[str | None, Flag("mavlink:ADDRESS or nmea:PORT, to test it.")] = None
    timeout: Annotated[float, Flag("Seconds to wait for a fix and a range.", 0.1, 1e9)] = 30.0


@with_flags(flags_in(CheckFlags, ModemFlags, ClockFlags, but=["duration"]) | TRACKING)
def check(**flags: Any) -> None:
    """Test the links, fix, modem, fence and policy at the dock. Nothing moves."""
    own, modem = read_group(CheckFlags, flags), read_group(ModemFlags, flags)
    settings, chart = read_group(TrackSettings, flags), read_group(SiteFlags, flags).chart()
    tracker = assemble(settings, chart, own.policy or SHIPPED)
    clock = SteadyClock(read_group(ClockFlags, flags).time_scale)
    with ExitStack() as opened:
        vehicle = ranging = None
        if own.vehicle and own.vehicle != "stdio":
            vehicle = opened.enter_context(closing(connect_vehicle(own.vehicle, settings)))
        if modem.modem:
            ranging = opened.enter_context(closing(connect_modem(modem, settings)))
        reception = listen(vehicle, ranging, settings, clock, own.timeout)
    results = findings(reception, settings, chart, tracker)
    for verdict, subject, words in results:
        print(f"{verdict:4}  {subject:7}  {printable(words)}")
    if any(result.verdict == "FAIL" for result in results):
        sys.exit(FAILED_STATUS)
