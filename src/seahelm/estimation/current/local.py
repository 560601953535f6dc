"""The current that a vehicle has lately met. Pilots see it, so this also runs in training."""

from typing import NamedTuple

from seahelm.core.arrays import Scalar, Vector, namespace
from seahelm.core.plane import wrap
from seahelm.models.motion import Pose, passage

PRIOR_SD_SHARE = 0.2
SETTLED_SD_SHARE = 0.05
"""Standard deviations as shares of the vehicle's speed, whose own error sets the second."""


class Current(NamedTuple):
    """`evidence` rises from 0 towards 1 as fixes come in."""

    velocity_mps: Vector
    evidence: Scalar

    @classmethod
    def unknown(cls, like: Vector) -> "Current":
        zero = namespace(like).zeros_like(like)
        return cls(zero, zero[0])

    @property
    def trust(self) -> Scalar:
        """The weight of the fixes in the estimate, against that of still water."""
        return self.evidence / (self.evidence + _PRIOR_EVIDENCE)

    def sd_mps(self, speed_mps: Scalar) -> Scalar:
        return speed_mps * (PRIOR_SD_SHARE + self.trust * (SETTLED_SD_SHARE - PRIOR_SD_SHARE))


_PRIOR_EVIDENCE = 0.03
_MEMORY_TURN_RADII = 6.0
_SHORTEST_MEMORY_S = 200.0
_TIDE_MEMORY_S = 7200.0


def observe_current(
    current: Current,
    before: Pose,
    after: Pose,
    elapsed_s: Scalar,
    speed_mps: Scalar,
    turn_radius_m: Scalar,
) -> Current:
    """Fold in one leg sailed at `speed_mps` through the water.

    The average spans about one full turn, over which an error in that speed cancels out.
    """
    xp = namespace(before.position_m)
    turn_rad = wrap(after.yaw_rad - before.yaw_rad)
    reckoned_m = passage(before.yaw_rad, turn_rad, speed_mps * elapsed_s, turn_radius_m)
    set_mps = (after.position_m - before.position_m - reckoned_m) / elapsed_s
    memory_s = _SHORTEST_MEMORY_S + _MEMORY_TURN_RADII * turn_radius_m / (speed_mps + 0.01)
    fresh = -xp.expm1(-elapsed_s / memory_s)
    evidence = current.evidence + fresh * (1 - current.evidence)
    gain = fresh / (evidence + _PRIOR_EVIDENCE * (1 - evidence))
    return Current(current.velocity_mps + gain * (set_mps - current.velocity_mps), evidence)


def forget_current(current: Current, elapsed_s: Scalar) -> Current:
    """Let the estimate fade while the vehicle is not under way, for the tide turns meanwhile."""
    decay = namespace(current.velocity_mps).exp(-elapsed_s / _TIDE_MEMORY_S)
    return Current(decay * current.velocity_mps, decay**4 * current.evidence)
