"""Puts collecting guidance together, the same way for a run, its planner and its replay."""

import hashlib

from seahelm.core.errors import InputError
from seahelm.formats import sea_file
from seahelm.guidance.collecting.collector import Collector
from seahelm.guidance.collecting.context import CollectContext
from seahelm.guidance.collecting.pilots import Pilot, make_pilot
from seahelm.models.sea import Sea
from seahelm.planning.orienteering import Effort
from seahelm.runtime.journal import CollectionHeader, CollectionJournal


def context_of(header: CollectionHeader, sea: Sea) -> CollectContext:
    return CollectContext.of(header.settings, header.chart, sea, header.pieces)


def pilot_of(header: CollectionHeader, sea: Sea, first: Effort, later: Effort) -> Pilot:
    return make_pilot(context_of(header, sea), first, later)


def sea_of(journal: CollectionJournal) -> Sea:
    path = journal.path.with_name(sea_file.FILE_NAME)
    if hashlib.sha256(path.read_bytes()).hexdigest() != journal.header.sea_sha256:
        raise InputError(f"{path}: these are not the currents that the run was sailed with")
    return sea_file.read_sea_file(path)


def collector_of(journal: CollectionJournal) -> Collector:
    return Collector(context_of(journal.header, sea_of(journal)))
