"""Fences and land from GeoJSON."""

import json
from pathlib import Path

from seahelm.core.chart import Chart, Polygon


def read_chart(fence: Path | None, land: Path | None) -> Chart:
    return Chart(_polygons(fence), _polygons(land))


def _polygons(path: Path | None) -> list[Polygon]:
    if path is None:
        return []
    rings = json.loads(path.read_bytes())["coordinates"]
    return [[[(lon, lat) for lon, lat, *_ in ring] for ring in rings]]
