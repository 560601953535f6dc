"""Sorts one name's pings before they are trusted: placeholders go, and deployments are parted."""

from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array
from seahelm.core.ellipse import accuracy_m
from seahelm.core.errors import InputError
from seahelm.core.geodesy import apart_m
from seahelm.core.messages import RunWarning
from seahelm.estimation.survey.change_points import FEWEST_PINGS, change_points
from seahelm.estimation.survey.diagnostics import fits_poorly
from seahelm.estimation.survey.fit import MIN_PINGS, fit_survey
from seahelm.estimation.survey.records import Known, SurveyFix, SurveyPings

_VISIT_GAP_S = 2 * 3600.0
_MAX_VISITS = 20
_EXACT_M, _LEAST_GAIN = 0.5, 8.0
_PLACEHOLDER_SHARE = 0.25


class Deployment(NamedTuple):
    """`fix` has an entry for each of `pings`, which leaves out the `placeholders`."""

    pings: SurveyPings
    fix: SurveyFix
    placeholders: int = 0

    def warned(self, *first: RunWarning) -> "Deployment":
        return self._replace(fix=self.fix._replace(warnings=[*first, *self.fix.warnings]))


def fit_deployments(pings: SurveyPings, known: Known) -> list[Deployment]:
    """One fix, or one for each place in turn where the pings show that the target lay."""
    visits = _by_visit(pings, known)
    return [part for visit in visits for part in _by_misfit(visit, known, _MAX_VISITS)]


def typical_miss_m(deployments: list[Deployment]) -> float:
    residual_m = np.concatenate([each.fix.residual_m for each in deployments])
    return float(np.median(abs(residual_m))) + 0.01


def _by_visit(pings: SurveyPings, known: Known) -> list[Deployment]:
    """Visits hours apart are fitted by themselves, and joined again where they agree."""
    count, edges = len(pings.range_m), [0]
    if pings.time_s is not None:
        for edge in np.flatnonzero(np.diff(pings.time_s) > _VISIT_GAP_S) + 1:
            if min(edge - edges[-1], count - edge) >= FEWEST_PINGS:
                edges.append(int(edge))
    if not 1 < len(edges) <= _MAX_VISITS:
        return [_fit(pings, known)]
    try:
        visits = _fit_between(pings, edges, known)
    except InputError:  # one visit has nothing but placeholders
        return [_fit(pings, known)]
    moves = [
        edge
        for edge, before, after in zip(edges[1:], visits, visits[1:], strict=False)
        if _are_apart(before.fix, after.fix)
    ]
    return _fit_between(pings, [0, *moves], known)


def _fit_between(pings: SurveyPings, edges: list[int], known: Known) -> list[Deployment]:
    ends = [*edges[1:], len(pings.range_m)]
    return [_fit(pings.take(slice(*span)), known) for span in zip(edges, ends, strict=True)]


def _by_misfit(whole: Deployment, known: Known, most: int) -> list[Deployment]:
    """With no long gap to go by: the log's start and end fit two places far better than one."""
    for edge, least_m in change_points(whole.pings, whole.fix) if most > 1 else ():
        try:
            before, after = _fit_between(whole.pings, [0, edge], known)
        except InputError:  # one side is all placeholders
            continue
        sound = not any(fits_poorly(each.fix, each.pings.range_m) for each in (before, after))
        gain = _misfit(whole) - _misfit(before) - _misfit(after)
        if sound and gain > _LEAST_GAIN and _are_apart(before.fix, after.fix, least_m):
            before = before._replace(placeholders=before.placeholders + whole.placeholders)
            return [*_by_misfit(before, known, most // 2), *_by_misfit(after, known, most // 2)]
    return [whole]


def _misfit(deployment: Deployment) -> float:
    """Like minus a log likelihood, with tails so heavy that rejected pings can count."""
    return float(np.log(abs(deployment.fix.residual_m) + _EXACT_M).sum())


def _are_apart(one: SurveyFix, other: SurveyFix, least_m: float = 0.0) -> bool:
    reach_m = accuracy_m(one.covariance_m2) + accuracy_m(other.covariance_m2)
    return bool(apart_m(one.place[:2], other.place[:2]) > max(reach_m, least_m))


def _fit(pings: SurveyPings, known: Known) -> Deployment:
    """A range that recurs is a placeholder, unless it and the other pings fit one place."""
    values, counts = np.unique(pings.range_m, return_counts=True)
    same: Array = pings.range_m == values[counts.argmax()]
    what = f"{same.sum():,} of {len(same):,} ranges are exactly {values[counts.argmax()]:g} m"
    if not same.all():
        fix = fit_survey(pings, known)
        agree = fix.accepted[same].mean() > 0.5 and fix.accepted[~same].mean() > 0.5
        rare = same.sum() < max(MIN_PINGS, _PLACEHOLDER_SHARE * len(same))
        if rare or (agree and not fits_poorly(fix, pings.range_m)):
            return Deployment(pings, fix)
    if (~same).sum() < MIN_PINGS:
        raise InputError(f"gives no fix: {what}, which is a placeholder or a frozen reading")
    rest = _fit(pings.take(~same), known)
    text = f"{what}, which is a placeholder or a frozen reading. They count as rejected."
    rest = rest.warned(RunWarning("placeholder", text))
    return rest._replace(placeholders=rest.placeholders + int(same.sum()))
