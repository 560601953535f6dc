"""`seahelm replay`"""

import hashlib
import sys
from pathlib import Path
from typing import Any

import msgspec

from seahelm import __version__
from seahelm.cli.assembly import assemble
from seahelm.core.errors import InputError
from seahelm.core.extras import require_extra
from seahelm.core.geodesy import apart_m
from seahelm.core.messages import Reply, Waypoint
from seahelm.formats import policy as policies
from seahelm.runtime.journal import CollectHeader, Journal
from seahelm.runtime.session import Guidance

SAME_WAYPOINT_M = 0.001
"""Another processor rounds differently. On the one that sailed, commands agree to the bit."""

_EXACT = ("state", "ping", "piece", "collect")


def replay(run: Path, /) -> None:
    """Check that a run's journal gives the same commands again.

    Parameters
    ----------
    run
        The run's folder, or its journal.
    """
    journal = Journal(run)
    header, guidance, state, matched = journal.header, _guidance(journal), None, 0
    for number, entry in enumerate(journal, 1):
        if entry.event is None:
            continue
        state, reply = guidance.step(state, entry.event)
        if not _same_orders(reply, entry.reply):
            sys.exit(
                f"{journal.path}: entry {number} differs, after {matched} replies that matched\n"
                f"  Seahelm {header.seahelm} sailed:   {_orders(entry.reply)}\n"
                f"  Seahelm {__version__} replayed: {_orders(reply)}"
            )
        matched += 1
    print(f"All {matched} replies matched.")


def _guidance(journal: Journal) -> Guidance[Any]:
    if isinstance(journal.header, CollectHeader):
        require_extra("collect")
        from seahelm.cli.collect.assembly import collector_of

        return collector_of(journal)
    header, policy = journal.header, journal.path.with_name(policies.FILE_NAME)
    if (
        header.policy_sha256
        and hashlib.sha256(policy.read_bytes()).hexdigest() != header.policy_sha256
    ):
        raise InputError(f"{policy}: this is not the policy that sailed the run")
    return assemble(header.settings, header.chart, policy)


def _same_orders(one: Reply, other: Reply) -> bool:
    if any(getattr(one, name) != getattr(other, name) for name in _EXACT):
        return False
    if isinstance(one.command, Waypoint) and isinstance(other.command, Waypoint):
        places = [(order.lat, order.lon) for order in (one.command, other.command)]
        return apart_m(*places) <= SAME_WAYPOINT_M
    return one.command == other.command


def _orders(reply: Reply) -> str:
    orders = {name: value for name in (*_EXACT, "command") if (value := getattr(reply, name))}
    return msgspec.json.encode(orders).decode()
