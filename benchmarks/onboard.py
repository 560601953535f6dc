"""What `seahelm track --vehicle stdio` costs on the vehicle: start-up, replies, memory, restart.

    python benchmarks/onboard.py [PATH_TO_SEAHELM] [--days N]

Give the `seahelm` of a bare install. A simulated Wave Glider follows a moving target through a
pipe, and each reply is timed from this side of it. Memory and CPU time are read from Linux's /proc.

For the restart, the journal of a short run is repeated until it has the entries of three days at
four fixes a second, and the run's snapshot is tied to its end. The run then goes on until just
before its next snapshot, which is the worst moment, and is killed.
"""

import argparse
import re
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import msgspec
import numpy as np

from seahelm.core.chart import Chart
from seahelm.core.messages import Reply, Waypoint
from seahelm.formats.profiles import read_profile
from seahelm.guidance.settings import TrackSettings
from seahelm.runtime.assembly import guidance_of
from seahelm.runtime.journal import FILE_NAME, Journal
from seahelm.runtime.snapshots import EVERY_ENTRIES, SnapshotWriter, read_snapshot
from seahelm.sim.simulated import SimulatedLink

DAY_S, STARTS, RESTART_ENTRIES = 86_400, 9, 3 * 86_400 * 4
STATED = {"target_depth": 100.0, "target_speed": 0.4, "endurance": 30.0 * DAY_S}
SETTINGS = TrackSettings(**read_profile("wave-glider"), **STATED)
FLAGS = ["--platform=wave-glider", *(f"--{k.replace('_', '-')}={v}" for k, v in STATED.items())]


class Program:
    def __init__(self, process, link):
        self.process, self._link = process, link

    def exchange(self, event):
        """The reply, and the seconds that it took."""
        line, began_s = msgspec.json.encode(event) + b"\n", time.perf_counter()
        self.process.stdin.write(line)
        self.process.stdin.flush()
        line, took_s = self.process.stdout.readline(), time.perf_counter() - began_s
        self._link.send(reply := msgspec.json.decode(line, type=Reply))
        return reply, took_s

    def memory_mb(self, kind):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(rf"{kind}:\s+(\d+)", status)[1]) / 1e3

    def cpu_s(self):
        """Of the thread that replies. Unlike the clock, it leaves out waiting for a busy core."""
        return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0]) / 1e9


@contextmanager
def running(seahelm, folder, link):
    """It is killed at the end, so the same folder restarts."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    command = [seahelm, "track", "--vehicle", "stdio", *FLAGS, "--out", folder]
    with subprocess.Popen(command, **pipes) as process:
        try:
            yield Program(process, link)
        finally:
            process.kill()


def simulation(days):
    link = SimulatedLink(SETTINGS, Chart(), int(days * DAY_S / SETTINGS.ping_interval) + 1, 0.0)
    return link, link.events()


def time_starts(seahelm):
    starts = []
    for _ in range(STARTS):
        (link, events), began_s = simulation(1), time.perf_counter()
        with tempfile.TemporaryDirectory() as folder, running(seahelm, folder, link) as program:
            program.exchange(next(events))
            took_s = time.perf_counter() - began_s
            starts.append((took_s, program.cpu_s(), program.memory_mb("VmHWM")))
    print("Start-up, median: {:.2f} s, {:.2f} s of CPU, {:.0f} MB".format(*np.median(starts, 0)))


def time_replies(seahelm, days):
    (link, events), replies_s, cpu_s, day = simulation(days), [], [], 1
    with tempfile.TemporaryDirectory() as folder, running(seahelm, folder, link) as program:
        program.exchange(next(events))
        for event in events:
            reply, took_s = program.exchange(event)
            replies_s.append(took_s)
            cpu_s.append(program.cpu_s())
            if event.time >= day * DAY_S:
                median_ms, p99_ms = 1e3 * np.percentile(replies_s, [50, 99])
                print(
                    f"Day {day}: reply {median_ms:.2f} ms, 99th percentile {p99_ms:.2f} ms,",
                    f"{1e3 * np.percentile(np.diff(cpu_s), 99):.2f} ms of CPU;",
                    f"peak memory {program.memory_mb('VmHWM'):.0f} MB;",
                    f"{reply.state}, accuracy {reply.targets[0].accuracy:.0f} m",
                    flush=True,
                )
                replies_s, cpu_s, day = [], [], day + 1


def lengthen(journal):
    guidance_of(Journal(journal))  # it loads the classes that the snapshot names
    snapshot, content = read_snapshot(journal), journal.read_bytes()
    entries = content[content.index(b"\n") + 1 : snapshot.offset]
    with journal.open("r+b") as file:
        file.seek(snapshot.offset)
        file.writelines([entries] * (RESTART_ENTRIES // entries.count(b"\n")))
        size = file.truncate()
    writer = SnapshotWriter(journal, at_once=True)
    writer.offer(snapshot._replace(offset=size))
    writer.close()
    return size


def time_restart(seahelm):
    link, events = simulation(1)
    with tempfile.TemporaryDirectory() as folder:
        journal = Path(folder, FILE_NAME)
        with running(seahelm, folder, link) as program:
            for event in islice(events, 8 * EVERY_ENTRIES + 20):
                program.exchange(event)
        size = lengthen(journal)
        with running(seahelm, folder, link) as program:
            for event in islice(events, EVERY_ENTRIES - 1):
                program.exchange(event)
        began_s = time.perf_counter()
        with running(seahelm, folder, link) as program:
            next(e for e in events if isinstance(program.exchange(e)[0].command, Waypoint))
            print(
                f"Restart on {size / 1e6:.0f} MB of journal, to the first waypoint:",
                f"{time.perf_counter() - began_s:.2f} s, {program.cpu_s():.2f} s of CPU",
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("seahelm", nargs="?", default="seahelm")
    parser.add_argument("--days", type=int, default=7)
    arguments = parser.parse_args()
    time_starts(arguments.seahelm)
    time_restart(arguments.seahelm)
    time_replies(arguments.seahelm, arguments.days)
