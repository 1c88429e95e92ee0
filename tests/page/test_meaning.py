"""The switch that adds a sentence model."""

import threading
from importlib.util import find_spec

import numpy as np
import pytest
from playwright.sync_api import expect

from carrotpy.features.embeddings import Embeddings
from tests.page.browsing import JAGUAR, MERGE, expect_address, expect_groups, settle, slide
from tests.page.harness import make_app, serving
from tests.page.reading import expected, exported, sample

VECTORS = np.random.default_rng(0).normal(size=(len(sample("jaguar")), 8)).astype(np.float32)


def test_a_server_without_a_model_offers_none_and_takes_none_from_a_request(client):
    assert "set-meaning" not in client.get(JAGUAR).text
    reply = client.get(f"{JAGUAR}&use_model=on&model=auto")
    assert (reply.status_code, "no sentence model" in reply.text) == (400, True)


def test_the_switch_shows_progress_and_no_slider_embeds_again(visit, tmp_path, wiki, monkeypatch):
    calls, may_finish = [], threading.Event()

    def embed(documents, model, progress, **_):
        calls.append(model)
        progress(30, len(documents))
        may_finish.wait(30)
        return Embeddings(VECTORS, model)

    monkeypatch.setattr("carrotpy.web.store.embed", embed)
    with serving(make_app(tmp_path, wiki.url, model="the operator's")) as server:
        page = visit(JAGUAR, server=server)
        switch = page.get_by_role("switch", name="Group by meaning")
        switch.check()
        expect(page.locator("#status")).to_contain_text(f"30 of {len(VECTORS)}")
        switch.uncheck()
        settle(page)
        expect(page.locator("#status")).to_be_empty()
        switch.check()
        may_finish.set()
        expect_address(page, use_model="on")
        slide(page, MERGE, 0.7)
        expect_groups(page, embeddings=VECTORS, merge_threshold=0.7)
    assert calls == ["the operator's"]


@pytest.mark.skipif(not find_spec("sentence_transformers"), reason="needs the models extra")
def test_with_the_real_model_the_page_has_the_librarys_groups(tmp_path, wiki):
    client = make_app(tmp_path, wiki.url, model="auto").test_client()
    while (reply := exported(client, f"{JAGUAR}&use_model=on")).status_code == 202:
        assert "<progress" in reply.text
    assert reply.json["clusters"] == expected("jaguar", model="auto").as_dict()["clusters"]
