"""Puts guidance together from its settings and files, the same way for a run and for its replay."""

from pathlib import Path

from seahelm.core.chart import Chart
from seahelm.formats.policy import read_pilot
from seahelm.guidance.settings import TrackSettings
from seahelm.guidance.tracking import Tracker
from seahelm.pilots import PLAIN_PILOTS


def assemble(settings: TrackSettings, chart: Chart, policy: Path) -> Tracker:
    return Tracker(settings, chart, PLAIN_PILOTS.get(settings.pilot) or read_pilot(policy))
