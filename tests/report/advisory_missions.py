"""Simulated missions, watched by the advisory display's forecast."""

from msgspec.structs import asdict, replace
from synthetic_runs import header

from seahelm.formats.chart import read_chart
from seahelm.formats.policy import SHIPPED
from seahelm.formats.profiles import read_profile
from seahelm.guidance.settings import TrackSettings
from seahelm.report.advisory.advice import Adviser
from seahelm.runtime.assembly import assemble
from seahelm.runtime.journal import Entry
from seahelm.sim.simulated import SimulatedLink


def entries(settings, pings=1000):
    chart = read_chart(None, None)
    tracker, link = assemble(settings, chart, SHIPPED), SimulatedLink(settings, chart, pings, 0.0)
    state = None
    for event in link.events():
        state, reply = tracker.step(state, event)
        link.send(reply)
        yield Entry(event=event, reply=reply)


def forecasts_over_outcomes(platform, depth_m, wanted_noises, seed):
    """At each range from a moored target: the forecast, over the time that really remained."""
    profile = TrackSettings(**read_profile(platform))
    wanted_m = wanted_noises * profile.range_noise
    settings = replace(profile, target_depth=depth_m, target_speed=0, accuracy=wanted_m, seed=seed)
    adviser, forecasts = Adviser(header(**asdict(settings))), []
    for entry in entries(settings):
        adviser.see(entry)
        if entry.reply.sounding:
            forecasts.append(adviser.advice())
    end = forecasts.pop()
    assert end.state == "done"
    return [
        advice.remaining / (end.time - advice.time)
        for advice in forecasts
        if not isinstance(advice.remaining, str)
    ]
