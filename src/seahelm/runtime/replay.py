"""Whether a journal's events give its replies again."""

from typing import Any

import msgspec

from seahelm import __version__
from seahelm.core.geodesy import apart_m
from seahelm.core.messages import Reply, Waypoint
from seahelm.runtime.assembly import guidance_of
from seahelm.runtime.journal import Journal

SAME_WAYPOINT_M = 0.001
"""Another processor rounds differently. On the one that sailed, commands agree to the bit."""

_EXACT = ("state", "ping", "piece", "collect")


def replay_journal(journal: Journal) -> tuple[int, str | None]:
    """How many replies matched, and then the first difference, if there is one."""
    guidance, matched = guidance_of(journal), 0
    state: Any = None
    for number, entry in enumerate(journal, 1):
        if entry.event is None:
            continue
        state, reply = guidance.step(state, entry.event)
        if not _same_steering(reply, entry.reply):
            return matched, (
                f"{journal.path}: entry {number} differs, after {matched} replies that matched\n"
                f"  Seahelm {journal.header.seahelm} sailed:   {_steering(entry.reply)}\n"
                f"  Seahelm {__version__} replayed: {_steering(reply)}"
            )
        matched += 1
    return matched, None


def _same_steering(one: Reply, other: Reply) -> bool:
    if any(getattr(one, name) != getattr(other, name) for name in _EXACT):
        return False
    if isinstance(one.command, Waypoint) and isinstance(other.command, Waypoint):
        places = [(each.lat, each.lon) for each in (one.command, other.command)]
        return apart_m(*places) <= SAME_WAYPOINT_M
    return one.command == other.command


def _steering(reply: Reply) -> str:
    fields = {name: value for name in (*_EXACT, "command") if (value := getattr(reply, name))}
    return msgspec.json.encode(fields).decode()
