"""What is known of the vehicle's motion, and how much is allowed for what is not."""

import cmath
from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array, Points, Vector
from seahelm.models.motion import Pose

WIDEST_TURN = 1.3
"""The widest turning circle allowed for, as a multiple of the stated one."""

_SPEED_ERROR = 0.15  # share by which the speed through the water may differ from the stated one
_CURRENT_SDS = 2.0
_LEAST_SHARE = 0.2  # of the speed: below it, a vehicle is as good as adrift


class Situation(NamedTuple):
    """`current_mps` is an estimate. `reaction_s` is the expected time until the next call.

    A vehicle is `at_rest` while it makes no way, even if it is turning on the spot. One that is
    `homeward` may not be left holding for ever. It makes `speed_share` of its stated speed, and
    is `stalled` if it did not move when it was last driven. Its fixes scatter by `fix_sd_m`.
    """

    pose: Pose
    current_mps: Vector
    current_sd_mps: float
    reaction_s: float
    at_rest: bool = False
    homeward: bool = False
    speed_share: float = 1.0
    stalled: bool = False
    fix_sd_m: float = 0.0


class Motion(NamedTuple):
    """A situation with time taken out: everything is per metre run through the water."""

    position_m: complex
    heading: complex
    turn_radius_m: float
    drift: complex  # the current over the speed
    drift_error: float  # a bound on the error in `drift`
    reaction_m: float  # the furthest that the vehicle may go before the next call
    can_pivot: bool  # here and now
    fix_sd_m: float = 0.0
    to_berth_m: complex = 0j  # on its way home

    @classmethod
    def of(
        cls, situation: Situation, speed_mps: float, turn_radius_m: float, can_pivot: bool
    ) -> "Motion":
        made_mps = speed_mps * max(situation.speed_share, _LEAST_SHARE)
        current_mps = complex(*situation.current_mps)
        drift = current_mps / made_mps
        return cls(
            complex(*situation.pose.position_m),
            cmath.exp(1j * situation.pose.yaw_rad),
            turn_radius_m,
            drift,
            _CURRENT_SDS * situation.current_sd_mps / made_mps + _SPEED_ERROR * abs(drift),
            # Weed may fall away at any moment.
            ((1 + _SPEED_ERROR) * speed_mps + abs(current_mps)) * situation.reaction_s,
            can_pivot,
            situation.fix_sd_m,
        )

    @property
    def wide_radius_m(self) -> float:
        return WIDEST_TURN * self.turn_radius_m

    @property
    def turning_room_m(self) -> float:
        """The radius of a circle over the ground in which the vehicle can turn back."""
        return self.wide_radius_m * (1 + abs(self.drift) + self.drift_error)

    @property
    def lead_m(self) -> float:
        """A waypoint this far off is outside the turning circle, and outlasts the next call."""
        return 3 * self.turn_radius_m + self.reaction_m

    def after_turn_m(self, turn_rad: Array, radius_m: Array) -> Points:
        """The position after a hard turn, which is to port if positive."""
        round_circle = 1j * np.sign(turn_rad) * self.heading * (1 - np.exp(1j * turn_rad))
        return self.position_m + radius_m * (round_circle + self.drift * np.abs(turn_rad))
