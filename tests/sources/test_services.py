"""What each service sends, played by a stand-in. The replies written here follow the services' manuals."""

import gzip
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from carrotpy.config import Config
from carrotpy.documents import Document
from carrotpy.errors import SourceError
from carrotpy.sources.registry import open_sources
from tests.sources.standin import Answer, source

SITE = {"general": {"server": "//wiki.example.org", "articlepath": "/wiki/$1"}}


def test_mediawiki_takes_one_request_and_gives_plain_text_and_links(stand_in):
    snippet = '<span class="searchmatch">Java</span> &amp; List&lt;T&gt;'
    server = stand_in({"query": {"search": [{"title": "Łódź? (miasto)", "snippet": snippet}], **SITE}})
    search = source({"contact": "zoë@example.org"}, type="mediawiki", url=server.url).search("java")
    link = "http://wiki.example.org/wiki/%C5%81%C3%B3d%C5%BA%3F_(miasto)"
    assert search.documents == [Document("Łódź? (miasto)", "Java & List<T>", link)]
    (request,) = server.requests
    assert request.values["srlimit"] == "200"
    assert re.fullmatch(r"carrotpy/\S+ \(zo%C3%AB@example.org\)", request.headers["User-Agent"])


def test_wikimedia_sites_share_one_allowance_which_a_contact_raises(stand_in):
    def turns(**settings):
        sources = open_sources(Config(**settings))
        paces = [sources[name].pace() for name in ("wikipedia-en", "wikipedia-pl")] * 200
        return sum(pace.book(0, 60) < 60 for pace in paces)

    assert 5 < turns() + turns(contact="the operator") <= 10
    assert 150 < turns(contact="ann@example.org") <= 200


def test_wikimedia_is_sent_at_most_three_requests_at_once(stand_in, monkeypatch):
    open_now, peaks = [], []

    def answer(request):
        open_now.append(request)
        peaks.append(len(open_now))
        time.sleep(0.1)
        open_now.pop()
        return {"query": {"search": [], **SITE}}

    monkeypatch.setattr("carrotpy.sources.mediawiki.WIKIMEDIA", re.compile("127.0.0.1"))
    wiki = source({"contact": "https://example.org/ann"}, type="mediawiki", url=stand_in(answer).url)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(wiki.search, "abcdefgh"))
    assert len(peaks) == 8
    assert max(peaks) <= 3


def test_cirrus_snippets_are_kept_as_they_are_and_a_timeout_is_told(stand_in):
    text = "if a == b: print(''x'', m[[1]], {{ name }})"
    query = {"search": [{"title": "Code", "snippet": text}], "extensions": [{"name": "CirrusSearch"}], **SITE}
    warnings = {"main": {"warnings": "Unrecognized parameter."}, "search": {"warnings": "It timed out."}}
    server = stand_in({"query": query, "warnings": warnings})
    search = source(type="mediawiki", url=server.url).search("print")
    assert search.documents[0].snippet == text
    assert search.problems == ["Some results of test are missing: It timed out."]
    assert server.requests[0].values["cirrusFragmentSize"] == "300"


@pytest.mark.parametrize("body", [{"error": {"info": "Blocked"}}, b"Blocked", b"<html><p>Blocked"])
def test_a_wiki_that_refuses_is_given_its_own_reason(stand_in, body):
    with pytest.raises(SourceError, match=r"403 Forbidden \(Blocked\)\.$"):
        source(type="mediawiki", url=stand_in(Answer(body, 403)).url).search("owls")


@pytest.mark.parametrize(
    ("kind", "body", "message"),
    [
        ("mediawiki", {"error": {"code": "cirrussearch-too-busy-error", "info": "Too busy"}}, "Too busy"),
        ("pubmed", {"esearchresult": {"ERROR": "Search Backend failed"}}, "Backend failed"),
        ("pubmed", {"error": "API rate limit exceeded"}, "rate limit"),
        ("searxng", {"results": [], "unresponsive_engines": [["bing", "timeout"]]}, "bing did not answer"),
        (
            "opensearch",
            {"timed_out": True, "_shards": {"total": 1, "failed": 0}, "hits": {"hits": []}},
            "time",
        ),
        ("solr", {"responseHeader": {"partialResults": "omitted"}}, "ran out of time"),
    ],
)
def test_an_error_under_status_200_is_not_taken_for_no_results(stand_in, kind, body, message):
    with pytest.raises(SourceError, match=f"failed: .*{message}"):
        source(type=kind, url=stand_in(body).url).search("owls")


def pubmed(stand_in, found, records):
    server = stand_in(lambda request: found if "esearch" in request.address else records)
    return server, source({"contact": "ann@example.org"}, type="pubmed", url=server.url)


def ids(*pmids):
    return {"esearchresult": {"count": str(len(pmids)), "idlist": list(pmids)}}


RECORDS = b"""<?xml version="1.0" ?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">
<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID>1</PMID><Article>
  <Journal><JournalIssue><PubDate><MedlineDate>1998 Dec-1999 Jan</MedlineDate></PubDate></JournalIssue>
  <Title>Needles</Title></Journal>
  <AuthorList><Author><LastName>Sosna</LastName><ForeName>Ala</ForeName><Initials>A</Initials></Author>
  <Author><CollectiveName>The <i>Pinus</i> Group</CollectiveName></Author></AuthorList>
  <ArticleTitle>CO<sub>2</sub> uptake in <i>Pinus</i></ArticleTitle>
  <Abstract><AbstractText Label="AIM">To <b>measure</b></AbstractText><AbstractText>It rose.</AbstractText>
  <CopyrightInformation>Copyright</CopyrightInformation></Abstract></Article>
  <OtherAbstract><AbstractText>Autre</AbstractText></OtherAbstract></MedlineCitation></PubmedArticle>
<PubmedBookArticle><BookDocument><PMID>2</PMID><Book><BookTitle>Trees</BookTitle>
  <PubDate><Year>2004</Year><Month>05</Month></PubDate></Book></BookDocument>
</PubmedBookArticle></PubmedArticleSet>"""


def test_pubmed_reads_articles_and_books_in_the_order_found(stand_in):
    server, medline = pubmed(stand_in, ids("2", "1", "3"), RECORDS)
    search = medline.search("pines")
    assert [document.texts for document in search.documents] == [
        ("Trees", "", "https://pubmed.ncbi.nlm.nih.gov/2/"),
        ("CO2 uptake in Pinus", "To measure\nIt rose.", "https://pubmed.ncbi.nlm.nih.gov/1/"),
    ]
    assert [document.fields for document in search.documents] == [
        {"year": 2004, "journal": "Trees", "authors": []},
        {"year": 1998, "journal": "Needles", "authors": ["Sosna A", "The Pinus Group"]},
    ]
    assert "did not send 1 of the records" in search.problems[0]
    assert server.requests[0].values.items() >= {"sort": "relevance", "email": "ann@example.org"}.items()


def test_pubmed_is_asked_again_after_an_outage(stand_in):
    answers = [Answer(b"<html>", 500), ids("1"), Answer(b"<html>", 500), RECORDS]
    medline = source(type="pubmed", url=stand_in(lambda _: answers.pop(0)).url, requests_per_minute=1e6)
    search = medline.search("pines")
    assert (len(search.documents), search.problems) == (1, [])


def test_pubmed_fetches_nothing_when_it_finds_nothing(stand_in):
    server, medline = pubmed(stand_in, ids(), None)
    search = medline.search("qwzx")
    assert (search.documents, search.problems, len(server.requests)) == ([], [], 1)


@pytest.mark.parametrize(
    "records",
    [
        b"<eFetchResult><ERROR>Empty result</ERROR></eFetchResult>",
        b'<!DOCTYPE a [<!ENTITY e "text">]><a>&e;</a>',
        RECORDS[:300],
    ],
)
def test_pubmed_fails_on_a_bad_fetch(stand_in, records):
    with pytest.raises(SourceError):
        pubmed(stand_in, ids("1"), records)[1].search("pines")


def test_pubmed_recorded_replies(stand_in, data):
    found = json.loads((data / "pubmed-esearch.json").read_bytes())
    records = gzip.decompress((data / "pubmed-efetch.xml.gz").read_bytes())
    recorded = re.findall(r"<MedlineCitation[^>]*>\s*<PMID[^>]*>(\d+)", records.decode())
    found["esearchresult"]["idlist"] = recorded[::-1]
    search = pubmed(stand_in, found, records)[1].search("asthma", len(recorded))
    assert [document.url.split("/")[-2] for document in search.documents] == recorded[::-1]
    assert all(document.title for document in search.documents)
    assert sum(bool(document.snippet) for document in search.documents) == records.count(b"<Abstract>")
    assert not search.problems
    fields = [document.fields for document in search.documents]
    assert all(1940 < own["year"] < 2030 and own["journal"] for own in fields)
    assert sum(len(own["authors"]) for own in fields) == records.count(b"</Author>")


def test_searxng_is_sent_no_commands(stand_in):
    server = stand_in({"results": []})
    web = source(type="searxng", url=f"{server.url}/search/", parameters={"language": "pl"})
    assert web.search("!!g :fr <3 hello! a:b").documents == []
    assert (server.requests[0].address, server.requests[0].values["q"]) == ("/search", "g fr 3 hello! a:b")
    assert server.requests[0].values["language"] == "pl"


def test_a_suspended_engine_does_not_turn_no_matches_into_a_failure(stand_in):
    found = {"results": [], "unresponsive_engines": [["bing", "Suspended: CAPTCHA"]]}
    server = stand_in(lambda request: found if request.address == "/search" else Answer(status=404))
    search = source(type="searxng", url=server.url).search("qwzx")
    assert (search.documents, len(search.problems)) == ([], 1)


def test_searxng_without_json_says_how_to_enable_it(stand_in):
    with pytest.raises(SourceError, match=r"search\.formats"):
        source(type="searxng", url=stand_in(Answer(b"Forbidden", 403)).url).search("owls")


class TestBrave:
    @pytest.fixture(autouse=True)
    def key(self, monkeypatch):
        monkeypatch.setenv("BRAVE_API_KEY", "token\n")

    def test_pages_are_counted_in_pages_and_end_at_ten(self, stand_in):
        def answer(request):
            page = int(request.values["offset"])
            hit = {"title": "<b>Java</b> &amp; List&lt;T&gt;", "description": "<strong>A</strong>&#x27;s"}
            hits = [{**hit, "url": f"https://example.org/{page * 18 + n}"} for n in range(20)]
            return {"type": "search", "query": {"more_results_available": True}, "web": {"results": hits}}

        server = stand_in(answer)
        search = source(type="brave", url=server.url).search("java", 500)
        assert search.documents == [
            Document("Java & List<T>", "A's", f"https://example.org/{n}") for n in range(182)
        ]
        assert sorted(int(request.values["offset"]) for request in server.requests) == list(range(10))
        assert server.requests[0].headers["X-Subscription-Token"] == "token"

    def test_no_web_section_is_no_results(self, stand_in):
        search = source(type="brave", url=stand_in({"type": "search", "query": {}}).url).search("qwzx")
        assert (search.documents, search.problems) == ([], [])

    @pytest.mark.parametrize(("code", "requests"), [("RATE_LIMITED", 3), ("QUOTA_LIMITED", 1)])
    def test_a_spent_quota_is_not_tried_again(self, stand_in, code, requests):
        server = stand_in(Answer({"type": "ErrorResponse", "error": {"code": code, "detail": "No"}}, 429))
        with pytest.raises(SourceError, match=code):
            source(type="brave", url=server.url).search("owls")
        assert len(server.requests) == requests


def test_elasticsearch_with_failed_shards_gives_some_results(stand_in, monkeypatch):
    monkeypatch.setenv("KEY", "abc")
    hit = {
        "_source": {"meta": [{"name": "<b>Owls</b>"}], "url": None},
        "highlight": {"text": ["a &amp; b"]},
    }
    server = stand_in({"_shards": {"total": 3, "failed": 1}, "hits": {"hits": [hit]}})
    engine = source(type="elasticsearch", url=server.url, title_field="meta.name", html=True, key_env="KEY")
    search = engine.search("owls")
    assert search.documents == [Document("Owls", "a & b", "")]
    assert "1 of its 3 shards failed" in search.problems[0]
    assert "max_analyzed_offset" in server.requests[0].values["highlight"]
    assert server.requests[0].headers["Authorization"] == "ApiKey abc"
