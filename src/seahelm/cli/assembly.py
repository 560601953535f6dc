"""Puts guidance together from its settings and files, the same way for a run and for its replay."""

from pathlib import Path

from seahelm.core.chart import Chart
from seahelm.formats.policy import read_pilot
from seahelm.guidance.settings import TrackSettings
from seahelm.guidance.tracking import Tracker
from seahelm.tracking.pilots.greedy import Greedy
from seahelm.tracking.pilots.interface import Pilot
from seahelm.tracking.pilots.orbit import Orbit


def assemble(settings: TrackSettings, chart: Chart, policy: Path) -> Tracker:
    plain: dict[str, Pilot] = {"orbit": Orbit(), "greedy": Greedy()}
    return Tracker(settings, chart, plain.get(settings.pilot) or read_pilot(policy))
