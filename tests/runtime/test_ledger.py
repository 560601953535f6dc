"""What is read from a collecting run's entries, against what guidance and the simulation knew."""

import numpy as np
import pytest
from fleet_missions import QUICK, START, context, pieces_at, place
from synthetic_fleet_runs import MARKUP, TURNED, fix, header, outing, plan, told, write_run

from seahelm.core.messages import Restart, Sighting, Stop
from seahelm.guidance.collecting.collector import Collector
from seahelm.guidance.collecting.pilots import make_pilot
from seahelm.models.sea import Sea, Uniform
from seahelm.runtime.dispatch import Dispatcher, InlineExecutor
from seahelm.runtime.fleet_history import MAX_SCATTERS, read_fleet_history
from seahelm.runtime.journal import Journal
from seahelm.runtime.journal_writer import JournalWriter
from seahelm.runtime.ledger import Ledger
from seahelm.runtime.session import Session
from seahelm.sim.debris_world import ModelErrors
from seahelm.sim.simulated_fleet import SimulatedFleet


def ledger_after(entries):
    ledger = Ledger(header())
    for entry in entries:
        ledger.add(entry)
    return ledger


def test_a_simulated_run_reads_as_it_really_went(tmp_path):
    points_m = np.random.default_rng(0).uniform(-150, 150, (12, 2)) @ [1, 1j]
    pieces, settings = pieces_at(*points_m, 3_000), {"boats": 2, "sight": 50, "endurance": 1_500}
    base = context(pieces, sea=Sea(Uniform(0.05j)), **settings)
    collector, pilot = Collector(base), make_pilot(base, *QUICK)
    link = SimulatedFleet(base, ModelErrors(failed_pickups=0.3))
    with JournalWriter(tmp_path, header(pieces, **settings)) as journal:
        session = Session(
            collector, journal, sources=[Dispatcher(collector, pilot, InlineExecutor(pilot))]
        )
        session.sail(link)

    ledger, state = read_fleet_history(Journal(tmp_path)).ledger, session.state
    assert ledger.clock_s == state.clock_s
    assert {each.id: each.fate for each in ledger.pieces.values()} == dict(
        zip(state.mission.tracks.ids, state.mission.tracks.fate, strict=True)
    )
    hauls = np.array(list(ledger.hauls().values()))
    assert hauls.sum(axis=0) == pytest.approx([link.tally.pieces, link.tally.value])
    assert hauls.all()
    assert {each.outcome for each in ledger.attempts} == {"collected", "failed"}
    *_, last_plan = (entry for entry in Journal(tmp_path) if entry.reply.debris)
    assert START + ledger.pieces["p12"].clock_s == last_plan.event.time


def test_the_clock_keeps_with_guidances_when_boats_clocks_differ_and_step():
    collector, state, ledger = Collector(context(pieces_at(500), boats=2)), None, Ledger(header())
    for step in range(400):
        times_s = {"1": 50 + step / 5 - 9_000 * (step > 100), "2": step / 5 - START}
        for boat, time_s in times_s.items():
            entry = fix(time_s, 100j * int(boat), boat=boat)
            state, reply = collector.step(state, entry.event)
            ledger.add(told(entry.event, boat=boat, error=reply.error))
        assert ledger.clock_s == pytest.approx(state.fleet.clock_s, abs=3)
    assert ledger.refused > 0


def test_a_piece_keeps_the_time_at_which_it_was_last_placed():
    left = ledger_after(outing()).left()
    assert [(each.id, each.fate, each.clock_s) for each in left] == [
        (MARKUP, "afloat", 200),
        ("# 3", "ashore", 140),
    ]


def test_sightings_since_the_last_plan_count():
    seen = [
        Sighting(START + 260, *place(50j), id=7, value=3.0, age=10),
        Sighting(START + 260, *place(900), id=7, age=11),
        Sighting(START + 260, *place(-220j), id="# 3"),
        Sighting(START + 260, *place(60j), id="can"),
        Sighting(START + 260, *place(70j)),
    ]
    ledger = ledger_after([*outing(), *map(told, seen)])
    new = ledger.pieces["7"]
    assert (new.lat, new.lon, new.value, new.clock_s, new.known_s) == (*place(50j), 3, 250, 260)
    assert [each.fate for each in ledger.pieces.values()] == ["collected"] + 3 * ["afloat"]
    assert ledger.unmatched == 1


def test_the_next_plan_makes_up_for_entries_that_were_missed():
    plans = [entry for entry in outing() if entry.reply.debris]
    assert [piece.id for piece in ledger_after(plans).taken()] == ["can"]


@pytest.mark.parametrize(
    ("signal", "reason"), [(Stop(START, "SIGINT"), "SIGINT"), (Restart(0), "the run was restarted")]
)
def test_a_break_holds_every_boat_that_guidance_was_steering(signal, reason):
    ledger = ledger_after([*list(outing())[:5], told(signal, "holding")])
    states = [(boat.state, boat.reason) for boat in ledger.boats.values()]
    assert states == [("holding", reason), ("waiting", "the operator has control")]


def test_pick_ups_are_part_of_a_spell_and_refused_fixes_part_of_nothing(tmp_path):
    jump = fix(100_000, 9_000, "holding", error="it jumped")
    history = read_fleet_history(write_run(tmp_path, [*outing(), jump]))
    spells = [spell[1:] for spell in history.voyages["1"].spells]
    assert spells == [
        (0, 140, "sailing", None),
        (140, 120, "returning", TURNED),
        (260, 0, "done", TURNED),
    ]
    assert history.voyages["1"].track.elapsed_s.tolist() == list(range(0, 261, 20))
    assert history.refusals == [(START + 260, "it jumped", jump.event)]


def test_a_long_run_is_thinned_evenly_and_keeps_its_ends(tmp_path):
    def entries():
        for step in range(3_003):
            yield fix(step / 5, 0, piece="can", collect=step == 1_001)
            if step % 5 == 0:
                yield plan(START, [[], []], [0, 0, 0])

    history = read_fleet_history(write_run(tmp_path, entries()))
    clock_s = history.voyages["1"].track.elapsed_s
    assert len(clock_s) == 603
    assert clock_s[[0, 201, -1]] == pytest.approx([0, 200.2, 600.4])
    planned_s = [scatter.elapsed_s for scatter in history.scatters]
    assert len(planned_s) <= MAX_SCATTERS
    assert np.diff([*planned_s, 600]).max() < 3 * 600 / MAX_SCATTERS
