"""Circle the estimate, allowing for the current and for the target's own motion."""

from dataclasses import dataclass

from seahelm.core.arrays import TINY, Scalar, Vector, clamp, namespace
from seahelm.core.plane import angle, cross, dot, length, unit, wrap
from seahelm.pilots.interface import Decision, PilotInput


@dataclass(frozen=True)
class Orbit:
    """The radius combines what the vehicle can turn with what the depth asks for.

    A moored target is best seen from far out, where ranges are nearly horizontal. A moving one is
    best seen from close in, where its bearing changes quickly.
    """

    turn_radii: float = 1.04
    drift_allowance: float = 0.51
    moored_depths: float = 0.77
    moving_depths: float = 0.11
    strides: float = 1.04
    convergence: float = 0.51

    def decide(self, view: PilotInput, memory: None = None) -> Decision:
        centre_m, velocity_mps = view.belief.position_m, view.belief.velocity_mps
        radius_m = self._radius_m(view)
        return Decision(circling_turn_rad(view, centre_m, velocity_mps, radius_m, self.convergence))

    def _radius_m(self, view: PilotInput) -> Scalar:
        mission, lengths = view.mission, view.lengths
        xp = namespace(mission.speed_mps)
        drift = length(view.belief.velocity_mps - view.current_mps) / mission.speed_mps
        tightest_m = self.turn_radii * mission.turn_radius_m * (1 + self.drift_allowance * drift)
        depths = xp.where(mission.target_speed_mps > 0, self.moving_depths, self.moored_depths)
        useful_m = xp.minimum(depths * lengths.vertical_m, 0.6 * lengths.reach_m)
        radius_m = xp.maximum(xp.maximum(tightest_m, useful_m), self.strides * lengths.stride_m)
        return radius_m * lengths.unit_m / lengths.natural_unit_m


def circling_turn_rad(
    view: PilotInput,
    centre_m: Vector,
    centre_velocity_mps: Vector,
    radius_m: Scalar,
    convergence: float,
) -> Scalar:
    """The turn that joins and follows a moving circle, whichever way the vehicle is going round."""
    xp = namespace(centre_m)
    speed_mps, yaw_rad = view.mission.speed_mps, view.pose.yaw_rad
    drift_mps = centre_velocity_mps - view.current_mps
    closing_mps = speed_mps * unit(yaw_rad) - drift_mps
    # Steering for where the circle will be by the next decision takes out the lag.
    lead_s = 0.7 * view.lengths.stride_m / speed_mps
    outward_m = view.pose.position_m - centre_m + lead_s * closing_mps
    sense = xp.where(cross(outward_m, closing_mps) >= 0, 1.0, -1.0)
    inward_rad = xp.atan(convergence * (length(outward_m) / radius_m - 1))
    course = unit(angle(outward_m) + sense * (xp.pi / 2 + inward_rad))
    # The velocity triangle: the speed along that course that leaves cruise speed through the water.
    abeam_mps = clamp(cross(course, drift_mps), -0.95 * speed_mps, 0.95 * speed_mps)
    along_mps = xp.sqrt(speed_mps**2 - abeam_mps**2) - dot(course, drift_mps)
    return wrap(angle(drift_mps + xp.maximum(along_mps, TINY) * course) - yaw_rad)
