"""Two boats whose fixes come at different times."""

import shapely
from fleet_missions import START, context, pieces_at, place, point

from seahelm.core.messages import Nav, Routes
from seahelm.guidance.collecting.collector import Collector


def test_the_boat_that_stands_on_keeps_clear_of_where_the_other_has_got_to():
    pieces = pieces_at(900, 340 + 600j)
    collector = Collector(context(pieces, boats=2, turn_radius=3.0, windage=0.0))
    state, _ = collector.step(None, Routes(START, [[["p0"]], [["p1"]]], 10**6, [1, 1]))
    for clock_s, boat, at_m, heading in [(0, "2", 340 - 20j, 0), (18, "1", 318, 90)]:
        fix = Nav(START + clock_s, *place(at_m), heading, boat=boat, battery=1.0)
        state, reply = collector.step(state, fix)
    aim_m = point(reply.command.lat, reply.command.lon)
    leg = shapely.LineString([(318, 0), (aim_m.real, aim_m.imag)])
    assert leg.distance(shapely.Point(340, -2)) >= 10
