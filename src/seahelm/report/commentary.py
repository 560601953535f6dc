"""What the terminal tells the operator during a run."""

import time
from collections.abc import Callable

from seahelm.core.messages import Routes
from seahelm.links.devices import LinkHealth
from seahelm.runtime.journal import CollectHeader, Entry, Header


class Commentary:
    """An observer that says each change of state or of a link's health."""

    def __init__(self, header: Header, say: Callable[[str], None]) -> None:
        self._say = say
        self._fleet, self._said = isinstance(header, CollectHeader), {"journal": "working"}

    def __call__(self, entry: Entry, health: tuple[LinkHealth, ...]) -> None:
        news = {link.role: link.trouble or "working" for link in health} | self._subjects(entry)
        for subject, words in news.items():
            if self._said.get(subject) != words:
                self._said[subject] = words
                self._say(f"{time.strftime('%H:%M:%S')}  {subject:8}  {words}")

    def _subjects(self, entry: Entry) -> dict[str, str]:
        event, reply = entry.event, entry.reply
        if isinstance(event, Routes):
            return {"plan": f"declined: {event.declined}" if event.declined else "made"}
        if self._fleet and reply.boat is None:
            return {"refused": reply.error} if reply.error else {}
        words = f"{reply.state} {reply.piece!r}" if reply.piece else reply.state
        subject = f"boat {reply.boat}" if self._fleet else "guidance"
        return {subject: f"{words}: {reply.reason}" if reply.reason else words}
