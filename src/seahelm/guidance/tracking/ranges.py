"""What one range does to the tracking mission's state."""

import math
from dataclasses import dataclass

import numpy as np

from seahelm.core.ellipse import accuracy_m
from seahelm.core.errors import InputError
from seahelm.core.messages import Range
from seahelm.estimation.filters import Belief, Ping
from seahelm.guidance.settings import TrackSettings
from seahelm.guidance.tracking.reporting import sounding
from seahelm.guidance.tracking.state import TrackingState
from seahelm.guidance.tracking.track import TrackFilter
from seahelm.guidance.tracking.transducer import fix_at, ping_from, unsent_variance_m2
from seahelm.guidance.tracking.warnings import UNSETTLING, fit_warnings
from seahelm.guidance.vehicle.ownship import Ownship

CHECKED_RATIO = 3.0
"""Even with nothing taken on trust, a finished fix must be within this many times the accuracy."""


@dataclass(frozen=True)
class RangeHandler:
    settings: TrackSettings
    track_filter: TrackFilter

    def take(
        self, state: TrackingState, own: Ownship, event: Range, longest_unfixed_s: float
    ) -> TrackingState:
        ranged_s = own.clock_s - event.age
        ping = self._ping(state, own, event, longest_unfixed_s)
        state = state._replace(ranged_s=ranged_s)
        if event.range is not None:
            repeats = state.repeats.after(event.range, state.track, ping.position_m)
            state = state._replace(repeats=repeats)
            if repeats.is_placeholder:
                return state._replace(track=repeats.without_run(state.track))
        track, accepted = self.track_filter.update(state.track, ping, ranged_s)
        state = state._replace(track=track)
        if not (ping.heard and (belief := track.belief)):
            return state
        found = self.track_filter.findings(track)
        state = state._replace(
            sounding=sounding(ping, accepted, belief, own.waters.frame),
            warnings=tuple(fit_warnings(self.settings, track, belief, found, state.warnings)),
            repeats=state.repeats if accepted else state.repeats._replace(rejected_m=event.range),
            depth_sent_s=state.depth_sent_s if event.target_depth is None else ranged_s,
        )
        if state.done:
            return state
        accurate = self._is_accurate(state, belief)
        return state._replace(accurate_pings=(state.accurate_pings + accepted) * accurate)

    def _ping(
        self, state: TrackingState, own: Ownship, event: Range, longest_unfixed_s: float
    ) -> Ping:
        place = fix_at(own, own.clock_s - event.age)
        if place is None or place.unfixed_s > longest_unfixed_s:
            raise InputError("there is no fix near the time of this ping")
        ping = ping_from(self.settings, place, event, state.belief and state.belief.depth_m)
        variance_m2 = ping.place_variance_m2
        if event.target_depth is None and math.isfinite(state.depth_sent_s):
            unsent_s = own.clock_s - event.age - state.depth_sent_s
            variance_m2 += unsent_variance_m2(self.track_filter.mission, unsent_s)
        sd_m = np.float64(self.settings.fix_sd_m(own.navigation.fix, own.navigation.submerged_m))
        # A lever arm is learned along the compass's own axes, which never shift.
        yaw_rad = place.pose.yaw_rad + own.navigation.compass.error_rad
        return ping._replace(place_variance_m2=variance_m2, fix_sd_m=sd_m, yaw_rad=yaw_rad)

    def _is_accurate(self, state: TrackingState, belief: Belief) -> bool:
        wanted_m = self.settings.accuracy
        return bool(
            wanted_m
            and accuracy_m(state.track.chart_covariance_m2(belief)) <= wanted_m
            and not any(warning.code in UNSETTLING for warning in state.warnings)
            and self.track_filter.unchecked_m(state.track, belief) <= CHECKED_RATIO * wanted_m
        )
