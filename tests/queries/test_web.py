import json
import threading
import time
from io import BytesIO

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po
from hypothesis import given
from hypothesis import strategies as st

from carrotpy import paths
from carrotpy.queries import study as study_module
from carrotpy.queries.model import Model
from carrotpy.queries.parameters import QueryParameters
from carrotpy.queries.reading import EXAMPLE
from carrotpy.web.pages.i18n import TRANSLATIONS
from carrotpy.web.queries import jobs
from carrotpy.web.queries.report import Axis
from carrotpy.web.queries.views import FIRST_FIELDS, MORE_FIELDS
from tests.page.harness import chromium, serving

PATIENCE = 300  # the first job in a checkout compiles the kernels


@pytest.fixture
def gate(monkeypatch, study):
    """Holds every job half way, until it is set."""
    opened = threading.Event()

    def held(queries, parameters, progress, threads):
        progress(0.5)
        opened.wait(PATIENCE)
        return study

    monkeypatch.setattr(study_module, "cluster_queries", held)
    monkeypatch.setattr(jobs, "BEAT_SECONDS", 0.02)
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
    others = [upload(client).location for _ in range(jobs.PLACES - 1)]
    assert "Waiting for its turn" in client.get(others[0], headers={"HX-Request": "true"}).text
    assert client.get(f"{first}/queries.json").status_code == 404
    assert upload(client).status_code == 503
    gate.set()
    assert all("query-clusters" in wait(client, address) for address in (first, *others))
    assert client.get(first, headers={"HX-Request": "true"}).headers["HX-Refresh"] == "true"
    assert "query-clusters" in wait(client, upload(client).location)


def test_a_job_whose_process_died_says_so(client, gate, monkeypatch):
    address = upload(client).location
    monkeypatch.setattr(jobs, "SILENT_SECONDS", -1)
    assert "The server was restarted" in client.get(address).text


def test_a_job_is_stopped_at_its_time_limit(client, monkeypatch):
    monkeypatch.setattr(jobs, "MAX_SECONDS", -1)
    assert "the limit on the web" in wait(client, upload(client).location)


def test_a_job_that_cannot_be_done_says_why(client):
    assert "100 clusters need more than 100 queries" in wait(client, upload(client, k="100").location)


def test_a_full_store_is_reported(make_app):
    client = make_app(upload_bytes=10_000).test_client()
    assert "no room" in wait(client, upload(client, k="2").location)


def test_the_form_sets_only_its_own_parameters(client, monkeypatch):
    seen = []
    monkeypatch.setattr(
        jobs.Jobs, "start", lambda self, store, queries, given, name: seen.append(given) or "x"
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
    assert "limits.request_documents" in upload(make_app({"request_documents": 100}).test_client()).text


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
    for name in FIRST_FIELDS + MORE_FIELDS:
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
        page.click(".query-form .primary")
        page.wait_for_selector("#query-clusters", timeout=PATIENCE * 1000)
        assert page.inner_text("h1").startswith(heading)
        assert not page.get_by_text("migraine symptoms").is_visible()
        page.click("summary:has-text('doctor')")
        assert page.get_by_text("migraine symptoms").is_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert errors == []
