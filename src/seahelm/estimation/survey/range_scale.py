"""Two-way times that were logged as one-way, or the reverse."""

from seahelm.core.messages import RunWarning
from seahelm.estimation.survey.deployments import Deployment, fit_deployments, typical_miss_m
from seahelm.estimation.survey.records import Known, SurveyPings

_SIGNS = {"poor-fit"}, {"sound-speed-unlikely"}, {"turnaround", "target-moved"}
"""Sets of warnings, any of which such a log may give."""

_HARMLESS = {"lever-arm", "ship-motion", "turnaround", "ray-bending", "unchecked", "placeholder"}
_MOST_GROWTH = 2.5
"""Of the residuals. Doubling the ranges doubles their noise."""


def fit_at_best_scale(pings: SurveyPings, known: Known) -> list[Deployment]:
    """As logged, unless that fits badly, and the ranges halved or doubled give a sound fix."""
    logged = fit_deployments(pings, known)
    if not any(sign <= _codes(logged) for sign in _SIGNS):
        return logged
    for factor, wrong, done in (0.5, "twice", "halved"), (2.0, "half", "doubled"):
        trial = fit_deployments(pings._replace(range_m=factor * pings.range_m), known)
        fits = typical_miss_m(trial) < _MOST_GROWTH * typical_miss_m(logged)
        if fits and _codes(trial) <= _HARMLESS:
            warning = RunWarning(
                "range-scale",
                f"The ranges are {wrong} as long as the track allows, so they were {done}. Check "
                "whether the log's times are one-way or two-way, and say so with --columns.",
            )
            return [each.warned(warning) for each in trial]
    return logged


def _codes(deployments: list[Deployment]) -> set[str]:
    return {warning.code for each in deployments for warning in each.fix.warnings}
