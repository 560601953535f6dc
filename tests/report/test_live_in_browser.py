"""The live page in headless Chromium."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from synthetic_runs import MONTEREY, START_S, away, entry, header, orbit, square

from seahelm.core.chart import Chart
from seahelm.core.messages import Nav, RunWarning, Waypoint
from seahelm.links.devices import LinkHealth
from seahelm.report.live import live_page

FENCED = Chart(fence=[[square(MONTEREY, 150)]])
HEALTHY = (LinkHealth("vehicle", "mavlink:udpin:127.0.0.1:14550", True, 0.2, None),)


def box(page, shape):
    """The shape's centre and size in pixels, with y upwards."""
    x, y, width, height = page.locator(shape).evaluate(
        "path => { const box = path.getBBox(); return [box.x, box.y, box.width, box.height] }"
    )
    return complex(x + width / 2, -y - height / 2), complex(width, height)


def test_the_map_shows_everything_in_its_place_and_to_scale(visit):
    with live_page("0", header(FENCED)) as (url, live):
        page = visit(url)
        expect(page.locator("#facts")).to_contain_text("waiting")
        entries = list(orbit(pings=21))
        fix, aim = Nav(START_S + 210, *away(MONTEREY, 90, 60), 90.0), away(MONTEREY, 0, 120)
        entries.append(entry(fix, "tracking", entries[-1].reply.targets, command=Waypoint(*aim)))
        for each in entries:
            live.observe(each, HEALTHY)
        expect(page.locator("#facts")).to_contain_text("heading 090°")
        expect(page.locator("#facts")).to_contain_text("2.45 m")
        expect(page.locator("#facts")).to_contain_text("18 of 21")
        expect(page.locator("#links")).to_contain_text("working")

        page.get_by_label("Everything").check()
        middle, fence = box(page, "#fence")
        pixels_a_metre = fence.real / 300
        for shape, place_m in {"#track-1": 0, "#estimates": 0.5, "#waypoint-1": 120j}.items():
            assert (box(page, shape)[0] - middle) / pixels_a_metre == pytest.approx(
                place_m, abs=0.3
            )
        arrow_tip_px = 2.5
        vehicle = box(page, "#vehicle-1")[0] - middle
        assert vehicle == pytest.approx(60 * pixels_a_metre + arrow_tip_px, abs=0.5)
        scale_m = float(page.locator("#scale-label").text_content().removesuffix(" m"))
        assert box(page, "#scale")[1].real == pytest.approx(scale_m * pixels_a_metre, abs=0.5)

        page.get_by_label("Estimate", exact=True).check()
        _, ellipse = box(page, "#ellipses")
        assert ellipse.real == pytest.approx(2 * ellipse.imag, rel=0.01)
        assert ellipse.real > 400


def test_the_page_says_when_seahelm_is_gone_and_recovers_when_it_is_back(visit):
    with live_page("0", header(FENCED, ping_interval=600)) as (url, live):
        live.observe(next(orbit()), HEALTHY)
        page = visit(url)
        expect(page.locator("#fence")).to_be_visible()
        expect(page.get_by_role("alert")).to_be_hidden()
    expect(page.get_by_role("alert")).to_contain_text("no answer from Seahelm")

    with live_page(urlsplit(url).netloc, header(ping_interval=600)) as (url, live):
        live.observe(entry(Nav(START_S, *away(MONTEREY, 0, 500), 0.0)), HEALTHY)
        expect(page.locator("#fence")).to_have_attribute("d", "")
        expect(page.get_by_role("alert")).to_be_hidden()


def test_text_stays_text_and_fits_a_phone(visit):
    markup = "<img src=x onerror=alert(1)><b>" + "w" * 60
    with live_page("0", header(target=markup)) as (url, live):
        health = (LinkHealth("modem", markup, False, None, markup),)
        for each in orbit(pings=2, target=markup):
            live.observe(each, health)
        live.observe(entry(each.event, "holding", each.reply.targets, reason=markup), health)
        live.observe(entry(each.event, error=markup, warnings=(RunWarning("x", markup),)), health)
        page = visit(url)
        page.set_viewport_size({"width": 360, "height": 740})
        expect(page.get_by_text(markup)).to_have_count(6)
        expect(page.locator(".alarming")).to_have_count(2)
        assert page.locator("img, b").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
