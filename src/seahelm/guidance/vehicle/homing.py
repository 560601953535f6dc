"""When a vehicle must turn home, and its way there. No plan or pilot has a say in it."""

from math import inf

from seahelm.estimation.current.correction import Corrected
from seahelm.guidance.vehicle.mission import Setpoint
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.guidance.vehicle.path_following import follow
from seahelm.planning.forecast import STRONGEST_SHARE
from seahelm.planning.passage import passage_s

FOUL_CURRENT_MPS = 0.1
"""The boat must get home even if the current against it is this much stronger than is believed."""
LAST_DROP = 0.03
"""The share of the battery that even that way home leaves."""

_SOONEST_CHECK_S, _LATEST_CHECK_S = 10.0, 120.0
_LONGEST_PAUSE_S = 30.0
_SPARE_SPENT_A_SECOND = 12.0  # running down a strong current costs many times its length to undo


def check_way_home(own: Ownship, harbour_m: complex) -> Ownship:
    """The vehicle with its spare battery worked out afresh, and turned home if it has none."""
    settings, battery, homing = own.settings, own.vehicle.battery, own.vehicle.homing
    if own.clock_s < homing.check_s or settings.endurance is None:
        return own
    path_m = own.waters.waterway.path(own.position_m, harbour_m)
    current = Corrected(own.context.forecast, own.fleet.correction.weights_mps)
    speed_mps = settings.speed * min(own.fleet.correction.speed_share(own.number), 1.0)
    likely_s = worst_s = inf
    if path_m is not None:
        likely_s = passage_s(current, path_m, own.clock_s, speed_mps)
        # From the next check, so that a tide that is about to close the way is seen in time.
        latest_s = own.clock_s + _LATEST_CHECK_S + _LONGEST_PAUSE_S
        slowest_mps = max(speed_mps - FOUL_CURRENT_MPS, speed_mps / 2)
        if abs(current.at(own.position_m, latest_s)) <= STRONGEST_SHARE * settings.speed:
            worst_s = passage_s(current, path_m, latest_s, slowest_mps)
    spare_s = min(
        battery.lasts_s(settings.endurance, settings.reserve) - likely_s,
        battery.lasts_s(settings.endurance, LAST_DROP) - worst_s,
    )
    wait_s = min(max(spare_s / _SPARE_SPENT_A_SECOND, _SOONEST_CHECK_S), _LATEST_CHECK_S)
    reason = homing.reason
    if reason is None and spare_s < _SOONEST_CHECK_S:
        reason = "the battery just covers the way home"
        if worst_s == inf:
            reason = "the current on the way home is too strong, or unknown"
    check_s = own.clock_s + (_LATEST_CHECK_S if reason else wait_s)
    return own.updated(homing=homing._replace(spare_s=spare_s, check_s=check_s, reason=reason))


def head_home(own: Ownship, harbour_m: complex) -> tuple[Ownship, Setpoint]:
    homing, waterway = own.vehicle.homing, own.waters.waterway
    path = follow(homing.path, waterway, own.position_m, harbour_m, own.lead_m, own.clock_s)
    own = own.updated(homing=homing._replace(path=path))
    if path is None:
        return own, Setpoint("holding", reason="there is no way home by water")
    return own, Setpoint("returning", path.aim_m, homing.reason)
