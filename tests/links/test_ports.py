"""Ports and the clock, against the real operating system."""

import itertools
import socket
import time
from contextlib import closing

from peers import eventually, free_port

from seahelm.links.clock import SteadyClock
from seahelm.links.emulation.ends import PseudoTerminal
from seahelm.links.mavlink.port import mavlink_port
from seahelm.links.ports import serial_port


def test_a_device_that_is_plugged_in_late_or_again_is_opened(tmp_path):
    device, seconds = tmp_path / "ttyUSB0", itertools.count()
    with closing(serial_port(str(device), 9_600)) as port:
        for openings in 1, 2:
            eventually(lambda: not port.read(next(seconds)) and port.trouble)
            with closing(PseudoTerminal()) as terminal:
                device.symlink_to(terminal.path)
                eventually(lambda: not port.read(next(seconds)) and not port.trouble)
                terminal.write(b"!")
                assert eventually(lambda: port.read(next(seconds))) == b"!"
                assert port.openings == openings
                device.unlink()


def test_a_device_that_stops_reading_is_dropped_rather_than_waited_for():
    with closing(PseudoTerminal()) as terminal, closing(serial_port(terminal.path, 9_600)) as port:
        for _ in range(1_000):
            port.write(bytes(1_000))
        assert port.trouble == "Write timeout"


def test_tcpin_serves_one_client_after_another():
    number = free_port()
    with closing(mavlink_port(f"tcpin:127.0.0.1:{number}", 0)) as port:
        for _ in range(2):
            with socket.create_connection(("127.0.0.1", number)) as client:
                client.sendall(b"?")
                assert eventually(lambda: port.read(0)) == b"?"
                port.write(b"!")
                assert client.recv(1) == b"!"


def test_setting_the_wall_clock_does_not_move_a_runs_time(monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1_000.0)
    monkeypatch.setattr(time, "monotonic", lambda: 5.0)
    clock = SteadyClock()
    monkeypatch.setattr(time, "time", lambda: 1_790_000_000.0)
    monkeypatch.setattr(time, "monotonic", lambda: 7.0)
    assert clock.now_s() == 1_002.0
