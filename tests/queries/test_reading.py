import json

import pytest

from carrotpy.errors import InputError, LimitError
from carrotpy.files.options import ReadOptions
from carrotpy.files.spreadsheets import xlsx_bytes
from carrotpy.queries.log import clickthrough, clickthrough_basis
from carrotpy.queries.reading import add_labellings, read_pages, read_queries

RESULT = {"title": "Boots", "snippet": "Buy boots", "url": "https://example.org/boots"}


def counts(text, name="list.csv", encoding="utf-8", **options):
    queries = read_queries([(text.encode(encoding), name)], ReadOptions(**options))
    return {query.text: (query.count, query.clicks, query.impressions) for query in queries}


def pages(*values):
    return read_pages([("\n".join(map(json.dumps, values)).encode(), "pages.jsonl")])


@pytest.mark.parametrize("name", ["list.txt", "list.csv", "standard input"])
@pytest.mark.parametrize("heading", ["", "Keyword\n", "Słowo kluczowe\n"])
def test_a_plain_list_is_normalised_and_merged(name, heading):
    text = (
        heading
        + "TV\u200b\n  Hotels   in Paris, France \n\nhotels in\u00a0paris, france\ntitle\nŁo\u0301dź\n2024\n"
    )
    assert {query: count for query, (count, _, _) in counts(text, name).items()} == {
        "tv": 1,
        "hotels in paris, france": 2,
        "title": 1,
        "łódź": 1,
        "2024": 1,
    }


def test_a_short_first_keyword_is_not_taken_for_a_header():
    assert next(iter(counts("tv\nhow to mend a bicycle tyre\nwhere to stay in lisbon\n"))) == "tv"


def test_search_console_in_english():
    text = 'Top queries,Clicks,Impressions,CTR,Position\nBoots,"1,200","30,000",4%,1.5\nboots,3,10,30%,2\n'
    assert counts(text) == {"boots": (30_010, 1_203, 30_010)}


def test_search_console_from_polish_excel():
    text = "Najczęstsze zapytania;Kliknięcia;Wyświetlenia;CTR;Pozycja\r\n"
    text += "żółta łódź;1 200;30\u00a0000;4,0%;1,5\r\n"
    assert counts(text, encoding="cp1250") == {"żółta łódź": (30_000, 1_200, 30_000)}


def test_search_console_as_a_workbook():
    data = xlsx_bytes(
        {"Queries": (["Top queries", "Clicks", "Impressions"], [["boots", 12, 3400], [404, 0, 1]])}
    )
    assert [(q.text, q.clicks) for q in read_queries([(data, "export.xlsx")])] == [("boots", 12), ("404", 0)]


def test_a_volume_repeated_for_each_address_is_not_summed():
    text = "Keyword\tVolume\tURL\nboots\t900\thttps://a.example\nboots\t900\thttps://b.example\n"
    text += "wax\t\thttps://c.example\n"
    assert counts(text, encoding="utf-16") == {"boots": (900, None, None), "wax": (1, None, None)}


def test_title_lines_above_the_header():
    text = "Keyword Stats\nJanuary - March\nKeyword\tCurrency\tAvg. monthly searches\n"
    text += "boots\tPLN\t5000\nwax\tPLN\t50\n"
    assert counts(text, encoding="utf-16") == {"boots": (5_000, None, None), "wax": (50, None, None)}


@pytest.mark.parametrize(
    ("written", "count"),
    [("1.234", 1234), ("1'234", 1234), ("12.0", 12), ("1.234,00", 1234), ("1,2K", 1200), ("0-10", 0),
     ("<10", 10),
     ("1K – 10K", 1000), ("n/a", 1)],
)  # fmt: skip
def test_counts_as_tools_write_them(written, count):
    assert counts(f"Keyword;Search Volume\nboots;{written}\n")["boots"][0] == count


@pytest.mark.parametrize("written", ["many", "-3", "4%", "1.2.3"])
def test_a_count_that_is_not_one_is_named(written):
    with pytest.raises(InputError, match=f"list.csv: The query 'boots' has '{written}' as its clicks"):
        counts(f"Keyword;Clicks\nboots;{written}\n")


def test_one_users_repeats_count_once():
    text = (
        "user,query,clicked\nann,boots,no\nann,Boots,yes\nann,boots,yes\nbob,boots,no\n,boots,no\n,boots,no\n"
    )
    assert counts(text) == {"boots": (4, 1, 4)}


def test_an_unknown_layout_lists_its_columns():
    text = "Wanted,Clicks\nboots,3\nwax,4\n"
    with pytest.raises(InputError, match="'Wanted', 'Clicks'"):
        counts(text)
    assert list(counts(text, query_field="wanted")) == ["boots", "wax"]


@pytest.mark.parametrize("text", ["", "\n\n", "Keyword,Volume\n"])
def test_a_list_without_keywords_is_refused(text):
    with pytest.raises(InputError, match=r"no keywords|empty"):
        counts(text)


def test_an_overlong_keyword_is_refused():
    with pytest.raises(LimitError, match="query_characters"):
        counts("x" * 1_001, "list.txt")


def test_repeats_sum_their_clicks_and_keep_a_page_that_has_results():
    (query,) = pages(
        {"query": "Boots ", "clicks": 2, "impressions": 5, "results": []},
        {"query": "boots", "clicks": 3, "impressions": 5, "label": "shop", "results": [RESULT]},
    )
    assert (query.clicks, query.impressions, query.fields) == (5, 10, {"label": "shop"})
    assert [document.title for document in query.documents] == ["Boots"]


def test_ads_are_left_out():
    ads = [{"type": "Ad"}, {"sponsored": True}, {"url": "https://www.googleadservices.com/pagead/aclk?x"}]
    results = [RESULT | {"title": "Advert"} | ad for ad in ads] + [
        RESULT | {"type": "organic", "is_ad": False}
    ]
    assert [d.title for d in pages({"query": "boots", "results": results})[0].documents] == ["Boots"]


def test_saved_replies_of_several_services():
    organic, ad = {"title": "Boots", "snippet": "Buy", "link": "https://a.example"}, {"title": "Advert"}
    items = [{"type": "paid", "title": "Advert"}, {"type": "organic", "title": "Boots", "description": "Buy"}]
    replies = [
        {"search_parameters": {"q": "one"}, "ads": [ad], "organic_results": [organic]},
        [{"searchParameters": {"q": "two"}, "organic": [organic]}],
        {"status_code": 20000, "tasks": [{"result": [{"keyword": "three", "items": items}]}]},
        {"search_parameters": {"q": "four"}, "error": "Google hasn't returned any results for this query."},
        {"search_parameters": {"q": "five"}, "error": "Your account has run out of searches."},
    ]
    queries = read_pages((json.dumps(reply).encode(), "reply.json") for reply in replies)
    titles = {query.text: [document.title for document in query.documents] for query in queries}
    assert titles == {"one": ["Boots"], "two": ["Boots"], "three": ["Boots"], "four": [], "five": []}
    assert [query.text for query in queries if query.failed] == ["five"]


def test_a_flat_table_counts_a_querys_clicks_once():
    text = "query,clicks,rank,title\nboots,7,1,Red boots\nboots,7,2,Blue boots\n"
    text += "wax,1,1,Ski wax\nwax,1,2,Car wax\n"
    queries = read_pages([(text.encode(), "pages.csv")])
    assert [(q.text, q.clicks, len(q.documents), "rank" in q.fields) for q in queries] == [
        ("boots", 7, 2, False),
        ("wax", 1, 2, False),
    ]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("boots\nski wax\n", "list.txt"),
        ("Top queries,Clicks,Impressions,CTR,Position\nboots,1,2,50%,1\nski wax,1,2,50%,1\n", "Queries.csv"),
        ("Keyword,Position,URL\nboots,1,https://a.example\nboots,2,https://b.example\n", "ahrefs.csv"),
    ],
)
def test_a_keyword_list_is_sent_to_collect(text, name):
    with pytest.raises(InputError, match="queries collect"):
        read_pages([(text.encode(), name)])


def test_labellings_from_another_file():
    queries = pages({"query": "boots", "results": [RESULT]}, {"query": "wax", "results": [RESULT]})
    assert add_labellings(queries, (b"Keyword,Need\nBOOTS,buy\nother,learn\n", "labels.csv")) == ["Need"]
    assert [query.fields for query in queries] == [{"Need": "buy"}, {}]
    with pytest.raises(InputError, match="labels none"):
        add_labellings(queries, (b"Keyword,Need\nother,learn\n", "labels.csv"))


@pytest.mark.parametrize(
    ("text", "basis", "rate"),
    [
        ("query,clicks,impressions\na,1,10\nb,5,30\nc,,50\n", "impressions", 6 / 40),
        ("query,clicks\na,9\nb,0\nc,0\nd,0\n", "queries", 1 / 4),
        ("query,volume\na,9\n", "impressions", None),
    ],
)
def test_clickthrough(text, basis, rate):
    queries = read_queries([(text.encode(), "log.csv")])
    assert (clickthrough_basis(queries), clickthrough(queries, basis)) == (basis, rate)


def test_a_failed_reply_is_listed_and_the_others_are_read():
    good = [{"search_parameters": {"q": query}, "organic_results": [{"title": "A page"}]} for query in "ab"]
    files = [
        (json.dumps(reply).encode(), f"{n}.json") for n, reply in enumerate([*good, {"error": "No credit"}])
    ]
    lines = b"\n".join(data for data, _ in files), "all.jsonl"
    odd = json.dumps({"error": {"message": "No credit"}, "status": 429}).encode(), "2.json"
    for given, name in (files, "2.json"), ([*files[:2], odd], "2.json"), ([lines], "all.jsonl #3"):
        found = [(query.text, query.failed) for query in read_pages(given)]
        assert found == [("a", False), ("b", False), (f"(unknown query) {name}: no credit", True)]


def test_an_empty_reply_that_names_no_query_is_listed():
    good = {"search_parameters": {"q": "a"}, "organic_results": [{"title": "A page"}]}
    empty = {"error": "Google hasn't returned any results for this query."}
    queries = read_pages([(f"{json.dumps(good)}\n{json.dumps(empty)}".encode(), "all.jsonl")])
    assert [query.failed for query in queries] == [False, True]


@pytest.mark.parametrize("column", ["title", "url"])
def test_counts_of_each_result_are_summed_and_repeated_ones_taken_once(column):
    rows = ["boots,1,5,100,900", "boots,2,3,100,900", "wax,1,2,40,70", "wax,2,2,40,70"]
    cell = "Page number {}" if column == "title" else "https://example.org/{}"
    lines = [f"{row},{cell.format(n)}" for n, row in enumerate(rows)]
    text = "\n".join([f"query,position,clicks,impressions,volume,{column}", *lines])
    queries = read_queries([(text.encode(), "a.csv")])
    assert [(q.text, q.clicks, q.impressions, q.volume) for q in queries] == [
        ("boots", 8, 100, 900),
        ("wax", 4, 40, 70),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "keyword,position,url\nboots,1,https://a.example/x\nboots,2,https://b.example/y",
        "Keyword,Result 1,Result 2\nboots,https://a.example/x,https://b.example/y",
        '{"query": "boots", "results": [{"url": "https://a.example/x"}, {"url": "https://b.example/y"}]}',
        '{"query": "boots", "results": ["https://a.example/x", "https://b.example/y"]}',
    ],
)
def test_result_pages_may_be_only_addresses(text):
    (query,) = read_queries([(text.encode(), "ranks")])
    assert (query.addresses, query.documents) == (("https://a.example/x", "https://b.example/y"), ())
    with pytest.raises(InputError, match=r"only addresses.*queries topics"):
        read_pages([(text.encode(), "ranks")])
