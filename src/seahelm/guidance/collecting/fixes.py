"""What a fix tells of one boat, of the battery, of the current, and so of the debris."""

from seahelm.core.messages import Nav
from seahelm.estimation.current.correction import Set
from seahelm.estimation.debris_tracks import DRIFT_EVERY_S
from seahelm.guidance.collecting.context import CollectContext
from seahelm.guidance.collecting.fleet import FleetState, VehicleState
from seahelm.guidance.collecting.reckoning import LONG_ENOUGH_S
from seahelm.guidance.collecting.settings import believed_late_s
from seahelm.guidance.vehicle import navigation as navigating
from seahelm.guidance.vehicle.navigation import Navigation, VehicleParams

_FIRST_INTERVAL_S = 10.0
_LEAST_TURN_RADIUS_M = 0.01
_BRAKING_M = 5.0
_STRONGEST_SURPRISE_MPS = 3.0  # beyond this it is a tow or a fault, and no current


def take_fix(
    context: CollectContext, fleet: FleetState, number: int, fix: Nav
) -> tuple[FleetState, str | None]:
    """The fleet after a fix, and why the fix was refused if it was."""
    settings, boat = context.settings, fleet.boats[number]
    turn_radius_m = max(settings.turn_radius, _LEAST_TURN_RADIUS_M)
    params, before = (
        VehicleParams(settings.speed, turn_radius_m, _FIRST_INTERVAL_S),
        boat.navigation,
    )
    if before is None:
        after = navigating.first_navigation(
            params, context.frame, fix, _clock_s(context, fleet, fix)
        )
        fleet = fleet.with_boat(number, boat._replace(navigation=after)).with_news()
        before, cruising = after, False
    elif error := navigating.gate_fix(params, before.fix, fix):
        rejected = navigating.count_rejection(params, boat.rejected, fix)
        if rejected.fixes < navigating.FIXES_TO_CONFIRM and not boat.supervisor.restarted:
            return fleet.with_boat(number, boat._replace(rejected=rejected)), error
        after, cruising = navigating.rejoin(before, fix, before.clock_s), False
    else:
        cruising = _was_cruising(context, boat, fix.time - before.fix.time)
        after = navigating.navigate(params, before, fix, cruising)

    fleet = fleet.with_boat(number, _moved(context, fleet.boats[number], before, after, cruising))
    if after.clock_s >= fleet.clock_s:
        fleet = fleet._replace(clock_s=after.clock_s, time=fix.time)
    if fleet.clock_s - fleet.tracks.clock_s >= DRIFT_EVERY_S:
        tracks = fleet.tracks.drifted(context.waters(fleet.correction), fleet.clock_s)
        fleet = fleet._replace(tracks=tracks)
    if fleet.boats[number].reckoning.elapsed_s >= LONG_ENOUGH_S:
        fleet = _measure_current(context, fleet, number)
    return fleet, None


def _clock_s(context: CollectContext, fleet: FleetState, first: Nav) -> float:
    late_s = first.time - (context.settings.start if fleet.time is None else fleet.time)
    return fleet.clock_s + believed_late_s(late_s)


def _was_cruising(context: CollectContext, boat: VehicleState, elapsed_s: float) -> bool:
    """Not if it may have reached its waypoint, and stopped."""
    return boat.under_way and (
        abs(boat.aim_m - boat.position_m) > 1.5 * context.settings.speed * elapsed_s + _BRAKING_M
    )


def _moved(
    context: CollectContext,
    boat: VehicleState,
    before: Navigation,
    after: Navigation,
    cruising: bool,
) -> VehicleState:
    settings, battery, reading = context.settings, boat.battery, after.fix.battery
    if boat.mode != "moored":
        working = boat.under_way or (boat.mode == "collecting" and not boat.supervisor.withdrawn)
        elapsed_s = after.clock_s - before.clock_s
        battery = battery.after(elapsed_s, reading, settings.endurance, working)
    elif reading is not None or after.clock_s >= boat.free_s:
        battery = battery.charged_to(1.0 if reading is None else reading)
    return boat._replace(
        navigation=after,
        rejected=None,
        supervisor=boat.supervisor.fixed(
            after.fix, battery_reserve=0.0
        ),  # a low battery means going home
        battery=battery,
        reckoning=boat.reckoning.after(
            before, after, settings.speed, boat.aim_m if cruising else None
        ),
    )


def _measure_current(context: CollectContext, fleet: FleetState, number: int) -> FleetState:
    boat = fleet.boats[number]
    elapsed_s, over_ground_m, through_water_m, _ = boat.reckoning
    fleet = fleet.with_boat(number, boat._replace(reckoning=boat.reckoning.afresh()))
    middle_m, middle_s = boat.position_m - over_ground_m / 2, fleet.clock_s - elapsed_s / 2
    forecast_mps = complex(context.problem.sea.current.at(middle_m, middle_s))
    unexplained_mps = (over_ground_m - through_water_m) / elapsed_s - forecast_mps
    if not (abs(unexplained_mps) < _STRONGEST_SURPRISE_MPS and through_water_m):
        return fleet
    before = fleet.correction.aged(fleet.clock_s)
    set_ = Set(number, middle_m, through_water_m / elapsed_s, unexplained_mps)
    after = before.told(set_, across_only=context.settings.holds_ground_speed)
    change_mps = after.weights_mps - before.weights_mps
    return fleet._replace(correction=after, tracks=fleet.tracks.corrected(change_mps))
