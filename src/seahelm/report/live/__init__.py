"""A read-only page that follows a run as it happens. It needs no extra and no network."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib.resources import files
from typing import NamedTuple

from seahelm.core.chart import Chart
from seahelm.guidance.settings import TrackSettings
from seahelm.report.live._fleet_lookout import FleetLookout
from seahelm.report.live._lookout import Lookout
from seahelm.report.live._server import Resource, serving
from seahelm.runtime.journal import CollectHeader, Entry
from seahelm.runtime.observers import Observer

__all__ = ["FleetPage", "LivePage", "fleet_page", "live_page"]


class LivePage(NamedTuple):
    url: str
    observe: Observer


class FleetPage(NamedTuple):
    """`recall` passes on the entries from before a restart, and learns from them as they go by."""

    url: str
    observe: Observer
    recall: Callable[[Iterable[Entry]], Iterator[Entry]]


@contextmanager
def live_page(address: str, settings: TrackSettings, chart: Chart) -> Iterator[LivePage]:
    """Serves on `[HOST:]PORT` until the block ends. Port 0 takes any that is free."""
    lookout = Lookout(settings, chart)
    with _serving(
        address, "tracking.js", state=lookout.state_json, chart=lookout.chart_json
    ) as url:
        yield LivePage(url, lookout.observe)


@contextmanager
def fleet_page(address: str, header: CollectHeader) -> Iterator[FleetPage]:
    """The same page, for a collecting run."""
    lookout = FleetLookout(header)
    parts = {"chart": lookout.chart_json, "debris": lookout.debris_json}
    with _serving(address, "fleet.js", state=lookout.state_json, **parts) as url:
        yield FleetPage(url, lookout.observe, lookout.recall)


def _serving(address: str, scene: str, **data: Callable[[], bytes]) -> AbstractContextManager[str]:
    """`scene` is the script that draws this kind of mission."""
    report = files("seahelm.report")
    resources = {
        "/": Resource("text/html", (report / "live" / "live.html").read_bytes),
        "/page.css": Resource("text/css", (report / "page.css").read_bytes),
        "/live.css": Resource("text/css", (report / "live" / "live.css").read_bytes),
        "/live.js": Resource("text/javascript", (report / "live" / "live.js").read_bytes),
        "/map.js": Resource("text/javascript", (report / "live" / "map.js").read_bytes),
        "/scene.js": Resource("text/javascript", (report / "live" / scene).read_bytes),
    }
    resources |= {f"/{name}.json": Resource("application/json", data[name]) for name in data}
    return serving(address, resources)
