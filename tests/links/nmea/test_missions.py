"""Whole missions of a boat on NMEA, with each modem."""

import statistics

import pytest
from links.nmea.autopilots import Pypilot, Raymarine
from links.nmea.passages import SETTINGS, SOCKET, error_m, over_ports, over_stdio
from links.rig import START_S
from msgspec.structs import replace

from seahelm.links.emulation.faults import Fault
from seahelm.runtime.journal import Journal


def test_a_boat_on_nmea_is_about_as_accurate_as_over_stdio(tmp_path):
    ported_m, lined_m = [], []
    for seed in range(3):
        settings, run = replace(SETTINGS, seed=seed), tmp_path / str(seed)
        ported_m.append(error_m(*over_ports(run / "ports", settings, 450, "nanomodem:pty")))
        lined_m.append(error_m(*over_stdio(run / "stdio", settings, 450)))
    assert statistics.mean(ported_m) < 2 * statistics.mean(lined_m)
    assert max(ported_m) < SETTINGS.range_noise


@pytest.mark.parametrize("autopilot", [Pypilot, Raymarine])
def test_each_autopilot_is_steered_round_the_target(tmp_path, autopilot):
    settings = replace(SETTINGS, seed=1, speed=2.0, turn_radius=20.0, ping_interval=10.0)
    sea, last, _ = over_ports(tmp_path, settings, 450, "nanomodem:pty", autopilot=autopilot)
    # It sails 900 m in all, so a boat that took no turns would be far away.
    assert abs(sea.vehicle.offset_m(*sea.truth())) < 200
    assert error_m(sea, last) < 2 * settings.range_noise


@pytest.mark.parametrize(
    "modem",
    [
        f"nanomodem:{SOCKET}",
        "evologics:pty",
        f"evologics+data+p0:{SOCKET}",
        "micromodem:pty",
        "micromodem+fw2:pty",
        "micromodem+fw3:pty",
        "benthos:pty",
        "edgetech:pty",
    ],
)
def test_each_modem_finds_the_target(tmp_path, modem):
    settings = replace(SETTINGS, seed=1, accuracy=1.0, position_error=0.0)
    sea, last, _ = over_ports(tmp_path, settings, 600, modem, boat_at="pty")
    assert last.reply.state == "done"
    assert error_m(sea, last) < 1.5
    # A wrong unit or a range left two-way would be taken for another speed of sound.
    assert last.reply.targets[0].sound_speed == pytest.approx(1500, abs=40)


def test_faults_raise_the_alarm_and_the_mission_goes_on_to_end_with_it_up(tmp_path):
    faults = [
        Fault.parse(text) for text in ("no-fix:60:30", "garbage:120:30", "silent-modem:170:30")
    ]
    settings = replace(SETTINGS, seed=1)
    sea, last, sent = over_ports(tmp_path, settings, 400, "nanomodem:pty", "pty", faults)
    assert not [
        entry
        for entry in Journal(tmp_path)
        if 66 < entry.event.time - START_S < 90 and entry.reply.sounding
    ]
    _, alarm, afterwards = sent.partition(b"TAKE THE HELM: the fixes have stopped")
    assert alarm
    assert b"APB,A" in afterwards
    assert error_m(sea, last) < 1.0
    assert b"TAKE THE HELM: the run's time is up" in sent.splitlines()[-1]
