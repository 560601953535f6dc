"""From the flags, and any run that is being picked up, to what a journal's header holds."""

import hashlib
import time
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import structs

from seahelm import __version__
from seahelm.cli.collect.inputs import Mission, MissionFlags, read_mission
from seahelm.cli.collect.run_flags import RunFlags
from seahelm.core.errors import InputError
from seahelm.formats.chart import read_chart
from seahelm.formats.sea_file import encode_sea
from seahelm.guidance.collecting.settings import RunSettings
from seahelm.models.sea import Sea
from seahelm.planning.settings import CollectSettings
from seahelm.runtime.journal import FILE_NAME, CollectHeader, Journal
from seahelm.sim import demonstration
from seahelm.sim.simulated_fleet import USUAL_SIGHT_M

_NOT_FOR_THE_DEMONSTRATION = ("home", "finish", "start", "platform")


class Briefing(NamedTuple):
    header: CollectHeader
    sea: Sea
    notes: list[str]


def brief(debris: Path | None, mission: MissionFlags, flags: RunFlags) -> Briefing:
    if flags.resume and not flags.out:
        raise InputError("--resume needs --out, to say which run")
    if not (flags.simulated or flags.on_stdio):
        if mission.boats not in (None, len(flags.vehicle)):
            raise InputError(f"give --vehicle once for each of the {mission.boats} boats")
        mission = replace(mission, boats=len(flags.vehicle))
    if debris is None:
        read = _demonstration(mission, flags)
    elif not flags.simulated and (earlier := _earlier_journal(flags.out)):
        read = _as_it_began(mission, earlier)
    else:
        read = read_mission(mission, debris)

    given = {name: getattr(flags, name) for name in ("pilot", "reach", "sight", "separation")}
    usual: dict[str, Any] = {
        "sight": USUAL_SIGHT_M if flags.simulated else 0.0,
        "holds_ground_speed": any(each.startswith("mavlink:") for each in flags.vehicle),
    }
    header = CollectHeader(
        seahelm=__version__,
        vehicle=" ".join(flags.vehicle),
        settings=RunSettings(**structs.asdict(read.settings) | usual | _stated(given)),
        chart=read.chart,
        pieces=read.pieces,
        sea_sha256=hashlib.sha256(encode_sea(read.sea)).hexdigest(),
    )
    return Briefing(header, read.sea, read.notes)


def _earlier_journal(run: Path | None) -> Journal | None:
    if run is None or not (run / FILE_NAME).exists():
        return None
    journal = Journal(run)
    return journal if isinstance(journal.header, CollectHeader) else None


def _as_it_began(mission: MissionFlags, earlier: Journal) -> Mission:
    """Boats may be out, so a forecast or list that has since been replaced must not stop them."""
    assert isinstance(earlier.header, CollectHeader)
    settings = mission.settings()
    if mission.start is None:
        settings = structs.replace(settings, start=earlier.header.settings.start)
    chart = read_chart(mission.fence, mission.land, mission.keep_out)
    notes = ["The run keeps the currents and wind that it began with."]
    return Mission(settings, chart, earlier.sea(), earlier.header.pieces, notes)


def _demonstration(mission: MissionFlags, flags: RunFlags) -> Mission:
    if not flags.simulated:
        raise InputError("give a file of sightings: the demonstration is for simulated boats only")
    given = _stated(asdict(mission))
    for name in given:
        if name in _NOT_FOR_THE_DEMONSTRATION or name not in CollectSettings.__struct_fields__:
            raise InputError(f"--{name.replace('_', '-')} needs a file of sightings")
    given["start"] = float(round(time.time()))
    settings = CollectSettings(**structs.asdict(demonstration.SETTINGS) | given)
    return Mission(settings, *demonstration.bay(settings), notes=[])


def _stated(flags: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}
