import socket
from contextlib import closing

import pytest
from links.nmea.test_fixes import HDT, gga
from links.wire import checksummed
from peers import DEADLINE_S, eventually, free_port

from seahelm.core.errors import InputError
from seahelm.core.messages import Reply, Waypoint
from seahelm.guidance.settings import TrackSettings
from seahelm.links.emulation.ends import serve
from seahelm.links.registry import connect_vehicle


@pytest.fixture
def bound():
    with (
        socket.socket(type=socket.SOCK_DGRAM) as one,
        socket.socket(type=socket.SOCK_DGRAM) as other,
    ):
        for each in (one, other):
            each.bind(("127.0.0.1", 0))
            each.setblocking(False)
        yield one, other


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("line_end", [b"\r\n", b""])
def test_steering_goes_only_to_an_autopilot_that_is_named(bound, named, line_end):
    (instruments, autopilot), here = bound, ("127.0.0.1", free_port())
    address = f"nmea:udpin:127.0.0.1:{here[1]}"
    address += f",udpout:127.0.0.1:{autopilot.getsockname()[1]}" * named
    with closing(connect_vehicle(address, TrackSettings())) as boat:
        for body in (HDT, gga()):
            instruments.sendto(checksummed(body).strip() + line_end, here)
        assert eventually(lambda: boat.driver.receive(boat.read(0.0), 0.0))[0].heading == 45
        boat.driver.obey(Reply("tracking", [], Waypoint(41.8, 3.0), []), 0.0)
        boat.flush(0.0)
    if named:
        autopilot.settimeout(DEADLINE_S)
        assert autopilot.recv(1000).startswith(b"$GPAPB,A")
        autopilot.setblocking(False)
    for each in bound:
        with pytest.raises(BlockingIOError):
            each.recv(1000)


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("udpin:10110", "expected HOST:PORT"),
        ("udpin::10110", "expected HOST:PORT"),
        ("udpout:127.0.0.1:10110", "expected udpin:"),
        ("udpin:127.0.0.1:0,udpout:", "expected HOST:PORT"),
        ("udpin:127.0.0.1:0,udpout:127.255.255.255:10110", "not a broadcast"),
    ],
)
def test_no_address_is_guessed(address, words):
    with pytest.raises(InputError, match=words):
        connect_vehicle(f"nmea:{address}", TrackSettings())


def test_the_emulator_serves_the_other_end_of_a_pair():
    address = f"udpin:127.0.0.1:{free_port()},udpout:127.0.0.1:{free_port()}"
    far, reached_at = serve(address)
    with closing(far), closing(connect_vehicle(f"nmea:{reached_at}", TrackSettings())) as boat:
        far.write(checksummed(HDT) + checksummed(gga()))
        eventually(lambda: boat.driver.receive(boat.read(0.0), 0.0))
        boat.driver.obey(Reply("tracking", [], Waypoint(41.8, 3.0), []), 0.0)
        boat.flush(0.0)
        assert eventually(lambda: far.read(1000)).startswith(b"$GPAPB,A")
