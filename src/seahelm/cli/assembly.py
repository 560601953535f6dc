"""Puts guidance together from its settings and files, the same way for a run and for its replay."""

from pathlib import Path

from seahelm.core.chart import Chart
from seahelm.core.errors import InputError
from seahelm.formats.policy import read_policy
from seahelm.guidance.settings import TrackSettings
from seahelm.guidance.tracking import Tracker
from seahelm.tracking.pilots.features import FEATURES
from seahelm.tracking.pilots.greedy import Greedy
from seahelm.tracking.pilots.interface import Pilot
from seahelm.tracking.pilots.learned import Learned
from seahelm.tracking.pilots.orbit import Orbit


def learned_pilot(path: Path) -> Pilot:
    policy = read_policy(path)
    if policy.features != FEATURES:
        raise InputError(f"{path}: the policy reads features that no tracking pilot provides")
    return Learned(policy.layers)


def assemble(settings: TrackSettings, chart: Chart, policy: Path) -> Tracker:
    plain: dict[str, Pilot] = {"orbit": Orbit(), "greedy": Greedy()}
    return Tracker(settings, chart, plain.get(settings.pilot) or learned_pilot(policy))
