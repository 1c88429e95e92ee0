"""An upload and a query job, with its model, exactly as version 0.1.0 stored them in `released/`."""

import json
import os
import time
from pathlib import Path

import pytest

from tests.server import servers
from tests.server.test_api import store_of

FILES = sorted(Path(__file__).with_name("released").glob("*.v1"))
UPLOAD = "_tiAzfm6p43eoxAfnyOtz4PfZdU7qclm"
JOB = "0NaozYAT56sdU70e1L199xmt0Hhqey7f"


@pytest.fixture(params=["folder", "redis"])
def app(request, make_app, tmp_path):
    if request.param == "folder":
        (tmp_path / "uploads").mkdir()
        for file in FILES:
            (tmp_path / "uploads" / file.name).write_bytes(file.read_bytes())
            os.utime(tmp_path / "uploads" / file.name, (time.time() + 3600,) * 2)
        yield make_app()
        return
    client = pytest.importorskip("redis")
    with servers.redis(tmp_path) as redis, client.Redis.from_url(redis.url) as connection:
        for file in FILES:
            connection.set(f"carrotpy:v1:uploads:{file.stem.split('-')[1]}", file.read_bytes(), ex=3600)
        yield make_app(redis_url=redis.url)


def test_an_upload_opens_whole_until_its_own_time(app):
    documents = app.test_client().get(f"/api/search?upload={UPLOAD}").json["documents"]
    assert [(document["title"], document["year"]) for document in documents] == [
        ("solar panels on a roof", 2020),
        ("cheap solar panels", 2021),
        ("żółte pompy ciepła", 2022),
    ]
    assert store_of(app).get(UPLOAD)[1] == "żółw.csv"
    assert store_of(app).expires(UPLOAD) == pytest.approx(time.time() + 3600, abs=60)


def test_it_can_be_replaced(app):
    store_of(app).replace(UPLOAD, b"new")
    assert store_of(app).get(UPLOAD) == (b"new", "żółw.csv")


def test_a_query_job_opens_with_its_report_and_model(app):
    client, stored = app.test_client(), json.loads(store_of(app).get(JOB)[0])
    assert client.get(f"/queries/{JOB}").status_code == 200
    clusters = client.get(f"/queries/{JOB}/queries.json").json["clusters"]
    assert len(clusters) == 2
    assert sum(len(cluster["queries"]) for cluster in clusters) == stored["queries"]
    model = client.get(f"/queries/{JOB}/queries.npz").data
    assert model.startswith(b"PK")
    assert any(file.read_bytes().endswith(b"\n" + model) for file in FILES)
