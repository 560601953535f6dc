from html.parser import HTMLParser

from seahelm.core.chart import Chart
from seahelm.core.geodesy import LocalFrame
from seahelm.report import look
from seahelm.report.animated_map import AnimatedMap
from seahelm.report.page import Fact, Facts, Note, Plot, Section, Table, write_page

MARKUP = '"></script><img src="x">'


def elements(path):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(path.read_text(encoding="utf-8"))
    return found


def write_everything(path, text):
    figure = look.map_figure().add_scatter(name=text, x=[0], y=[0])
    animated = AnimatedMap(Chart(), LocalFrame(0, 0), 1, [], [])
    animated.script["label"] = animated.caption = text
    blocks = [
        Facts([Fact(text, text, text)]),
        Note(text),
        Table([text], [[text]]),
        Plot(figure, text),
        animated,
    ]
    write_page(path, text, [Section(text, blocks)], subtitle=text, source="test")
    return elements(path)


def test_no_text_can_add_an_element(tmp_path):
    plain, marked = (write_everything(tmp_path / "page.html", text) for text in ("plain", MARKUP))
    assert [tag for tag, _ in marked] == [tag for tag, _ in plain]


def test_the_page_refers_to_nothing_outside_and_holds_plotly_once(tmp_path):
    found = [attributes for _, attributes in write_everything(tmp_path / "page.html", "plain")]
    assert [each[name] for each in found for name in ("src", "href") if name in each] == ["data:,"]
    assert any(each.get("content", "").startswith("default-src 'none'") for each in found)
    assert (tmp_path / "page.html").read_text(encoding="utf-8").count("* plotly.js v") == 1
