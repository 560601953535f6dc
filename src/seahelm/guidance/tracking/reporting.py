"""A belief, as a reply gives it."""

import math

import numpy as np

from seahelm.core.ellipse import accuracy_m
from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import Motion, Sounding, TargetEstimate
from seahelm.core.plane import length
from seahelm.estimation.filters import Belief, Ping
from seahelm.guidance.settings import TrackSettings
from seahelm.guidance.tracking.track import Track
from seahelm.models.acoustics import NOMINAL_SOUND_SPEED_MPS, slant_m
from seahelm.models.ranging import reported_m
from seahelm.models.refraction import mean_speed_mps

TURNING_WANDER_RAD2PS = 3e-5
DOUBLED_SCALE = 1.5
"""Beyond this range scale, the ranges are round trips."""


def target_estimate(
    settings: TrackSettings, track: Track, belief: Belief, frame: LocalFrame
) -> TargetEstimate:
    lat, lon = map(float, frame.to_geodetic(belief.position_m))
    true_axes, covariance_m2 = frame.true_axes(lat, lon), track.chart_covariance_m2(belief)
    (east, mixed), (_, north) = (true_axes @ covariance_m2 @ true_axes.T).tolist()
    east_mps, north_mps = (true_axes @ belief.velocity_mps).tolist()
    depth_m2 = belief.depth_variance_m2
    return TargetEstimate(
        id=settings.target,
        lat=lat,
        lon=lon,
        cov=((east, mixed), (mixed, north)),
        accuracy=float(accuracy_m(covariance_m2)),
        depth=float(belief.depth_m),
        sound_speed=_sound_speed_mps(settings, belief),
        velocity=(east_mps, north_mps),
        motion=motion(belief, settings.target_speed or settings.speed),
        depth_sd=None if depth_m2 is None else math.sqrt(abs(depth_m2)),
    )


def motion(belief: Belief, fastest_mps: float) -> Motion:
    sd_mps = math.sqrt(abs(belief.covariance[2, 2] + belief.covariance[3, 3]))
    if length(belief.velocity_mps) > 2 * sd_mps + 0.01 * fastest_mps:
        return "turning" if belief.wander_rad2ps > TURNING_WANDER_RAD2PS else "straight"
    return "still" if sd_mps <= 0.05 * fastest_mps else "unknown"


def sounding(ping: Ping, accepted: bool, belief: Belief, frame: LocalFrame) -> Sounding:
    lat, lon = frame.to_geodetic(ping.position_m)
    distance_m = slant_m(belief.position_m - ping.position_m, belief.depth_m - ping.depth_m)
    residual_m = ping.range_m - reported_m(distance_m, belief.range_scale) - (belief.delay_m or 0)
    return Sounding(float(lat), float(lon), float(ping.depth_m), accepted, float(residual_m))


def _sound_speed_mps(settings: TrackSettings, belief: Belief) -> float:
    speed_mps = NOMINAL_SOUND_SPEED_MPS
    if profile := settings.profile():
        speed_mps = mean_speed_mps(profile, np.float64(0), belief.depth_m)
    legs = 2 if belief.range_scale > DOUBLED_SCALE else 1
    return float(legs * speed_mps / belief.range_scale)
