"""What `seahelm track --vehicle stdio` costs on the vehicle: start-up, replies and memory.

    python benchmarks/onboard.py [PATH_TO_SEAHELM]

Give the `seahelm` of a bare install. A simulated Wave Glider follows a moving target for a week,
through a pipe, and each reply is timed from this side of it. Memory is read from Linux's /proc.
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from seahelm.core.chart import Chart
from seahelm.core.messages import Range, Reply
from seahelm.formats.profiles import read_profile
from seahelm.guidance.settings import TrackSettings
from seahelm.sim.simulated import SimulatedLink

DAY_S, DAYS, STARTS = 86_400, 7, 9
SETTINGS = replace(
    TrackSettings(**read_profile("wave-glider")), target_depth=100.0, target_speed=0.4
)
FLAGS = ["--platform", "wave-glider", "--target-depth", "100", "--target-speed", "0.4"]


def memory_mb(process, kind):
    return (
        int(re.search(rf"{kind}:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])
        / 1e3
    )


def exchanges(program, pings):
    """Each event, its reply, the seconds that took (the first with start-up), and the process."""
    link = SimulatedLink(SETTINGS, Chart(), pings, start_s=0.0)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with tempfile.TemporaryDirectory() as folder:
        began_s = time.perf_counter()
        command = [program, "track", "--vehicle", "stdio", *FLAGS, "--out", folder]
        with subprocess.Popen(command, bufsize=-1, **pipes) as process:
            for event in link.events():
                began_s = began_s or time.perf_counter()
                process.stdin.write(msgspec.json.encode(event) + b"\n")
                process.stdin.flush()
                line = process.stdout.readline()
                took_s, began_s = time.perf_counter() - began_s, None
                link.send(reply := msgspec.json.decode(line, type=Reply))
                yield event, reply, took_s, process


def time_starts(program):
    starts_s = []
    for _ in range(STARTS):
        first, *_ = exchanges(program, pings=1)
        starts_s.append(first[2])
    print(f"To the first reply: median {np.median(starts_s):.2f} s, most {max(starts_s):.2f} s")


def sail_a_week(program):
    replies_s, day, pings = [], 1, int(DAYS * DAY_S / SETTINGS.ping_interval) + 1
    for event, reply, took_s, process in exchanges(program, pings):
        if isinstance(event, Range):
            replies_s.append(took_s)
        if event.time >= day * DAY_S:
            median_ms, p99_ms = 1e3 * np.percentile(replies_s, [50, 99])
            now_mb, peak_mb = (memory_mb(process, kind) for kind in ("VmRSS", "VmHWM"))
            print(
                f"Day {day}: reply to a range {median_ms:.2f} ms, 99th percentile {p99_ms:.2f};",
                f"memory {now_mb:.1f} MB, peak {peak_mb:.1f};",
                f"{reply.state}, accuracy {reply.targets[0].accuracy:.0f} m",
                flush=True,
            )
            replies_s, day = [], day + 1


if __name__ == "__main__":
    seahelm = sys.argv[1] if len(sys.argv) > 1 else "seahelm"
    time_starts(seahelm)
    sail_a_week(seahelm)
