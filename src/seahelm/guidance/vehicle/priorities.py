"""Whose wish a vehicle follows: first the operator's, then the battery's, then the mission's."""

from seahelm.core.messages import Event
from seahelm.guidance.vehicle.homing import check_way_home, head_home
from seahelm.guidance.vehicle.mission import Mission, Setpoint, State
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.guidance.vehicle.state import Homing


def interrupted(mission: Mission[State], state: State, own: Ownship) -> Setpoint | None:
    """What a vehicle does instead, while it may not be steered."""
    supervisor = own.vehicle.supervisor
    if not (reason := supervisor.interruption):
        return None
    if not (own.vehicle.navigation or supervisor.stopped):
        return Setpoint("waiting", reason=supervisor.takeover, carry_on=True)
    if mission.is_done(state, own):
        return Setpoint("done", reason=reason)
    return Setpoint("waiting" if supervisor.takeover else "holding", reason=reason)


def decide(
    mission: Mission[State], state: State, own: Ownship, event: Event
) -> tuple[State, Ownship, Setpoint]:
    if setpoint := interrupted(mission, state, own) or mission.pause(state, own):
        return state, own, setpoint
    if own.vehicle.moored:
        own = own.updated(moored=False, homing=Homing())
    harbour_m = mission.harbour_m(state, own)
    own = check_way_home(own, harbour_m)
    if not own.vehicle.homing.reason:
        state, setpoint = mission.steer(state, own, event)
        if setpoint:
            return state, own.updated(homing=own.vehicle.homing._replace(path=None)), setpoint
    if not own.has_berthed(harbour_m):
        return state, *head_home(own, harbour_m)
    own = own.updated(moored=True, homing=Homing(reason=own.vehicle.homing.reason))
    state, setpoint = mission.moor(state, own)
    return state, own, setpoint
