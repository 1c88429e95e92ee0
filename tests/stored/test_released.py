"""An index, a fixture and two query models that version 0.1.0 made from model-written text, in `released/`.

`answers.json` has the cluster and the decision value that it gave each of `queries.jsonl`.
"""

import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from carrotpy.queries.model import Model
from carrotpy.queries.reading import read_pages
from carrotpy.sources.index import store
from carrotpy.sources.index.update import update_index
from tests.sources.standin import source

RELEASED = Path(__file__).with_name("released")


@pytest.fixture
def index(tmp_path):
    return Path(shutil.copy(RELEASED / "index.db", tmp_path))


def titles(index, query):
    return [document.title for document in source(type="index", path=index).search(query).documents]


def sql(index, statement):
    with closing(sqlite3.connect(index)) as database:
        return database.execute(statement).fetchall()


def test_an_index_brings_itself_up_to_date(index):
    before = sql(index, "SELECT title, text, url FROM documents")
    assert titles(index, "mBank") == ["Bilety"]  # which its own keys could not find
    assert titles(index, "kolej") == ["Kolej", "Bilety"]
    assert titles(index, "mouse owl") == []
    assert titles(index, "hunting owl") == ["Owls"]
    assert sql(index, "PRAGMA user_version") == [(store.FORMAT_VERSION,)]
    assert sql(index, "SELECT title, text, url FROM documents") == before
    assert [path.name for path in index.parent.iterdir()] == ["index.db"]


def test_many_searches_may_find_it_out_of_date_at_once(index):
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(titles, [index] * 12, ["wieża"] * 12)) == [["Zamek w Malborku"]] * 12
    assert titles(index, "mBank") == ["Bilety"]


def test_a_read_only_index_is_searched_as_it_stands(index):
    content = bytearray(index.read_bytes())
    content[18] = 3  # a write version that makes SQLite open the file read-only, even for root
    index.write_bytes(content)
    assert titles(index, "wieża") == ["Zamek w Malborku"]
    assert titles(index, "hunting owl") == ["Owls"]
    assert index.read_bytes() == content


def test_so_is_one_that_another_process_is_writing(index):
    with closing(sqlite3.connect(index, isolation_level=None)) as writer:
        writer.execute("PRAGMA journal_mode = WAL")
        writer.execute("BEGIN IMMEDIATE")
        assert titles(index, "wieża") == ["Zamek w Malborku"]


def test_an_index_takes_more_files(index, tmp_path):
    (tmp_path / "bats.md").write_text("# Bats\n\nBats hunt moths.\n")
    assert update_index(index, [tmp_path / "bats.md"]).total == 5
    assert sorted(titles(index, "hunt")) == ["Bats", "Owls"]


def test_a_fixture_opens_whole():
    stored = json.loads((RELEASED / "fixture.json").read_text("utf-8"))
    search = source(type="fixtures", path=RELEASED / "fixture.json").search("zamek")
    assert [document.texts for document in search.documents] == [
        (result["title"], result["snippet"], result["url"]) for result in stored["results"]
    ]
    assert list(map(list, search.topics)) == [result["topics"] for result in stored["results"]]
    assert (search.subtopics, search.model_written) == (stored["subtopics"], True)


@pytest.mark.parametrize("name", ["plain", "stemmed"])
def test_a_query_model_classifies_as_it_did(name):
    answers = json.loads((RELEASED / "answers.json").read_text("utf-8"))[name]
    queries = read_pages([((RELEASED / "queries.jsonl").read_bytes(), "queries.jsonl")])
    opened = Model.from_bytes((RELEASED / f"{name}.npz").read_bytes(), name)
    for model in (opened, Model.from_bytes(opened.to_bytes(), "saved again")):
        labels, margins = model.classify(queries)
        assert labels.tolist() == [answers[query.text][0] for query in queries]
        assert margins == pytest.approx([answers[query.text][1] for query in queries], abs=1e-5)
