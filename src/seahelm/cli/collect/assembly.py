"""Puts collecting guidance together, the same way for a run, its planner and its replay."""

from seahelm.guidance.collecting.collector import Collector
from seahelm.guidance.collecting.context import CollectContext
from seahelm.guidance.collecting.pilots import Router, make_pilot
from seahelm.models.sea import Sea
from seahelm.planning.orienteering import Effort
from seahelm.runtime.journal import CollectHeader, Journal


def context_of(header: CollectHeader, sea: Sea) -> CollectContext:
    return CollectContext.of(header.settings, header.chart, sea, header.pieces)


def pilot_of(header: CollectHeader, sea: Sea, first: Effort, later: Effort) -> Router:
    return make_pilot(context_of(header, sea), first, later)


def collector_of(journal: Journal) -> Collector:
    assert isinstance(journal.header, CollectHeader)
    return Collector(context_of(journal.header, journal.sea()))
