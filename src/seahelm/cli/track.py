"""`seahelm track`"""

import hashlib
import math
import sys
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, validators
from msgspec.structs import asdict as settings_as_dict

from seahelm import __version__
from seahelm.cli.assembly import assemble
from seahelm.cli.extras import has_extra
from seahelm.cli.folders import new_run_folder
from seahelm.core.errors import InputError
from seahelm.core.geodesy import earth_centred
from seahelm.formats import policy as policies
from seahelm.formats.atomic import write_atomically
from seahelm.formats.chart import read_chart
from seahelm.formats.journal import Entry, Header, Journal, JournalWriter
from seahelm.formats.profiles import read_profile
from seahelm.guidance.settings import PilotName, TrackSettings
from seahelm.guidance.tracking import Tracker
from seahelm.links.interface import Link, Unreadable
from seahelm.links.stdio import StdioLink
from seahelm.tracking.estimators import EstimatorName


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Flags:
    """Settings that override the platform's.

    Parameters
    ----------
    speed
        Cruise speed through the water, in m/s. Default 1.
    turn_radius
        The tightest turn at that speed, in metres. Default 20.
    ping_interval
        The shortest time between pings, in seconds. Default 10.
    max_range
        The modem's reach, in metres. Default 1000.
    range_noise
        The standard deviation of a range, in metres. Default 1.
    target
        The transponder's id. Default 1.
    target_depth
        Its depth in metres, which may be some per cent off. Left out, it is estimated.
    target_speed
        The most it can move, in m/s; 0 means moored. Left out, it may move.
    estimator
        Default multi-hypothesis. The others are the paper's.
    smoothing
        Report a weighted mean of this many estimates, as the paper can.
    pilot
        Default learned.
    scale
        The paper's scale factor: loops of about 100 m divided by this. Left out, it follows from
        the mission.
    stand_off
        Metres to keep from the target on the chart. Left out, 3 m of slant distance.
    hold_after
        Seconds of silence before the vehicle holds. Default 60 ping intervals.
    accuracy
        Hold once the 95% ellipse's semi-major axis is within this many metres.
    seed
        For the simulated sea and the particle filter. Default 0.
    """

    speed: float | None = None
    turn_radius: float | None = None
    ping_interval: float | None = None
    max_range: float | None = None
    range_noise: float | None = None
    target: str | None = None
    target_depth: float | None = None
    target_speed: float | None = None
    estimator: EstimatorName | None = None
    smoothing: int | None = None
    pilot: PilotName | None = None
    scale: float | None = None
    stand_off: float | None = None
    hold_after: float | None = None
    accuracy: float | None = None
    seed: int | None = None

    def over(self, profile: TrackSettings) -> TrackSettings:
        given = {name: value for name, value in asdict(self).items() if value is not None}
        return TrackSettings(**settings_as_dict(profile) | given)


def track(
    *,
    vehicle: Literal["sim", "stdio"] = "sim",
    platform: str | None = None,
    flags: Flags = Flags(),
    fence: Path | None = None,
    land: Path | None = None,
    policy: Path | None = None,
    pings: Annotated[int, Parameter(validator=validators.Number(gt=0))] = 200,
    out: Path | None = None,
) -> None:
    """Steer a vehicle to find and follow a transponder.

    Parameters
    ----------
    vehicle
        A simulated vehicle, or a real one that speaks JSON lines on standard input and output.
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
    out
        The run's folder. Default: a new one under runs/.
    """
    settings = flags.over(read_profile(platform) if platform else TrackSettings())
    if policy and settings.pilot != "learned":
        raise InputError(f"--policy is for the learned pilot, not the {settings.pilot} one")
    chart, policy = read_chart(fence, land), policy or policies.SHIPPED
    tracker = assemble(settings, chart, policy)
    link: Link
    if vehicle == "sim":
        from seahelm.links.simulated import SimulatedLink

        link = SimulatedLink(settings, chart, pings, start_time=float(int(time.time())))
    else:
        link = StdioLink(sys.stdin.buffer, sys.stdout.buffer)

    weights = policy.read_bytes() if settings.pilot == "learned" else None
    header = Header(
        seahelm=__version__,
        vehicle=vehicle,
        settings=settings,
        chart=chart,
        policy_sha256=hashlib.sha256(weights).hexdigest() if weights else None,
    )
    run = out or new_run_folder("track")
    copy = run / policies.FILE_NAME
    if weights and copy.exists() and copy.read_bytes() != weights:
        raise InputError(f"{run} already holds another policy; give another --out")
    with JournalWriter(run, header) as journal:
        if weights:
            write_atomically(copy, weights)
        last = _sail(tracker, link, journal)

    # Standard output belongs to the vehicle when it is on the other end of it.
    console = sys.stdout if vehicle == "sim" else sys.stderr
    print(_outcome(last), f"Run       {run}", sep="\n", file=console)
    if vehicle == "sim" and has_extra("report"):
        from seahelm.report.run import FILE_NAME, write_run_report

        write_run_report(Journal(run), run / FILE_NAME)
        print(f"Report    {run / FILE_NAME}")


def _sail(tracker: Tracker, link: Link, journal: JournalWriter) -> Entry | None:
    state, entry = None, None
    for event in link.events():
        if isinstance(event, Unreadable):
            entry = Entry(unreadable=event.text, reply=tracker.refuse(state, event.error))
        else:
            state, reply = tracker.step(state, event)
            entry = Entry(event=event, reply=reply, truth=link.truth())
        journal.append(entry)
        link.send(entry.reply)
    return entry


def _outcome(last: Entry | None) -> str:
    if last is None or not last.reply.targets:
        return "No range was heard, so there is no fix."
    fix = last.reply.targets[0]
    lines = [
        f"Fix       {fix.lat:.7f}, {fix.lon:.7f}, {fix.depth:.1f} m deep, motion {fix.motion}",
        f"Accuracy  {fix.accuracy:.2f} m (95%)",
    ]
    if last.truth:
        error_m = math.dist(earth_centred(fix.lat, fix.lon), earth_centred(*last.truth))
        lines.append(f"Error     {error_m:.2f} m from the simulated target")
    if last.reply.reason:
        lines.append(f"Holding   {last.reply.reason}")
    return "\n".join(lines)
