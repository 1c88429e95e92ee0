"""Uploads, and searches that are empty, partial or failed, through HTTP."""

import json
import mimetypes
import re
import socket
import threading
import time
from base64 import b64encode
from hashlib import sha384
from io import BytesIO

import pytest
from click.testing import CliRunner
from flask import Blueprint

from carrotpy.cli import main
from carrotpy.web.health import WarmUp
from carrotpy.web.pages import chrome
from tests.page.harness import make_app
from tests.page.reading import HTMX, address_of, labels, link, positions, texts, upload
from tests.sources.standin import Answer

TABLE = """Tytuł;Opis;Uwagi
Panele słoneczne na dachu;Montaż;żółta łódź podwodna
Tanie panele słoneczne;Cennik;stary rower
Pompy ciepła w bloku;Hałas;żółta łódź podwodna płynie
Dotacje na pompy ciepła;Wnioski;nowy most
Lekcje skrzypiec;Nauka;ciepły chleb
""".encode("cp1250")


def headline(reply):
    return texts("<h1[^>]*>(.*?)</h1>", reply)[0]


def test_the_home_page_offers_the_samples_as_model_written(client):
    reply = client.get("/")
    assert "/?q=zamek&source=samples" in texts('href="([^"]*)"', reply)
    assert "model-written" in reply.text
    assert "model-written" in client.get("/?q=zamek").text


def test_a_query_with_no_sample_offers_wikipedia_but_does_not_ask_it(client, wiki):
    wiki.requests.clear()
    reply = client.get("/?q=owls", headers={"Accept-Language": "pl"})
    offered = texts(r'href="(/\?[^"]*)"', reply)
    assert offered[:2] == ["/?q=owls&source=wikipedia-pl", "/?q=owls&source=wikipedia-en"]
    assert "/?q=jaguar&source=samples" in offered
    assert not wiki.requests


def test_offline_the_page_says_so_and_offers_the_samples(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        client = make_app(tmp_path, f"http://127.0.0.1:{closed.getsockname()[1]}").test_client()
        reply = client.get("/?q=owls&source=wikipedia-en")
    assert (reply.status_code, headline(reply)) == (502, "This source is not working")
    assert "cannot be reached" in reply.text
    assert "q=jaguar" in reply.text


@pytest.mark.parametrize(
    ("answer", "status", "said"),
    [
        (
            {"query": {"search": [], "general": {"server": "//wiki.example", "articlepath": "/$1"}}},
            200,
            "No results",
        ),
        ({"error": {"code": "broken", "info": "Out of order"}}, 502, "This source is not working"),
        (Answer(b"<h1>Not here</h1>", 404), 502, "This source is not working"),
    ],
)
def test_finding_nothing_is_told_from_failing(client, wiki, answer, status, said):
    wiki.answer = lambda request: answer
    reply = client.get(f"/?q=nothing+{status}&source=wikipedia-en")
    assert (reply.status_code, headline(reply)) == (status, said)


def test_a_partial_search_shows_its_results_and_what_is_missing(client):
    saved = client.get("/export/search.json?q=jaguar").json | {"problems": ["Page 2 timed out."]}
    reply = client.get(upload(client, json.dumps(saved).encode(), "x.json"))
    assert "The search is incomplete.</strong> Page 2 timed out." in reply.text
    assert labels(reply)


@pytest.mark.parametrize("bad", ["merge_threshold=7", "page=x", "view=pie", "versus=stemmer%3Dx", "source=x"])
def test_a_bad_address_names_its_fault(client, bad):
    page, part = (client.get(f"/?q=jaguar&{bad}", headers=headers) for headers in ({}, HTMX))
    assert page.status_code == part.status_code == 400
    assert bad.removeprefix("versus=").split("%")[0].split("=")[0] in part.text
    assert part.headers["HX-Retarget"] == "#alert"


def test_an_unforeseen_error_is_logged_and_not_shown(client, monkeypatch, caplog):
    monkeypatch.setattr("carrotpy.web.pages.views.Grouped", lambda state: {}["secret"])
    reply = client.get("/?q=jaguar")
    assert reply.status_code == 500
    assert "secret" in caplog.text
    assert "secret" not in reply.text


def test_the_guessed_fields_are_shown_and_can_be_changed(client):
    address = upload(client, TABLE, "oferty.csv")
    reply = client.get(address)
    assert texts('<option value="([^"]+)" selected', reply)[0] == "Tytuł"
    assert "expires in 24 hours" in reply.text
    assert "pompy ciepła" in " ".join(labels(reply)).lower()
    assert labels(client.get(address + "&title_field=&snippet_field=Uwagi")) == [
        "żółta łódź podwodna",
        "Other",
    ]


def test_a_file_that_cannot_be_read_is_kept_for_another_try(client):
    failed = client.get(upload(client, TABLE, "oferty.csv") + "&file_format=json")
    assert (failed.status_code, headline(failed)) == (400, "The file could not be read")
    form = {"state": texts('name="state" value="([^"]*)"', failed)[0], "file_format": "csv"}
    form |= {
        "guessed": texts('name="guessed" value="([^"]*)"', failed),
        "title_field": "",
        "snippet_field": "",
    }
    assert len(labels(client.get("/", query_string=form, follow_redirects=True))) > 1


def test_an_expired_upload_says_so(client, monkeypatch):
    address = upload(client, TABLE, "oferty.csv")
    later = time.time() + 25 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    reply = client.get(address)
    assert (reply.status_code, headline(reply)) == (410, "The file is no longer here")


def test_an_upload_needs_a_file(client):
    assert "Choose a file first" in client.post("/upload").text


def test_a_preference_leads_back_only_within_the_site(client):
    def prefer(referrer):
        return client.post("/preferences", data={"theme": "dark"}, headers={"Referer": referrer}).location

    assert prefer("http://localhost/?q=zamek") == "http://localhost/?q=zamek"
    assert prefer("https://elsewhere.example/") == "/"


def test_the_installed_htmx_is_the_pinned_release(client):
    digest = b64encode(sha384(client.get("/static/htmx.min.js").data).digest()).decode()
    assert f'integrity="sha384-{digest}"' in client.get("/").text


def test_no_shared_cache_may_keep_an_export(client):
    assert client.get("/export/groups.csv?q=jaguar").cache_control.private


def test_a_batch_opens_at_its_first_search_with_results(client):
    batch = [{"query": "none", "results": []}, {"query": "some", "results": [{"title": "Owls"}]}]
    address = upload(client, json.dumps(batch).encode(), "batch.json")
    assert headline(client.get(address)) == "some"
    assert headline(client.get(f"{address}&q=none")) == "No results"


def test_a_label_added_to_a_saved_query_narrows_it(client):
    label = labels(client.get("/?q=zamek"))[0]
    chosen = client.get("/", query_string={"q": "zamek", "group": label})
    (address,) = texts(r'id="refine" href="([^"]*)"', chosen)
    narrowed = client.get(address)
    assert narrowed.status_code == 200
    assert headline(narrowed).startswith("zamek ")
    assert "model-written" in narrowed.text


def test_a_search_that_fails_keeps_the_settings(client):
    reply = client.get("/?q=owls&banned_labels=nest")
    assert texts('name="state" value="([^"]*)"', reply) == ["banned_labels=nest"]
    assert all("banned_labels=nest" in href for href in texts(r'href="(/\?[^"]*)"', reply))


def test_scripts_have_their_type_whatever_the_system_says(tmp_path, wiki):
    mimetypes.add_type("text/plain", ".js")
    chrome.install(Blueprint("any", __name__))
    assert make_app(tmp_path, wiki.url).test_client().get("/static/base.js").mimetype == "text/javascript"


def test_results_stay_until_the_user_searches_again(client, wiki, monkeypatch):
    def found(title):
        site = {"server": "//wiki.example", "articlepath": "/$1"}
        return {"query": {"search": [{"title": title, "snippet": "owls"}], "general": site}}

    wiki.answer = lambda request: found("First")
    address = address_of(client.get("/?q=changing&source=wikipedia-en"))
    wiki.answer = lambda request: found("Second")
    later = time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: later)
    clicked = client.get(f"{address}&group=(other)", headers=HTMX)
    assert texts("<h3>(.*?)</h3>", clicked) == ["First"]
    assert texts("<h3>(.*?)</h3>", client.get(link(clicked, "search-again"))) == ["Second"]
    later += 24 * 3600
    assert "from a new search" in client.get(address).text


def test_a_result_of_a_local_index_opens_whole_with_the_query_and_the_phrases_marked(tmp_path, wiki):
    filler = " ".join(["Nothing much happens here."] * 40)
    notes = [
        f"An owl keeps a tree nest {n}. {filler} More owls want tree nests. The end {n}." for n in range(3)
    ]
    notes += ["An owl hunts mice.", "The owl is a symbol.", "Owl feathers."]
    (tmp_path / "notes.jsonl").write_text("\n".join(json.dumps({"text": note}) for note in notes))
    index = str(tmp_path / "notes.db")
    assert CliRunner().invoke(main, ["index", str(tmp_path / "notes.jsonl"), "--into", index]).exit_code == 0
    client = make_app(tmp_path, wiki.url, {"notes": {"type": "index", "path": index}}).test_client()
    group = labels(client.get("/?q=owl&algorithm=stc"))[0]
    brief = client.get(f"/?q=owl&algorithm=stc&group={group}")
    assert not set(texts('class="text">(.*?)</p>', brief)) & set(notes)
    whole = client.get(link(brief, f"whole-{positions(brief)[0]}"))
    (text,) = re.findall(r'class=whole.*?class="text">(.*?)</p>', whole.text, re.S)
    assert re.sub("<[^>]*>", "", text) in notes
    assert re.findall('<mark class="query">(.*?)</mark>', text) == ["owl", "owls"]
    assert "<mark>" in text


def test_a_browser_is_told_that_the_first_start_compiles(client, monkeypatch):
    compiled, compiling = threading.Event(), threading.Event()
    threading.Timer(0.5, compiling.set).start()  # the imports come first
    monkeypatch.setattr("carrotpy.kernels.compiling", compiling)
    monkeypatch.setattr("carrotpy.pipeline.warm_up", lambda *_: compiled.wait())
    monkeypatch.setattr("carrotpy.web.pages.views.warm_up", warm_up := WarmUp())
    warm_up.start()
    waiting = client.get(
        "/?q=jaguar", headers={"Accept": "text/html,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7"}
    )
    assert (headline(waiting), waiting.headers["Refresh"]) == ("Getting ready for first use", "1")
    assert labels(client.get("/?q=jaguar"))
    compiled.set()
    assert labels(client.get("/?q=jaguar", headers={"Accept": "text/html"}))


def test_a_file_that_is_too_large_or_has_no_records_leaves_a_form_for_another(client):
    large = client.post("/upload", data={"file": (BytesIO(bytes(33 * 2**20)), "large.txt")})
    assert (large.status_code, "the limit is 32 MB." in texts('"notice danger">(.*?)</p>', large)[0]) == (
        413,
        True,
    )
    for reply in (large, client.get(upload(client, b"title,text\n", "header.csv"))):
        assert 'type="file"' in reply.text
