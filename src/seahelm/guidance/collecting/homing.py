"""When a boat must turn home. No plan or pilot has a say in it."""

from math import inf

from seahelm.guidance.collecting.context import CollectContext
from seahelm.guidance.collecting.fleet import FleetState, VehicleState
from seahelm.planning.forecast import STRONGEST_SHARE
from seahelm.planning.passage import passage_s

FOUL_CURRENT_MPS = 0.1
"""The boat must get home even if the current against it is this much stronger than is believed."""
LAST_DROP = 0.03
"""The share of the battery that even that way home leaves."""

_SOONEST_CHECK_S, _LATEST_CHECK_S = 10.0, 120.0
_SPARE_SPENT_A_SECOND = 12.0  # running down a strong current costs many times its length to undo


def check_way_home(context: CollectContext, fleet: FleetState, number: int) -> VehicleState:
    """The boat with its spare battery worked out afresh, and turned home if it has none."""
    boat, settings = fleet.boats[number], context.settings
    path_m = context.waterway.path(boat.position_m, context.harbour_m(boat))
    current = context.waters(fleet.correction).sea.current
    speed_mps = settings.speed * min(fleet.correction.speed_share(number), 1.0)
    likely_s = worst_s = inf
    if path_m is not None:
        likely_s = passage_s(current, path_m, fleet.clock_s, speed_mps)
        # From the next check, so that a tide that is about to close the way is seen in time.
        latest_s = fleet.clock_s + _LATEST_CHECK_S + settings.pickup_time
        slowest_mps = max(speed_mps - FOUL_CURRENT_MPS, speed_mps / 2)
        if abs(current.at(boat.position_m, latest_s)) <= STRONGEST_SHARE * settings.speed:
            worst_s = passage_s(current, path_m, latest_s, slowest_mps)

    spare_s = boat.battery.lasts_s(settings.endurance, settings.reserve) - likely_s
    spare_at_worst_s = boat.battery.lasts_s(settings.endurance, LAST_DROP) - worst_s
    least_s = min(spare_s, spare_at_worst_s)
    wait_s = min(max(least_s / _SPARE_SPENT_A_SECOND, _SOONEST_CHECK_S), _LATEST_CHECK_S)
    reason = boat.turned_home
    if reason is None and least_s < _SOONEST_CHECK_S:
        reason = "the battery just covers the way home"
        if worst_s == inf:
            reason = "the current on the way home is too strong, or unknown"
    if reason:
        wait_s = _LATEST_CHECK_S
    return boat._replace(spare_s=least_s, check_s=fleet.clock_s + wait_s, turned_home=reason)
