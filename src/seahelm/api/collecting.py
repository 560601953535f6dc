"""From flags to a collecting mission. It needs the collect extra."""

import hashlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import asdict

from seahelm import __version__
from seahelm.api.debris_inputs import DebrisInputs, now, read_inputs, sighting_options
from seahelm.api.flags import (
    Flags,
    PlannerFlags,
    RunFlags,
    SeaFlags,
    SiteFlags,
    flags_in,
    load_chart,
    read_group,
)
from seahelm.api.runner import MissionSetup, earlier_journal, read_settings
from seahelm.core.errors import InputError
from seahelm.core.messages import Event, Reply
from seahelm.formats import sea_file
from seahelm.formats.flag_values import read_values
from seahelm.guidance.collecting.collector import Collector, CollectorState
from seahelm.guidance.collecting.context import CollectContext
from seahelm.guidance.collecting.pilots import REPEATABLE, Router, make_pilot
from seahelm.guidance.collecting.settings import RunSettings
from seahelm.guidance.patrol.patroller import Patroller
from seahelm.models.debris import Piece
from seahelm.planning.orienteering import Effort
from seahelm.runtime.dispatch import Dispatcher, Executor, InlineExecutor
from seahelm.runtime.journal import CollectHeader, Journal
from seahelm.runtime.planning_process import PlanningProcess
from seahelm.runtime.session import EventSource
from seahelm.runtime.sightings_file import SightingsFile
from seahelm.sim import demonstration
from seahelm.sim.simulated_fleet import USUAL_SIGHT_M, SimulatedFleet

LATER_SHARE = 0.2
PLANNER_PATIENCE_S = 120.0


def set_up_collecting(debris: Path | None, flags: Flags) -> MissionSetup:
    run, planner = read_group(RunFlags, flags), read_group(PlannerFlags, flags)
    simulated = run.link == "sim"
    if planner.wait_for_plans and run.link != "stdio":
        raise InputError("--wait-for-plans is for a simulator on --vehicle stdio")
    if read_values(RunSettings, flags).get("patrol"):
        from seahelm.api.patrolling import set_up_patrol

        return set_up_patrol(debris, flags)
    if flags.get("policy"):
        raise InputError("--policy is for --patrol")
    inputs = _inputs(debris, flags, run)
    settings, chart, sea, pieces, notes = inputs
    context, stored_sea = CollectContext.of(settings, chart, sea, pieces), sea_file.encode_sea(sea)
    collector = Collector(context)
    if not simulated:
        context.waterway.chart_narrows()
    header = CollectHeader(
        seahelm=__version__,
        vehicle=run.link,
        settings=settings,
        chart=chart,
        pieces=pieces,
        sea_sha256=hashlib.sha256(stored_sea).hexdigest(),
    )

    def open_sources(opened: ExitStack, journal: Journal) -> list[EventSource[Any]]:
        pilot = make_pilot(context, *REPEATABLE)
        executor: Executor = InlineExecutor(pilot)
        if not (simulated or planner.wait_for_plans):
            making = partial(_timed_pilot, inputs, planner.seconds)
            process = PlanningProcess(making, planner.seconds + PLANNER_PATIENCE_S)
            executor = opened.enter_context(closing(process))
        dispatcher = Dispatcher(collector, pilot, executor)
        if simulated or debris is None:
            return [dispatcher]
        return [dispatcher, watch_sightings(opened, debris, flags, header, journal)]

    return MissionSetup(
        run,
        header,
        collector,
        {sea_file.FILE_NAME: stored_sea},
        partial(SimulatedFleet, context),
        open_sources=open_sources,
        notes=notes,
        commentary=not simulated,
    )


def watch_sightings(
    opened: ExitStack, debris: Path, flags: Flags, header: CollectHeader, journal: Journal
) -> SightingsFile:
    known = chain(header.pieces, _sighted(journal))
    start = header.settings.start
    watched = SightingsFile(debris, known, start, sighting_options(flags, start))
    opened.enter_context(closing(watched))
    watched.watch()
    return watched


class PlanningCollector:
    """A `Collector` that makes its own plans within a step, whenever they are due.

    It remembers when it last planned, so use one for each run.
    """

    def __init__(self, debris: Path | None, flags: Flags) -> None:
        settings, chart, sea, pieces, _ = _inputs(debris, flags, RunFlags(vehicle=("stdio",)))
        self._collector = Collector(CollectContext.of(settings, chart, sea, pieces))
        pilot = make_pilot(self._collector.context, *REPEATABLE)
        self._dispatcher = Dispatcher(self._collector, pilot, InlineExecutor(pilot))

    def step(
        self, state: CollectorState | None, event: Event
    ) -> tuple[CollectorState | None, Reply]:
        for routes in self._dispatcher(state, event.time):
            state, _ = self._collector.step(state, routes)
        return self._collector.step(state, event)


def stepped_guidance(debris: Path | None, flags: Flags) -> PlanningCollector | Patroller:
    if not (read_values(RunSettings, flags).get("patrol") or flags.get("policy")):
        return PlanningCollector(debris, flags)
    guidance = set_up_collecting(debris, {**flags, "vehicle": "stdio"}).guidance
    assert isinstance(guidance, Patroller)
    return guidance


def _sighted(journal: Journal) -> Iterator[Piece]:
    """It is read beside the replies, so it skips other lines unparsed."""
    with journal.path.open("rb") as file:
        for line in file:
            if line.startswith(b'{"event":{"type":"sighting"') and b'"id":' in line:
                with suppress(ValueError, KeyError):
                    event = msgspec.json.decode(line)["event"]
                    yield Piece(str(event["id"]), event["lat"], event["lon"])


def _timed_pilot(inputs: DebrisInputs[RunSettings], seconds: float) -> Router:
    settings, chart, sea, pieces, _ = inputs
    context = CollectContext.of(settings, chart, sea, pieces)
    return make_pilot(context, Effort(seconds=seconds), Effort(seconds=LATER_SHARE * seconds))


def _inputs(debris: Path | None, flags: Flags, run: RunFlags) -> DebrisInputs[RunSettings]:
    usual: dict[str, Any] = {"start": now(), "sight": USUAL_SIGHT_M if run.link == "sim" else 0.0}
    if run.real_time:
        usual |= {"boats": len(run.vehicle), "stands_by": True}
    if debris is None:
        if run.link != "sim":
            raise InputError("give a file of sightings, or --patrol to search with none")
        for name in ("home", "finish", "start", *flags_in(SiteFlags, SeaFlags)):
            if flags.get(name) is not None:
                raise InputError(f"--{name.replace('_', '-')} needs a file of sightings")
        settings = read_group(RunSettings, flags, **asdict(demonstration.SETTINGS) | usual)
        return DebrisInputs(settings, *demonstration.bay(settings), notes=[])
    if (earlier := earlier_journal(run)) and isinstance(header := earlier.header, CollectHeader):
        # Boats may be out, so a forecast or list that has been replaced must not stop them.
        settings = read_settings(
            RunSettings, flags, run, **usual | {"start": header.settings.start}
        )
        chart, notes = load_chart(flags, settings)
        notes.append("The run keeps the currents and wind that it began with.")
        return DebrisInputs(settings, chart, earlier.sea(), header.pieces, notes)
    return read_inputs(debris, read_settings(RunSettings, flags, run, **usual), flags)
