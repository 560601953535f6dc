"""A still transponder's position, depth and sound speed, from ranges already collected."""

from seahelm.estimation.survey.deployments import Deployment, fit_deployments, typical_miss_m
from seahelm.estimation.survey.fit import MIN_PINGS, fit_survey
from seahelm.estimation.survey.range_scale import fit_at_best_scale
from seahelm.estimation.survey.records import (
    MAX_TURNAROUND_S,
    SOUND_SPEED_SD_MPS,
    FixInstant,
    Known,
    Place,
    SurveyFix,
    SurveyPings,
)

__all__ = [
    "MAX_TURNAROUND_S",
    "MIN_PINGS",
    "SOUND_SPEED_SD_MPS",
    "Deployment",
    "FixInstant",
    "Known",
    "Place",
    "SurveyFix",
    "SurveyPings",
    "fit_at_best_scale",
    "fit_deployments",
    "fit_survey",
    "typical_miss_m",
]
