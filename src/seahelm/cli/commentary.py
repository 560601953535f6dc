"""What `track` tells the operator, during a run and after it."""

import sys
import time

from seahelm.core.geodesy import apart_m
from seahelm.core.messages import TargetEstimate
from seahelm.links.devices import LinkHealth
from seahelm.runtime.journal import Entry


class Commentary:
    """An observer that prints each change of state or of a link's health to standard error."""

    def __init__(self) -> None:
        self._said = {"journal": "working"}

    def __call__(self, entry: Entry, health: tuple[LinkHealth, ...]) -> None:
        news = {link.role: link.trouble or "working" for link in health} | self.subjects(entry)
        for subject, words in news.items():
            if self._said.get(subject) != words:
                self._said[subject] = words
                print(f"{time.strftime('%H:%M:%S')}  {subject:8}  {words}", file=sys.stderr)

    def subjects(self, entry: Entry) -> dict[str, str]:
        reply = entry.reply
        return {"guidance": f"{reply.state}: {reply.reason}" if reply.reason else reply.state}


def outcome(last: Entry | None, health: tuple[LinkHealth, ...]) -> str:
    """A link that is in trouble at the end may not have delivered the hold."""
    lines = ["No range was heard, so there is no fix."]
    if last and last.reply.targets:
        lines = _fix_lines(last.reply.targets[0], last.truth)
    if last and last.reply.reason:
        label = "Waiting" if last.reply.state == "waiting" else "Holding"
        lines.append(f"{label:10}{last.reply.reason}")
    lines += [f"Warning   {link.role}: {link.trouble}" for link in health if link.trouble]
    return "\n".join(lines)


def _fix_lines(fix: TargetEstimate, truth: tuple[float, float] | None) -> list[str]:
    lines = [
        f"Fix       {fix.lat:.7f}, {fix.lon:.7f}, {fix.depth:.1f} m deep, motion {fix.motion}",
        f"Accuracy  {fix.accuracy:.2f} m (95%)",
    ]
    if truth:
        error_m = apart_m((fix.lat, fix.lon), truth)
        lines.append(f"Error     {error_m:.2f} m from the simulated target")
    return lines
