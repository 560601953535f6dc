"""The targets and the other vehicles, as a pilot sees them from one vehicle."""

from collections.abc import Sequence

import numpy as np

from seahelm.core.arrays import mapped
from seahelm.guidance.tracking.search import expected_m
from seahelm.guidance.tracking.state import TargetState, TrackingState
from seahelm.guidance.tracking.target import TargetModel
from seahelm.guidance.vehicle.contacts import contacts
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.pilots.fleet.interface import FleetInput, Teammates, expected
from seahelm.pilots.interface import PilotInput

HINT_SD_SHARE = 0.2  # of the modem's reach


def target_view(model: TargetModel, target: TargetState, own: Ownship) -> PilotInput:
    return PilotInput(
        model.track_filter.mission,
        own.pose,
        np.float64(own.navigation.depth_m + model.settings.lever_down),
        own.navigation.current.velocity_mps,
        target.belief or model.track_filter.stated_belief(),
        np.float64(target.track.range_m),
        np.float64(target.track.misses),
    )


def fleet_view(
    models: Sequence[TargetModel], state: TrackingState, own: Ownship, numbers: Sequence[int]
) -> FleetInput:
    """Of the targets with these numbers. One yet to be heard is put where it is expected."""
    views = [_filled(models[number], state.targets[number], own) for number in numbers]
    targets = mapped(lambda *each: np.stack(each, axis=-1), *views)
    plans_mps = {
        int(name): None
        if ranger.is_deaf or vehicle.reply.state == "returning"
        else ranger.steering.plan_mps
        for name, ranger, vehicle in zip(
            own.settings.boat_names(), state.vehicles, own.fleet.vehicles, strict=True
        )
    }
    rows = [(0j, 0j, 0.0, 0.0)]  # an absent teammate, so that there is always one
    for other in contacts(own):
        plan_mps = plans_mps.get(other.boat, other.plan_mps)
        if plan_mps is not None and other.aim_m is not None:
            rows.append((other.position_m, plan_mps, 1.0, max(own.clock_s - other.clock_s, 0.0)))
    places_m, plans, presence, ages_s = map(np.array, zip(*rows, strict=True))
    places_m, plans = (np.array([each.real, each.imag]) for each in (places_m, plans))
    reported = Teammates(places_m, plans, presence)
    teammates = expected(reported, ages_s, own.context.interval_s)
    return FleetInput(
        targets, np.ones(len(views), bool), teammates, np.float64(own.settings.separation)
    )


def _filled(model: TargetModel, target: TargetState, own: Ownship) -> PilotInput:
    """With the same fields, whatever the estimator."""
    view = target_view(model, target, own)
    belief = view.belief
    if not target.belief:
        variance_m2 = (HINT_SD_SHARE * model.settings.max_range) ** 2
        belief = belief._replace(
            position_m=expected_m(model, target, own),
            covariance=np.diag([variance_m2, variance_m2, 0, 0]),
        )
    belief = belief._replace(
        depth_variance_m2=None,
        delay_m=None,
        range_noise_m=view.range_noise_m,
        calibration=np.zeros((3, 5)) if belief.calibration is None else belief.calibration,
    )
    return view._replace(belief=belief)
