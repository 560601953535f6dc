"""The patrol's step, with a boat and litter that share no code with it."""

import cmath
from functools import cache

import numpy as np
import pytest
from fleet_missions import START, Guided, box, context, pieces_at, place

from seahelm.core.chart import Chart
from seahelm.core.messages import Forecast, Nav, Order, Pickup, Restart, Sighting
from seahelm.guidance.patrol.context import PatrolContext
from seahelm.guidance.patrol.patroller import Patroller
from seahelm.models.gridded import Gridded
from seahelm.models.sea import Sea
from seahelm.runtime.state_codec import decode_state, encode_state

BASIN = Chart([box(-60 - 90j, 240 + 150j)], [box(-90 + 100j, 300 + 200j)])
STEP_S, ENDURANCE_S = 4, 3_000.0
USUAL = {
    "sight": 30.0,
    "reach": 4.0,
    "turn_radius": 2.0,
    "pickup_time": 4.0,
    "recharge_time": 200.0,
}


def stream(*speeds_mps):
    """A record every hour."""
    grid = np.ones((len(speeds_mps), 2, 2)) * np.array(speeds_mps)[:, None, None]
    return Sea(Gridded(-1e3 - 1e3j, 2e3, 3_600.0 * np.arange(len(speeds_mps)), grid))


SEAS = {"tidal": stream(0.9, 0.9, 0, 0, 0), "short": stream(0, 0), "long": stream(0, 0, 0, 0)}


@cache
def guidance(listed=(), **settings):
    settings = USUAL | {"patrol": True, "endurance": ENDURANCE_S} | settings
    collect = context(pieces_at(*listed), BASIN, **settings)
    return Patroller(PatrolContext.of(collect, BASIN, None), SEAS.__getitem__)


class Boat(Guided):
    """Its camera names nothing. It cannot lift what is `fixed`."""

    def __init__(self, litter=(), fixed=(), mass_kg=None, lasts_s=ENDURANCE_S, **settings):
        self.guidance, self.state, self.replies = guidance(**settings), None, []
        self.litter, self.fixed, self.mass_kg = list(litter), list(fixed), mass_kg
        self.position_m, self.heading, self.waypoint_m = 0j, 1 + 0j, None
        self.clock_s, self.battery, self.tries, self.lasts_s = 0, 1.0, 0, lasts_s

    def step(self):
        degrees = 90 - np.degrees(cmath.phase(self.heading))
        reply = self.tell(Nav(self.time, *place(self.position_m), degrees, battery=self.battery))
        if reply.collect:
            near = [at for at in self.litter if abs(at - self.position_m) <= 4][:1]
            self.litter, self.tries = [at for at in self.litter if at not in near], self.tries + 1
            self.tell(Pickup(self.time, reply.piece, bool(near)))
        for at in self.litter + self.fixed:
            if abs(at - self.position_m) < 30 and self.clock_s % 12 == 0:
                self.tell(Sighting(self.time, *place(at), mass_kg=self.mass_kg))
        for _ in range(STEP_S):
            self.move()
        assert reply.error is None
        assert self.battery > 0.05
        assert self.position_m.imag < 100
        return reply

    def move(self):
        self.clock_s += 1
        if self.waypoint_m is None and abs(self.position_m) < 20:
            self.battery = min(self.battery + 1 / 200, 1.0)
            return
        self.battery -= 1 / self.lasts_s
        if self.waypoint_m is not None and abs(leg := self.waypoint_m - self.position_m) > 1:
            self.heading *= cmath.rect(1, np.clip(cmath.phase(leg / self.heading), -0.5, 0.5))
            self.position_m += self.heading

    def until(self, happened, most_s=3_000):
        end_s = self.clock_s + most_s
        while not happened(reply := self.step()):
            assert self.clock_s < end_s
        return reply

    def wait(self, seconds):
        self.clock_s += seconds
        return self.step()


def is_in(state):
    return lambda reply: reply.state == state


@pytest.mark.parametrize("pilot", ["planner", "edge", "lawnmower"])
def test_litter_on_no_list_is_found_along_the_quay_and_in_the_open(pilot):
    boat = Boat([150 + 98.5j, 40 + 98.5j, 200 - 70j], pilot=pilot)
    boat.until(lambda _: not boat.litter)
    told = {piece.id for reply in boat.replies for piece in reply.debris or ()}
    assert told == {"s1", "s2", "s3"}


def test_a_boat_recharges_and_goes_out_again_though_it_has_one_trip():
    boat = Boat()
    boat.battery = 0.3
    boat.until(is_in("recharging"))
    assert 0.12 < boat.battery < 0.27
    boat.until(is_in("sailing"))
    assert boat.battery > 0.95


def test_a_full_bin_is_unloaded_and_the_rest_fetched_after():
    boat = Boat([50, 56, 62], mass_kg=1.0, capacity=2.0)
    assert boat.until(is_in("returning")).reason == "its bin is full"
    boat.until(is_in("recharging"))
    assert len(boat.litter) == 1
    boat.until(lambda _: not boat.litter)


def test_a_listed_piece_is_fetched_first():
    boat = Boat([200 - 60j], listed=(200 - 60j,))
    assert boat.until(lambda reply: reply.collect, most_s=260).piece == "p0"


def test_a_buoy_does_not_hold_the_boat_for_ever():
    boat = Boat(fixed=[25 + 0j])
    boat.until(lambda _: boat.clock_s > 900)
    assert 3 <= boat.tries <= 5


def test_boats_work_only_their_hours():
    # The start is at 14:13:20 UTC.
    boat = Boat(hours="15:00-15:30", hours_zone="UTC")
    assert boat.step().reason == "for working hours, 15:00-15:30"
    assert boat.wait(2_800).state == "sailing"
    boat.clock_s += 1_200
    boat.until(is_in("recharging"))
    assert 4_200 < boat.time - START < 4_600


def test_boats_wait_for_slack_water():
    boat = Boat()
    boat.tell(Forecast(boat.time, "tidal"))
    assert boat.step().reason == "for slack water"
    assert boat.wait(4_000).reason == "for slack water"
    assert boat.wait(1_000).state == "sailing"


def test_a_forecast_that_runs_out_keeps_boats_in_until_it_is_replaced():
    boat = Boat()
    boat.clock_s = 2_000
    boat.tell(Forecast(boat.time, "short"))
    reply = boat.step()
    assert (reply.state, [each.code for each in reply.warnings]) == ("waiting", ["no-forecast"])
    boat.tell(Forecast(boat.time, "long"))
    reply = boat.step()
    assert (reply.state, reply.warnings) == ("sailing", ())


def test_a_closed_area_is_not_searched():
    boat = Boat()
    boat.tell(Order(boat.time, "close", id="swimmers", area=box(100 - 100j, 250 + 110j)[0]))
    for _ in range(150):
        boat.step()
        assert boat.position_m.real < 100
    assert boat.state.fleet.vehicles[0].navigation.odometer_m > 500


def test_old_pieces_are_forgotten_but_their_sources_outlast_a_restart():
    boat = Boat([40, 44, 48])
    boat.until(lambda _: not boat.litter)
    boat.tell(Order(boat.time, "home"))
    boat.until(is_in("holding"))
    boat.tell(Order(boat.time, "resume"))
    boat.battery = 0.1
    boat.state = decode_state(encode_state(boat.state))
    boat.tell(Restart(boat.time))
    for _ in range(6):
        boat.battery = 0.1
        boat.wait(4_000)
        boat.step()
    assert boat.state.mission.work.tracks.ids == ()
    assert boat.state.mission.litter.finds.sum() == pytest.approx(3, rel=0.06)
    assert boat.tell(Sighting(boat.time, *place(40))).debris[0].id == "s4"


def test_litter_on_the_quay_itself_is_one_piece_and_no_source():
    boat = Boat()
    for _ in range(3):
        boat.step()
        boat.tell(Sighting(boat.time, *place(10 + 160j)))
    assert boat.state.mission.work.tracks.fate.tolist() == ["ashore"]
    assert not boat.state.mission.litter.finds.any()


def test_a_boat_that_passes_its_berth_tops_up_only_if_its_gauge_has_read_full():
    def charge_on_coming_in(first):
        boat = Boat(endurance=20_000.0, lasts_s=20_000.0)
        boat.battery = first
        boat.until(lambda reply: reply.state == "recharging" or boat.clock_s > 5_000, 6_000)
        return boat.replies[-1].state, boat.battery > 0.7

    assert charge_on_coming_in(1.0) == ("recharging", True)
    assert charge_on_coming_in(0.9)[0] == "sailing"


def test_a_piece_that_is_seen_during_a_pick_up_that_fails_is_still_one_piece():
    boat = Boat(pickup_time=30.0)
    boat.step()
    boat.tell(Sighting(boat.time, *place(1)))
    boat.clock_s += 1
    name = boat.tell(Nav(boat.time, *place(0j), 90.0, battery=1.0)).piece
    boat.tell(Sighting(boat.time, *place(1.5)))
    boat.tell(Pickup(boat.time, name, False))
    assert boat.state.mission.work.tracks.ids == (name,)


def test_a_withdrawn_buoy_stays_withdrawn_and_hides_no_litter():
    boat = Boat(fixed=[28 + 0j])
    boat.step()
    boat.tell(Order(boat.time, "withdraw", id="s1"))
    boat.until(lambda _: boat.clock_s > 900)
    assert boat.tries == 0
    boat.tell(Sighting(boat.time, *place(28 + 15j)))
    assert boat.state.mission.work.tracks.fate.tolist() == ["withdrawn", "afloat"]
