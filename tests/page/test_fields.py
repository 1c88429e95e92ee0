"""The documents' own fields: shown, filtered, charted and summed; and finding words in a file."""

import json
import re
from collections import Counter
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carrotpy.documents import Document
from carrotpy.web.pages.charts import Chart
from carrotpy.web.pages.columns import Column, Columns
from carrotpy.web.pages.listing import brief_facts
from tests.page.reading import all_positions, exported, positions, texts, upload
from tests.page.tickets import as_csv, tickets

ROWS = tickets()


@pytest.fixture
def table(client):
    return upload(client, as_csv(ROWS), "tickets.csv").replace("&panel=file", "")


def test_a_paper_shows_its_authors_year_and_journal():
    papers = [
        {"pmid": n, "language": f"l{n}", "journal": f"J{n}", "year": 2020 + n, "authors": [f"A{n}", *"BCD"]}
        for n in range(2)
    ]
    facts = brief_facts(Columns([Document(fields=paper) for paper in papers]).usual, 1)
    assert [(name, [text for text, _ in values], more) for name, values, more in facts] == [
        ("", ["A1", "B", "C"], True),
        ("", ["2021"], False),
        ("", ["J1"], False),
    ]


def test_the_fields_on_show_can_be_chosen(client, table):
    assert (
        texts('class="fact">(.*?)</span>', client.get(f"{table}&show=channel"))[0]
        == f"channel {ROWS[0]['channel']}"
    )
    assert 'class="fact"' not in client.get(f"{table}&show=(none)").text


def test_values_of_one_field_add_up_and_fields_narrow_each_other(client, table):
    reply = client.get(f"{table}&filter=channel%3Dchat&filter=channel%3Dphone&filter=year%3D2020")
    wanted = [at for at, row in enumerate(ROWS) if row["channel"] != "email" and row["year"] == 2020]
    assert all_positions(client, reply) == wanted != []


@pytest.mark.parametrize(
    ("field", "bucket"),
    [("channel", str), ("year", str), ("created", lambda day: f"{day:%Y-%m}"), ("clicks", None)],
)
def test_a_chart_counts_the_chosen_group_and_each_bar_leads_to_its_results(client, table, field, bucket):
    group = exported(client, table).json["clusters"][0]
    reply = client.get(f"{table}&split={field}&group={group['labels'][0]}")
    bars = dict(
        zip(
            texts('class="name">(.*?)<', reply),
            map(int, texts('class="size[^>]*>(.*?)<', reply)),
            strict=True,
        )
    )
    if bucket:
        assert +Counter(bars) == Counter(bucket(ROWS[at][field]) for at in group["documents"])
    found = [positions(client.get(href)) for href in texts(r'id="bucket-[^>]*>\s*<a href="([^"]*)"', reply)]
    assert list(map(len, found)) == list(bars.values())
    assert sorted(at for own in found for at in own) == group["documents"]


def test_a_number_is_summed_for_each_group_and_sizes_the_treemap(client, table):
    groups = exported(client, table).json
    sums = sorted(
        (sum(ROWS[at]["clicks"] for at in group["documents"]) for group in groups["clusters"]), reverse=True
    )
    assert f"clicks <b>{sum(row['clicks'] for row in ROWS):,}</b>" in client.get(f"{table}&total=clicks").text
    for group in groups["clusters"]:
        own = sum(ROWS[at]["clicks"] for at in group["documents"])
        assert f"<b>{own:,}</b>" in client.get(f"{table}&total=clicks&group={group['labels'][0]}").text
    treemap = client.get(f"{table}&total=clicks&view=treemap").text
    boxes = re.findall(
        r'width="([\d.]+)%" height="([\d.]+)%">\s*<a class="tile (?:leaf|parent) hue-\d', treemap
    )
    areas = [float(width) * float(height) for width, height in boxes]
    assert [area / areas[0] for area in areas] == pytest.approx([own / sums[0] for own in sums], abs=0.01)


def test_years_and_identifiers_are_not_offered_for_summing(client, table):
    assert texts(r'id="total-\d+" name="total" value="([^"]*)"', client.get(f"{table}&panel=fields")) == [
        "clicks"
    ]


VALUES = [
    st.none(),
    st.integers(-5, 3_000),
    st.floats(),
    st.dates(),
    st.text(max_size=5),
    st.lists(st.text("ab")),
]


@given(st.one_of([st.lists(kind, min_size=1, max_size=60) for kind in (*VALUES[1:], st.one_of(VALUES))]))
def test_any_column_can_be_charted_and_numbers_and_dates_fall_in_one_bucket_each(values):
    column = Column("any", values)
    if column.is_empty:
        return
    Chart(column).drawing(range(len(values)))
    members = [at for own in column.facet.members.values() for at in own]
    if all(isinstance(value, date) or (type(value) is int and not 1500 <= value <= 2100) for value in values):
        assert column.kind in ("text", "list") or len(members) == len(set(members)) >= 0.9 * len(values)


def test_the_search_box_finds_any_form_of_all_its_words_in_a_file(client):
    records = [
        {"title": "Szkoły bez psów", "author": "Nowak"},
        {"title": "Pies w szkole", "author": "Kowalska"},
        {"title": "Running schools", "author": "Nowak"},
    ]
    address = upload(client, json.dumps(records).encode(), "x.json")
    found = {
        words: positions(client.get(f"{address}&find={words}"))
        for words in ("szkoła pies", "RUN", "nowak", "kot")
    }
    assert found == {"szkoła pies": [0, 1], "RUN": [2], "nowak": [0, 2], "kot": []}
    marked = texts('<mark class="query">(.*?)</mark>', client.get(f"{address}&find=szkoła"))
    assert marked == ["Szkoły", "szkole"]


def test_an_opened_record_has_all_its_fields(client, table):
    reply = client.get(f"{table}&whole=1")
    assert texts("<dt>(.*?)</dt>", reply) == [name for name in ROWS[1] if name != "title"]
    assert texts("<dd>(.*?)</dd>", reply) == [
        str(value) for name, value in ROWS[1].items() if name != "title"
    ]


def test_a_web_address_is_shown_short_and_filters_by_its_whole_value():
    column = Columns([Document("owl", "", "", {"page": "https://www.owls.example/nests"})])["page"]
    (fact,) = brief_facts([column], 0)
    assert fact.values == [("owls.example/nests", "page=https://www.owls.example/nests")]


def test_an_empty_bar_leads_nowhere(client):
    rows = [{"title": "owl nest", "opened": f"2026-{month:02}-01"} for month in (1, 1, 6, 9)]
    reply = client.get(upload(client, json.dumps(rows).encode(), "owls.json") + "&split=opened")
    bars = re.findall(r'<a ([^>]*)title="2026-\d\d: (\d)"', reply.text)
    assert {(size, "href" in link) for link, size in bars} == {("0", False), ("1", True), ("2", True)}
