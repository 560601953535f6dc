"""From a setpoint to a reply. Every waypoint leaves through the safety layer here."""

import cmath
import math

import numpy as np

from seahelm.core.arrays import Vector
from seahelm.core.messages import Command, Hold, Reply, Waypoint
from seahelm.estimation.current.correction import Corrected
from seahelm.guidance.safety import NO_SAFE_WAY, KeepOut, Situation, Traffic
from seahelm.guidance.vehicle.mission import Setpoint
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.guidance.vehicle.traffic import traffic
from seahelm.models.motion import chase

_LEAST_HEADWAY = 0.2  # of the speed
_LEAST_TURN_RADIUS_M = 0.01


def answer(own: Ownship, setpoint: Setpoint) -> tuple[Ownship, Reply]:
    """A command goes out only when it changes. During a takeover, not even a hold is sent."""
    vehicle, ground_speed_mps = own.vehicle, None
    command: Command | None = vehicle.command if setpoint.carry_on else Hold()
    if vehicle.supervisor.takeover:
        command = None
    elif setpoint.aim_m is not None:
        aim_m = _screened_m(own, setpoint.aim_m, setpoint.stand_off)
        if aim_m is None:
            setpoint = setpoint._replace(status="holding", reason=NO_SAFE_WAY)
        elif vehicle.under_way and aim_m == vehicle.aim_m:
            command = vehicle.command
        else:
            command = Waypoint(*map(float, own.waters.frame.from_point(np.complex128(aim_m))))
            own = own.updated(aim_m=aim_m)
            ground_speed_mps = _ground_speed_mps(own) if own.settings.holds_ground_speed else None
    spare_s = vehicle.homing.spare_s
    reply = Reply(
        setpoint.status,
        [],
        None if command == vehicle.command else command,
        [],
        reason=setpoint.reason,
        boat=own.name,
        piece=setpoint.piece,
        collect=setpoint.collect,
        ground_speed=ground_speed_mps,
        spare=round(spare_s) if math.isfinite(spare_s) else None,
        battery=vehicle.navigation.fix.battery if vehicle.navigation else None,
    )
    return own.updated(command=command), reply


def _screened_m(own: Ownship, wanted_m: complex, stand_off: KeepOut | None) -> complex | None:
    circles = (*traffic(own), *filter(None, [stand_off]))
    others = Traffic(circles) if circles else None
    safe_m = own.waters.safety.screen(_when_obeyed(own), _vector(wanted_m), others)
    return None if safe_m is None else complex(*safe_m)


def _when_obeyed(own: Ownship) -> Situation:
    """Where the last command will have led, by the time that the next is obeyed."""
    settings, pose, current = own.settings, own.pose, own.navigation.current
    if settings.latency and own.vehicle.under_way:
        run_m, drift_m = settings.speed * settings.latency, current.velocity_mps * settings.latency
        radius_m = max(settings.turn_radius, _LEAST_TURN_RADIUS_M)
        pose = chase(pose, _vector(own.vehicle.aim_m), run_m, radius_m, drift_m)
    sd_mps = float(current.sd_mps(settings.speed))
    return Situation(pose, current.velocity_mps, sd_mps, own.navigation.interval_s)


def _ground_speed_mps(own: Ownship) -> float:
    """At the stated speed over the ground, a boat would flatten its battery in a foul current."""
    speed_mps = own.settings.speed
    current = Corrected(own.context.forecast, own.fleet.correction.weights_mps)
    track = cmath.rect(1, cmath.phase(own.vehicle.aim_m - own.position_m))
    set_mps = complex(current.at(own.position_m, own.clock_s)) / track
    if cmath.isnan(set_mps):
        return speed_mps
    made_good_mps = set_mps.real + math.sqrt(max(speed_mps**2 - set_mps.imag**2, 0))
    return round(max(made_good_mps, _LEAST_HEADWAY * speed_mps), 2)


def _vector(point_m: complex) -> Vector:
    return np.array([point_m.real, point_m.imag])
