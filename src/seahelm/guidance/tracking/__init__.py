"""The tracking mission: where a vehicle should go to fix a transponder."""

from seahelm.guidance.tracking.tracker import Tracker

__all__ = ["Tracker"]
