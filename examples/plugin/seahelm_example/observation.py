"""What a network is shown, and what its action means."""

from seahelm.core.arrays import namespace
from seahelm.core.plane import cross, dot, unit
from seahelm.pilots import ObservationSpec


def observe(view):
    """Where the estimate lies from the vehicle, as shares of the modem's range."""
    offset = (view.belief.position_m - view.pose.position_m) / view.mission.max_range_m
    heading = unit(view.pose.yaw_rad)
    return namespace(offset).stack([dot(heading, offset), cross(heading, offset)], axis=-1)


def turn_rad(view, action):
    """An action of 1 is the tightest turn to port."""
    return action * view.lengths.stride_m / view.mission.turn_radius_m


BEARING = ObservationSpec(("target_ahead", "target_to_port"), observe, turn_rad)
