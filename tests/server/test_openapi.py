"""The service against its own description."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.specs.openapi.checks import negative_data_rejection, positive_data_acceptance

from carrotpy.parameters import Parameters
from carrotpy.web.health import warm_up
from carrotpy.web.service.attributes import ATTRIBUTES
from carrotpy.web.service.schemas import GroupedSearch
from tests.server.examples import DOCUMENTS
from tests.server.servers import ROOT


@pytest.fixture
def description(make_app, monkeypatch):
    monkeypatch.setattr(warm_up, "start", lambda: None)
    monkeypatch.setattr(warm_up, "status", "ok")
    return schemathesis.openapi.from_wsgi("/service/openapi.json", make_app())


def test_the_description_is_valid_openapi(description):
    description.validate()


@pytest.mark.parametrize(
    ("method", "path", "mode"),
    [
        ("GET", "/service/list", GenerationMode.POSITIVE),
        ("POST", "/service/cluster", GenerationMode.POSITIVE),
        ("POST", "/service/cluster", GenerationMode.NEGATIVE),
        ("GET", "/api/search", GenerationMode.POSITIVE),
        ("GET", "/api/search", GenerationMode.NEGATIVE),
        ("GET", "/api/sources", GenerationMode.POSITIVE),
        ("POST", "/api/uploads", GenerationMode.POSITIVE),
        ("GET", "/healthz", GenerationMode.POSITIVE),
    ],
)
def test_replies_follow_the_description(description, method, path, mode):
    @settings(max_examples=40, suppress_health_check=list(HealthCheck))
    @given(description[path][method].as_strategy(generation_mode=mode), st.booleans())
    def check(case, with_real_text):
        # Random text has no groups, and would leave most of a reply unchecked.
        if with_real_text and mode.is_positive and path == "/service/cluster":
            case.body["documents"] = DOCUMENTS
        if with_real_text and mode.is_positive and path == "/api/search":
            case.query = (case.query or {}) | {
                "q": "jaguar",
                "source": "samples",
                "upload": "",
                "results": 30,
                "use_model": False,
            }
        # A schema cannot say which regexps compile or which sources exist; query strings are read leniently.
        excluded = [positive_data_acceptance] + (
            [] if path == "/service/cluster" else [negative_data_rejection]
        )
        case.call_and_validate(excluded_checks=excluded)

    check()


@pytest.mark.parametrize("query", ["q=jaguar", "q=zamek&algorithm=stc"])
def test_a_search_has_the_described_keys_and_no_others(client, query):
    assert GroupedSearch.model_validate(client.get(f"/api/search?{query}").json).clusters


def test_every_parameter_is_described_with_its_range(client):
    described = client.get("/service/openapi.json").json
    queries = {query["name"]: query for query in described["paths"]["/api/search"]["get"]["parameters"]}
    assert set(Parameters.model_fields) <= set(queries)
    assert queries["merge_threshold"]["schema"] == {"type": "number", "minimum": 0, "maximum": 1}


def test_every_attribute_is_documented():
    text = (ROOT / "docs/service.md").read_text(encoding="utf-8")
    assert [path for path in ATTRIBUTES if f"`{path}`" not in text] == []
