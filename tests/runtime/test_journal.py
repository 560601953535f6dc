import json

import msgspec
import pytest
import synthetic_fleet_runs as fleet
from fleet_missions import START
from synthetic_runs import MONTEREY, entry, header, orbit, write_run

from seahelm.core.errors import InputError
from seahelm.core.messages import BoatStatus, Nav, Restart, Stop
from seahelm.runtime.journal import Journal
from seahelm.runtime.reducer.state import RunState


def version_1(folder, header, entries):
    """As version 1 would have written it."""
    first, *lines = msgspec.json.decode(msgspec.json.encode([header, *entries]))
    lacking = ["clock", "battery"] + ["boat"] * ("pieces" not in first)
    for line in lines:
        line["reply"] = {name: each for name, each in line["reply"].items() if name not in lacking}
    path = folder / "journal.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in [first | {"version": 1}, *lines]))
    return Journal(path)


def test_entries_are_read_between_byte_offsets(tmp_path):
    entries = list(orbit(pings=3))
    journal = write_run(tmp_path, entries)
    lines = journal.path.read_bytes().splitlines(keepends=True)
    start, end = (len(b"".join(lines[:count])) for count in (3, 5))
    assert list(journal.entries(start, end)) == entries[2:4]
    assert list(journal.entries(end=start)) == entries[:2]


def test_a_later_version_is_refused(tmp_path):
    path = write_run(tmp_path, []).path
    path.write_text(path.read_text().replace('"version":2', '"version":3'))
    with pytest.raises(InputError, match="line 1: the journal has format version 3"):
        Journal(path)


def test_a_resumed_state_knows_home_and_no_stale_fix(tmp_path):
    run = RunState.resuming(write_run(tmp_path, [entry(Nav(at, at, 0, 0)) for at in (5, 6)]))
    assert (run.home, run.vehicles["1"].fix) == ((5, 0), None)


def test_version_1_of_tracking_gains_a_boat_and_a_clock_that_never_falls(tmp_path):
    fixes = [entry(Nav(at, *MONTEREY, 0, battery=at / 100 or None)) for at in (50, 60, 0, 5)]
    stop = entry(Stop(5, "SIGINT"), "holding", reason="SIGINT")
    *replies, last = (each.reply for each in version_1(tmp_path, header(), [*fixes, stop]))
    assert [(each.boat, each.clock, each.battery) for each in replies] == [
        ("1", 0, 0.5),
        ("1", 10, 0.6),
        ("1", 10, 0.6),
        ("1", 15, 0.05),
    ]
    assert last.fleet == (BoatStatus("1", "holding", "SIGINT"),)


def test_version_1_of_collecting_keeps_time_when_boats_clocks_differ(tmp_path):
    stamps = [("1", 50), ("2", -START), ("1", 53), ("2", 5 - START), ("1", -9_000), ("1", -8_990)]
    journal = version_1(tmp_path, fleet.header(), [fleet.fix(at, 0, boat=n) for n, at in stamps])
    assert [each.reply.clock for each in journal] == [50, 50, 53, 55, 55, 63]


@pytest.mark.parametrize(
    ("signal", "reason"), [(Stop(START, "SIGINT"), "SIGINT"), (Restart(0), "the run was restarted")]
)
def test_in_version_1_a_break_held_every_boat_that_guidance_steered(tmp_path, signal, reason):
    entries = [*list(fleet.outing())[:5], fleet.told(signal, "holding")]
    *_, last = version_1(tmp_path, fleet.header(), entries)
    assert last.reply.fleet == (
        BoatStatus("1", "holding", reason),
        BoatStatus("2", "waiting", "the operator has control"),
    )
