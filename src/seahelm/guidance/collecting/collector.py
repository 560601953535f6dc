"""Guidance for boats that collect."""

from seahelm.guidance.collecting.context import CollectContext
from seahelm.guidance.collecting.mission import Collecting
from seahelm.guidance.collecting.state import CollectingState
from seahelm.guidance.vehicle.fleet import FleetGuidance, GuidanceState

CollectorState = GuidanceState[CollectingState]


class Collector(FleetGuidance[CollectingState]):
    """Its plans come as `routes` events, since planning takes too long for a step."""

    def __init__(self, context: CollectContext) -> None:
        self.context = context
        super().__init__(context.fleet, Collecting(context))
