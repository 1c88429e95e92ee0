import json
import os
import socket
import subprocess
import sys
import threading
import time
from io import BytesIO

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from carrotpy import paths
from carrotpy.queries import study as study_module
from carrotpy.queries.model import Model
from carrotpy.queries.parameters import QueryParameters
from carrotpy.queries.reading import EXAMPLE
from carrotpy.web.errors import Unavailable
from carrotpy.web.pages.i18n import TRANSLATIONS
from carrotpy.web.queries import jobs
from carrotpy.web.queries.forms import FIELDS
from carrotpy.web.queries.report import Axis
from carrotpy.web.store import Store
from tests.page.harness import chromium, serving

PATIENCE = 300  # the first job in a checkout compiles the kernels


@pytest.fixture
def gate(monkeypatch, study):
    """Holds every job half way, until it is set."""
    opened = threading.Event()

    def held(queries, parameters, progress, threads, grids):
        progress(0.5)
        opened.wait(PATIENCE)
        return study

    monkeypatch.setattr(study_module, "cluster_queries", held)
    monkeypatch.setattr(jobs, "BEAT_SECONDS", 0.02)
    monkeypatch.setattr(jobs, "PROMPT_SECONDS", 0)
    yield opened
    opened.set()


def upload(client, data=None, **form):
    file = BytesIO(EXAMPLE.read_bytes() if data is None else data), "pages.jsonl"
    return client.post("/queries", data={"file": file, **form})


def wait(client, address, until=lambda text: "<progress" not in text):
    deadline = time.monotonic() + PATIENCE
    while not until(text := client.get(address).text):
        assert time.monotonic() < deadline, text
        time.sleep(0.02)
    return text


def test_any_worker_shows_the_result_and_its_files(make_app):
    first, second = make_app().test_client(), make_app().test_client()
    address = upload(first, k="3", hierarchical="on", labels="topic\r\nintent", query_field="").location
    text = " ".join(wait(second, address).split())
    assert "76 queries in 3 clusters" in text
    assert "the best of 72" in text
    report = second.get(f"{address}/queries.json").json
    assert [labelling["name"] for labelling in report["labellings"]] == ["topic", "intent"]
    assert Model.from_bytes(second.get(f"{address}/queries.npz").data, "").header.chosen == report["chosen"]
    assert len(second.get(f"{address}/queries.csv").text.splitlines()) == 77
    assert second.get(f"{address}/queries.xlsx").data.startswith(b"PK")
    file = second.get(f"{address}/queries.html")
    assert file.headers["Content-Disposition"].startswith("attachment")
    assert file.cache_control.private
    assert address not in file.text


def test_progress_is_shown_and_jobs_take_turns(client, gate):
    first = upload(client).location
    wait(client, first, lambda text: "50%" in text)
    others = [upload(client).location for _ in range(2)]
    assert "Waiting for its turn" in client.get(others[0], headers={"HX-Request": "true"}).text
    assert client.get(f"{first}/queries.json").status_code == 404
    refusals = (upload(client) for _ in range(50))
    assert any(reply.status_code == 503 for reply in refusals)
    gate.set()
    assert all("query-clusters" in wait(client, address) for address in (first, *others))
    assert client.get(first, headers={"HX-Request": "true"}).headers["HX-Refresh"] == "true"
    assert "query-clusters" in wait(client, upload(client).location)


def submit(client, text, **changes):
    """Send a page's form as it stands, but for some changes."""
    form = LexborHTMLParser(text).css_first("#change, .query-form")
    values = {
        field.attributes["name"]: field.attributes.get("value") or ""
        for field in form.css("input[name]:not([type=file])")
    }
    return client.post(form.attributes["action"], data=values | changes)


def ended_process():
    with subprocess.Popen([sys.executable, "-S", "-c", ""]) as process:
        return process.pid


@pytest.mark.parametrize(
    ("host", "process", "silence", "is_lost"),
    [
        (socket.gethostname(), ended_process, 1.5, True),
        (socket.gethostname(), os.getpid, 1.5, True),
        (socket.gethostname(), os.getppid, 1.5, False),
        ("elsewhere", ended_process, 1.5, False),
        ("elsewhere", os.getppid, 11, True),
    ],
    ids=["ended", "our own number", "another worker", "another machine", "silent"],
)
def test_a_job_whose_process_died_says_so_at_once(make_app, host, process, silence, is_lost):
    app = make_app()
    job = jobs.Job(
        format="carrotpy-query-job-1",
        stage="working",
        queries=9,
        host=host,
        process=process(),
        beat=time.time() - silence,
    )
    token = app.extensions["carrotpy.store"].put(job.model_dump_json().encode(), "a.jsonl")
    text = app.test_client().get(f"/queries/{token}").text
    assert ("The server was restarted" in text, "<progress" in text) == (is_lost, not is_lost)


def test_a_finished_job_outlasts_a_store_that_is_busy_for_a_moment(client, gate, monkeypatch):
    replace, refusals = Store.replace, [Unavailable("busy")] * 2

    def busy(self, token, data):
        if b'"done"' in data and refusals:
            raise refusals.pop()
        replace(self, token, data)

    monkeypatch.setattr(Store, "replace", busy)
    gate.set()
    assert "query-clusters" in wait(client, upload(client).location)
    assert not refusals


def test_a_report_is_changed_with_no_new_upload(make_app, monkeypatch):
    first, second = make_app().test_client(), make_app().test_client()
    text = wait(first, upload(first, k="2", labels="topic").location)
    assert "expires in 24 hours" in text
    address = submit(second, text, k="4").location
    text, report = wait(second, address), second.get(f"{address}/queries.json").json
    assert (len(report["clusters"]), report["labellings"][0]["name"]) == (4, "topic")

    monkeypatch.setattr(study_module, "GridSearch", None)  # another split needs no new search
    other = report["grid"][-1]["name"]
    assert LexborHTMLParser(text).css_first(f".grid button[value={other}]")
    address = submit(second, text, choose=other).location
    assert "your choice" in wait(second, address)
    changed = second.get(f"{address}/queries.json").json
    assert (changed["chosen"], changed["grid"]) == (other, report["grid"])


@pytest.mark.parametrize("k", ["1", "100"], ids=["early", "late"])
def test_after_an_error_the_form_keeps_its_file_and_settings(client, k):
    reply = upload(client, k=k, min_pages="3")
    text = wait(client, reply.location) if reply.location else reply.text
    page = LexborHTMLParser(text)
    assert page.css_first(".notice.danger")
    assert [page.css_first(f"#set-{name}").attributes["value"] for name in ("k", "min_pages")] == [k, "3"]
    assert "in 3 clusters" in wait(client, submit(client, text, k="3").location)


def test_a_job_is_stopped_at_its_time_limit(client, monkeypatch):
    monkeypatch.setattr(jobs, "MAX_SECONDS", -1)
    assert "the limit on the web" in wait(client, upload(client).location)


def test_a_job_that_cannot_be_done_says_why(client):
    assert "100 clusters need more than 100 queries" in wait(client, upload(client, k="100").location)


def test_a_full_store_is_reported(make_app):
    client = make_app(upload_bytes=int(EXAMPLE.stat().st_size * 1.4)).test_client()
    assert "no room" in wait(client, upload(client, k="2").location)


def test_the_form_sets_only_its_own_parameters(client, monkeypatch):
    seen = []
    monkeypatch.setattr(
        jobs.Jobs, "start", lambda self, asked, queries, given, name: seen.append(given) or "x"
    )
    upload(client, k="4", sample="10000", max_k="200")
    assert seen == [QueryParameters(k=4)]


@pytest.mark.parametrize(
    ("data", "form", "message"),
    [
        (b'{"query": ', {}, "Invalid JSON at line 1"),
        (b'"boots"\n"ski wax"', {}, "If it is a keyword list"),
        (None, {"k": "1"}, "Invalid parameter k"),
    ],
)
def test_bad_input_comes_back_to_the_form(client, data, form, message):
    reply = upload(client, data, **form)
    assert reply.status_code == 400
    assert message in reply.text
    assert 'type="file"' in reply.text


def test_too_many_results_are_refused(make_app):
    assert "the limit is 100" in upload(make_app({"request_documents": 100}).test_client()).text


def test_an_unknown_token_or_another_uploads_has_expired(make_app):
    app = make_app()
    other = app.extensions["carrotpy.store"].put(json.dumps({"queries": 1, "beat": 0}).encode(), "a.json")
    assert [app.test_client().get(f"/queries/{token}").status_code for token in ("none", other)] == [410, 410]


@given(st.lists(st.floats(0, 200), min_size=1, max_size=5))
def test_an_axis_spans_its_values_with_a_few_distinct_ticks(values):
    axis = Axis.over(values)
    assert all(-1e-6 <= axis.place(value) <= 1 + 1e-6 for value in values)
    assert 2 <= len({f"{tick:.{axis.decimals}f}" for tick in axis.ticks}) == len(axis.ticks) <= 6


def test_every_message_is_in_polish():
    catalogues = [read_po(BytesIO(path.read_bytes())) for path in (TRANSLATIONS / "pl").glob("*.po")]
    found = [
        *extract_from_dir(paths.TEMPLATES / "queries", [("**.html", "jinja2")]),
        *extract_from_dir(
            TRANSLATIONS.parents[1] / "queries", keywords={"gettext": None, "translatable": None}
        ),
    ]
    messages = {message if isinstance(message, str) else message[0] for _, _, message, *_ in found}
    for name in FIELDS:
        field = QueryParameters.model_fields[name]
        messages |= {field.title, field.description}
    assert len(messages) > 70
    assert not {message for message in messages if not any(message in each for each in catalogues)}


@pytest.mark.parametrize(
    ("scripts", "locale", "heading"), [(True, "en", "76 queries"), (False, "pl", "76 zapytań")]
)
def test_from_upload_to_report_in_a_browser_under_a_prefix(make_app, scripts, locale, heading):
    with chromium() as browser, serving(make_app(prefix="/carrot")) as address:
        page = browser.new_page(
            java_script_enabled=scripts, locale=locale, viewport={"width": 390, "height": 800}
        )
        errors = []
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.goto(f"{address}/carrot/queries")
        page.set_input_files("#file", EXAMPLE)
        page.click("#find-needs")
        page.wait_for_selector("#query-clusters", timeout=PATIENCE * 1000)
        assert page.inner_text("h1").startswith(heading)
        assert not page.get_by_text("migraine symptoms").is_visible()
        page.click("summary:has-text('doctor')")
        assert page.get_by_text("migraine symptoms").is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert errors == []
