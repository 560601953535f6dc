"""A read-only page that follows a run as it happens. It needs no extra and no network."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files

from seahelm.report.live._model import LiveModel
from seahelm.report.live._server import Resource, serving
from seahelm.runtime.journal import Header

__all__ = ["LiveModel", "live_page"]


@contextmanager
def live_page(address: str, header: Header) -> Iterator[tuple[str, LiveModel]]:
    """Serves on `[HOST:]PORT` until the block ends, and gives the URL. Port 0 takes any."""
    model, live = LiveModel(header), files(__package__)
    resources = {
        "/": Resource("text/html", (live / "live.html").read_bytes),
        "/page.css": Resource("text/css", (files("seahelm.report") / "page.css").read_bytes),
        "/live.css": Resource("text/css", (live / "live.css").read_bytes),
        "/state.json": Resource("application/json", model.state_json),
        "/chart.json": Resource("application/json", model.chart_json),
        "/debris.json": Resource("application/json", model.debris_json),
    }
    for script in ("live.js", "map.js", "scene.js"):
        resources[f"/{script}"] = Resource("text/javascript", (live / script).read_bytes)
    with serving(address, resources) as url:
        yield url, model
