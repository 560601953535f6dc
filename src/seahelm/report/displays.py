"""The displays that a run was asked for. Each is imported only then, to start quickly."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple

from seahelm.report.commentary import Commentary
from seahelm.runtime.journal import Header, Journal, TrackHeader
from seahelm.runtime.observers import Observer


class Displays(NamedTuple):
    """On a restart, call `recall` before any entry is added. It returns at once."""

    observers: list[Observer]
    recall: Callable[[Journal], None] = lambda journal: None


def open_displays(
    opened: ExitStack,
    header: Header,
    commentary: bool,
    advisory: bool,
    live: str | None,
    say: Callable[[str], None],
) -> Displays:
    """`say` shows the operator a line. The advisory display takes the commentary's place."""
    observers: list[Observer] = []
    if advisory and isinstance(header, TrackHeader):
        from seahelm.report.advisory import Advisory

        observers.append(Advisory(header, sys.stderr.fileno()))
    else:
        observers.append(Commentary(header, say, states=commentary))
    if not live:
        return Displays(observers)
    from seahelm.report.live import live_page

    url, model = opened.enter_context(live_page(live, header))
    say(f"Live      {url}")
    return Displays([*observers, model.observe], model.recall)
