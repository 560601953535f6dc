"""The run and survey reports in headless Chromium, opened as files."""

import pytest
from playwright.sync_api import expect
from synthetic_runs import MONTEREY, orbit, square, write_run
from synthetic_surveys import Scene, write_log

from seahelm.cli import main
from seahelm.core.chart import Chart
from seahelm.report.run import write_report

MARKUP = '<a href="x"><b>buoy</b></a></script>'


@pytest.fixture
def run_report(tmp_path):
    chart = Chart(fence=[[square(MONTEREY, 150)]])
    journal = write_run(tmp_path, orbit(pings=40, target=MARKUP), chart=chart, target=MARKUP)
    write_report(journal, tmp_path / "report.html")
    return (tmp_path / "report.html").as_uri()


@pytest.fixture
def survey_report(tmp_path):
    log = write_log(tmp_path / "log.csv", Scene(pings=60, late=0.2).survey())
    header, *rows = log.read_text().splitlines()
    cell = '"{}"'.format(MARKUP.replace('"', '""'))
    log.write_text("\n".join([f"target,{header}", *(f"{cell},{row}" for row in rows)]))
    with pytest.raises(SystemExit, match="0"):
        main(["locate", str(log), "--out", str(tmp_path / "survey.html")])
    return (tmp_path / "survey.html").as_uri()


def assert_sound(page):
    """Every figure is drawn, text stays text, and the page fits a phone."""
    figures = page.locator("figure").all()
    assert len(figures) >= 3
    for figure in figures:
        expect(figure.locator(".scatterlayer .trace path").first).to_be_attached()
    expect(page.get_by_role("heading", name=MARKUP)).to_be_visible()
    assert page.locator("b, a[href='x']").count() == 0
    page.set_viewport_size({"width": 360, "height": 740})
    expect(page.locator("html")).to_have_js_property("scrollWidth", 360)


def test_the_survey_report_is_sound(visit, survey_report):
    assert_sound(visit(survey_report))


def test_the_run_report_is_sound_and_its_slider_moves_the_map(visit, run_report):
    page = visit(run_report)
    label, drawing = page.locator(".slider output"), page.locator(".scatterlayer").first
    expect(drawing.locator("path").first).to_be_attached()
    last_label, last_drawing = label.text_content(), drawing.inner_html()
    page.get_by_label("Time").press("Home")
    expect(label).not_to_have_text(last_label)
    expect(drawing).not_to_have_js_property("innerHTML", last_drawing)
    assert_sound(page)
