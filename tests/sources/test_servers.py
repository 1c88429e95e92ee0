"""Against real OpenSearch, Solr, MediaWiki and searx. With --data they also hold part of a real corpus."""

import gzip
import json
import re
import tempfile
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import pytest

import carrotpy
from carrotpy.documents import Document
from carrotpy.errors import SourceError
from tests.sources import servers
from tests.sources.standin import source

TOPICS = {
    "rain forest": ["hunts", "sleeps", "swims", "roams", "hides", "prowls", "climbs", "rests"],
    "sports car": ["accelerates", "brakes", "corners", "races", "gleams", "rusts", "stalls", "idles"],
    "football team": ["scores", "trains", "loses", "wins", "travels", "tackles", "kicks", "defends"],
}
MADE_UP = [
    {"title": f"Zorblat {verb}", "text": f"The {topic} is where it {verb}. Zorblat."}
    for topic, verbs in TOPICS.items()
    for verb in verbs
]
TRUE_GROUPS = {frozenset(f"Zorblat {verb}" for verb in verbs) for verbs in TOPICS.values()}
MARKUP = {"title": "Generics", "text": "Quuxel has List<T> & <em>tags</em> in żółć."}
LONG = {"title": "Long", "text": "An opening. " + "Some filler here. " * 100 + "A frobnitz at last. The end."}
ENDING = {"title": "Ending", "text": "Some filler here. " * 33 + "At last grimble."}
PUNCTUATED = [
    {"title": "Knights", "text": "What is a jedix? Nobody knows (yet): ask C++ | Java fans."},
    {"title": "Oregon", "text": "Portlandx, OR has hotelsx."},
    {"title": "France", "text": "Paris has hotelsx."},
]
WORDS_ALONE = [
    ("what is a jedix?", ["Knights"]),
    ("Portlandx OR hotelsx", ["Oregon"]),
    ("hotelsx -Paris", ["France"]),
    ("hotelsx !Paris", ["France"]),
    ("Portlandx | Paris", []),
    ("Portlandx hotels*", []),
    ("jedix knows (yet): ask", ["Knights"]),
    ("Nobody: jedix", ["Knights"]),
    ('"Paris has" hotelsx', ["France"]),
    ('"has Paris" hotelsx', []),
]
ODD_QUERIES = ['"zorblat', "zorblat)", "zorblat AND (", "{!lucene}*:*", "${x}", "title:[", "a\\", "-", "/(/"]


@pytest.fixture(scope="module")
def records(request):
    real = []
    if folder := request.config.getoption("--data"):
        with gzip.open(folder / "corpus-en.jsonl.gz") as lines:
            real = [json.loads(line) for line in islice(lines, 0, None, 5)]
    every = [*MADE_UP, MARKUP, LONG, ENDING, *PUNCTUATED, *real]
    return [{**record, "url": f"https://example.org/{n}"} for n, record in enumerate(every)]


@contextmanager
def started(server, records):
    # Not pytest's own folder, which `nobody` cannot enter.
    with tempfile.TemporaryDirectory() as folder, server(Path(folder), records) as url:
        yield url, Path(folder)


def titles(search):
    return [document.title for document in search.documents]


def groups(search):
    """Each as the set of its documents' titles."""
    clusters = carrotpy.cluster(search.documents, query=search.query, algorithm="stc").clusters
    return {frozenset(search.documents[place].title for place in group.documents) for group in clusters}


class TestEngines:
    @pytest.fixture(scope="class", params=["opensearch", "solr"])
    @classmethod
    def engine(cls, request, records):
        with started(getattr(servers, request.param), records) as (url, _):
            yield lambda name="articles", **table: source(type=request.param, url=f"{url}/{name}", **table)

    def test_the_same_documents_give_the_same_groups(self, engine, records):
        search = engine().search("zorblat")
        assert set(search.documents) == {Document(*record.values()) for record in records[: len(MADE_UP)]}
        assert groups(search) == TRUE_GROUPS

    def test_a_real_corpus_gives_groups(self, engine, records, data):
        search = engine().search("river", 1000)
        expected = {
            r["url"] for r in records if re.search(r"(?i)\briver\b(?!['’]s)", f"{r['title']} {r['text']}")
        }
        assert {document.url for document in search.documents} == expected
        assert len(groups(search)) >= 5

    def test_all_words_must_match(self, engine):
        assert len(engine().search("zorblat forest").documents) == 8
        assert len(engine().search("zorblat", 5).documents) == 5
        search = engine().search("zorblat frobnitz")
        assert (search.documents, search.problems) == ([], [])

    def test_stored_text_comes_back_as_it_is(self, engine):
        assert engine().search("żółć quuxel").documents[0].snippet == MARKUP["text"]
        assert engine(highlight=False).search("frobnitz").documents[0].snippet == LONG["text"]

    def test_snippets_are_cut_around_the_match_or_else_from_the_opening(self, engine):
        snippet = engine().search("frobnitz").documents[0].snippet
        assert "A frobnitz at last." in snippet
        assert len(snippet) < 400
        hits = engine(search_fields=["title"]).search("long").documents
        snippet = next(hit.snippet for hit in hits if hit.title == "Long")
        assert snippet.startswith("An opening.")
        assert len(snippet) < 500

    def test_a_match_at_the_end_gets_a_full_snippet(self, engine):
        snippet = engine().search("grimble").documents[0].snippet
        assert snippet.endswith("At last grimble.")
        assert 150 < len(snippet) < 500

    @pytest.mark.parametrize(("query", "expected"), WORDS_ALONE)
    def test_punctuation_and_operators_are_text(self, engine, query, expected):
        assert titles(engine().search(query)) == expected

    def test_other_fields_come_only_when_named(self, engine):
        (document,) = engine(url_field="none", other_fields=["url"]).search("jedix").documents
        assert "example.org" in str(document.fields["url"])
        assert engine().search("jedix").documents[0].fields == {}

    @pytest.mark.parametrize("query", ODD_QUERIES)
    def test_no_query_is_a_syntax_error(self, engine, query):
        assert not engine().search(query).problems

    def test_a_query_cannot_name_other_fields(self, engine):
        assert engine().search('url:"https://example.org/1"').documents == []

    def test_a_filter_narrows_the_results(self, engine):
        narrowed = {"filter": {"match": {"text": "car"}}}
        if type(engine()).__name__ == "Solr":
            narrowed = {"parameters": {"fq": "text:car"}}
        assert len(engine(**narrowed).search("zorblat").documents) == 8

    def test_a_wrong_collection_or_mapping_is_a_failure(self, engine):
        with pytest.raises(SourceError, match=r"no such index|name of a core"):
            engine("missing").search("zorblat")
        with pytest.raises(SourceError, match=r"heading|body"):
            engine(title_field="heading", snippet_field="body", search_fields=["text"]).search("zorblat")
        with pytest.raises(SourceError, match=r"heading|body"):
            engine(title_field="heading", snippet_field="body").search("zorblat")


class TestMediaWiki:
    @pytest.fixture(scope="class")
    @classmethod
    def wiki(cls, records):
        real = [record for record in records[len(MADE_UP) + 6 :] if record["title"].isalpha()][:20]
        page = {"title": "Wieża Eiffla", "text": "The '''blorp''' of [[Paris|the capital]] & [[France]]."}
        code = {"title": "Code", "text": "== Snarkle ==\nThe ''snarkle'' tests if a == b and f''(x)."}
        with started(servers.mediawiki, [*MADE_UP, *PUNCTUATED, page, code, *real]) as (url, _):
            yield lambda **table: source(type="mediawiki", url=url, **table)

    def test_results_give_groups(self, wiki):
        assert groups(wiki().search("zorblat")) == TRUE_GROUPS

    @pytest.mark.parametrize("extracts", [False, True])
    def test_wikitext_becomes_plain_text(self, wiki, extracts):
        (document,) = wiki(extracts=extracts).search("blorp").documents
        assert document.title == "Wieża Eiffla"
        assert document.snippet.startswith("The blorp of the capital & France.")
        assert document.url.endswith("Wie%C5%BCa_Eiffla")

    def test_what_only_looks_like_wikitext_stays(self, wiki):
        (document,) = wiki().search("snarkle").documents
        assert document.snippet == "Snarkle The snarkle tests if a == b and f''(x)."

    @pytest.mark.parametrize(("query", "expected"), WORDS_ALONE)
    def test_punctuation_and_operators_are_text(self, wiki, query, expected):
        search = wiki().search(query)
        assert (titles(search), search.problems) == (expected, [])

    def test_a_warning_of_the_search_makes_it_partial(self, wiki):
        search = wiki(parameters={"srlimit": 9_999}).search("zorblat")
        assert len(search.documents) == len(MADE_UP)
        assert "srlimit" in search.problems[0]

    def test_extracts_come_in_pages_and_in_rank_order(self, wiki):
        plain, extracts = (wiki(extracts=choice).search("zorblat").documents for choice in (False, True))
        assert len(extracts) == len(MADE_UP) > 20
        assert [document.url for document in extracts] == [document.url for document in plain]
        assert all(document.snippet.startswith("The ") for document in extracts)

    @pytest.mark.parametrize("extracts", [False, True])
    def test_no_results(self, wiki, extracts):
        search = wiki(extracts=extracts).search("qwzxqwzx")
        assert (search.documents, search.problems) == ([], [])

    def test_an_error_under_status_200(self, wiki):
        with pytest.raises(SourceError, match="lagged"):
            wiki(parameters={"maxlag": -2}).search("zorblat")


def test_searx_pages_then_finds_nothing_then_fails(records):
    with started(servers.searx, records) as (url, folder):
        web = source(type="searxng", url=url)
        search = web.search("zorblat")
        assert search.documents == [Document(*record.values()) for record in records[: len(MADE_UP)]]
        assert groups(search) == TRUE_GROUPS
        assert web.search("qwzxqwzx").documents == []

        (folder / "spare.db").unlink()
        search = web.search("qwzxqwzx")
        assert search.documents == []
        assert "spare did not answer" in search.problems[0]

        (folder / "pages.db").unlink()
        with pytest.raises(SourceError, match="pages did not answer"):
            web.search("zorblat")
