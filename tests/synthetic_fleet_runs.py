"""Journals of collecting runs with known contents, written without guidance."""

import hashlib

from fleet_missions import HOME, NO_CHART, START, STILL, place

from seahelm.core.messages import Nav, Pickup, PieceEstimate, Reply, Routes
from seahelm.formats import sea_file
from seahelm.guidance.collecting.settings import RunSettings
from seahelm.models.debris import Piece
from seahelm.runtime.journal import CollectHeader, Entry, Journal
from seahelm.runtime.journal_writer import JournalWriter

MARKUP = '=<b>net</b>, "é"</script>'
PIECES = [
    Piece("can", *place(100), 2.0, 0.5),
    Piece(MARKUP, *place(300 + 200j), 5.0, 1.25),
    Piece("# 3", *place(-200j), 0.125),
]
TURNED = "the battery just covers the way home"


def header(pieces=PIECES, chart=NO_CHART, boats=2, **settings):
    return CollectHeader(
        seahelm="0.1.0",
        vehicle="stdio",
        settings=RunSettings(home=HOME, start=START, boats=boats, **settings),
        chart=chart,
        pieces=pieces,
        sea_sha256=hashlib.sha256(sea_file.encode_sea(STILL)).hexdigest(),
    )


def write_run(folder, entries, **stated):
    with JournalWriter(folder, header(**stated)) as writer:
        for entry in entries:
            writer.append(entry)
    (folder / sea_file.FILE_NAME).write_bytes(sea_file.encode_sea(STILL))
    return Journal(folder)


def told(event, state="sailing", command=None, **reply):
    return Entry(event=event, reply=Reply(state, [], command, [], **reply))


def fix(clock_s, point_m, state="sailing", boat="1", battery=None, **reply):
    """Heading east."""
    event = Nav(START + clock_s, *place(point_m), 90.0, battery=battery, boat=boat)
    return told(event, state, boat=boat, clock=clock_s, battery=battery, **reply)


def plan(time, routes, points_m, fates=("afloat",) * 3, declined=None):
    debris = [
        PieceEstimate(piece.id, *place(point_m), piece.value, fate)
        for piece, point_m, fate in zip(PIECES, points_m, fates, strict=True)
    ]
    return told(Routes(time, routes, 0, [1] * len(routes), declined), debris=debris)


def outing():
    """Boat 1 sails east at 1 m/s, gets the can at its second try, and is home at 260 s.

    Boat 2 lies 30 m north of home, and reports no battery. The second piece drifts north at
    0.1 m/s, and the third is found to be ashore at 140 s.
    """
    yield plan(0.0, [[["can", MARKUP]], [["# 3"]]], [100, 300 + 200j, -200j])
    for clock_s in range(0, 261, 20):
        gauges = {"battery": 1 - clock_s / 1_000, "spare": 600 - 2 * clock_s}
        if clock_s in (120, 140):
            yield told(Pickup(START + clock_s, "can", collected=clock_s == 140))
        if clock_s < 100:
            yield fix(clock_s, clock_s, piece="can", **gauges)
        elif clock_s < 140:
            yield fix(clock_s, 100, "collecting", piece="can", collect=True, **gauges)
        else:
            state = "done" if clock_s == 260 else "returning"
            yield fix(clock_s, min(260 - clock_s, 100), state, reason=TURNED, **gauges)
        yield fix(clock_s, 30j, "waiting", "2", reason="the operator has control")
        if clock_s in (140, 200):
            points_m = [100, 300 + 200j + 0.1j * clock_s, -210j]
            yield plan(START + clock_s, [[], []], points_m, ["collected", "afloat", "ashore"])
