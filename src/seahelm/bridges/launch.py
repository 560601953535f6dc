"""A bridge's command line, and its life from starting guidance to the last hold."""

from __future__ import annotations

import math
import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from threading import Event

from seahelm.bridges.client import GuidanceLostError, GuidanceProcess
from seahelm.bridges.interface import Autopilot, Outputs
from seahelm.bridges.relay import Relay
from seahelm.bridges.text import printable

WATCH_INTERVAL_S = 0.1


def argument_parser(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument(
        "--fix-timeout",
        type=number_from(1.0),
        default=5.0,
        metavar="SECONDS",
        help="hold after so long without a usable position (default: 5)",
    )
    parser.add_argument(
        "command",
        nargs="+",
        help="after --, `seahelm track` or `seahelm collect run`; the bridge adds --vehicle stdio",
    )
    return parser


def number_from(lowest: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not lowest <= float(text) < math.inf:
            raise ArgumentTypeError(f"must be at least {lowest:g}, not {text}")
        return float(text)

    return number


def stop_on_signals() -> Event:
    """A flag, where an exception could fall between cancelling a command and giving the next."""
    stopping = Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    return stopping


@contextmanager
def relaying(
    command: Sequence[str], vehicle: Autopilot, outputs: Outputs, fix_timeout_s: float
) -> Iterator[Relay]:
    """However the block ends, the vehicle is left holding before guidance is closed."""
    try:
        with closing(GuidanceProcess([*command, "--vehicle", "stdio"])) as guidance:
            relay = Relay(guidance, vehicle, outputs, fix_timeout_s)
            try:
                yield relay
            finally:
                relay.stop()
    except (GuidanceLostError, OSError) as error:
        sys.exit(printable(f"seahelm bridge: {error}"))
