"""From a boat's intent to its reply. Every waypoint leaves through the safety layer here."""

import cmath
import math

import numpy as np

from seahelm.core.messages import Command, Hold, Reply, Waypoint
from seahelm.guidance.collecting.context import CollectContext
from seahelm.guidance.collecting.fleet import FleetState, Setpoint, VehicleState
from seahelm.guidance.collecting.traffic import traffic
from seahelm.guidance.safety import NO_SAFE_WAY, Situation

_LEAST_HEADWAY = 0.2  # of the speed


def answer(
    context: CollectContext, fleet: FleetState, number: int, setpoint: Setpoint
) -> tuple[FleetState, Reply]:
    """A command goes out only when it changes. Without leave to steer, not even a hold is sent."""
    boat = fleet.boats[number]
    command: Command | None = None if boat.supervisor.withdrawn else Hold()
    ground_speed_mps = None
    if setpoint.aim_m is not None:
        aim_m = _screened_m(context, fleet, number, setpoint.aim_m)
        if aim_m is None:
            setpoint = setpoint._replace(status="holding", reason=NO_SAFE_WAY)
        elif boat.under_way and aim_m == boat.aim_m:
            command = boat.command
        else:
            command = Waypoint(*map(float, context.frame.from_point(np.complex128(aim_m))))
            boat = boat._replace(aim_m=aim_m)
            if context.settings.holds_ground_speed:
                ground_speed_mps = _ground_speed_mps(context, fleet, boat)
    reply = Reply(
        setpoint.status,
        [],
        None if command == boat.command else command,
        [],
        reason=setpoint.reason,
        boat=str(number + 1),
        piece=None if setpoint.piece is None else fleet.tracks.ids[setpoint.piece],
        collect=setpoint.collect,
        ground_speed=ground_speed_mps,
        spare=round(boat.spare_s) if math.isfinite(boat.spare_s) else None,
    )
    return fleet.with_boat(number, boat._replace(command=command, reply=reply)), reply


def _screened_m(
    context: CollectContext, fleet: FleetState, number: int, wanted_m: complex
) -> complex | None:
    boat, settings = fleet.boats[number], context.settings
    assert boat.navigation
    pose, current = boat.navigation.pose, boat.navigation.current
    current_sd_mps = float(current.sd_mps(settings.speed))
    situation = Situation(pose, current.velocity_mps, current_sd_mps, boat.navigation.interval_s)
    others = traffic(settings, fleet, number, within_m=3 * context.lead_m(boat))
    safe_m = context.safety.screen(situation, np.array([wanted_m.real, wanted_m.imag]), others)
    return None if safe_m is None else complex(*safe_m)


def _ground_speed_mps(context: CollectContext, fleet: FleetState, boat: VehicleState) -> float:
    """At the stated speed over the ground, a boat would flatten its battery in a foul current."""
    speed_mps = context.settings.speed
    current = context.waters(fleet.correction).sea.current
    track = cmath.rect(1, cmath.phase(boat.aim_m - boat.position_m))
    set_mps = complex(current.at(boat.position_m, fleet.clock_s)) / track
    if cmath.isnan(set_mps):
        return speed_mps
    made_good_mps = set_mps.real + math.sqrt(max(speed_mps**2 - set_mps.imag**2, 0))
    return round(max(made_good_mps, _LEAST_HEADWAY * speed_mps), 2)
