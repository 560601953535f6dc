"""Carries events from a link through guidance and the journal, and the replies back."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from math import inf
from time import monotonic
from typing import Generic, Protocol, TypeAlias, TypeVar

from seahelm.core.messages import Event, Hold, Reply, Restart, Stop
from seahelm.links.devices import LinkHealth
from seahelm.links.interface import Link, Unreadable
from seahelm.runtime.journal import Entry
from seahelm.runtime.journal_writer import JournalWriter
from seahelm.runtime.observers import Feed
from seahelm.runtime.reducer.state import RunState

LAST_LINE_S = 2.0
"""After a stop, a vehicle on stdio has this long to send a line for the hold to answer."""

Stoppable: TypeAlias = Callable[[Callable[[str], None]], AbstractContextManager[object]]
"""Given a session's `stop`, it may call that for as long as the context lasts."""
State = TypeVar("State")
State_contra = TypeVar("State_contra", contravariant=True)


class EventSource(Protocol[State_contra]):
    """A source of events that no vehicle sent. `role` and `trouble` are as for a link."""

    role: str
    trouble: str | None

    def __call__(self, state: State_contra | None, time: float, /) -> Iterable[Event]:
        """Any that are ready."""


class Guidance(Protocol[State]):
    """A mission's pure step. The first state is None."""

    def step(self, state: State | None, event: Event) -> tuple[State | None, Reply]: ...

    def refuse(self, state: State | None, error: str) -> Reply: ...


class Session(Generic[State]):
    """`last` is the latest entry. Events from `sources` are journalled, but not answered."""

    def __init__(
        self,
        guidance: Guidance[State],
        journal: JournalWriter,
        feeds: Sequence[Feed] = (),
        sources: Sequence[EventSource[State]] = (),
    ) -> None:
        self.last: Entry | None = None
        self.state: State | None = None
        self.run = RunState(journal.header)
        self._guidance, self._journal = guidance, journal
        self._feeds, self._sources = feeds, sources
        self._time = 0.0
        self._stopping: str | None = None
        self._stop_by_s = inf

    def resume(self, entries: Iterable[Entry]) -> None:
        """Reach the state that an earlier run had. Nothing is sent."""
        for entry in entries:
            if entry.event:
                self.run.add(self._step(entry.event))
        self._record(self._step(Restart(self._time)))

    def stop(self, reason: str) -> None:
        """Answer the next event with a hold, and end the run. A signal handler may call it."""
        self._stopping, self._stop_by_s = reason, min(self._stop_by_s, monotonic() + LAST_LINE_S)

    def sail(self, link: Link, stoppable: Stoppable = nullcontext) -> None:
        """A run that is cut short, by `stop` or by an error, leaves the vehicle holding."""
        self._poll_sources(link)  # the first plan, which can be abandoned, as nothing has moved
        with stoppable(self.stop):
            self._exchange_all(link)

    def _exchange_all(self, link: Link) -> None:
        try:
            for event in link.events(self._out_of_patience):
                if self._stopping:
                    break
                self._exchange(link, event)
                self._poll_sources(link)
                if self._journal.overflowing:
                    self.stop("the journal cannot be written")
            if self._stopping:
                self._exchange(link, Stop(self._time, self._stopping))
        except Exception as error:
            link.send(Reply("holding", [], Hold(), [], reason=f"guidance failed: {error!r}"))
            raise
        finally:
            link.settle()

    def _out_of_patience(self) -> bool:
        return monotonic() > self._stop_by_s

    def _exchange(self, link: Link, event: Event | Unreadable) -> None:
        if isinstance(event, Unreadable):
            reply = self._guidance.refuse(self.state, event.error)
            entry = Entry(unreadable=event.text, reply=reply)
        else:
            entry = self._step(event, link.truth())
        self._record(entry)
        link.send(entry.reply)
        self._show(link, entry)

    def _poll_sources(self, link: Link) -> None:
        for source in self._sources:
            for event in source(self.state, self._time):
                entry = self._step(event)
                self._record(entry)
                self._show(link, entry)

    def _show(self, link: Link, entry: Entry) -> None:
        if self._feeds:
            troubles = {source.role: source.trouble for source in self._sources}
            health = link.health() + tuple(
                LinkHealth(role, "", not trouble, None, trouble)
                for role, trouble in (troubles | {"journal": self._journal.trouble}).items()
            )
            for feed in self._feeds:
                feed.offer(entry, health)

    def _step(self, event: Event, truth: tuple[float, float] | None = None) -> Entry:
        self.state, reply = self._guidance.step(self.state, event)
        if not reply.error:
            self._time = event.time
        return Entry(event=event, reply=reply, truth=truth)

    def _record(self, entry: Entry) -> None:
        self._journal.append(entry)
        self.last = entry
        self.run.add(entry)
