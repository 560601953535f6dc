"""`seahelm track`"""

import hashlib
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators
from msgspec.structs import replace

from seahelm import __version__
from seahelm.cli.assembly import assemble
from seahelm.cli.displays import open_displays
from seahelm.cli.flags import Flags, ModemFlags, Seconds, TimeScale
from seahelm.cli.signals import stopping_on_signals
from seahelm.cli.wiring import open_link
from seahelm.core.errors import InputError
from seahelm.core.extras import has_extra
from seahelm.formats import policy as policies
from seahelm.formats.atomic import write_atomically
from seahelm.formats.chart import read_chart
from seahelm.formats.folders import new_run_folder
from seahelm.links.real_time import USUAL_LATENCY_S
from seahelm.report.outcome import outcome
from seahelm.runtime.journal import Journal, TrackHeader
from seahelm.runtime.journal_writer import JournalWriter
from seahelm.runtime.observers import Feed
from seahelm.runtime.session import Session


def track(
    *,
    vehicle: str = "sim",
    modem: ModemFlags = ModemFlags(),
    platform: str | None = None,
    flags: Flags = Flags(),
    fence: Path | None = None,
    land: Path | None = None,
    policy: Path | None = None,
    pings: Annotated[int, Parameter(validator=validators.Number(gt=0))] = 200,
    duration: Seconds = None,
    time_scale: TimeScale = 1.0,
    out: Path | None = None,
    resume: bool = False,
    advisory: bool = False,
    live: str | None = None,
) -> None:
    """Steer a vehicle to find and follow a transponder.

    Parameters
    ----------
    vehicle
        sim; stdio, for JSON lines on standard input and output; mavlink:ADDRESS; or nmea:PORT.
    platform
        wave-glider, sparus2, blueboat, or a TOML profile.
    fence
        GeoJSON polygons to stay inside.
    land
        GeoJSON polygons to keep off.
    policy
        A policy file in place of the shipped one.
    pings
        The length of a simulated mission.
    duration
        Seconds until a MAVLink or NMEA run ends, with the vehicle holding.
    time_scale
        For rehearsal only: the value that `emulate` was given.
    out
        The run's folder. Default: a new one under runs/. A run there that was cut off goes on.
    resume
        Go on with the run in that folder even if it ended in good order.
    advisory
        Show the course to steer in the terminal, for a crewed boat.
    live
        Serve a read-only page on this PORT of 127.0.0.1, or on HOST:PORT.
    """
    settings = flags.over(platform)
    if settings.latency is None and vehicle not in ("sim", "stdio"):
        settings = replace(settings, latency=USUAL_LATENCY_S)
    if policy and settings.pilot != "learned":
        raise InputError(f"--policy is for the learned pilot, not the {settings.pilot} one")
    if resume and not out:
        raise InputError("--resume needs --out, to say which run")
    chart, policy = read_chart(fence, land), policy or policies.SHIPPED
    tracker = assemble(settings, chart, policy)
    weights = policy.read_bytes() if settings.pilot == "learned" else None
    header = TrackHeader(
        seahelm=__version__,
        vehicle=vehicle,
        settings=settings,
        chart=chart,
        policy_sha256=hashlib.sha256(weights).hexdigest() if weights else None,
    )

    with ExitStack() as opened:
        link = open_link(vehicle, modem, settings, chart, pings, duration, time_scale)
        opened.enter_context(closing(link))
        observers, recall = open_displays(opened, header, bool(modem.modem), advisory, live)
        run = out or new_run_folder("track")
        journal = _open_run(opened, run, header, weights, resume)
        feeds = [opened.enter_context(closing(Feed(observer))) for observer in observers]
        session = Session(tracker, journal, feeds)
        if journal.resumed:
            print(f"Picking up the run in {run}", file=sys.stderr)
            recall(Journal(run))
            session.resume(Journal(run))
        with stopping_on_signals(session.stop):
            session.sail(link)

    # Standard output belongs to the vehicle when it is on the other end of it.
    console = sys.stderr if vehicle == "stdio" else sys.stdout
    print(outcome(session.run, link.health()), f"Run       {run}", sep="\n", file=console)
    if vehicle == "sim" and has_extra("report"):
        from seahelm.report.run import write_report

        print(f"Report    {write_report(Journal(run))}")


def _open_run(
    opened: ExitStack, run: Path, header: TrackHeader, weights: bytes | None, resume: bool
) -> JournalWriter:
    copy = run / policies.FILE_NAME
    if weights and copy.exists() and copy.read_bytes() != weights:
        raise InputError(f"{run} already holds another policy; give another --out")
    journal = opened.enter_context(JournalWriter(run, header, resume))
    if weights and not copy.exists():
        write_atomically(copy, weights)
    return journal
