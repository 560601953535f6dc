"""What does not change during a collecting run."""

from typing import NamedTuple

from seahelm.core.chart import Chart
from seahelm.core.geodesy import LocalFrame
from seahelm.estimation.current.correction import Corrected, Correction
from seahelm.estimation.debris_tracks import DriftField
from seahelm.guidance.collecting.fleet import FleetState, VehicleState
from seahelm.guidance.collecting.settings import RunSettings
from seahelm.guidance.safety import SafetyLayer
from seahelm.models.debris import Piece
from seahelm.models.sea import Sea
from seahelm.planning.problem import Problem
from seahelm.planning.setup import build_problem
from seahelm.planning.waterway import Waterway

HOME_M = 0j
BERTH_RADIUS_M = 15.0
SHORTEST_LEAD_M = 30.0


class CollectContext(NamedTuple):
    """`problem` is the one posed before departure, on the forecast alone."""

    settings: RunSettings
    problem: Problem
    frame: LocalFrame
    safety: SafetyLayer

    @classmethod
    def of(
        cls, settings: RunSettings, chart: Chart, sea: Sea, pieces: list[Piece]
    ) -> "CollectContext":
        frame, problem = settings.frame(), build_problem(settings, chart, sea, pieces)
        safety = SafetyLayer(chart, frame, settings.speed, settings.turn_radius, settings.margin)
        return cls(settings, problem, frame, safety)

    @property
    def waterway(self) -> Waterway:
        return self.problem.waterway

    def waters(self, correction: Correction) -> DriftField:
        forecast = self.problem.sea
        sea = forecast._replace(current=Corrected(forecast.current, correction.weights_mps))
        return DriftField(sea, self.settings.windage, self.waterway.land)

    def lead_m(self, boat: VehicleState) -> float:
        """How far ahead a boat's waypoint is set."""
        assert boat.navigation
        run_m = self.settings.speed * boat.navigation.interval_s
        return max(SHORTEST_LEAD_M, 4 * self.settings.turn_radius, 3 * run_m)

    def harbour_m(self, boat: VehicleState) -> complex:
        """Where a boat's present trip ends."""
        goes_out_again = boat.trips_left > 1 and len(boat.trips) > 1
        return HOME_M if goes_out_again else self.problem.finish_m

    def has_berthed(self, fleet: FleetState, boat: VehicleState, harbour_m: complex) -> bool:
        """Where others are lying in the way, a boat berths beside them."""
        settings = self.settings
        radius_m = max(BERTH_RADIUS_M, 2 * settings.turn_radius)
        beside_m, off_m = 2 * settings.separation + radius_m, abs(boat.position_m - harbour_m)
        if not radius_m <= off_m <= radius_m + beside_m * (settings.boats - 1):
            return off_m < radius_m
        return boat.mode == "moored" or any(
            other.navigation
            and other.mode == "moored"
            and abs(other.position_m - boat.position_m) < beside_m
            for other in fleet.boats
        )
