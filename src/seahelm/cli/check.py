"""`seahelm check`"""

import sys
from contextlib import ExitStack, closing
from pathlib import Path

from seahelm.cli.assembly import assemble
from seahelm.cli.flags import Flags, ModemFlags, Seconds, TimeScale
from seahelm.cli.wiring import connect_modem, connect_vehicle
from seahelm.formats import policy as policies
from seahelm.formats.chart import read_chart
from seahelm.links.clock import SteadyClock
from seahelm.runtime.preflight import findings, listen

FAILED_STATUS = 1
PATIENCE_S = 30.0


def check(
    *,
    vehicle: str | None = None,
    modem: ModemFlags = ModemFlags(),
    platform: str | None = None,
    flags: Flags = Flags(),
    fence: Path | None = None,
    land: Path | None = None,
    policy: Path | None = None,
    timeout: Seconds = PATIENCE_S,
    time_scale: TimeScale = 1.0,
) -> None:
    """Test the links, fix, modem, fence and policy at the dock. Nothing moves.

    Parameters
    ----------
    vehicle
        mavlink:ADDRESS or nmea:PORT. Left out, the vehicle is not tested.
    platform
        wave-glider, sparus2, blueboat, or a TOML profile.
    fence
        GeoJSON polygons to stay inside.
    land
        GeoJSON polygons to keep off.
    policy
        A policy file in place of the shipped one.
    timeout
        Seconds to wait for a fix and a range.
    time_scale
        For rehearsal only: the value that `emulate` was given.
    """
    settings, chart = flags.over(platform), read_chart(fence, land)
    tracker = assemble(settings, chart, policy or policies.SHIPPED)
    with ExitStack() as opened:
        helm = ranger = None
        if vehicle and vehicle != "stdio":
            helm = opened.enter_context(closing(connect_vehicle(vehicle, settings)))
        if modem.modem:
            ranger = opened.enter_context(closing(connect_modem(modem, settings)))
        heard = listen(helm, ranger, settings, SteadyClock(time_scale), timeout or PATIENCE_S)
    results = findings(heard, settings, chart, tracker)
    for verdict, subject, words in results:
        print(f"{verdict:4}  {subject:7}  {words}")
    if any(result.verdict == "FAIL" for result in results):
        sys.exit(FAILED_STATUS)
