"""One target, as guidance knows it: the estimator's state, and when it was last heard."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from seahelm.core.arrays import Vector
from seahelm.core.ellipse import accuracy_m
from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import Motion, Sounding, TargetEstimate
from seahelm.core.plane import length
from seahelm.estimation.filters import Belief, Estimator, Ping
from seahelm.models.acoustics import NOMINAL_SOUND_SPEED_MPS, slant_m
from seahelm.models.mission import Mission

TURNING_WANDER_RAD2PS = 3e-5


class Track(NamedTuple):
    """Before the first answer, the last contact is the start of the mission."""

    estimate: Any
    estimate_s: float
    pings: int = 0
    misses: int = 0
    heard: bool = False
    heard_s: float = 0.0
    heard_from_m: Vector = np.zeros(2)
    range_m: float = 0.0


@dataclass(frozen=True)
class TrackFilter:
    """Runs an estimator for one target, and words its belief for a reply."""

    target: str
    mission: Mission
    estimator: Estimator[Any]
    seed: int

    def start(self) -> Track:
        return Track(self.estimator.start(self.mission), estimate_s=0.0)

    def update(self, track: Track, ping: Ping, clock_s: float) -> tuple[Track, bool]:
        """The track after a ping, answered or not, and whether its range was accepted."""
        # Seeding by the ping's number keeps the step pure, and so a replay exact.
        random = np.random.default_rng([self.seed, track.pings])
        draws = random.standard_normal(self.estimator.draws_shape)
        estimate, accepted = self.estimator.correct(
            self._predicted(track, clock_s), self.mission, ping, draws
        )
        track = track._replace(estimate=estimate, estimate_s=clock_s, pings=track.pings + 1)
        if not ping.heard:
            return track._replace(misses=track.misses + 1), False
        track = track._replace(misses=0, heard=True, heard_s=clock_s)
        return track._replace(heard_from_m=ping.position_m, range_m=ping.range_m), bool(accepted)

    def belief(self, track: Track, clock_s: float) -> Belief | None:
        """None until a range is heard. One that is not finite raises `FloatingPointError`."""
        if not track.heard:
            return None
        belief = self.estimator.belief(self._predicted(track, clock_s))
        arrays = belief.position_m, belief.covariance, belief.depth_m, belief.range_scale
        if not math.isfinite(sum(array.sum() for array in arrays)):
            raise FloatingPointError
        return belief

    def stated_belief(self) -> Belief:
        """What the operator said, to steer by until a range is heard."""
        depth_m, zero = self.mission.target_depth_m or np.float64(0), np.float64(0)
        return Belief(np.zeros(2), np.zeros(2), np.zeros((4, 4)), depth_m, zero + 1, zero)

    def describe(self, belief: Belief, frame: LocalFrame) -> TargetEstimate:
        lat, lon = map(float, frame.to_geodetic(belief.position_m))
        true_axes = frame.true_axes(lat, lon)
        (east, mixed), (_, north) = (
            true_axes @ belief.position_covariance_m2 @ true_axes.T
        ).tolist()
        east_mps, north_mps = (true_axes @ belief.velocity_mps).tolist()
        return TargetEstimate(
            id=self.target,
            lat=lat,
            lon=lon,
            cov=((east, mixed), (mixed, north)),
            accuracy=float(accuracy_m(belief.position_covariance_m2)),
            depth=float(belief.depth_m),
            sound_speed=float(NOMINAL_SOUND_SPEED_MPS / belief.range_scale),
            velocity=(east_mps, north_mps),
            motion=self.motion(belief),
        )

    def _predicted(self, track: Track, clock_s: float) -> Any:
        if clock_s == track.estimate_s:
            return track.estimate
        elapsed_s = np.float64(clock_s - track.estimate_s)
        return self.estimator.predict(track.estimate, self.mission, elapsed_s)

    def motion(self, belief: Belief) -> Motion:
        most_mps = self.mission.target_speed_mps
        sd_mps = np.sqrt(belief.covariance[2, 2] + belief.covariance[3, 3])
        if length(belief.velocity_mps) > 2 * sd_mps + 0.01 * most_mps:
            return "turning" if belief.wander_rad2ps > TURNING_WANDER_RAD2PS else "straight"
        return "still" if sd_mps <= 0.05 * most_mps else "unknown"


def sounding(ping: Ping, accepted: bool, belief: Belief, frame: LocalFrame) -> Sounding:
    lat, lon = frame.to_geodetic(ping.position_m)
    distance_m = slant_m(belief.position_m - ping.position_m, belief.depth_m - ping.depth_m)
    residual_m = ping.range_m - belief.range_scale * distance_m
    return Sounding(float(lat), float(lon), float(ping.depth_m), accepted, float(residual_m))
