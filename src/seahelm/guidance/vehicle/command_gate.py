"""From a setpoint to a reply. Every waypoint leaves through the safety layer here."""

import cmath
import math

import numpy as np
from msgspec.structs import replace

from seahelm.core.arrays import Vector
from seahelm.core.chart import Chart
from seahelm.core.messages import Command, Hold, Reply, Waypoint
from seahelm.guidance.safety import NO_SAFE_WAY, Situation, Traffic
from seahelm.guidance.vehicle.evasion import evading, obstacles
from seahelm.guidance.vehicle.mission import Setpoint
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.guidance.vehicle.traffic import traffic
from seahelm.guidance.vehicle.warnings import warnings
from seahelm.models.motion import chase

_LEAST_HEADWAY = 0.2  # of the speed


def answer(own: Ownship, setpoint: Setpoint) -> tuple[Ownship, Reply]:
    """A command goes out only when it changes. During a takeover, not even a hold is sent."""
    vehicle, ground_speed_mps = own.vehicle, None
    if _must_move(own, setpoint):  # wherever it is sent, the safety layer leads it back first
        setpoint = setpoint._replace(status="holding", aim_m=own.position_m)
    command: Command | None = vehicle.command if setpoint.carry_on else Hold()
    if vehicle.supervisor.takeover:
        command = None
    elif setpoint.aim_m is not None:
        setpoint = _screened(own, setpoint, setpoint.aim_m)
        if vehicle.under_way and setpoint.aim_m == vehicle.aim_m:
            command = vehicle.command
        elif setpoint.aim_m is not None:
            own = own.updated(aim_m=setpoint.aim_m)
            lat, lon = own.waters.frame.from_point(np.complex128(setpoint.aim_m))
            command = Waypoint(float(lat), float(lon))
            if own.settings.holds_ground_speed:
                ground_speed_mps = _ground_speed_mps(own, setpoint)
    spare_s, share = vehicle.homing.spare_s, vehicle.battery.share
    arrives_s = vehicle.homing.arrives_s if setpoint.status == "returning" else math.inf
    holding = (*filter(None, [setpoint.warning]), *warnings(own))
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
        arrives=round(arrives_s) if math.isfinite(arrives_s) else None,
        battery=None if share is None else round(share, 3),
        counted=vehicle.battery.counted,
        warnings=tuple(replace(warning, boat=own.name) for warning in holding),
    )
    return own.updated(command=command), reply


def _must_move(own: Ownship, setpoint: Setpoint) -> bool:
    """Whether it has nowhere to go, but is lying where it may not, and nobody has stopped it."""
    vehicle = own.vehicle
    if (
        setpoint.aim_m is not None
        or setpoint.carry_on
        or setpoint.status not in ("holding", "done")
    ):
        return False
    stopped = vehicle.supervisor.interruption or vehicle.supervisor.order == "hold"
    if stopped or vehicle.moored or vehicle.navigation is None:
        return False
    return not own.waters.safety.contains(vehicle.navigation.pose.position_m)


def _screened(own: Ownship, setpoint: Setpoint, aim_m: complex) -> Setpoint:
    if own.context.evades and cmath.isfinite(aim_m):
        setpoint = setpoint._replace(aim_m=(aim_m := evading(own, aim_m)))
    others = obstacles(own) if own.context.evades else traffic(own)
    safety, circles = own.waters.safety, (*others, *setpoint.stand_offs)
    if own.waters.chart == Chart() and not circles and cmath.isfinite(aim_m):
        return setpoint
    situation = when_obeyed(own)._replace(homeward=setpoint.status == "returning")
    safe_m = safety.screen(situation, _vector(aim_m), Traffic(circles) if circles else None)
    if safe_m is None or not safety.contains(own.navigation.pose.position_m):
        setpoint = setpoint._replace(warning=safety.trouble(situation) or setpoint.warning)
    if safe_m is None:
        return setpoint._replace(status="holding", aim_m=None, reason=NO_SAFE_WAY)
    return setpoint._replace(aim_m=complex(*safe_m))


def when_obeyed(own: Ownship) -> Situation:
    """Where the last command will have led, by the time that the next is obeyed."""
    settings, navigation, pose = own.settings, own.navigation, own.pose
    current_mps = _vector(own.current().now_mps)
    if settings.latency and own.vehicle.under_way:
        run_m, drift_m = settings.speed * settings.latency, current_mps * settings.latency
        pose = chase(pose, _vector(own.vehicle.aim_m), run_m, own.turn_radius_m, drift_m)
    sd_mps = float(navigation.current.sd_mps(settings.speed))
    at_rest = navigation.at_rest(settings.speed)
    share = own.speed_share if own.is_slowed else 1.0
    situation = Situation(pose, current_mps, sd_mps, navigation.interval_s, at_rest)
    fix_sd_m = math.sqrt(own.vehicle.scatter.variance_m2 / 2)  # a leg has two ends
    return situation._replace(speed_share=share, stalled=own.vehicle.stalled, fix_sd_m=fix_sd_m)


def _ground_speed_mps(own: Ownship, setpoint: Setpoint) -> float:
    """At the stated speed over the ground, a boat would flatten its battery in a foul current.

    That matters on a passage. Round a target, the current is fair as often as foul.
    """
    speed_mps = own.settings.speed
    if setpoint.status not in ("sailing", "returning"):
        return speed_mps
    course = cmath.rect(1, cmath.phase(own.vehicle.aim_m - own.position_m))
    set_mps = own.current().now_mps / course
    made_good_mps = set_mps.real + math.sqrt(max(speed_mps**2 - set_mps.imag**2, 0))
    return round(max(made_good_mps, _LEAST_HEADWAY * speed_mps), 2)


def _vector(point_m: complex) -> Vector:
    return np.array([point_m.real, point_m.imag])
