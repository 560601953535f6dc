"""Runs a mission from the terminal, and prints how it ended."""

import sys
from functools import partial

from seahelm.api.runner import MissionSetup, run_mission
from seahelm.cli.signals import stopping_on_signals
from seahelm.core.extras import has_extra
from seahelm.report.outcome import outcome
from seahelm.runtime.journal import Journal


def run_and_print(mission: MissionSetup) -> None:
    say = partial(print, file=sys.stderr, flush=True)
    folder, state, link = run_mission(mission, say, stopping_on_signals)
    lines = [outcome(state), *link.summary(), f"Run       {folder}"]
    # Standard output belongs to the vehicle when it is on the other end of it.
    print(*lines, sep="\n", file=sys.stderr if mission.flags.link == "stdio" else sys.stdout)
    if mission.flags.link == "sim" and has_extra("report"):
        from seahelm.report.run import write_report

        print(f"Report    {write_report(Journal(folder))}")
