"""Seahelm on a vehicle of your own, in the manner of a Wave Glider.

    python examples/wave_glider/adapter.py seahelm track --platform wave-glider --target-depth 200

The arguments are the command that runs Seahelm. As it stands this sails `PretendGlider`; for a real
vehicle, write a class with the same methods. Only the standard library is needed.
"""

import json
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any

from pretend_glider import PretendGlider, Report

WATCH_RADIUS_M = 25.0


class Adapter:
    def __init__(self, glider: PretendGlider, seahelm: "subprocess.Popen[str]") -> None:
        self._glider, self._seahelm = glider, seahelm
        self._here: tuple[float, float] | None = None
        self._in_command = True

    def sail(self) -> None:
        try:
            for report in self._glider.reports():
                if self._take(report)["state"] == "done":
                    break
        finally:
            self._hold()

    def _take(self, report: Report) -> dict[str, Any]:
        if self._in_command == report.piloted:
            self._in_command = not report.piloted
            self._tell(type="control", time=report.time, granted=self._in_command)
        if report.position is None:
            # Guidance has no clock. Ticks are how it learns that the fixes have stopped.
            return self._tell(type="tick", time=report.time)
        lat, lon = report.position
        reply = self._tell(type="nav", time=report.time, lat=lat, lon=lon, heading=report.heading)
        for target in reply["ping"]:
            range_m = self._glider.range_to(target)
            reply = self._tell(type="range", time=report.time, target=target, range=range_m)
        return reply

    def _tell(self, **event: Any) -> dict[str, Any]:
        """Sends one event, and obeys the one reply."""
        assert self._seahelm.stdin
        assert self._seahelm.stdout
        print(json.dumps(event), file=self._seahelm.stdin, flush=True)
        line = self._seahelm.stdout.readline()
        if not line:
            raise BrokenPipeError
        reply: dict[str, Any] = json.loads(line)

        if "error" in reply:
            print(f"seahelm refused an event: {reply['error']}", file=sys.stderr)
        elif event["type"] == "nav":
            self._here = event["lat"], event["lon"]
        command = reply["command"]
        if command and command["type"] == "waypoint":
            self._glider.go_to_watch(command["lat"], command["lon"], WATCH_RADIUS_M)
        elif command:
            self._hold()
        return reply

    def _hold(self) -> None:
        """A glider cannot stop, so it circles the last place where it was known to be."""
        if self._here and self._in_command:
            self._glider.go_to_watch(*self._here, WATCH_RADIUS_M)


def sail(glider: PretendGlider, command: list[str]) -> int:
    """Returns Seahelm's exit status."""
    seahelm = subprocess.Popen(
        [*command, "--vehicle", "stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    with suppress(BrokenPipeError), seahelm:
        Adapter(glider, seahelm).sail()
    return seahelm.wait()


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    # So that SIGTERM, like Ctrl-C, passes through the last hold.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    pretend = PretendGlider()
    status = sail(pretend, sys.argv[1:])
    print("Truth     {:.7f}, {:.7f}".format(*pretend.transponder), file=sys.stderr)
    sys.exit(status)
