"""The planner's settings. Each name ends in what it is a multiple of."""

from typing import NamedTuple


class Tuning(NamedTuple):
    """From `benchmarks/fleet_tuning.py`, then adjusted on simulated fleets of Wave Gliders.

    Costs and gains are in the logarithm of a target's error.
    """

    near_units: float = 0.79
    far_reaches: float = 0.48
    near_weight: float = 0.46
    far_weight: float = 0.8
    reach_share: float = 1.0
    edge_share: float = 0.1
    edge_run_share: float = 0.05
    baseline_strides: float = 0.85
    nearest_units: float = 0.6
    blur_run_share: float = 0.23
    doubling_noises: float = 3000.0
    doubling_scales: float = 1.7
    along_weight: float = 0.35
    vaguest_noises: float = 80.0
    settled_noises: float = 0.45
    survey_gain: float = 3.5
    visit_reaches: float = 0.55
    unheard_cost: float = 2.7
    distance_cost: float = 0.45
    rescue_gain: float = 3.0
    rescue_reaches: float = 0.9
    joining_share: float = 0.12
    deferring_share: float = 0.35
    keeping_cost: float = 6.0
    keeping_reaches: float = 0.75
    foresight_reaches: float = 1.8
    crowding_cost: float = 0.66
    crowding_radii: float = 3.4
    turn_cost: float = 0.0055
    alone_gain: float = 0.18


TUNED = Tuning()
