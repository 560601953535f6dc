"""The observers that `track` was asked for. Each is imported only then, to start quickly."""

import sys
from contextlib import ExitStack

from seahelm.cli.commentary import Commentary
from seahelm.runtime.journal import Header
from seahelm.runtime.observers import Observer


def open_displays(
    opened: ExitStack, header: Header, commentary: bool, advisory: bool, live: str | None
) -> list[Observer]:
    """The advisory display takes the terminal from the commentary."""
    observers: list[Observer] = []
    if advisory:
        from seahelm.report.advisory import Advisory

        observers.append(Advisory(header.settings, sys.stderr.fileno()))
    elif commentary:
        observers.append(Commentary())
    if live:
        from seahelm.report.live import live_page

        page = opened.enter_context(live_page(live, header.settings, header.chart))
        observers.append(page.observe)
        print(f"Live      {page.url}", file=sys.stderr, flush=True)
    return observers
