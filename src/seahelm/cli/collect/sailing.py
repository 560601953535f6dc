"""A collecting run, from opening its links to printing its outcome."""

import sys
from contextlib import ExitStack, closing
from functools import partial
from math import inf
from pathlib import Path

from seahelm.cli.collect.assembly import context_of, pilot_of
from seahelm.cli.collect.briefing import brief
from seahelm.cli.collect.inputs import MissionFlags
from seahelm.cli.collect.run_flags import RunFlags
from seahelm.cli.displays import open_displays
from seahelm.cli.signals import stopping_on_signals
from seahelm.cli.wiring import connect_vehicle
from seahelm.core.errors import InputError
from seahelm.core.extras import has_extra
from seahelm.core.messages import CollectEvent, Sighting
from seahelm.formats import sea_file
from seahelm.formats.atomic import write_atomically
from seahelm.formats.folders import new_run_folder
from seahelm.guidance.collecting.collector import Collector, CollectorState
from seahelm.guidance.collecting.context import CollectContext
from seahelm.guidance.collecting.pilots import REPEATABLE, make_pilot
from seahelm.links.clock import SteadyClock
from seahelm.links.interface import Link
from seahelm.links.real_time import RealTimeFleet
from seahelm.links.stdio import StdioLink, read_standard_input
from seahelm.models.sea import Sea
from seahelm.planning.orienteering import Effort
from seahelm.report.outcome import outcome
from seahelm.runtime.dispatch import Dispatcher, InlineExecutor
from seahelm.runtime.journal import CollectHeader, Journal
from seahelm.runtime.journal_writer import JournalWriter
from seahelm.runtime.observers import Feed
from seahelm.runtime.planning_process import PlanningProcess
from seahelm.runtime.session import EventSource, Session
from seahelm.runtime.sightings_file import SightingsFile
from seahelm.sim.simulated_fleet import SimulatedFleet

LATER_SHARE = 0.2
PLANNER_PATIENCE_S = 120.0


def sail(debris: Path | None, mission: MissionFlags, flags: RunFlags) -> None:
    header, sea, notes = brief(debris, mission, flags)
    collector = Collector(context_of(header, sea))
    if not flags.simulated:
        collector.context.waterway.chart_narrows()
    for note in notes:
        print(f"Note      {note}", file=sys.stderr)

    with ExitStack() as opened:
        link = _open_link(opened, collector.context, flags)
        observers, recall = open_displays(opened, header, not flags.simulated, False, flags.live)
        run = flags.out or new_run_folder("collect")
        journal = _open_run(opened, run, header, sea, flags.resume)
        sources: list[EventSource[CollectorState]] = [
            _dispatcher(opened, collector, header, sea, flags)
        ]
        if debris and not flags.simulated:
            sources.append(_watched(opened, debris, Journal(run)))
        feeds = [opened.enter_context(closing(Feed(observer))) for observer in observers]
        session = Session(collector, journal, feeds, sources)
        if journal.resumed:
            print(f"Picking up the run in {run}", file=sys.stderr)
            recall(Journal(run))
            session.resume(Journal(run))
        with stopping_on_signals(session.stop):
            session.sail(link)

    # Standard output belongs to the boats when they are on the other end of it.
    console = sys.stderr if flags.on_stdio else sys.stdout
    print(outcome(session.run, link.health()), file=console)
    if isinstance(link, SimulatedFleet):
        tally = link.tally
        closest = f", and none nearer another than {tally.closest_m:.0f} m" * (len(link.boats) > 1)
        print(
            f"Truth     {len(tally.stranded)} boats stranded, {len(tally.aground)} aground{closest}"
        )
    print(f"Run       {run}", file=console)
    if flags.simulated and has_extra("report"):
        from seahelm.report.run import write_report

        print(f"Report    {write_report(Journal(run))}")


def _open_link(opened: ExitStack, context: CollectContext, flags: RunFlags) -> Link:
    """Nothing is sent until the link is asked for events."""
    if flags.wait_for_plans and not flags.on_stdio:
        raise InputError("--wait-for-plans is for a simulator on --vehicle stdio")
    if flags.simulated or flags.on_stdio:
        if flags.duration or flags.time_scale != 1:
            raise InputError(
                f"--duration and --time-scale are not for --vehicle {flags.vehicle[0]}"
            )
        if flags.simulated:
            return SimulatedFleet(context)
        return StdioLink(read_standard_input, sys.stdout.buffer, CollectEvent)
    if len(set(flags.vehicle)) < len(flags.vehicle):
        raise InputError("each boat needs a --vehicle of its own")
    boats = {
        name: opened.enter_context(closing(connect_vehicle(each, context.settings, f"link {name}")))
        for name, each in zip(context.settings.boat_names(), flags.vehicle, strict=True)
    }
    return RealTimeFleet(boats, SteadyClock(flags.time_scale), flags.duration or inf)


def _open_run(
    opened: ExitStack, run: Path, header: CollectHeader, sea: Sea, resume: bool
) -> JournalWriter:
    copy, content = run / sea_file.FILE_NAME, sea_file.encode_sea(sea)
    if copy.exists() and copy.read_bytes() != content:
        raise InputError(f"{run} already holds a run on other currents; give another --out")
    journal = opened.enter_context(JournalWriter(run, header, resume))
    if not copy.exists():
        write_atomically(copy, content)
    return journal


def _dispatcher(
    opened: ExitStack, collector: Collector, header: CollectHeader, sea: Sea, flags: RunFlags
) -> Dispatcher:
    pilot = make_pilot(collector.context, *REPEATABLE)
    if flags.simulated or flags.wait_for_plans:
        return Dispatcher(collector, pilot, InlineExecutor(pilot))
    efforts = Effort(seconds=flags.seconds), Effort(seconds=LATER_SHARE * flags.seconds)
    making = partial(pilot_of, header, sea, *efforts)
    executor = PlanningProcess(making, flags.seconds + PLANNER_PATIENCE_S)
    return Dispatcher(collector, pilot, opened.enter_context(closing(executor)))


def _watched(opened: ExitStack, debris: Path, journal: Journal) -> SightingsFile:
    assert isinstance(journal.header, CollectHeader)
    heard = (entry.event for entry in journal if isinstance(entry.event, Sighting))
    known = [(piece.lat, piece.lon) for piece in journal.header.pieces]
    known += [(sighting.lat, sighting.lon) for sighting in heard]
    watched = SightingsFile(debris, known, journal.header.settings.start)
    opened.enter_context(closing(watched)).watch()
    return watched
