import json
import math
import pickle
import random
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import carrotpy
from carrotpy.documents import Document
from carrotpy.errors import InputError, LimitError
from carrotpy.fields import values
from tests.result.trees import CARDS, PASSWORDS, TEXTS, check, tickets

FIELDS = {
    "when": datetime(2026, 3, 1, 12, 30, tzinfo=UTC),
    "day": date(2026, 3, 1),
    "at": time(8, 15),
    "took": timedelta(hours=3),
    "price": Decimal("12.50"),
    "id": 2**70,
    "tags": ["a", None, 1.5, True],
    "nested": {"$type": "date", 3: (1, 2)},
}


def zipped(main, name="result.json"):
    output = BytesIO()
    with ZipFile(output, "w", ZIP_DEFLATED) as archive:
        archive.writestr(name, main)
    return output.getvalue()


def contents():
    return json.loads(ZipFile(BytesIO(tickets().to_bytes())).read("result.json"))


def test_everything_comes_back_from_a_path_a_file_bytes_or_a_pickle(tmp_path):
    documents = [Document("", text, "", FIELDS) for text in TEXTS]
    vectors = np.random.default_rng(0).normal(size=(len(TEXTS), 4))
    result = carrotpy.cluster(documents, "bank", embeddings=vectors, algorithm="stc", banned_labels=["x"])
    result = result.rename(0, "Zażółć").move([8], 0)
    path, file = tmp_path / "themes.carrot", BytesIO()
    result.save(str(path))
    result.save(file)
    assert path.read_bytes() == file.getvalue()
    for copy in (
        *map(carrotpy.load, (path, BytesIO(file.getvalue()), file.getvalue())),
        pickle.loads(pickle.dumps(result)),
    ):
        assert (copy.as_dict(), copy.documents, copy.edits) == (result.as_dict(), documents, result.edits)
        assert (copy.query, copy.parameters) == ("bank", result.parameters)
        assert np.array_equal(copy.embeddings.vectors, result.embeddings.vectors)


@pytest.mark.parametrize("embeddings", [None, np.zeros((0, 3))])
def test_an_empty_result_is_saved(embeddings):
    assert carrotpy.load(carrotpy.cluster([], embeddings=embeddings).to_bytes()).documents == []


def test_a_file_of_version_1_opens():
    main = """{"format": "carrotpy-result", "version": 1, "query": "", "subject": [], "parameters": {},
    "merge_threshold": 0.5, "min_base_score": 1, "model": "", "embedding_columns": null,
    "field_names": ["", "text", ""],
    "clusters": [{"id": 7, "labels": ["Tea"], "documents": [0, 1], "score": 2, "clusters": []}],
    "assignments": [7, 7, -1], "max_lost_id": -1,
    "edits": [{"action": "rename", "ids": [7], "positions": [], "label": "Tea"}],
    "documents": [["", "green tea leaves", "", {"day": {"$type": "date", "value": "2026-01-31"}}],
                  ["", "green tea bags", "", {}], ["", "bicycle repair", "", {}]]}"""
    result = carrotpy.load(zipped(main))
    assert result.documents[0].fields == {"day": date(2026, 1, 31)}
    assert result.assign(["a cup of green tea", "tax return"]) == [7, -1]


plain = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.binary()
typed = st.dates() | st.datetimes() | st.times() | st.timedeltas() | st.decimals(allow_nan=False) | st.uuids()
keys = st.sampled_from(["$type", "value", "a", 1, "\ud83d"])


@given(
    st.recursive(
        plain | typed, lambda own: st.lists(own) | st.tuples(own) | st.dictionaries(keys, own), max_leaves=6
    )
)
def test_values_keep_their_types(value):
    found = values.loads(values.dumps(value))
    assert (found, type(found)) == (value, type(value))


def test_numpys_values_become_pythons_and_strange_ones_text():
    found = values.loads(values.dumps([np.int64(3), np.arange(2), Path("a"), np.float64("nan")]))
    assert found[:3] == [3, [0, 1], "a"]
    assert math.isnan(found[3])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a saved carrotpy result"),
        (pickle.dumps(print), "not a saved carrotpy result"),
        (zipped("{}", "other.json"), "not a saved carrotpy result"),
        (zipped("[1]"), "not a saved carrotpy result"),
        (zipped('{"format": "carrotpy-result", "version": 2}'), "newer carrotpy"),
        (zipped("[" * 100_000), "damaged"),
        (zipped('{"$type": "eval", "value": "1"}'), "damaged"),
    ],
    ids=range(7),
)
def test_a_foreign_file_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        carrotpy.load(data)


@pytest.mark.parametrize(
    "change",
    [
        lambda saved: saved["clusters"][0]["documents"].append(99),
        lambda saved: saved["clusters"][0]["clusters"][0]["documents"].append(8),
        lambda saved: saved["clusters"][1].update(id=CARDS),
        lambda saved: saved["assignments"].pop(),
        lambda saved: saved.update(assignments=[PASSWORDS] * len(TEXTS)),
        lambda saved: saved["documents"].append("text"),
        lambda saved: saved.pop("query"),
    ],
)
def test_contents_that_disagree_are_refused(change):
    saved = contents()
    change(saved)
    with pytest.raises(InputError, match="damaged"):
        carrotpy.load(zipped(json.dumps(saved)))


def test_a_cut_or_changed_file_loads_as_it_was_or_is_refused():
    result, chance = carrotpy.cluster(TEXTS, embeddings=np.eye(len(TEXTS))), random.Random(0)
    data, refused = result.to_bytes(), 0
    for at in range(len(data)):
        for damaged in (data[:at], data[:at] + bytes([data[at] ^ chance.randrange(1, 256)]) + data[at + 1 :]):
            try:
                loaded = carrotpy.load(damaged)
            except InputError:
                refused += 1
            else:
                assert loaded == result
                assert np.array_equal(loaded.embeddings.vectors, result.embeddings.vectors)
                check(loaded)
    assert refused > 1.8 * len(data)


@pytest.mark.parametrize("limit", ["documents", "unpacked_bytes", "document_characters"])
def test_loading_respects_limits(limit):
    with pytest.raises(LimitError, match=rf"limits\.{limit}\)"):
        carrotpy.load(tickets().to_bytes(), limits=carrotpy.Limits(**{limit: 5}))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"none\.carrot"):
        carrotpy.load(tmp_path / "none.carrot")


def test_a_failed_save_keeps_the_old_file(tmp_path):
    resource = pytest.importorskip("resource")
    path, result = tmp_path / "themes.carrot", tickets()
    path.write_bytes(b"old")
    check(result)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match=r"themes\.carrot"):
            result.save(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
