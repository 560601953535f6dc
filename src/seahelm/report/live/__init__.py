"""A read-only page that follows a run as it happens. It needs no extra and no network."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import NamedTuple

from seahelm.core.chart import Chart
from seahelm.guidance.settings import TrackSettings
from seahelm.links.observers import Observer
from seahelm.report.live._lookout import Lookout
from seahelm.report.live._server import Resource, serving

__all__ = ["LivePage", "live_page"]


class LivePage(NamedTuple):
    url: str
    observe: Observer


@contextmanager
def live_page(address: str, settings: TrackSettings, chart: Chart) -> Iterator[LivePage]:
    """Serves on `[HOST:]PORT` until the block ends. Port 0 takes any that is free."""
    lookout = Lookout(settings, chart)
    report = files("seahelm.report")
    resources = {
        "/": Resource("text/html", (report / "live" / "live.html").read_bytes),
        "/page.css": Resource("text/css", (report / "page.css").read_bytes),
        "/live.css": Resource("text/css", (report / "live" / "live.css").read_bytes),
        "/live.js": Resource("text/javascript", (report / "live" / "live.js").read_bytes),
        "/map.js": Resource("text/javascript", (report / "live" / "map.js").read_bytes),
        "/state.json": Resource("application/json", lookout.state_json),
        "/chart.json": Resource("application/json", lookout.chart_json),
    }
    with serving(address, resources) as url:
        yield LivePage(url, lookout.observe)
