"""The shape of the vehicle's track, without the part that may be navigation noise."""

from typing import Literal, TypeAlias

import numpy as np

from seahelm.core.arrays import Array

Shape: TypeAlias = Literal["spot", "line", "area"]
_SHAPES: tuple[Shape, ...] = ("area", "line", "spot")

_SIGNIFICANT_SDS = 3.0
_SIGNIFICANT_SHARE_OF_RANGE = 0.1
_MILLIMETRE = 1e-3
_ROUND_WITHIN_SHARE = 0.03


def denoised_track(
    track_m: Array, range_m: Array, accepted: Array, position_error_m: float
) -> tuple[Array, Shape]:
    """The track, pressed flat along any horizontal axis on which it barely spreads.

    Ranges do not follow noise in the fixes. A fit takes that for proof that the target lies square
    to the noise, and would place it confidently right under a straight track.
    """
    centre_m = track_m[accepted, :2].mean(axis=0)
    variances_m2, axes = np.linalg.eigh(np.cov(track_m[accepted, :2].T))
    noise_spread_m = _MILLIMETRE + min(
        _SIGNIFICANT_SDS * position_error_m,
        _SIGNIFICANT_SHARE_OF_RANGE * np.median(range_m[accepted]),
    )
    noise_axes = axes[:, variances_m2 < noise_spread_m**2]
    flattened_m = track_m.copy()
    flattened_m[accepted, :2] -= (track_m[accepted, :2] - centre_m) @ noise_axes @ noise_axes.T
    return flattened_m, _SHAPES[noise_axes.shape[1]]


def is_circle(track_m: Array) -> bool:
    """Whether the track keeps to one level circle, or to an arc of one."""
    offset_m = track_m - track_m.mean(axis=0)
    design = np.column_stack([2 * offset_m[:, :2], np.ones(len(track_m))])
    centre_m = np.linalg.lstsq(design, (offset_m[:, :2] ** 2).sum(axis=1))[0][:2]
    radius_m = np.hypot(*(offset_m[:, :2] - centre_m).T)
    extent_m = np.sqrt(offset_m[:, :2].var(axis=0).sum())
    return bool(np.hypot(radius_m.std(), offset_m[:, 2].std()) < _ROUND_WITHIN_SHARE * extent_m)
