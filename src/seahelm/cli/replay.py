"""`seahelm replay`"""

import hashlib
import sys
from pathlib import Path

import msgspec

from seahelm import __version__
from seahelm.cli.assembly import assemble
from seahelm.core.errors import InputError
from seahelm.core.geodesy import apart_m
from seahelm.core.messages import Reply, Waypoint
from seahelm.formats import policy as policies
from seahelm.formats.journal import Journal

SAME_WAYPOINT_M = 0.001
"""Another processor rounds differently. On the one that sailed, commands agree to the bit."""


def replay(run: Path, /) -> None:
    """Check that a run's journal gives the same commands again.

    Parameters
    ----------
    run
        The run's folder, or its journal.
    """
    journal = Journal(run)
    header, policy = journal.header, journal.path.with_name(policies.FILE_NAME)
    if (
        header.policy_sha256
        and hashlib.sha256(policy.read_bytes()).hexdigest() != header.policy_sha256
    ):
        raise InputError(f"{policy}: this is not the policy that sailed the run")
    tracker, state, matched = assemble(header.settings, header.chart, policy), None, 0
    for number, entry in enumerate(journal, 1):
        if entry.event is None:
            continue
        state, reply = tracker.step(state, entry.event)
        if not _same_orders(reply, entry.reply):
            sys.exit(
                f"{journal.path}: entry {number} differs, after {matched} replies that matched\n"
                f"  Seahelm {header.seahelm} sailed:   {_orders(entry.reply)}\n"
                f"  Seahelm {__version__} replayed: {_orders(reply)}"
            )
        matched += 1
    print(f"All {matched} replies matched.")


def _same_orders(one: Reply, other: Reply) -> bool:
    if (one.state, one.ping) != (other.state, other.ping):
        return False
    if isinstance(one.command, Waypoint) and isinstance(other.command, Waypoint):
        places = [(order.lat, order.lon) for order in (one.command, other.command)]
        return apart_m(*places) <= SAME_WAYPOINT_M
    return one.command == other.command


def _orders(reply: Reply) -> str:
    orders = {"state": reply.state, "ping": reply.ping, "command": reply.command}
    return msgspec.json.encode(orders).decode()
