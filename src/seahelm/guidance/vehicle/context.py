"""What does not change during a run, and so is no part of its state."""

from functools import cached_property, lru_cache

from seahelm.core.chart import Chart
from seahelm.core.geodesy import LocalFrame
from seahelm.core.settings import VehicleSettings
from seahelm.core.water import CHARTED_RADIUS_M
from seahelm.guidance.safety import SafetyLayer
from seahelm.models.sea import Flow, Uniform
from seahelm.planning.waterway import Waterway

STILL_WATER = Uniform()


class Waters:
    """A chart in a frame. Each part is built when it is first needed."""

    def __init__(
        self, settings: VehicleSettings, chart: Chart, frame: LocalFrame, radius_m: float
    ) -> None:
        self.chart, self.frame = chart, frame
        self._settings, self._radius_m = settings, radius_m

    @cached_property
    def safety(self) -> SafetyLayer:
        stated = self._settings
        return SafetyLayer(self.chart, self.frame, stated.speed, stated.turn_radius, stated.margin)

    @cached_property
    def waterway(self) -> Waterway:
        return Waterway(self.chart, self.frame, self._settings.margin, self._radius_m)


class Context:
    """`interval_s` is the time between fixes that is assumed until some have come.

    With no `origin`, the frame is centred on the first fix. `start` is the Unix time from which the
    forecast counts, and `radius_m` the furthest that a vehicle can get.
    """

    def __init__(
        self,
        settings: VehicleSettings,
        chart: Chart,
        interval_s: float,
        *,
        origin: tuple[float, float] | None = None,
        start: float | None = None,
        forecast: Flow = STILL_WATER,
        radius_m: float = CHARTED_RADIUS_M,
    ) -> None:
        self.settings, self.interval_s = settings, interval_s
        self.origin, self.start, self.forecast = origin, start, forecast
        self._chart, self._radius_m = chart, radius_m
        self.waters = lru_cache(2)(self._build_waters)

    def _build_waters(self, origin: tuple[float, float]) -> Waters:
        return Waters(self.settings, self._chart, LocalFrame(*origin), self._radius_m)
