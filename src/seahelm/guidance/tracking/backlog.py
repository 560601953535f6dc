"""Filtering that can wait, shared out among the replies so that none of them is slow."""

import sys
from collections.abc import Sequence

from seahelm.guidance.tracking.state import TrackingState
from seahelm.guidance.tracking.target import BREAKDOWNS, TargetModel
from seahelm.guidance.vehicle.ownship import Ownship

EFFORT_A_REPLY, DECIDING_EFFORT = 3, 2
"""In updates of a filter that is locked on. One that is still searching counts as three."""


def effort_allowed(own: Ownship) -> int:
    """With no fixes between the rounds to share it among, all the work is done as it comes."""
    return sys.maxsize if own.navigation.interval_s > own.context.interval_s / 2 else EFFORT_A_REPLY


def worked_off(models: Sequence[TargetModel], state: TrackingState, own: Ownship) -> TrackingState:
    """Teammates' ranges, oldest first, then a prediction for any target long unheard."""
    at_work = own.vehicle.reply.state in ("tracking", "searching")
    will_decide = at_work and state.vehicles[own.number].steering.deferred
    waiting, effort = [], (spare := effort_allowed(own) - DECIDING_EFFORT * will_decide)
    for each in state.exchange.waiting:
        model, target = models[each.target], state.targets[each.target]
        if (needed := model.track_filter.effort(target.track)) > effort:
            waiting.append(each)
            continue
        try:
            target, _ = model.update(target, each.ping, each.clock_s, each.boat)
        except BREAKDOWNS:
            target = model.afresh(target, own.clock_s, own.navigation.pose.position_m)
        state, effort = state.with_target(each.target, target), effort - needed
    for number, (model, target) in enumerate(zip(models, state.targets, strict=True)):
        track_filter = model.track_filter
        if (
            track_filter.is_stale(target.track, own.clock_s)
            and track_filter.effort(target.track) <= effort
        ):
            effort -= track_filter.effort(target.track)
            try:
                target = target._replace(track=track_filter.advanced(target.track, own.clock_s))
            except BREAKDOWNS:
                target = model.afresh(target, own.clock_s, own.navigation.pose.position_m)
            state = state.with_target(number, target)
    exchange = state.exchange._replace(waiting=tuple(waiting))
    return state._replace(exchange=exchange, effort=state.effort + spare - effort)
