"""When a patrol's boats may be out: by the clock, the current and the battery."""

import math

import numpy as np

from seahelm.core.arrays import Mask, Points
from seahelm.core.plane import unit
from seahelm.core.shapes import pairs
from seahelm.guidance.collecting.context import HOME_M
from seahelm.guidance.collecting.settings import RunSettings
from seahelm.guidance.patrol.context import PatrolContext
from seahelm.guidance.patrol.state import PatrolState
from seahelm.guidance.vehicle.mission import Setpoint
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.models.drift import drift_mps
from seahelm.pilots.patrol.legs import Boat

WORKABLE_SHARE = 0.6
"""Of the speed: the strongest current in which a boat searches."""
NO_FORECAST = "the forecast has run out"

_AHEAD_S = np.array([0.0, 900.0, 1_800.0])
_SHORTEST_TRIP_S, _BERTHING_S = 900.0, 180.0
_FULL = 0.99


def is_workable(context: PatrolContext, points_m: Points, clock_s: float) -> Mask:
    """Whether the forecast current is known, and weak enough, for the next half hour."""
    collect = context.collect
    current_mps = collect.problem.sea.current.at(points_m, clock_s + _AHEAD_S[:, None])
    return (abs(current_mps) <= WORKABLE_SHARE * collect.settings.speed).all(axis=0)


def water_reason(context: PatrolContext, clock_s: float) -> str | None:
    """Why the current, or want of a forecast, keeps boats in, if it does."""
    sea, windage = context.collect.problem.sea, context.collect.settings.windage
    if np.isnan(drift_mps(sea, windage, HOME_M, clock_s + _AHEAD_S)).any():
        return NO_FORECAST
    return None if is_workable(context, np.array([HOME_M]), clock_s)[0] else "for slack water"


def range_m(settings: RunSettings, own: Ownship) -> float:
    """How far a boat can sail before it must be home."""
    battery_s = own.vehicle.battery.lasts_s(settings.reserve)
    return (min(battery_s, _shift_left_s(settings, own.clock_s)) - _BERTHING_S) * own.speed_mps


def is_charged(own: Ownship) -> bool:
    """By its gauge, and not by counting."""
    return (own.vehicle.battery.share or 0.0) >= _FULL and not own.vehicle.battery.counted


def boat_of(settings: RunSettings, state: PatrolState, own: Ownship) -> Boat:
    """As a pilot sees it."""
    searcher, battery = state.searchers[own.number], own.vehicle.battery
    here_m, heading = pairs(own.position_m), unit(own.navigation.pose.yaw_rad)
    goal_m = here_m if searcher.leg.goal_m is None else pairs(searcher.leg.goal_m)
    spent_s = searcher.left_charged * (1 - (battery.share or 0.0)) * battery.endurance_s
    return Boat(
        here_m,
        heading,
        goal_m,
        range_m(settings, own),
        own.speed_mps,
        settings.sight,
        spent_s * own.speed_mps,
    )


def is_over(settings: RunSettings, clock_s: float) -> bool:
    return clock_s > settings.patrol_s - _SHORTEST_TRIP_S and clock_s > settings.patrol_s / 2


def staying_in(settings: RunSettings, state: PatrolState, own: Ownship) -> Setpoint | None:
    """What keeps a boat at its berth."""
    if is_over(settings, own.clock_s):
        return Setpoint("done", reason="the patrol's days are up")
    charged_s, free_s = state.searchers[own.number].charged_s, state.work.boats[own.number].free_s
    if own.clock_s < (charged_s if is_charged(own) else free_s):
        return Setpoint("recharging")
    if own.too_low_to_sail:
        return Setpoint("recharging", reason="the battery is too low to set out")
    hours = settings.working_hours()
    if hours and hours.left_s(settings.start + own.clock_s) < _SHORTEST_TRIP_S:
        return Setpoint("waiting", reason=f"for working hours, {settings.hours}")
    return Setpoint("waiting", reason=state.water) if state.water else None


def why_home(context: PatrolContext, state: PatrolState, own: Ownship) -> str:
    """For a boat that the patrol has sent in, before its battery made it turn."""
    settings = context.collect.settings
    if state.searchers[own.number].is_full:
        return "its bin is full"
    if state.water:
        return NO_FORECAST if state.water == NO_FORECAST else "the current is growing too strong"
    if boat_of(settings, state, own).tops_up(context.harbour):
        return "it is passing its berth, and tops up"
    if _shift_left_s(settings, own.clock_s) < own.vehicle.battery.lasts_s(settings.reserve):
        return "its working time is nearly up"
    return "nothing more can be searched on this charge"


def _shift_left_s(settings: RunSettings, clock_s: float) -> float:
    hours = settings.working_hours()
    left_s = hours.left_s(settings.start + clock_s) if hours else math.inf
    return min(left_s, settings.patrol_s - clock_s)
