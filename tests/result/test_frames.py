import pickle
from datetime import date
from types import MappingProxyType

import numpy as np
import pandas as pd
import polars as pl
import pytest

import carrotpy
from carrotpy.errors import InputError
from carrotpy.files.reading import read
from tests.files.samples import as_json
from tests.result.trees import CARDS, TEXTS, members, tickets

COLUMNS = {
    "group": list(range(len(TEXTS) + 1)),
    "Abstract": [*TEXTS, None],
    "day": [None, *[date(2026, 1, 1)] * len(TEXTS)],
}
LIBRARIES = pytest.mark.parametrize("library", [pd, pl], ids=["pandas", "polars"])


def texts(documents, **keywords):
    return [document.texts for document in carrotpy.cluster(documents, **keywords).documents]


@LIBRARIES
def test_a_frame_or_a_column_is_grouped_by_its_rows(library):
    frame, expected = library.DataFrame(COLUMNS), members(carrotpy.cluster([*TEXTS, ""]))
    assert expected
    assert members(carrotpy.cluster(frame)) == members(carrotpy.cluster(frame["Abstract"])) == expected
    assert carrotpy.cluster(frame).documents[1].fields == {"group": 1, "day": date(2026, 1, 1)}


def test_lazy_frames_arrays_and_numbered_columns_go_in():
    expected = [("", text, "") for text in TEXTS]
    assert (
        texts(pl.LazyFrame({"text": TEXTS}))
        == texts(np.array(TEXTS))
        == texts(pd.DataFrame(TEXTS))
        == expected
    )
    assert list(carrotpy.cluster(pd.DataFrame(TEXTS)).to_frame()[0]) == TEXTS


@LIBRARIES
def test_a_frame_comes_out_whole_with_its_groups(library):
    frame = library.DataFrame(COLUMNS)
    result = pickle.loads(pickle.dumps(carrotpy.cluster(frame).rename(0, "First")))
    out = result.to_frame()
    assert out[list(COLUMNS)].equals(frame)
    assert list(out["group_id"]) == result.assignments
    assert (out["group_"][result.clusters[0].typical[0]], out["group_"][len(TEXTS)]) == ("First", "Other")
    assert list(frame.columns) == list(COLUMNS)


def test_the_index_of_a_frame_or_column_is_kept_and_later_changes_are_not_seen():
    frame = pd.DataFrame(COLUMNS, index=list("jihgfedcbb"))
    results = carrotpy.cluster(frame), carrotpy.cluster(frame["Abstract"])
    frame["Abstract"] = "changed"
    for result in results:
        out = result.to_frame()
        assert (list(out.index), list(out["Abstract"])[:-1]) == (list(frame.index), TEXTS)
        assert list(out["group_id"]) == result.assignments


@pytest.mark.parametrize("backend", ["pandas", "polars"])
def test_a_loaded_result_makes_a_frame_with_the_fields_own_names_and_types(backend):
    frame = pd.DataFrame(COLUMNS | {"seen": pd.to_datetime([None, *["2026-02-01"] * len(TEXTS)])})
    out = carrotpy.load(carrotpy.cluster(frame).to_bytes()).to_frame(backend)
    assert (out["Abstract"][1], out["group"][1], out["day"][1], out["seen"][1].month) == (
        TEXTS[1],
        1,
        date(2026, 1, 1),
        2,
    )


def test_a_row_names_its_subgroup_and_all_its_groups():
    row = tickets().move([3], CARDS).to_frame().iloc[3]
    assert row.to_dict() == {
        "snippet": TEXTS[3],
        "group_id": CARDS,
        "group": "card",
        "subgroup": "stolen",
        "groups": ["card"],
    }
    assert tickets().to_frame()["groups"][3] == ["card", "refund"]


@LIBRARIES
def test_frames_without_rows_or_groups_come_out(library):
    frame = library.DataFrame({"text": ["violin", "tax"]})
    assert list(carrotpy.cluster(frame).to_frame()["group"]) == ["Other", "Other"]
    assert len(carrotpy.cluster(frame.head(0)).to_frame()) == 0


@pytest.mark.parametrize("missing", [None, float("nan"), np.float32("nan"), pd.NA, pd.NaT], ids=repr)
def test_a_missing_value_is_a_blank_document(missing):
    assert texts([missing, "a"]) == texts([{"snippet": missing}, "a"]) == [("", "", ""), ("", "a", "")]
    assert texts([{"body": missing, "n": missing}, {"body": "some words"}])[0] == ("", "", "")


def test_half_an_emoji_is_a_replacement_character():
    result = carrotpy.cluster(["see https://t.co/abc\ud83d", *TEXTS], "\ud83d")
    assert result.clusters
    assert (result.documents[0].snippet, result.query) == ("see https://t.co/abc\ufffd", "\ufffd")


@pytest.mark.parametrize(
    "record",
    [
        {"title": "Heat pumps", "abstract": "How they work in a cold winter", "year": 2020},
        {"Tytuł": "Pompy ciepła", "Opis": "Jak działają zimą", "Link": "https://example.org/a"},
        {"id": 3, "fields": {"subject": "Heat pumps", "body": "How they work in a cold winter"}},
    ],
)
def test_mappings_are_read_as_a_file_is(record):
    (document,) = read(as_json([record]), "a.json").search().documents
    assert document.title and document.snippet
    assert carrotpy.cluster([MappingProxyType(record)]).documents == [document]


def test_records_may_have_their_text_under_different_names():
    records = [{"title": "A", "snippet": "one"}, {"title": "B", "abstract": "two"}, {"title": "C"}, "four"]
    assert texts(records) == [("A", "one", ""), ("B", "two", ""), ("C", "", ""), ("", "four", "")]


def test_fields_can_be_named_and_a_wrong_name_lists_the_right_ones():
    records = [{"title": "A", "snippet": "b", "meta": {"note": "c"}}]
    assert texts(records, title_field="", snippet_field="meta.note") == [("", "c", "")]
    with pytest.raises(InputError, match=r"'abstract'.*'title', 'snippet', 'meta.note'"):
        texts(records, snippet_field="abstract")
    with pytest.raises(InputError, match="only for mappings"):
        texts(TEXTS, snippet_field="abstract")
    with pytest.raises(InputError, match="same name"):
        texts(pd.DataFrame([["a", "b"]], columns=["text", "text"]))


def test_prose_that_is_not_grouped_is_named_unless_the_text_was_chosen(recwarn):
    records = [
        {
            "title": "A",
            "snippet": text,
            "url": "https://example.org",
            "reply": f"We are very sorry to hear of it: {text}",
        }
        for text in TEXTS
    ]
    texts(records, snippet_field="snippet")
    assert not recwarn
    with pytest.warns(UserWarning, match="'reply'") as caught:
        texts(records)
    assert [warning.filename for warning in caught] == [__file__]
