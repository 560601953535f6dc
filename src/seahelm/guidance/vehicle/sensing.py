"""What a fix tells of the battery and of the current."""

from seahelm.estimation.current.correction import Set
from seahelm.estimation.current.local import forget_current, observe_current
from seahelm.guidance.vehicle.navigation import Navigation
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.guidance.vehicle.reckoning import LONG_ENOUGH_S

_LEAST_TURN_RADIUS_M = 0.01
_BRAKING_M = 5.0
_STRONGEST_CURRENT_MPS = 3.0  # beyond this it is a tow or a fault, and no current


def sense(own: Ownship, before: Navigation, jumped: bool) -> Ownship:
    """`own` has taken the fix that follows `before`."""
    vehicle, after, settings = own.vehicle, own.navigation, own.settings
    elapsed_s = after.clock_s - before.clock_s
    # Not if it may have reached its waypoint, and stopped.
    to_go_m = abs(vehicle.aim_m - complex(*before.pose.position_m))
    cruising = vehicle.under_way and not jumped
    cruising &= to_go_m > 1.5 * settings.speed * elapsed_s + _BRAKING_M
    radius_m = max(settings.turn_radius, _LEAST_TURN_RADIUS_M)
    # Over a long gap the vehicle may have gone round in circles, and dead reckoning says nothing.
    if cruising and elapsed_s < max(2 * own.context.interval_s, radius_m / settings.speed):
        current = observe_current(
            before.current, before.pose, after.pose, elapsed_s, settings.speed, radius_m
        )
    else:
        current = before.current if jumped else forget_current(before.current, elapsed_s)
    aim_m = vehicle.aim_m if cruising else None
    own = own.updated(
        navigation=after._replace(current=current),
        reckoning=vehicle.reckoning.after(before, after, settings.speed, aim_m),
    )
    own = _read_gauge(own, elapsed_s)
    return _measure_set(own) if own.vehicle.reckoning.elapsed_s >= LONG_ENOUGH_S else own


def _read_gauge(own: Ownship, elapsed_s: float) -> Ownship:
    vehicle, reading, endurance_s = own.vehicle, own.navigation.fix.battery, own.settings.endurance
    if vehicle.moored or endurance_s is None:
        return own.updated(battery=vehicle.battery.charged_to(1.0 if reading is None else reading))
    working = vehicle.under_way or vehicle.reply.state == "collecting"
    return own.updated(battery=vehicle.battery.after(elapsed_s, reading, endurance_s, working))


def _measure_set(own: Ownship) -> Ownship:
    elapsed_s, over_ground_m, through_water_m, _ = own.vehicle.reckoning
    own = own.updated(reckoning=own.vehicle.reckoning.afresh())
    middle_m, middle_s = own.position_m - over_ground_m / 2, own.clock_s - elapsed_s / 2
    forecast_mps = complex(own.context.forecast.at(middle_m, middle_s))
    unexplained_mps = (over_ground_m - through_water_m) / elapsed_s - forecast_mps
    if not (abs(unexplained_mps) < _STRONGEST_CURRENT_MPS and through_water_m):
        return own
    set_ = Set(own.number, middle_m, through_water_m / elapsed_s, unexplained_mps)
    aged = own.fleet.correction.aged(own.clock_s)
    return own.with_fleet(correction=aged.told(set_, own.settings.holds_ground_speed))
