"""A still transponder's position, depth and sound speed, from ranges already collected."""

from seahelm.estimation.survey.fit import MIN_PINGS, fit_survey
from seahelm.estimation.survey.model import SOUND_SPEED_SD_MPS
from seahelm.estimation.survey.records import Known, Place, SurveyFix, SurveyPings

__all__ = [
    "MIN_PINGS",
    "SOUND_SPEED_SD_MPS",
    "Known",
    "Place",
    "SurveyFix",
    "SurveyPings",
    "fit_survey",
]
