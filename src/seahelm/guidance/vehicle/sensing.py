"""What a fix tells of the battery, of the current, and of whether the vehicle is making way."""

import math

import numpy as np

from seahelm.core.messages import Hold
from seahelm.estimation.current.local import forget_current, observe_current
from seahelm.guidance.vehicle.battery import JUMP
from seahelm.guidance.vehicle.homing import is_unsettled
from seahelm.guidance.vehicle.navigation import LONG_GAP_S, Navigation
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.guidance.vehicle.set_and_drift import measure_set
from seahelm.guidance.vehicle.trail import extended

_BRAKING_M = 5.0
_SUDDEN_DROP = 0.02  # of the battery or the speed, after which the way home is timed at once
_SLACK_M = 100.0
_GETTING_OFF_S = 20.0
_STALLED_SHARE = 0.4  # of the speed that counts as rest: a boat that stems a stream is not stalled
_BATTERY_CHANGE_S = 120.0  # the least gap in the fixes that one leaves


def sense(own: Ownship, before: Navigation, jumped: bool) -> Ownship:
    """`own` has taken the fix that follows `before`."""
    vehicle, after, speed_mps = own.vehicle, own.navigation, own.settings.speed
    elapsed_s, radius_m = after.clock_s - before.clock_s, own.turn_radius_m
    cruising = not jumped and _was_cruising(own, before)
    # Over a long gap the vehicle may have gone round in circles, and dead reckoning says nothing.
    if cruising and elapsed_s < max(2 * own.context.interval_s, radius_m / speed_mps):
        made_mps = speed_mps * (own.speed_share if vehicle.slow_sets else 1.0)
        leg = before.pose, after.pose, elapsed_s, made_mps, radius_m
        current = observe_current(before.current, *leg)
        after = after if vehicle.slow_sets else after._replace(compass=before.compass.after(*leg))
    else:
        current = forget_current(before.current, elapsed_s)
    aim_m, poses = vehicle.aim_m if cruising else None, (before.pose, after.pose)
    reckoning = vehicle.reckoning.after(poses, elapsed_s, speed_mps, radius_m, aim_m)
    stalled = vehicle.stalled and not (vehicle.under_way or vehicle.supervisor.takeover)
    stalled |= reckoning.cruised_s > _GETTING_OFF_S and after.at_rest(_STALLED_SHARE * speed_mps)
    own = own.updated(
        navigation=after._replace(current=current),
        reckoning=reckoning,
        scatter=vehicle.scatter.after(reckoning.since(vehicle.reckoning)),
        stalled=stalled,
        station_m=_station_m(own, before, jumped),
    )
    sensed = measure_set(_read_gauge(_extend_trail(own, before, jumped), before))
    drained = (vehicle.battery.share or 0.0) - (sensed.vehicle.battery.share or 0.0)
    news = sensed.vehicle.tide is not vehicle.tide and is_unsettled(sensed)
    if news or max(drained, own.speed_share - sensed.speed_share) > _SUDDEN_DROP:
        return sensed.updated(homing=sensed.vehicle.homing._replace(check_s=-math.inf))
    return sensed


def _was_cruising(own: Ownship, before: Navigation) -> bool:
    """Not if it may have reached its waypoint, and stopped."""
    if not own.vehicle.under_way:
        return False
    run_m = own.settings.speed * (own.navigation.clock_s - before.clock_s)
    braking_m = min(_BRAKING_M, own.turn_radius_m)
    to_go_m = own.vehicle.aim_m - complex(*before.pose.position_m)
    left_m = own.vehicle.aim_m - own.position_m
    if abs(to_go_m) > 1.5 * run_m + braking_m:
        return True
    still_ahead = (left_m * to_go_m.conjugate()).real > 0
    return still_ahead and abs(left_m) > braking_m + min(run_m, _BRAKING_M)


def _station_m(own: Ownship, before: Navigation, jumped: bool) -> complex | None:
    vehicle = own.vehicle
    if vehicle.moored or not isinstance(vehicle.command, Hold):
        return None
    afresh = vehicle.station_m is None or _turned_up_elsewhere(own, before, jumped)
    return own.position_m if afresh else vehicle.station_m


def _extend_trail(own: Ownship, before: Navigation, jumped: bool) -> Ownship:
    if not len(own.vehicle.trail_m) or _turned_up_elsewhere(own, before, jumped):
        homing = own.vehicle.homing.lapsed()
        return own.updated(trail_m=np.array([own.position_m]), homing=homing)
    if own.vehicle.homing.retracing:
        return own
    spacing_m = min(max(own.settings.turn_radius / 4, 4.0), 10.0)
    # Wherever it has been, the way back need only lead to where it last passed through its berth.
    at_home = abs(own.position_m - own.home_m) < own.berth_radius_m
    trail_m = np.array([own.home_m]) if at_home else own.vehicle.trail_m
    trail_m = extended(trail_m, own.position_m, spacing_m)
    return own if trail_m is own.vehicle.trail_m else own.updated(trail_m=trail_m)


def _turned_up_elsewhere(own: Ownship, before: Navigation, jumped: bool) -> bool:
    """Further than it could have run to its waypoint and drifted, so by a way that is not known."""
    if not (jumped or before.overdue(own.navigation.fix.time)):
        return False
    from_m, gap_s = complex(*before.pose.position_m), own.navigation.clock_s - before.clock_s
    run_m = min(abs(own.vehicle.aim_m - from_m), own.settings.speed * gap_s)
    drift_m = own.settings.speed / 2 * gap_s if gap_s <= LONG_GAP_S else 0.0
    return abs(own.position_m - from_m) > run_m + drift_m + _SLACK_M


def _read_gauge(own: Ownship, before: Navigation) -> Ownship:
    vehicle, reading = own.vehicle, own.navigation.fix.battery
    battery, supervisor = vehicle.battery, vehicle.supervisor
    elapsed_s = own.navigation.clock_s - before.clock_s
    long_gap = reading is not None and elapsed_s > LONG_GAP_S
    # Unseen for longer than its battery lasts, it has not been running, wherever it is now.
    laid_up = long_gap and elapsed_s > battery.endurance_s
    tended = (supervisor.takeover or long_gap) and own.has_berthed(own.home_m)
    driven_off = supervisor.takeover and own.has_left(own.home_m)
    if laid_up or tended:
        battery = battery.at_berth(reading)
    elif driven_off or not vehicle.moored:
        battery = battery.at_sea(elapsed_s, reading, vehicle.working)
    elif _has_rebooted(own, before):
        battery = battery.at_sea(0.0, reading, working=False)
    else:
        battery = battery.at_berth(reading)
    return own.updated(battery=battery)


def _has_rebooted(own: Ownship, before: Navigation) -> bool:
    """Whether the gauge has leapt at the berth, where nothing says that the battery was changed."""
    vehicle, earlier, reading = own.vehicle, before.fix.battery, own.navigation.fix.battery
    if earlier is None or reading is None or reading - earlier <= JUMP:
        return False
    in_to_recharge = vehicle.homing.reason or own.too_low_to_sail
    standing_by = vehicle.reply.state == "holding" and not in_to_recharge
    unbroken = own.navigation.clock_s - before.clock_s < _BATTERY_CHANGE_S
    return unbroken and bool(vehicle.supervisor.order or standing_by)
