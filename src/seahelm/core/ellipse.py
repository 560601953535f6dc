"""The 95% ellipse of a position's covariance."""

import math

import numpy as np

from seahelm.core.arrays import Matrix, Scalar, Vector, namespace

CHI_SQUARED_95 = -2 * math.log(0.05)


def accuracy_m(covariance_m2: Matrix) -> Scalar:
    """The ellipse's semi-major axis, which is what Seahelm means by accuracy."""
    xp = namespace(covariance_m2)
    east, north, mixed = covariance_m2[0, 0], covariance_m2[1, 1], covariance_m2[0, 1]
    return xp.sqrt(CHI_SQUARED_95 * ((east + north) / 2 + xp.hypot((east - north) / 2, mixed)))


def holds(covariance_m2: Matrix, miss_m: Vector) -> Scalar:
    """Whether the ellipse holds a point `miss_m` from its centre."""
    east, north, mixed = covariance_m2[0, 0], covariance_m2[1, 1], covariance_m2[0, 1]
    spread = north * miss_m[0] ** 2 - 2 * mixed * miss_m[0] * miss_m[1] + east * miss_m[1] ** 2
    return spread < CHI_SQUARED_95 * (east * north - mixed**2)


def outline_m(covariance_m2: Matrix, points: int = 49) -> Vector:
    """A closed ring of offsets from the centre, anticlockwise."""
    variances_m2, axes = np.linalg.eigh(covariance_m2)
    angles_rad = np.linspace(0, math.tau, points)
    circle = np.array([np.cos(angles_rad), np.sin(angles_rad)])
    ring_m = axes * np.sqrt(CHI_SQUARED_95 * np.maximum(variances_m2, 0)) @ axes.T @ circle
    ring_m[:, -1] = ring_m[:, 0]
    return ring_m
