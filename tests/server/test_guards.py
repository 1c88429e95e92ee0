"""Safe defaults, the settings that change them, and rates."""

import re
import tomllib

import pytest
from werkzeug.exceptions import TooManyRequests

from carrotpy.errors import InputError
from carrotpy.web.rates import Rate
from carrotpy.web.settings import Settings
from tests.server.servers import EXAMPLES, ROOT

LOCAL = ["localhost", "LOCALHOST:8080", "127.0.0.1:1", "[::1]:8080", "app.localhost"]
FOREIGN = [
    "evil.example",
    "localhost.evil.example",
    "127.0.0.1.evil.example",
    "evillocalhost",
    "[",
    "192.0.2.1",
]


def status_at(app, host, path="/api/sources"):
    return app.test_client().get(path, environ_overrides={"HTTP_HOST": host}).status_code


def test_on_loopback_only_local_and_listed_names_are_answered(make_app):
    app = make_app(allowed_hosts=["Demo.example.org"])
    assert {status_at(app, host) for host in [*LOCAL, "demo.example.org:443"]} == {200}
    paths = ["/", "/api/sources", "/healthz", "/static/none", "/none"]
    assert {status_at(app, host, path) for host in FOREIGN for path in paths} == {400}


@pytest.mark.parametrize(
    ("settings", "status"),
    [
        ({}, 400),
        ({"host": "0.0.0.0"}, 200),
        ({"host": "0.0.0.0", "allowed_hosts": ["demo.example.org"]}, 400),
        ({"allowed_hosts": ["*"]}, 200),
    ],
)
def test_other_names_are_answered_only_when_the_operator_opens_up(make_app, settings, status):
    assert status_at(make_app(**settings), "other.example.org") == status


def test_a_refused_host_learns_nothing(client):
    reply = client.get("/", headers={"Host": "evil.example", "X-Forwarded-Host": "localhost"})
    assert reply.text == "This server does not answer to that host name (server.allowed_hosts)."


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Sec-Fetch-Site": "same-origin", "Origin": "https://demo.example.org"}, 200),
        ({"Origin": "http://localhost"}, 200),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_another_site_cannot_post(client, headers, status):
    assert client.post("/service/cluster", data="{}", headers=headers).status_code == status


@pytest.mark.parametrize("path", ["/", "/service/list", "/api/search", "/none"])
@pytest.mark.parametrize("method", ["GET", "OPTIONS"])
def test_every_reply_has_strict_headers_and_no_cors(client, path, method):
    headers = client.open(path, method=method, headers={"Origin": "https://evil.example"}).headers
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert not re.search(r"unsafe|http|\*", headers["Content-Security-Policy"])
    assert headers["Referrer-Policy"] == "same-origin"
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert "private" in headers["Cache-Control"]
    assert not [name for name, _ in headers if name.startswith("Access-Control")]


def test_the_environment_cannot_switch_debugging_on(make_app, monkeypatch):
    monkeypatch.setenv("FLASK_DEBUG", "1")
    assert not make_app().debug


@pytest.mark.parametrize("start", ["/carrot", ""])
def test_links_have_the_prefix_whether_or_not_the_proxy_strips_it(make_app, start):
    client = make_app(prefix="/carrot/").test_client()
    assert client.get(f"{start}/service/openapi.json").json["servers"] == [{"url": "/carrot"}]
    links = re.findall(
        r'(?:href|src|action|hx-get|hx-post)="(/[^"]*)"', client.get(f"{start}/?q=jaguar").text
    )
    assert links
    assert [link for link in links if not link.startswith("/carrot/")] == []


@pytest.mark.parametrize(
    "settings",
    [
        {"debug": True},
        {"prefix": "carrot"},
        {"allowed_hosts": ["https://a.org"]},
        {"redis_url": "user:secret@x"},
    ],
)
def test_a_bad_setting_is_named_and_not_repeated(make_app, settings):
    with pytest.raises(InputError, match=next(iter(settings))) as error:
        make_app(**settings)
    assert "secret" not in str(error.value)


def test_every_setting_is_documented():
    text = (ROOT / "docs/deployment.md").read_text(encoding="utf-8")
    assert [name for name in Settings.model_fields if f"| `{name}` |" not in text] == []


def test_a_client_past_its_rate_is_refused_and_others_are_not(make_app):
    client = make_app(requests_per_minute=3).test_client()

    def get(address, **headers):
        return client.get("/service/list", environ_base={"REMOTE_ADDR": address}, headers=headers)

    assert [get("2001:db8::1").status_code for _ in range(4)] == [200, 200, 200, 429]
    reply = get("2001:db8::2", X_Forwarded_For="192.0.2.9")
    assert "server.requests_per_minute" in reply.json["message"]
    assert 0 < int(reply.headers["Retry-After"]) <= 60
    assert get("2001:db8:1::1").status_code == get("192.0.2.1").status_code == 200


def test_behind_a_proxy_the_client_is_the_one_that_the_proxy_names(make_app):
    client = make_app(requests_per_minute=1, proxies=1).test_client()
    chains = ["192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.1"]
    replies = [client.get("/service/list", headers={"X-Forwarded-For": chain}) for chain in chains]
    assert [reply.status_code for reply in replies] == [200, 200, 429]


def test_slider_moves_are_not_jobs(make_app):
    client = make_app(jobs_per_minute=2).test_client()
    assert {client.get(f"/api/search?q=jaguar&merge_threshold=0.{n}").status_code for n in range(9)} == {200}
    assert client.post("/service/cluster", data="{}").status_code == 200
    assert client.post("/service/cluster", data="{}").status_code == 429
    assert client.get("/?q=zamek").status_code == 429
    assert client.get("/api/search?q=jaguar").status_code == 200


def test_the_documented_rate_allows_a_slider_dragged_for_ever_but_not_twice_that(monkeypatch):
    documented = tomllib.loads((EXAMPLES / "carrotpy.toml").read_text())["server"]["requests_per_minute"]

    def drag(per_second):
        rate = Rate("requests_per_minute", documented)
        for frame in range(3 * 60 * per_second):
            monkeypatch.setattr("time.time", lambda now=frame / per_second: now)
            rate.spend("client")

    drag(60)
    with pytest.raises(TooManyRequests):
        drag(120)
