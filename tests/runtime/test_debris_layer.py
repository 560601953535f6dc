"""What is read from a collecting run's entries, against what guidance and the simulation knew."""

from dataclasses import astuple

import numpy as np
import pytest
from fleet_missions import QUICK, START, context, pieces_at, place
from synthetic_fleet_runs import MARKUP, TURNED, fix, header, outing, plan, told, write_run

from seahelm.core.messages import Sighting
from seahelm.guidance.collecting.collector import Collector
from seahelm.guidance.collecting.pilots import make_pilot
from seahelm.models.sea import Sea, Uniform
from seahelm.runtime.dispatch import Dispatcher, InlineExecutor
from seahelm.runtime.journal import Journal
from seahelm.runtime.journal_writer import JournalWriter
from seahelm.runtime.reducer.debris import worth
from seahelm.runtime.reducer.history import MAX_DEBRIS_SNAPSHOTS, RunHistory
from seahelm.runtime.reducer.state import RunState
from seahelm.runtime.session import Session
from seahelm.sim.debris_world import ModelErrors
from seahelm.sim.simulated_fleet import SimulatedFleet


def layer_after(entries):
    run = RunState(header())
    for entry in entries:
        run.add(entry)
    return run.layer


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

    layer, state = RunHistory(Journal(tmp_path)).run.layer, session.state
    assert session.run.clock_s == state.fleet.clock_s
    assert {each.id: each.fate for each in layer.pieces.values()} == dict(
        zip(state.mission.tracks.ids, state.mission.tracks.fate, strict=True)
    )
    totals = np.array([(len(each), worth(each)) for each in map(layer.taken, "12")])
    assert totals.sum(axis=0) == pytest.approx([link.tally.pieces, link.tally.value])
    assert totals.all()
    assert {each.outcome for each in layer.pickups} == {"collected", "failed"}
    *_, last_plan = (entry for entry in Journal(tmp_path) if entry.reply.debris)
    assert START + layer.pieces["p12"].clock_s == last_plan.event.time


def test_a_piece_keeps_the_time_at_which_it_was_last_placed():
    left = layer_after(outing()).left()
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
    layer = layer_after([*outing(), *map(told, seen)])
    new = layer.pieces["7"]
    assert (new.lat, new.lon, new.value, new.clock_s, new.known_s) == (*place(50j), 3, 250, 260)
    assert [each.fate for each in layer.pieces.values()] == ["collected"] + 3 * ["afloat"]
    assert layer.unmatched == 1


def test_the_next_plan_makes_up_for_entries_that_were_missed():
    plans = [entry for entry in outing() if entry.reply.debris]
    assert [piece.id for piece in layer_after(plans).taken()] == ["can"]


def test_pick_ups_are_part_of_sailing_and_refused_fixes_part_of_nothing(tmp_path):
    jump = fix(100_000, 9_000, "holding", error="it jumped")
    history = RunHistory(write_run(tmp_path, [*outing(), jump]))
    intervals = [astuple(each)[1:] for each in history.logs["1"].intervals]
    assert intervals == [
        (0, 140, "sailing", None),
        (140, 120, "returning", TURNED),
        (260, 0, "done", TURNED),
    ]
    assert history.logs["1"].track.rows.elapsed_s.tolist() == list(range(0, 261, 20))
    assert history.refusals == [(START + 260, "it jumped", jump.event)]


def test_a_long_run_is_thinned_evenly_and_keeps_its_ends(tmp_path):
    def entries():
        for step in range(3_003):
            yield fix(step / 5, 0, piece="can", collect=step == 1_001)
            if step % 5 == 0:
                yield plan(START, [[], []], [0, 0, 0])

    history = RunHistory(write_run(tmp_path, entries()))
    clock_s = history.logs["1"].track.rows.elapsed_s
    assert len(clock_s) == 603
    assert clock_s[[0, 201, -1]] == pytest.approx([0, 200.2, 600.4])
    planned_s = [clock_s for clock_s, _ in history.mission.snapshots]
    assert len(planned_s) <= MAX_DEBRIS_SNAPSHOTS
    assert np.diff([*planned_s, 600]).max() < 3 * 600 / MAX_DEBRIS_SNAPSHOTS
