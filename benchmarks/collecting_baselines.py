"""Tunes collecting's baselines, on missions that `collecting.py` does not report.

    python benchmarks/collecting_baselines.py CURRENTS.nc LAND.geojson --screen greedy
    python benchmarks/collecting_baselines.py CURRENTS.nc LAND.geojson --rules greedy greedy,legs=4

A mission is dear and noisy, so --screen tries all of a rule's settings at once. Each mission is
sailed twice: with each setting low or high by a row of a Hadamard matrix, and with the opposite.
"""

import json

import numpy as np
from collecting import draw, sail, site_parser, time_span
from scipy.linalg import hadamard
from scipy.stats import t as student

from seahelm.guidance.collecting.pilots import Baseline
from seahelm.planning.baselines import Greedy, Sweep

FIRST_SEED = 10_000
RULES = {"greedy": Greedy, "sweep": Sweep}
SHARED = {"calls_ahead": (1, 6), "soonest_s": (20, 180)}
LEVELS = {
    "greedy": {"value_power": (0.8, 1.25), "overhead_s": (1, 60), **SHARED},
    "sweep": {"patch_gap_m": (75, 300), "lane_m": (50, 200), "between_m": (30, 200), **SHARED},
}


def collected(context, name, settings):
    """The longest wait between choices stays at three times the shortest."""
    own = dict(settings)
    soonest_s = own.pop("soonest_s", Baseline.soonest_s)
    return sail(context, Baseline(context, RULES[name](**own), soonest_s, 3 * soonest_s))["value"]


def screen(contexts, name):
    levels = LEVELS[name]
    signs = hadamard(len(contexts))[:, 1 : len(levels) + 1]

    def value(context, row):
        chosen = zip(levels.items(), row, strict=True)
        return collected(context, name, {key: both[int(sign > 0)] for (key, both), sign in chosen})

    values = np.array(
        [[value(each, row), value(each, -row)] for each, row in zip(contexts, signs, strict=True)]
    )
    leads = values[:, 0] - values[:, 1]
    effects = leads @ signs / len(leads)
    margin = margin_95(leads - signs @ effects, fitted=len(levels))
    print(f"{name}: {values.mean():.1f} over all", values.round().tolist())
    for (key, (low, high)), effect in zip(levels.items(), effects, strict=True):
        print(f"  {key} from {low} to {high}: {effect:+.1f} +- {margin:.1f}", flush=True)


def compare(contexts, rules):
    first = None
    for rule in rules:
        name, *pairs = rule.split(",")
        settings = {key: json.loads(value) for key, value in (each.split("=") for each in pairs)}
        values = np.array([collected(context, name, settings) for context in contexts])
        first = values if first is None else first
        leads = values - first
        margin = margin_95(leads - leads.mean(), fitted=1)
        print(f"{rule}: {values.mean():.1f}, {leads.mean():+.1f} +- {margin:.1f}", flush=True)


def margin_95(residuals, fitted):
    dof = len(residuals) - fitted
    return student.ppf(0.975, dof) * np.sqrt(residuals @ residuals / dof / len(residuals))


def main():
    parser = site_parser(__doc__)
    parser.add_argument("--screen", nargs="+", choices=RULES, default=[])
    parser.add_argument("--rules", nargs="+", default=[], help="each is compared with the first")
    parser.add_argument("--missions", type=int, choices=(8, 16, 32, 64, 128), default=16)
    options = parser.parse_args()
    span = time_span(options.currents)
    contexts = [draw(options, span, FIRST_SEED + number) for number in range(options.missions)]
    for name in options.screen:
        screen(contexts, name)
    compare(contexts, options.rules)


if __name__ == "__main__":
    main()
