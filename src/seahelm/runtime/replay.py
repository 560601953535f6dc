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
            return matched, _difference(journal, number, entry.reply, reply)
        matched += 1
    return matched, None


def _difference(journal: Journal, number: int, sailed: Reply, replayed: Reply) -> str:
    header = journal.header
    lines = [
        f"{journal.path}: entry {number} differs, and all before it matched",
        f"  Seahelm {header.seahelm} sailed:   {_steering(sailed)}",
        f"  Seahelm {__version__} replayed: {_steering(replayed)}",
    ]
    if header.seahelm != __version__:
        lines.append(
            f"Seahelm {header.seahelm} sailed this run, and this one, {__version__}, steers "
            f"differently. That is no sign of damage. To check the run, replay it with "
            f"Seahelm {header.seahelm}."
        )
    return "\n".join(lines)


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
