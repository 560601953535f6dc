"""Ranges as a modem reports them: travel times, converted at a nominal speed of sound."""

from seahelm.core.arrays import Scalar, Vector, namespace
from seahelm.core.plane import dot

NOMINAL_SOUND_SPEED_MPS = 1500.0


def slant_m(offset_m: Vector, depth_difference_m: Scalar, floor_m2: float = 0.0) -> Scalar:
    """A `floor_m2` under the root keeps the gradient finite at the target itself."""
    squared_m2 = dot(offset_m, offset_m) + depth_difference_m**2 + floor_m2
    return namespace(squared_m2).sqrt(squared_m2)
