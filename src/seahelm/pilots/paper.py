"""The paper's observation and action (its section II-C), with its scale factor (section IV)."""

from typing import Annotated

from seahelm.core.arrays import Array, Scalar, namespace
from seahelm.core.plane import length, unit
from seahelm.models.mission import OPEN_SEA_UNIT_M
from seahelm.pilots.interface import PilotInput

FEATURES = (
    "position_east",
    "position_north",
    "velocity_east",
    "velocity_north",
    "from_target_east",
    "from_target_north",
    "planar_range",
)


def features(view: PilotInput) -> Annotated[Array, "*batch feature"]:
    """Lengths in kilometres times the scale, and velocity as a share of cruise speed."""
    xp = namespace(view.pose.position_m)
    from_target_m = view.pose.position_m - view.belief.position_m
    measured_m = xp.sqrt(abs(view.range_m**2 - (view.belief.depth_m - view.depth_m) ** 2))
    planar_m = xp.where(view.misses > 0, length(from_target_m), measured_m)
    per_m = _scale(view) / 1000
    values = (
        *(per_m * view.pose.position_m),
        *unit(view.pose.yaw_rad),
        *(per_m * from_target_m),
        per_m * planar_m,
    )
    return xp.stack(values, axis=-1)


def action_turn_rad(view: PilotInput, action: Scalar) -> Scalar:
    """An action of 1 is the turn that the paper's vehicle could make over the scaled distance."""
    return action * view.lengths.stride_m * _scale(view) / OPEN_SEA_UNIT_M


def _scale(view: PilotInput) -> Scalar:
    mission = view.mission
    return OPEN_SEA_UNIT_M / mission.turn_radius_m if mission.scale is None else mission.scale
