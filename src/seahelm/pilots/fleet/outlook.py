"""How the team's targets will fare without one vehicle, and what it would gain for each."""

from typing import NamedTuple

from seahelm.core.arrays import TINY, Array, Scalar, Vector, mapped, namespace, unrolled_sum
from seahelm.core.plane import dot, length
from seahelm.core.speedups import materialise
from seahelm.estimation.filters.motion_models import coasting_variance_m2
from seahelm.pilots.fleet.assignment import assigned_shares
from seahelm.pilots.fleet.information import Sensor, Symmetric, kept_share
from seahelm.pilots.fleet.interface import ByTarget, FleetInput
from seahelm.pilots.fleet.tuning import Tuning
from seahelm.pilots.interface import PilotInput


class Outlook(NamedTuple):
    """Axes: horizon, target, then the batch. `information` is in ranges' worth.

    `unheard` is the chance that no teammate will be within reach, and `nearest_m` how far the
    nearest will be. `need` is 0 for a target that is known well enough. `stillness` is the share of
    its variance at the horizon that it has already.
    """

    position_m: Vector
    course: Vector
    sensor: Sensor
    pings: Scalar
    information: Symmetric
    unheard: Scalar
    nearest_m: Scalar
    need: Scalar
    stillness: Scalar

    @classmethod
    def of(cls, view: FleetInput, tuned: Tuning, runs_m: Array) -> "Outlook":
        """At the times when the vehicle will have run so far."""
        targets, mates, xp = view.targets, view.teammates, namespace(runs_m)
        belief, noise_m2, covariance = (
            targets.belief,
            targets.range_noise_m**2,
            targets.belief.covariance,
        )
        times_s, sensor = runs_m / targets.mission.speed_mps, _sensor(targets, tuned, runs_m)
        pings = times_s / targets.mission.ping_interval_s

        growth_m2 = coasting_variance_m2(belief, times_s)
        prior = Symmetric(
            (covariance[0, 0] + growth_m2 / 2) / noise_m2,
            covariance[0, 1] / noise_m2,
            (covariance[1, 1] + growth_m2 / 2) / noise_m2,
        )
        floor = pings / tuned.vaguest_noises**2  # it bounds the cost of a target that is lost

        position_m = belief.position_m[:, None] + belief.velocity_mps[:, None] * times_s
        mates_m = (
            mates.position_m[:, :, None, None] + mates.velocity_mps[:, :, None, None] * times_s
        )
        offset_m, presence = (
            materialise(position_m[:, None] - mates_m),
            mates.presence[:, None, None],
        )
        distance_m = length(offset_m)
        hearing = materialise(presence * sensor.hearing(distance_m))
        theirs = Symmetric(
            *(part.sum(axis=0) for part in sensor.information(offset_m, hearing * pings))
        )
        outlook = cls(
            position_m,
            belief.velocity_mps / (length(belief.velocity_mps) + 1e-6),
            sensor,
            pings,
            prior.inverse().plus(Symmetric(floor, 0.0, floor)).plus(theirs),
            (1 - hearing).prod(axis=0),
            xp.minimum(distance_m / (presence + 1e-9), 1e3 * sensor.reach_m).min(axis=0),
            abs(prior.trace) / (abs(prior.trace) + tuned.settled_noises**2),
            1 - growth_m2 / (abs(covariance[0, 0] + covariance[1, 1]) + growth_m2 + TINY),
        )
        return mapped(materialise, outlook)

    def gains(self, targets: PilotInput, tuned: Tuning, places_m: Vector) -> ByTarget:
        """By how much each target's cost falls, with the vehicle at each planned place."""
        sensor, before, xp = self.sensor, self.information, namespace(places_m)
        offset_m = materialise(self.position_m[:, None, None] - places_m)
        distance_m = length(offset_m)
        hearing = materialise(sensor.hearing(distance_m))
        after = before.plus(sensor.information(offset_m, hearing * self.pings))
        # A target holds its speed better than its course, so errors along its track matter less.
        weighted = self.course, tuned.along_weight
        sharpening = before.inverse_trace(*weighted) / after.inverse_trace(*weighted)
        moving = xp.log(sharpening + TINY) / 2 + tuned.unheard_cost * self.unheard * hearing

        noise_m2 = targets.range_noise_m**2 / (hearing * self.pings + 1e-6)
        kept = kept_share(targets.belief, offset_m, sensor.vertical_m, noise_m2)
        still = -tuned.survey_gain * xp.log(kept) / 2

        nearest_m = xp.minimum(distance_m, self.nearest_m)
        nearing = (sensor.reach_m**2 + self.nearest_m**2) / (sensor.reach_m**2 + nearest_m**2)
        approach = tuned.distance_cost * self.need * xp.log(nearing)
        return moving + self.stillness * (still - moving) + approach

    def errand(self, view: FleetInput, tuned: Tuning, ends_m: Vector) -> Scalar:
        """What draws a spare vehicle to a distant target, above all to one that nobody hears.

        A vehicle is spare unless it alone serves a target that needs ranges. Hearing a moving
        target is serving it, but a still one must be visited.
        """
        targets, xp = view.targets, namespace(ends_m)
        reach_m, unheard, needs = (
            targets.lengths.reach_m,
            self.unheard[-1],
            view.wanted * self.need[-1],
        )
        served_m = reach_m * xp.where(
            self.stillness[-1] > 0.5, tuned.visit_reaches, tuned.rescue_reaches
        )
        now_m = length(targets.belief.position_m - targets.pose.position_m)
        spare = 1 - (needs * unheard * (now_m < served_m)).max(axis=0)
        is_nearest = xp.where(now_m < self.nearest_m[-1], 1.0, tuned.deferring_share)
        claims = needs * xp.maximum(unheard * is_nearest, tuned.joining_share)
        urgency = claims / xp.maximum(now_m, reach_m)
        weights = materialise(spare * claims * (urgency == urgency.max(axis=0)))
        left_m = xp.maximum(length(self.position_m[:, -1, None, None] - ends_m), served_m)
        return -tuned.rescue_gain * unrolled_sum(materialise(weights * left_m / reach_m), 2)

    def straying(self, view: FleetInput, tuned: Tuning, ends_m: Vector) -> Scalar:
        """The cost of ending far from the moving targets that are this vehicle's to keep."""
        targets, mates, xp = view.targets, view.teammates, namespace(ends_m)
        belief, reach_m, here_m = targets.belief, targets.lengths.reach_m, view.own.pose.position_m
        ahead_s = tuned.foresight_reaches * reach_m / targets.mission.speed_mps
        vehicles_m = xp.concat([here_m[:, None], mates.position_m], axis=1)
        offset_m = (belief.position_m + belief.velocity_mps * ahead_s)[:, None] - vehicles_m[
            :, :, None
        ]
        presence = xp.concat([xp.ones_like(here_m[:1]), mates.presence])
        needs = view.wanted * self.need[-1] * (1 - self.stillness[-1])
        costs = dot(offset_m, offset_m) / reach_m.max(axis=0) ** 2
        kept = materialise(assigned_shares(materialise(costs), presence, needs)[0])
        reaches = length(self.position_m[:, -1, None, None] - ends_m) / reach_m
        beyond = xp.maximum(reaches - tuned.keeping_reaches, 0.0)
        return tuned.keeping_cost * unrolled_sum(materialise(kept * beyond), 2)


def _sensor(targets: PilotInput, tuned: Tuning, runs_m: Array) -> Sensor:
    """The further the horizon, the vaguer the places."""
    lengths, scale_variance = targets.lengths, abs(targets.belief.calibration[1, 3])
    xp = namespace(runs_m)
    error_share = xp.sqrt(scale_variance / tuned.doubling_scales**2 + 1 / tuned.doubling_noises**2)
    return Sensor(
        lengths.vertical_m,
        tuned.reach_share * lengths.reach_m,
        tuned.edge_share * lengths.reach_m + tuned.edge_run_share * runs_m,
        tuned.baseline_strides * lengths.stride_m,
        xp.hypot(tuned.nearest_units * lengths.unit_m, tuned.blur_run_share * runs_m),
        targets.range_noise_m / error_share,
    )
