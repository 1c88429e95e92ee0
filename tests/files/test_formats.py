import gzip
import json

import pytest

from carrotpy.documents import PARTS, Document
from carrotpy.errors import InputError
from carrotpy.files.reading import ReadOptions, read, read_path
from tests.files import builders
from tests.files.samples import (
    DOCUMENTS,
    FILES,
    RECORDS,
    ROWS,
    as_csv,
    as_json,
    as_lines,
    dataforseo,
    documents_in,
    search_in,
    serpapi,
    serper,
)


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_documents_named_nameless_and_gzipped(name):
    assert documents_in(FILES[name], name) == DOCUMENTS
    assert documents_in(FILES[name], "") == DOCUMENTS
    assert documents_in(gzip.compress(FILES[name]), f"{name.upper()}.GZ") == DOCUMENTS


@pytest.mark.parametrize("name", [name for name in FILES if not name.startswith("book")])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_text_formats_as_windows_saves_them(name, encoding):
    text = FILES[name].decode().replace("\r\n", "\n").replace("\n", "\r\n")
    assert documents_in(text.encode(encoding), name) == DOCUMENTS


def test_one_text_a_line():
    lines = ["[1] Name, date, and place", "a, b", '"quoted', "d\u2028e"]
    assert documents_in("\n\n".join(lines).encode(), "notes.txt") == [Document("", line) for line in lines]


def test_a_named_format_is_obeyed():
    assert len(documents_in(FILES["table.csv"], "table.csv", file_format="text")) == len(ROWS)


def test_positions_in_a_list_count_its_blank_items():
    documents = documents_in(as_json([RECORDS[0], None, {}, {"title": None}, RECORDS[1]]), "a.json")
    assert documents == [DOCUMENTS[0], Document(), Document(), Document(), DOCUMENTS[1]]


@pytest.mark.parametrize(("data", "name"), [(b"[]", "a.json"), (b"", "a.jsonl"), (b"title,url\n", "a.csv")])
def test_no_records_is_not_an_error(data, name):
    assert documents_in(data, name) == []


COLUMNS = {name: [record[name] for record in RECORDS] for name in PARTS}


@pytest.mark.parametrize(
    "value",
    [
        {"documents": RECORDS, "clusters": [{"labels": ["a"]}]},
        {"total": 5, "tags": ["a"], "articles": RECORDS},
        {"response": {"numFound": 5, "docs": [{key: [text] for key, text in r.items()} for r in RECORDS]}},
        {"hits": {"hits": [{"_index": "main", "_id": "x", "_source": record} for record in RECORDS]}},
        {f"doc-{number}": record for number, record in enumerate(RECORDS)},
        COLUMNS,
        {name: dict(enumerate(column)) for name, column in COLUMNS.items()},
        {"columns": PARTS, "index": [0, 1, 2, 3, 4], "data": ROWS[1:]},
        ROWS[1:],
    ],
    ids=["export", "envelope", "solr", "opensearch", "by key", "lists", "frame", "split frame", "rows"],
)
def test_records_are_found_in_common_json_shapes(value):
    assert documents_in(as_json(value), "a.json") == DOCUMENTS


def test_a_lone_record_is_not_taken_for_an_envelope():
    record = {**RECORDS[0], "authors": [{"name": "Jan Kowalski"}]}
    assert documents_in(as_lines([record]), "a.jsonl") == DOCUMENTS[:1]


def test_several_lists_need_a_choice():
    data = as_json({"news": RECORDS[:2], "page": {"blogs": RECORDS[2:]}})
    with pytest.raises(InputError, match=r"'news', 'page\.blogs'"):
        read(data, "a.json")
    assert documents_in(data, "a.json", records_field="page.blogs") == DOCUMENTS[2:]


def test_nan_and_half_an_emoji_are_read_as_plain_values():
    data = rb'[{"title": NaN, "snippet": "cut \ud83d, whole \ud83d\ude00, literal \\ud83d", "size": 1e999}]'
    search = search_in(data, "a.json")
    assert search.documents == [
        Document("", "cut \ufffd, whole \U0001f600, literal \\ud83d", "", {"size": None})
    ]


def test_a_labelled_set_keeps_its_labels_and_other_keys():
    results = [{**RECORDS[0], "topics": ["1.1"], "rank": 1}, RECORDS[1]]
    first = {"id": "1", "query": "a", "language": "pl", "subtopics": {"1.1": "castle"}, "results": results}
    one, two = read(as_lines([first, {"query": "b", "clicks": 3, "results": []}]), "set.jsonl").searches
    assert (one.documents, one.topics) == (
        [DOCUMENTS[0]._replace(fields={"rank": 1}), DOCUMENTS[1]],
        [["1.1"], []],
    )
    assert (one.subtopics, one.about) == ({"1.1": "castle"}, {"id": "1", "language": "pl"})
    assert (two.query, two.documents, two.about) == ("b", [], {"clicks": 3})


def pages(data, name="a.json", **options):
    searches = read(data, name, ReadOptions(**options)).searches
    return [
        (search.query, [Document(*own.texts) for own in search.documents], list(search.problems))
        for search in searches
    ]


def test_serpapi_tells_an_empty_search_from_a_failed_one():
    empty = {"search_parameters": {"q": "b"}, "error": "Google hasn't returned any results for this query."}
    failed = {"search_parameters": {"q": "c"}, "error": "Your account has run out of searches."}
    assert pages(as_lines([serpapi(DOCUMENTS, "a"), empty, failed])) == [
        ("a", DOCUMENTS, []),
        ("b", [], []),
        ("c", [], [failed["error"]]),
    ]


def test_batches_keep_their_empty_searches():
    expected = [("a", [], []), ("b", DOCUMENTS, [])]
    assert pages(as_json([serper([], "a"), serper(DOCUMENTS, "b")])) == expected
    assert pages(as_json([{"result": serpapi([], "a")}, {"result": serpapi(DOCUMENTS, "b")}])) == expected
    reply = dataforseo(DOCUMENTS, "b")
    reply["tasks"].insert(0, {"result": [{"keyword": "a", "items": None}]})
    reply["tasks"].append({"status_code": 40200, "status_message": "Pay.", "data": {"keyword": "c"}})
    assert pages(as_json(reply)) == [*expected, ("c", [], ["Pay."])]


def test_valueserp_csv_leaves_out_ads():
    header = ["search.q", "result.ads.title"]
    header += [f"result.organic_results.{name}" for name in ("title", "snippet", "link")]
    rows = [
        header,
        ["a", "Kup zamek", "", "", ""],
        *(["a", "", *d] for d in ROWS[1:]),
        ["b", "", "", "", ""],
    ]
    assert pages(as_csv(rows), "a.csv") == [("a", DOCUMENTS, []), ("b", [], [])]


def test_a_query_column_splits_a_table_unless_told_not_to():
    data = as_csv([["Query", *ROWS[0]], *([query, *d] for query, d in zip("aabab", ROWS[1:], strict=True))])
    a, b = [DOCUMENTS[n] for n in (0, 1, 3)], [DOCUMENTS[n] for n in (2, 4)]
    assert pages(data, "a.csv") == [("a", a, []), ("b", b, [])]
    assert documents_in(data, "a.csv", query_field="") == DOCUMENTS
    assert documents_in(data.replace(b"Query", b"Keyword"), "a.csv") == DOCUMENTS


def test_carrot2_xml_with_fields_markup_and_a_declared_encoding():
    xml = """
    <?xml version="1.0" encoding="ISO-8859-2"?><searchresult><query>śląsk</query><document id="7">
    <title>CO<sub>2</sub>
       na Śląsku</title><snippet><![CDATA[a < b]]></snippet>
    <field key="year"><value value="2003"/></field></document></searchresult>"""
    search = search_in(xml.encode("iso-8859-2"), "a.xml")
    assert (search.query, search.documents) == (
        "śląsk",
        [Document("CO2 na Śląsku", "a < b", "", {"id": "7", "year": "2003"})],
    )


def test_ris_from_different_exporters():
    text = (
        "Provider: a database\n\n1.\n"
        "TY  - JOUR\nT1  - Heat\n  pumps\nN2  - Wrapped\nabstract\nDO  - 10.1/x\nER  -\n"
        "\ufeffTY  - BOOK\nTI  - Solar\nAB\xa0\xa0– Panels\nAU  - Nowak, A.\nER  - "
    )
    search = search_in(text.encode(), "export.txt")
    assert [document.texts for document in search.documents] == [
        ("Heat pumps", "Wrapped abstract", "https://doi.org/10.1/x"),
        ("Solar", "Panels", ""),
    ]
    assert search.documents[1].fields["authors"] == ["Nowak, A."]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.json", b'[\n{"title": "a"},\n]', "line 3, column 1: a comma stands before the closing ]"),
        ("a.json", b'[{"title": "a"}', "line 1, column 16: the file ends too early"),
        ("a.jsonl", b'{"title": "a"}\n{title: 1}\n', "line 2, column 2: expecting property name"),
        ("a.json", '["żółw",\n'.encode() + b'"it\x92s"]', "Line 2 is not valid utf-8"),
        ("a.json", b"[" + b"1" * 5000 + b"]", "number that is too long"),
        ("a.json", b'[{"x": 1, "y": 2}]', "No field holds text.*'x', 'y'"),
        ("a.json", b'[{"query": "a", "results": []}, {"title": "b"}]', "Entry 2 is not a search"),
        ("a.csv", b"", "The file is empty"),
        ("a.csv", b'title,text\na,b\nc,"d\ne,f\n', "line 3 has a quotation mark"),
        ("a.csv", b"title,text\na,b\n\nc,d,e\n", "Line 4 has 3 cells, but the table has 2 columns"),
        ("a.csv", bytes(range(32)) * 9, "does not look like text"),
        ("a.xml", b"\n<searchresult>\n<query>a & b</query>", "line 3, column 11.*write & as &amp;"),
        ("a.xml", b"<rss/>", "has a <rss> where"),
        ("a.ris", b"TY  - JOUR\nER  - \nTY  - JOUR\nTI  - a\n", "starts at line 3 has no 'ER"),
        ("a.ris", b"TI  - a\nER  - \n", "ends at line 2 has no 'TY"),
        ("a.xlsx", FILES["book.xlsx"][:900], "damaged"),
        ("a.zip", builders.zipped({"a.png": "text"}), "nothing to read.*png"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "Save it as XLSX"),
        ("a.csv.gz", gzip.compress(FILES["table.csv"])[:-9], "gzip data is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_gets_its_name_the_place_and_the_cause(name, data, message):
    with pytest.raises(InputError, match=f"^{name}: .*{message}"):
        read(data, name)


@pytest.mark.parametrize("encoding", ["klingon", "hex", "punycode", "\0"])
def test_an_unknown_encoding_is_named(encoding):
    with pytest.raises(InputError, match="Unknown encoding"):
        documents_in(b"text", "a.txt", encoding=encoding)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: No such file"):
        read_path(tmp_path / "gone.csv")


@pytest.mark.parametrize("name", ["pages", "ambient", "semeval", "plwiki", "queries-trec"])
def test_real_sets_are_read_exactly(data, name):
    path = data / f"{name}.jsonl.gz"
    expected = [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]
    for search, entry in zip(read_path(path).searches, expected, strict=True):
        assert search.query == entry["query"]
        texts = [document.texts for document in search.documents]
        assert texts == [(r["title"], r["snippet"], r["url"]) for r in entry["results"]]


def test_carrot2s_own_example(data):
    (search,) = read_path(data / "seattle.xml").searches
    assert (search.query, search.documents[0].title) == ("seattle", "City of Seattle")
    assert len(search.documents) == (data / "seattle.xml").read_bytes().count(b"<document>")


def test_one_entity_shows_that_carrot2_xml_holds_html():
    snippets = ["Home &amp;gt; Maps", *["Plain words"] * 9]
    body = "".join(f"<document><snippet>{snippet}</snippet></document>" for snippet in snippets)
    xml = f"<searchresult>{body}</searchresult>".encode()
    assert search_in(xml, "a.xml").documents[0].snippet == "Home > Maps"
    assert search_in(xml, "a.xml", html=False).documents[0].snippet == "Home &gt; Maps"


@pytest.mark.parametrize(
    ("name", "page"), [("a.HTML", b"<p>one</p>\n<p>two</p>"), ("a.csv", b"\n<!DOCTYPE html>\n<p>one</p>")]
)
def test_a_web_page_is_no_list_of_records(name, page):
    with pytest.raises(InputError, match=r"web page"):
        search_in(page, name)
    assert len(search_in(page, name, file_format="text").documents) == 2


def test_the_pages_of_one_search_are_joined_in_rank_order():
    numbered = [
        {**serper([d]), "searchParameters": {"q": "zamek", "page": n}} for n, d in enumerate(DOCUMENTS, 1)
    ]
    assert pages(as_json(numbered[::-1])) == [("zamek", DOCUMENTS, [])]
    started = [serpapi([document]) for document in DOCUMENTS]
    for number, reply in enumerate(started[1:], 1):
        reply["search_parameters"]["start"] = str(10 * number)
    assert pages(as_lines([*started[3:], serpapi([], "b"), *started[:3]])) == [
        ("b", [], []),
        ("zamek", DOCUMENTS, []),
    ]


def test_a_search_that_was_saved_twice_loses_nothing():
    reading = read(
        as_json([serper(DOCUMENTS[:2]), serper(DOCUMENTS[2:]), {"error": "Too fast.", "code": 429}]), ""
    )
    assert len(reading.searches) == 3
    assert (reading.search().documents, reading.search().problems) == (DOCUMENTS, ["Too fast."])


@pytest.mark.parametrize("asked", [{"p": "zamek", "b": 1}, {"text": "zamek", "p": 0}, {"query": "zamek"}])
def test_serpapi_keeps_each_engines_name_for_the_query(asked):
    assert pages(as_json({**serpapi(DOCUMENTS), "search_parameters": asked})) == [("zamek", DOCUMENTS, [])]


def test_an_unfinished_or_partial_search_says_so():
    waiting = {"search_metadata": {"status": "Processing"}, "search_parameters": {"q": "a"}}
    assert "'Processing'" in search_in(as_json(waiting), "a.json").problems[0]
    partial = dataforseo(DOCUMENTS)
    partial["tasks"][0] |= {"status_code": 40106, "status_message": "Partial results."}
    assert search_in(as_json(partial), "a.json").problems == ["Partial results."]


def test_a_search_for_places_or_news_has_results_too():
    reply = {"search_parameters": {"q": "płoty"}, "local_results": [{"title": "Płoty z dębu"}]}
    assert documents_in(as_json(reply), "a.json") == [Document("Płoty z dębu")]


def test_a_column_of_kinds_of_request_does_not_split_a_table():
    rows = [[kind, d.snippet] for kind in ("cena", "zwrot", "dostawa") for d in DOCUMENTS]
    assert len(documents_in(as_csv([["Zapytanie", "Treść"], *rows]), "a.csv")) == 15


@pytest.mark.parametrize(
    "record",
    [
        "%0 Journal Article\n%T Owls at night\n%A Doe, A.\n%X Owls hunt voles.\n\n",
        "Title: Owls at night\nAuthors: Doe, A.\nOwls hunt voles.\nSource: Bird Letters\n\n",
        "- title: Owls at night\n  text: Owls hunt voles.\n",
        "1\n00:00:01,000 --> 00:00:02,000\nOwls hunt voles.\n\n",
        "INSERT INTO notes VALUES (1, 'Owls hunt voles.');\n",
        "<record>\n<title>Owls at night</title>\n</record>\n",
        "1. Bird Letters.\n\nOwls hunt voles after dusk in the open fields that lie between the woods and\n"
        "the river, and they return before dawn to the barns in which they have raised\ntheir young.\n\n",
    ],
    ids=["endnote", "labels", "yaml", "subtitles", "sql", "xml", "wrapped"],
)
def test_an_unknown_structure_is_refused_and_not_read_as_lines(record):
    with pytest.raises(InputError, match="parts of records"):
        read((record * 5).encode(), "export.txt")
    assert documents_in((record * 5).encode(), "export.txt", file_format="text")


def test_real_lines_are_not_taken_for_a_structure(data):
    for name in ("tickets", "questions", "headlines-pl", "abstracts", "ambient"):
        for search in read_path(data / f"{name}.jsonl.gz").searches:
            lines = [" ".join(f"{d.title} {d.snippet}".split()) for d in search.documents]
            assert documents_in("\n".join(lines).encode(), "a.txt") == [Document("", line) for line in lines]
