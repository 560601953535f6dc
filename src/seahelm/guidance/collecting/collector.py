"""The collecting mission as a pure step: `(state, event) -> (state, reply)`."""

import math

import numpy as np
from msgspec.structs import replace

from seahelm.core.errors import InputError
from seahelm.core.messages import (
    Control,
    Event,
    Hold,
    Nav,
    Pickup,
    PieceEstimate,
    Reply,
    Restart,
    Routes,
    Sighting,
    Stop,
    Tick,
)
from seahelm.estimation.current.correction import Correction
from seahelm.estimation.debris_tracks import DebrisTracks
from seahelm.guidance.collecting.context import CollectContext
from seahelm.guidance.collecting.fixes import take_fix
from seahelm.guidance.collecting.fleet import FleetState, Setpoint, VehicleState
from seahelm.guidance.collecting.helm import answer
from seahelm.guidance.collecting.replanning import take_routes
from seahelm.guidance.collecting.sightings import take_pickup, take_sighting
from seahelm.guidance.collecting.state_machine import decide


class Collector:
    """Guidance for a fleet. It owns no clock, socket, file or planner. The first state is None."""

    def __init__(self, context: CollectContext) -> None:
        self.context, settings = context, context.settings
        self._numbers = {name: number for number, name in enumerate(settings.boat_names())}
        correction = Correction.unknown(settings.boats)
        tracks = DebrisTracks.of(context.problem.debris, context.waters(correction), 0.0)
        self.first = FleetState(
            (VehicleState(settings.trips),) * settings.boats, tracks, correction
        )

    def step(self, state: FleetState | None, event: Event) -> tuple[FleetState | None, Reply]:
        before = state or self.first
        try:
            fleet, reply = self._step(before, event)
        except InputError as error:
            return state, self.refuse(state, str(error))
        ended = reply.state == "done" and _for_all(fleet).state != _for_all(before).state
        if ended or isinstance(event, Routes | Stop):
            reply = replace(reply, debris=self.estimates(fleet))
        return fleet, reply

    def refuse(self, state: FleetState | None, error: str) -> Reply:
        """The reply to a line that cannot be used."""
        return replace(_for_all(state or self.first), error=error)

    def estimates(self, fleet: FleetState) -> list[PieceEstimate]:
        tracks = fleet.tracks
        points_m = tracks.at(slice(None), fleet.clock_s)
        lats, lons = np.round(self.context.frame.from_point(points_m), 6).tolist()
        return list(
            map(PieceEstimate, tracks.ids, lats, lons, tracks.value.tolist(), tracks.fate.tolist())
        )

    def _step(self, fleet: FleetState, event: Event) -> tuple[FleetState, Reply]:
        match event:
            case Nav():
                return self._take_fix(fleet, self._number(event), event)
            case Tick() | Control():
                return self._take_signal(fleet, self._number(event), event)
            case Stop() | Restart():
                return _break_off(fleet, event)
            case Routes():
                fleet = take_routes(fleet, event)
            case Sighting():
                fleet = take_sighting(self.context, fleet, event)
            case Pickup():
                fleet = take_pickup(fleet, event)
            case _:
                raise InputError("this event is not for a collecting mission")
        return fleet, _for_all(fleet)

    def _number(self, event: Nav | Tick | Control) -> int:
        if str(event.boat) not in self._numbers:
            raise InputError(f"boat must be from 1 to {len(self._numbers)}, not {event.boat!r}")
        return self._numbers[str(event.boat)]

    def _take_fix(self, fleet: FleetState, number: int, fix: Nav) -> tuple[FleetState, Reply]:
        fleet, error = take_fix(self.context, fleet, number, fix)
        boat = fleet.boats[number]
        if error:
            return fleet, replace(_carrying_on(boat, number), error=error)
        if setpoint := _forbidden(boat):
            return answer(self.context, fleet, number, setpoint)
        fleet = fleet.with_boat(number, boat._replace(steered_s=fleet.clock_s))
        if boat.is_absent(fleet.clock_s):
            fleet = fleet.wanting_plan(number)
        fleet, setpoint = decide(self.context, fleet, number)
        return answer(self.context, fleet, number, setpoint)

    def _take_signal(
        self, fleet: FleetState, number: int, signal: Tick | Control
    ) -> tuple[FleetState, Reply]:
        """A signal is obeyed whatever its time, and never moves the clock."""
        boat = fleet.boats[number]
        supervisor = boat.supervisor.told(signal)
        if isinstance(signal, Tick) and boat.navigation and boat.navigation.overdue(signal.time):
            supervisor = supervisor._replace(blind=True)
        boat = boat._replace(supervisor=supervisor)
        if setpoint := _forbidden(boat):
            return answer(
                self.context, fleet.with_boat(number, _interrupted(boat)), number, setpoint
            )
        return fleet.with_boat(number, boat), _carrying_on(boat, number)


def _forbidden(boat: VehicleState) -> Setpoint | None:
    """What a boat does instead, while it may not be steered."""
    finished = boat.mode == "moored" and not boat.trips_left
    if reason := boat.supervisor.withdrawn:
        return Setpoint("done" if finished else "waiting", reason=reason)
    if reason := boat.supervisor.reason_to_hold():
        return Setpoint("done" if finished else "holding", reason=reason)
    return None


def _interrupted(boat: VehicleState) -> VehicleState:
    """It may be anywhere by the time that it is steered again."""
    task = boat.task if boat.mode == "collecting" else None
    return boat._replace(task=task, check_s=-math.inf)


def _break_off(fleet: FleetState, signal: Stop | Restart) -> tuple[FleetState, Reply]:
    """On a restart no link is open yet, so the next command goes out even if it is the last."""
    command = Hold() if isinstance(signal, Stop) else None
    boats = []
    for boat in fleet.boats:
        boat = _interrupted(boat)._replace(supervisor=boat.supervisor.told(signal))
        setpoint = _forbidden(boat)
        assert setpoint
        reply = Reply(setpoint.status, [], None, [], reason=setpoint.reason)
        boats.append(
            boat._replace(command=None if boat.supervisor.withdrawn else command, reply=reply)
        )
    fleet = fleet._replace(boats=tuple(boats)).with_news()
    ours = any(boat.command for boat in boats)
    return fleet, replace(_for_all(fleet), command=command if ours else None)


def _carrying_on(boat: VehicleState, number: int) -> Reply:
    return replace(boat.reply, boat=str(number + 1), command=None, collect=False, ground_speed=None)


def _for_all(fleet: FleetState) -> Reply:
    """The fleet's state is that of the first boat that is not done."""
    replies = [boat.reply for boat in fleet.boats]
    last = next((reply for reply in replies if reply.state != "done"), replies[0])
    return Reply(last.state, [], None, [], reason=last.reason)
