"""One target, as guidance knows it: the estimator's state, and when it was last heard."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from seahelm.core.arrays import Matrix, Vector
from seahelm.core.ellipse import accuracy_m
from seahelm.estimation.filters import Belief, Estimator, Ping
from seahelm.estimation.filters.findings import Findings, findings, in_doubt
from seahelm.estimation.filters.motion_models import coast
from seahelm.estimation.filters.multi_hypothesis import Explained
from seahelm.estimation.filters.smoothing import Smoothed
from seahelm.models.mission import Mission

_COUNTED_SHARE = 0.1
"""Of the variance of the fixes' slow error, the most that the filter is taken to have counted."""
_RECENT_RANGES = 20.0


class Track(NamedTuple):
    """Before the first answer, the last contact is the start of the mission.

    `belief` is for `estimate_s`. `fix_sd_m` is the fixes' slow error, averaged over the ranges by
    how much each still counts in the estimate. `rejected_share` is of recent ranges.
    """

    estimate: Any
    estimate_s: float
    belief: Belief | None = None
    pings: int = 0
    ranges: int = 0
    misses: int = 0
    heard_s: float = 0.0
    heard_from_m: Vector = np.zeros(2)
    range_m: float = 0.0
    fix_sd_m: float = 0.0
    rejected_share: float = 0.0

    @property
    def heard(self) -> bool:
        return self.ranges > 0

    def chart_covariance_m2(self, belief: Belief) -> Matrix:
        """Ranges place a target beside the vehicle, so the fixes' slow error never averages out."""
        own_m2, fixes_m2 = belief.position_covariance_m2, self.fix_sd_m**2
        counted_m2 = min(_COUNTED_SHARE * fixes_m2, own_m2.trace() / 4)
        return own_m2 + (fixes_m2 - counted_m2) * np.eye(2)


@dataclass(frozen=True)
class TrackFilter:
    """Runs an estimator for one target. A belief that is not finite raises `FloatingPointError`."""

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
        after = track._replace(estimate=estimate, estimate_s=clock_s, pings=track.pings + 1)
        if not ping.heard:
            belief = self._finite_belief(estimate) if track.heard else None
            return after._replace(belief=belief, misses=track.misses + 1), False
        belief, gain = self._finite_belief(estimate), 1.0
        if track.belief:
            before = coast(track.belief, clock_s - track.estimate_s)
            kept = belief.position_covariance_m2.trace() / before.position_covariance_m2.trace()
            gain = max(1 - float(kept), 1 / after.pings)
        rejected = float(not accepted)
        return after._replace(
            belief=belief,
            ranges=track.ranges + 1,
            misses=0,
            heard_s=clock_s,
            heard_from_m=ping.position_m,
            range_m=ping.range_m,
            fix_sd_m=track.fix_sd_m + gain * (ping.fix_sd_m - track.fix_sd_m),
            rejected_share=track.rejected_share
            + (rejected - track.rejected_share) / _RECENT_RANGES,
        ), bool(accepted)

    def belief(self, track: Track, clock_s: float) -> Belief | None:
        """None until a range is heard. Between pings, the last belief is simply carried on."""
        if not track.belief or clock_s == track.estimate_s:
            return track.belief
        if clock_s - track.estimate_s <= 1.5 * self.mission.ping_interval_s:
            return coast(track.belief, clock_s - track.estimate_s)
        return self._finite_belief(self._predicted(track, clock_s))

    def stated_belief(self) -> Belief:
        """What the operator said, to steer by until a range is heard."""
        depth_m, zero = self.mission.target_depth_m, np.float64(0)
        return Belief(np.zeros(2), np.zeros(2), np.zeros((4, 4)), depth_m, zero + 1, zero)

    def findings(self, track: Track) -> Findings | None:
        """None for an estimator that does not check what it is told."""
        _, estimate = self._unsmoothed(track)
        return findings(estimate) if isinstance(estimate, Explained) else None

    def unchecked_m(self, track: Track, belief: Belief) -> float:
        """How far off the belief's position may be, if what the operator stated is wrong."""
        estimator, estimate = self._unsmoothed(track)
        if not isinstance(estimate, Explained):
            return 0.0
        doubting = estimator.belief(in_doubt(estimate))
        apart_m = doubting.position_m - belief.position_m
        return float(accuracy_m(doubting.position_covariance_m2 + np.outer(apart_m, apart_m)))

    def _unsmoothed(self, track: Track) -> tuple[Estimator[Any], Any]:
        if isinstance(self.estimator, Smoothed):
            return self.estimator.inner, track.estimate.inner
        return self.estimator, track.estimate

    def _predicted(self, track: Track, clock_s: float) -> Any:
        if clock_s == track.estimate_s:
            return track.estimate
        elapsed_s = np.float64(clock_s - track.estimate_s)
        return self.estimator.predict(track.estimate, self.mission, elapsed_s)

    def _finite_belief(self, estimate: Any) -> Belief:
        belief = self.estimator.belief(estimate)
        if not math.isfinite(belief.position_m.sum() + belief.covariance.sum() + belief.depth_m):
            raise FloatingPointError
        return belief
