"""Carries events from a link through guidance and the journal, and the replies back."""

from collections.abc import Iterable, Sequence

from seahelm.core.messages import Event, Hold, Reply, Restart, Stop
from seahelm.formats.journal import Entry
from seahelm.formats.journal_writer import JournalWriter
from seahelm.guidance.tracking import Tracker
from seahelm.guidance.voyage import State
from seahelm.links.devices import LinkHealth
from seahelm.links.interface import Link, Unreadable
from seahelm.links.observers import Feed


class Session:
    """`last` is the latest entry."""

    def __init__(
        self, tracker: Tracker, journal: JournalWriter, feeds: Sequence[Feed] = ()
    ) -> None:
        self.last: Entry | None = None
        self._tracker, self._journal, self._feeds = tracker, journal, feeds
        self._state: State = None
        self._time = 0.0
        self._stopping: str | None = None

    def resume(self, entries: Iterable[Entry]) -> None:
        """Reach the state that an earlier run had. Nothing is sent."""
        for entry in entries:
            if entry.event:
                self._step(entry.event)
        self._record(self._step(Restart(self._time)))

    def stop(self, reason: str) -> None:
        """Answer the next event with a hold, and end the run. A signal handler may call it."""
        self._stopping = reason

    def sail(self, link: Link) -> None:
        """A run that is cut short, by `stop` or by an error, leaves the vehicle holding."""
        try:
            for event in link.events():
                if self._stopping:
                    break
                self._exchange(link, event)
                if self._journal.overflowing:
                    self.stop("the journal cannot be written")
            if self._stopping:
                self._exchange(link, Stop(self._time, self._stopping))
        except Exception as error:
            link.send(Reply("holding", [], Hold(), [], reason=f"guidance failed: {error!r}"))
            raise
        finally:
            link.settle()

    def _exchange(self, link: Link, event: Event | Unreadable) -> None:
        if isinstance(event, Unreadable):
            reply = self._tracker.refuse(self._state, event.error)
            entry = Entry(unreadable=event.text, reply=reply)
        else:
            entry = self._step(event, link.truth())
        self._record(entry)
        link.send(entry.reply)
        if self._feeds:
            trouble = self._journal.trouble
            health = (*link.health(), LinkHealth("journal", "", not trouble, None, trouble))
            for feed in self._feeds:
                feed.offer(entry, health)

    def _step(self, event: Event, truth: tuple[float, float] | None = None) -> Entry:
        self._state, reply = self._tracker.step(self._state, event)
        if not reply.error:
            self._time = event.time
        return Entry(event=event, reply=reply, truth=truth)

    def _record(self, entry: Entry) -> None:
        self._journal.append(entry)
        self.last = entry
