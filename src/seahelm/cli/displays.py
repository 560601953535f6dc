"""The displays that a run was asked for. Each is imported only then, to start quickly."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple

from seahelm.cli.commentary import Commentary
from seahelm.runtime.journal import Header, Journal, TrackHeader
from seahelm.runtime.observers import Observer


class Displays(NamedTuple):
    """On a restart, call `recall` before any entry is added. It returns at once."""

    observers: list[Observer]
    recall: Callable[[Journal], None] = lambda journal: None


def open_displays(
    opened: ExitStack, header: Header, commentary: bool, advisory: bool, live: str | None
) -> Displays:
    """The advisory display, which is for tracking, takes the terminal from the commentary."""
    observers: list[Observer] = []
    if advisory and isinstance(header, TrackHeader):
        from seahelm.report.advisory import Advisory

        observers.append(Advisory(header.settings, sys.stderr.fileno()))
    elif commentary:
        observers.append(Commentary(header))
    if not live:
        return Displays(observers)
    from seahelm.report.live import fleet_page, live_page

    if isinstance(header, TrackHeader):
        page = opened.enter_context(live_page(live, header.settings, header.chart))
        print(f"Live      {page.url}", file=sys.stderr, flush=True)
        return Displays([*observers, page.observe])
    fleet = opened.enter_context(fleet_page(live, header))
    print(f"Live      {fleet.url}", file=sys.stderr, flush=True)

    def recall(journal: Journal) -> None:
        for _ in fleet.recall(journal):
            pass

    return Displays([*observers, fleet.observe], recall)
