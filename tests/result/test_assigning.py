import pickle

import numpy as np
import pytest

import carrotpy
from carrotpy.clusters import OTHER
from carrotpy.errors import InputError, LimitError
from tests.result.trees import CARDS, PASSWORDS, REFUNDS, TEXTS, tickets

NEW = [
    "My card was declined again",
    "I need a password reset",
    "Volcanoes of Iceland",
    "",
    "A refund is wanted",
]


def test_new_documents_go_to_their_groups_or_to_other():
    assert tickets().assign(NEW) == [CARDS, PASSWORDS, OTHER, OTHER, REFUNDS]
    assert tickets().assign([]) == []
    assert carrotpy.cluster([]).assign(NEW) == [OTHER] * len(NEW)


def test_known_documents_stay_where_they_are(jaguar):
    edited = jaguar.move([0, 1], jaguar.clusters[-1].id).move([2], OTHER)
    assert edited.assign(jaguar.documents) == edited.assignments


def test_edits_are_respected():
    assert tickets().merge([PASSWORDS, CARDS]).assign(NEW[:2]) == [PASSWORDS, PASSWORDS]
    assert tickets().move([0, 1], REFUNDS).assign(NEW[:1]) == [REFUNDS]
    assert tickets().move([0, 1], OTHER).assign(NEW[:1]) == [OTHER]


def test_applied_groups_keep_their_ids_and_names_even_when_empty():
    applied = tickets().rename(CARDS, "Cards").apply(NEW[:3])
    assert [(group.id, group.label, group.documents) for group in applied.clusters] == [
        (CARDS, "Cards", [0]),
        (REFUNDS, "refund", []),
        (PASSWORDS, "password reset", [1]),
    ]
    assert (applied.other, carrotpy.load(applied.to_bytes())) == ([2], applied)


def test_new_records_are_read_by_the_same_fields():
    records = [
        {"a": text, "b": f"A longer remark that says nothing at all, number {n}"}
        for n, text in enumerate(TEXTS)
    ]
    result = carrotpy.load(carrotpy.cluster(records, snippet_field="a", title_field="").to_bytes())
    assert [document.texts for document in result.apply(records[:2]).documents] == [
        ("", text, "") for text in TEXTS[:2]
    ]


def test_embeddings_must_be_given_for_both_or_neither():
    result = carrotpy.cluster(TEXTS, embeddings=np.eye(len(TEXTS)))
    assert len(result.assign(NEW, embeddings=np.ones((len(NEW), len(TEXTS))))) == len(NEW)
    with pytest.raises(InputError, match="Give those of the new documents"):
        result.assign(NEW)
    with pytest.raises(InputError, match="need 9 columns"):
        result.assign(NEW, embeddings=np.ones((len(NEW), 3)))
    with pytest.raises(InputError, match="made without embeddings"):
        tickets().assign(NEW, embeddings=np.ones((len(NEW), 3)))


def test_limits_hold_for_new_documents():
    with pytest.raises(LimitError, match=r"limits\.documents"):
        tickets().assign(NEW, limits=carrotpy.Limits(documents=2))


def test_a_document_that_comes_alone_is_read_as_the_known_ones_were():
    known = ["Windows 10 freezes", "Windows 10 is slow", "Windows 11 taskbar", "Windows 11 drivers", *TEXTS]
    result = carrotpy.cluster(known, query="windows")
    ten, _, eleven = result.assignments[:3]
    assert OTHER != ten != eleven
    assert [result.assign([f"Installing Windows {number}"]) for number in (10, 11)] == [[ten], [eleven]]


def test_of_two_copies_the_one_that_was_moved_decides():
    result = carrotpy.cluster([*TEXTS, TEXTS[0]])
    assert result.move(0, OTHER).assign(TEXTS[:1]) == [OTHER]


def test_applied_groups_share_no_labels_with_the_old_ones():
    result = tickets()
    result.apply(NEW).clusters[0].labels[0] = result.as_dict()["clusters"][0]["labels"][0] = "Changed"
    assert result == tickets()


def test_records_that_lack_the_text_are_not_sorted_by_another_field():
    result = carrotpy.cluster([{"message": text, "channel": "password"} for text in TEXTS])
    with pytest.raises(InputError, match="made from the field 'message'"):
        result.assign([{"channel": "password"}])
    assert result.assign([{"body": TEXTS[0]}]) == result.assignments[:1]
    assert result.assign([{"channel": TEXTS[0]}], snippet_field="channel") == result.assignments[:1]


def test_a_result_that_has_assigned_still_pickles():
    result = tickets().move([0], OTHER)
    placed = result.assign(NEW)
    assert pickle.loads(pickle.dumps(result)).assign(NEW) == placed
