"""The tracking mission: where a vehicle should go to fix a transponder."""

from seahelm.core.chart import Chart
from seahelm.guidance.settings import TrackSettings
from seahelm.guidance.tracking.mission import Tracking
from seahelm.guidance.tracking.state import TrackingState
from seahelm.guidance.vehicle.context import Context
from seahelm.guidance.vehicle.fleet import FleetGuidance
from seahelm.pilots.interface import Pilot


class Tracker(FleetGuidance[TrackingState]):
    """Guidance for a fleet of one that tracks."""

    def __init__(self, settings: TrackSettings, chart: Chart, pilot: Pilot) -> None:
        context = Context(settings, chart, interval_s=settings.ping_interval)
        super().__init__(context, Tracking(settings, pilot))
