"""Lets displays watch a run, without any of them being able to delay it."""

from collections.abc import Callable
from contextlib import suppress
from queue import Full, Queue
from threading import Thread
from typing import TypeAlias

from seahelm.links.devices import LinkHealth
from seahelm.runtime.journal import Entry

Observer: TypeAlias = Callable[[Entry, tuple[LinkHealth, ...]], None]
"""Sees each entry in order: on a real-time link, at least one a second. It may block or raise."""

BACKLOG_ENTRIES = 10_000
CLOSING_S = 1.0


class ObserverThread:
    """Calls an observer from a thread of its own. One that falls far behind misses entries."""

    def __init__(self, observer: Observer) -> None:
        self._observer = observer
        self._backlog: Queue[tuple[Entry, tuple[LinkHealth, ...]] | None] = Queue(BACKLOG_ENTRIES)
        self._thread = Thread(target=self._deliver, daemon=True)
        self._thread.start()

    def offer(self, entry: Entry, health: tuple[LinkHealth, ...]) -> None:
        with suppress(Full):
            self._backlog.put_nowait((entry, health))

    def close(self) -> None:
        with suppress(Full):
            self._backlog.put_nowait(None)
        self._thread.join(CLOSING_S)

    def _deliver(self) -> None:
        while news := self._backlog.get():
            self._observer(*news)
