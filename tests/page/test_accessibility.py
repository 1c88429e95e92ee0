"""axe-core finds nothing wrong with any view, and none is wider than a phone."""

from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.page.reading import expected, exported, labels, upload
from tests.page.tickets import as_csv, tickets
from tests.server.programs import require

LOOKS = {
    "desktop-light-en": {"width": 1280, "color_scheme": "light", "locale": "en-GB"},
    "phone-dark-pl": {"width": 360, "color_scheme": "dark", "locale": "pl-PL"},
}
RUN = """async () => (await axe.run()).violations.flatMap(
    ({id, nodes}) => nodes.slice(0, 3).map((node) => `${id}: ${node.target} ${node.failureSummary}`))"""


@pytest.fixture(scope="module")
def axe():
    package = find_spec("axe_playwright_python")
    require(package, "the package axe-playwright-python")
    return Path(package.origin).with_name("axe.min.js").read_text(encoding="utf-8")


@pytest.fixture
def views(client):
    search = "/?q=jaguar&results=40"
    chosen = f"{search}&group={expected('jaguar').clusters[0].labels[0]}"
    table = upload(client, as_csv(tickets()), "tickets.csv").replace("&panel=file", "")
    first = labels(client.get(table))[0]
    rename = {"state": f"{table[2:]}&group={first}", "kind": "rename", "target": first, "label": "Mine"}
    edited = client.post("/edit", data=rename).location
    return [
        "/",
        "/?q=owls",
        f"{chosen}&why=on&panel=map",
        f"{chosen}&view=treemap&panel=settings&max_labels=2",
        f"{search}&versus=stemmer%3Dnone&panel=compare&banned_labels=engine",
        f"{search}&by=site&panel=export",
        upload(client, b"title,text\n" + b"w" * 300 + b",owl\nfox,", "long.csv"),
        upload(client, b"{", "broken.json"),
        f"{edited}&edit=on&split=channel&total=clicks&panel=fields&find=parcel&whole=0",
        f"{table}&split=created&filter=year%3D2020&regroup=on&view=treemap&total=clicks",
        upload(client, exported(client, table, "carrot").data, "themes.carrot") + "&panel=export&split=year",
        "/report",
    ]


@pytest.mark.parametrize("look", LOOKS)
def test_every_view_is_accessible(visit, client, axe, views, look):
    page, faults = visit("/", **LOOKS[look]), {}
    report = exported(client, views[-3], "html").data
    page.route("**/report", lambda route: route.fulfill(body=report, content_type="text/html"))
    for view in views:
        page.goto(view)
        page.evaluate(axe)
        faults[view] = page.evaluate(RUN)
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults[view].append("wider than the window")
    assert {view: found for view, found in faults.items() if found} == {}


@pytest.mark.parametrize("width", [360, 800, 1280])
def test_both_sliders_stay_in_view(visit, width):
    page = visit("/?q=jaguar&panel=settings", width)
    for scroll in (0, 900, 100_000):
        page.evaluate("y => scrollTo(0, y)", scroll)
        boxes = [slider.bounding_box() for slider in page.locator("input[type=range]").all()]
        assert [0 <= box["y"] <= 720 - box["height"] for box in boxes] == [True, True]
