"""Vectors in the local frame: metres east and north, angles anticlockwise from east."""

import math

from seahelm.core.arrays import Scalar, Vector, column, namespace
from seahelm.core.speedups import arctangent, cosine, in_training, materialise


def vector(east: Scalar, north: Scalar) -> Vector:
    return namespace(east).asarray([east, north])


def unit(angle_rad: Scalar) -> Vector:
    xp = namespace(angle_rad)
    if in_training(angle_rad):
        return materialise(
            cosine(materialise(angle_rad), lag_half_turns=column([0, 0.5], angle_rad))
        )
    return vector(xp.cos(angle_rad), xp.sin(angle_rad))


def angle(direction: Vector) -> Scalar:
    xp = namespace(direction)
    if in_training(direction):
        return materialise(arctangent(direction[1], direction[0]))
    return xp.atan2(direction[1], direction[0])


def dot(left: Vector, right: Vector) -> Scalar:
    return left[0] * right[0] + left[1] * right[1]


def cross(left: Vector, right: Vector) -> Scalar:
    """Positive where `right` lies to port of `left`."""
    return left[0] * right[1] - left[1] * right[0]


def length(offset: Vector) -> Scalar:
    return namespace(offset).sqrt(dot(offset, offset))


def to_port(direction: Vector) -> Vector:
    """Turned a quarter anticlockwise."""
    return vector(-direction[1], direction[0])


def wrap(angle_rad: Scalar) -> Scalar:
    """The same angle, from -pi to pi."""
    return angle_rad - math.tau * namespace(angle_rad).floor(angle_rad / math.tau + 0.5)
