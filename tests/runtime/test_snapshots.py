"""A restart from a snapshot, judged by stepping the whole journal with no break."""

from itertools import islice

import pytest
from fleet_missions import QUICK, box, context, pieces_at
from links.fault_missions import LEARNED
from links.rig import START_S, header
from msgspec.structs import replace

from seahelm.core.chart import Chart
from seahelm.guidance.collecting.collector import Collector
from seahelm.guidance.collecting.pilots import make_pilot
from seahelm.guidance.settings import TrackSettings
from seahelm.guidance.tracking import Tracker
from seahelm.links.interface import Link
from seahelm.runtime import snapshots
from seahelm.runtime.dispatch import Dispatcher, InlineExecutor
from seahelm.runtime.journal import FILE_NAME, CollectHeader, Journal
from seahelm.runtime.journal_writer import JournalWriter
from seahelm.runtime.session import Session
from seahelm.runtime.snapshots import FILE_NAMES, Snapshot, SnapshotWriter, read_snapshot
from seahelm.sim.simulated import SimulatedLink
from seahelm.sim.simulated_fleet import SimulatedFleet

ISLAND = Chart(land=[box(60 - 20j, 90 + 20j)])


@pytest.fixture(autouse=True)
def _often(monkeypatch):
    monkeypatch.setattr(snapshots, "EVERY_ENTRIES", 25)


class Stint(Link):
    """Some of a simulation's events, with the rest left for after a restart."""

    def __init__(self, simulation, events, count):
        self.send, self._events = simulation.send, islice(events, count)

    def events(self, idle):
        return self._events


def sail_in_stints(run, stated, guidance, simulation, sources=list, count=60):
    """Returns the offset that each stint started from."""
    events, offsets = simulation.events(), []
    for stint in range(3):
        with JournalWriter(run, stated, resume=stint > 0) as writer:
            offsets.append(writer.snapshot.offset)
            Session(guidance, writer, sources=sources()).sail(Stint(simulation, events, count))
    return offsets


def unbroken(run, guidance):
    state, replies = None, []
    for entry in Journal(run):
        state, reply = guidance.step(state, entry.event)
        replies.append(reply)
    return replies


def sailed(run):
    return [entry.reply for entry in Journal(run)]


@pytest.mark.parametrize("estimator", ["multi-hypothesis", "least-squares", "particle"])
def test_tracking_goes_on_as_if_it_had_been_replayed(tmp_path, estimator):
    settings = TrackSettings(
        estimator=estimator, smoothing=3, target_speed=0.3, home=(41.0, 3.0), endurance=9_000.0
    )
    tracker, link = Tracker(settings, ISLAND, LEARNED), SimulatedLink(settings, ISLAND, 99, START_S)
    offsets = sail_in_stints(tmp_path, header(settings, ISLAND), tracker, link)
    assert 0 == offsets[0] < offsets[1] < offsets[2]
    assert sailed(tmp_path)[-1].targets
    assert sailed(tmp_path) == unbroken(tmp_path, tracker)


def test_collecting_goes_on_as_if_it_had_been_replayed(tmp_path):
    pieces = pieces_at(40j, 130, 140 - 40j, 200 + 30j)
    mission = context(pieces, ISLAND, boats=2, sight=50.0)
    stated = {"settings": mission.settings, "chart": ISLAND, "pieces": pieces, "sea_sha256": ""}
    collector, pilot = Collector(mission), make_pilot(mission, *QUICK)
    offsets = sail_in_stints(
        tmp_path,
        CollectHeader(seahelm="test", vehicle="stdio", **stated),
        collector,
        SimulatedFleet(mission),
        lambda: [Dispatcher(collector, pilot, InlineExecutor(pilot))],
    )
    assert 0 == offsets[0] < offsets[1] < offsets[2]
    assert any(reply.collect for reply in sailed(tmp_path))
    assert sailed(tmp_path) == unbroken(tmp_path, collector)


def test_a_state_that_is_not_plain_data_is_warned_of_and_replayed(tmp_path):
    class Remembering:
        def decide(self, view, memory=None):
            return LEARNED.decide(view)._replace(memory=object())

    settings = TrackSettings()
    tracker, link = (
        Tracker(settings, Chart(), Remembering()),
        SimulatedLink(settings, Chart(), 99, 0),
    )
    assert sail_in_stints(tmp_path, header(settings), tracker, link) == [0, 0, 0]
    assert any("restart will be slow" in str(reply.warnings) for reply in sailed(tmp_path))
    quiet = [replace(reply, warnings=()) for reply in sailed(tmp_path)]
    assert quiet == [replace(reply, warnings=()) for reply in unbroken(tmp_path, tracker)]


@pytest.fixture
def journal(tmp_path, monkeypatch):
    """With snapshots after its first entry, at byte 11, and its second, at byte 15."""
    monkeypatch.setattr(snapshots, "EVERY_ENTRIES", 1)
    (path := tmp_path / FILE_NAME).write_bytes(b"header\none\ntwo\n")
    writer = SnapshotWriter(path, at_once=True)
    for snapshot in Snapshot(11, "one", 1.0), Snapshot(15, "two", 2.0):
        writer.offer(snapshot)
        writer.close()
    assert read_snapshot(path) == (15, "two", 2.0)
    return path


@pytest.mark.parametrize(
    "spoil",
    [
        lambda content: b"",
        lambda content: bytes(len(content)),
        lambda content: content[:-1] + b"\x01",
        lambda content: content.replace(b"version\x01", b"version\x02"),
    ],
)
def test_a_damaged_snapshot_gives_way_to_the_earlier_one_and_then_to_none(journal, spoil):
    for name, state in zip(reversed(FILE_NAMES), ["one", None], strict=True):
        path = journal.with_name(name)
        path.write_bytes(spoil(path.read_bytes()))
        assert read_snapshot(journal).state == state


@pytest.mark.parametrize(
    ("content", "state"),
    [
        (b"header\none\ntw", "one"),
        (b"header\none\n2nd\nthree\n", "one"),
        (b"HEADER\none\ntwo\n", None),
    ],
)
def test_a_snapshot_must_belong_to_the_journal(journal, content, state):
    journal.write_bytes(content)
    assert read_snapshot(journal).state == state
