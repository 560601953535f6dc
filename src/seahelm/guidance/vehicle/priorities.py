"""Whose wish a vehicle follows.

A takeover at the autopilot outranks everything. Then come the operator's orders, the battery, and
last the mission. But holding is safe only for a while, so the battery does end an order to hold.
"""

from seahelm.core.messages import Event, Nav, Order
from seahelm.guidance.vehicle.homing import check_way_home
from seahelm.guidance.vehicle.mission import MissionLogic, Setpoint, State
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.guidance.vehicle.state import Homing
from seahelm.guidance.vehicle.way_home import head_home

SHORTEST_HOLD_S = 60.0
ORDERED_HOME = "it was ordered home"


def interrupted(mission: MissionLogic[State], state: State, own: Ownship) -> Setpoint | None:
    """What a vehicle does instead, while it may not be steered."""
    supervisor = own.vehicle.supervisor
    if not (reason := supervisor.interruption):
        return None
    if not (own.vehicle.navigation or supervisor.stopped):
        return Setpoint("waiting", reason=supervisor.takeover, carry_on=True)
    # After a restart, only a fix shows whether it is still where it finished.
    if mission.is_done(state, own) and not supervisor.restarted:
        return Setpoint("done", reason=reason)
    return Setpoint("waiting" if supervisor.takeover else "holding", reason=reason)


def as_ordered(mission: MissionLogic[State], state: State, own: Ownship, given: Order) -> Setpoint:
    """How a vehicle stands after an order. Any new waypoint waits for its next fix."""
    last, order = own.vehicle.reply, own.vehicle.supervisor.order
    if setpoint := interrupted(mission, state, own):
        return setpoint
    if order == "home" and not own.vehicle.navigation:
        return Setpoint("waiting", reason=ORDERED_HOME)
    if order == "hold" or (order == "home" and own.vehicle.moored and own.has_berthed(own.home_m)):
        return _standing_by(mission, state, own)
    if order == "home":
        return Setpoint("returning", reason=ORDERED_HOME)
    released = given.order == "resume" or (given.order == "charge" and last.state == "waiting")
    if released and last.reason and last.state not in ("collecting", "done"):
        return Setpoint(last.state, reason="until its next fix", piece=last.piece)
    return Setpoint(last.state, reason=last.reason, piece=last.piece)


def decide(
    mission: MissionLogic[State], state: State, own: Ownship, event: Event
) -> tuple[State, Ownship, Setpoint]:
    if setpoint := interrupted(mission, state, own):
        return state, own, setpoint
    if own.vehicle.moored and all(map(own.has_left, (own.home_m, mission.harbour_m(state, own)))):
        own = own.updated(moored=False)  # by hand, or adrift: its way home must be watched again
    if setpoint := _staying(mission, state, own):
        return state, own, setpoint
    if own.vehicle.moored:
        own = own.updated(moored=False, homing=Homing())
    ordered_home = own.vehicle.supervisor.order == "home"
    harbour_m = own.home_m if ordered_home else mission.harbour_m(state, own)
    if isinstance(event, Nav):  # the reply to a range has enough to do
        own = _overrule_hold(check_way_home(own, harbour_m))
    homing = own.vehicle.homing
    if own.vehicle.supervisor.order == "hold":
        return state, own, _standing_by(mission, state, own)
    if not (homing.reason or ordered_home or homing.precaution):
        state, setpoint = mission.steer(state, own, event)
        if setpoint:
            return state, own.updated(homing=homing._replace(path=None, retracing=False)), setpoint
    if not own.has_berthed(harbour_m):
        own, setpoint = head_home(own, harbour_m)
        if ordered_home and setpoint.status == "returning":
            setpoint = setpoint._replace(reason=ORDERED_HOME)
        return state, own, setpoint
    own = own.updated(moored=True, homing=Homing(reason=homing.reason))
    if ordered_home:
        return state, own, _standing_by(mission, state, own)
    state, setpoint = mission.moor(state, own)
    return state, own, setpoint


def _staying(mission: MissionLogic[State], state: State, own: Ownship) -> Setpoint | None:
    """What keeps a vehicle where it is, with no need to watch its way home."""
    order = own.vehicle.supervisor.order
    if order is None:
        return mission.pause(state, own)
    if own.vehicle.moored and (order == "hold" or own.has_berthed(own.home_m)):
        return _standing_by(mission, state, own)
    return None


def _standing_by(mission: MissionLogic[State], state: State, own: Ownship) -> Setpoint:
    held = own.vehicle.supervisor.order == "hold"
    reason = "it was ordered to hold" if held else "at home, as ordered"
    done = own.vehicle.moored and mission.is_done(state, own)
    return Setpoint("done" if done else "holding", reason=reason)


def _overrule_hold(own: Ownship) -> Ownship:
    """An operator who stops a vehicle on its way home may spend its reserve, and no more."""
    supervisor, homing = own.vehicle.supervisor, own.vehicle.homing
    must_go = homing.reason and (homing.urgent or not supervisor.forewarned)
    held_s = own.clock_s - supervisor.ordered_s
    if supervisor.order == "hold" and must_go and held_s >= SHORTEST_HOLD_S:
        return own.updated(supervisor=supervisor._replace(order=None))
    return own
