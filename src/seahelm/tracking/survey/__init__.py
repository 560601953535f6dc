"""A still transponder's position, depth and sound speed, from ranges already collected."""

from seahelm.tracking.survey.fit import MIN_PINGS, fit_survey
from seahelm.tracking.survey.model import SOUND_SPEED_SD_MPS
from seahelm.tracking.survey.records import Fix, Known, Pings, Place

__all__ = ["MIN_PINGS", "SOUND_SPEED_SD_MPS", "Fix", "Known", "Pings", "Place", "fit_survey"]
