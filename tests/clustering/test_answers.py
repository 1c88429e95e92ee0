"""Short answers and tickets, as people write them. The inputs are model-written."""

import pytest

import carrotpy
from tests.clustering.inputs import ENGLISH, POLISH


def labelled(documents, **keywords):
    return {group.label: group.documents for group in carrotpy.cluster(documents, **keywords).clusters}


@pytest.mark.parametrize("answer", ["No comment", "Don't know", "Too expensive", "Good", "n/a", "Brak uwag"])
def test_a_repeated_answer_is_its_own_label(answer):
    assert labelled([answer] * 3 + (POLISH if answer == "Brak uwag" else ENGLISH)) == {answer: [0, 1, 2]}


def test_a_repeated_answer_can_be_banned():
    assert "Too expensive" not in labelled(["Too expensive"] * 3 + ENGLISH, banned_labels=["too *"])


def test_praise_joins_no_themes():
    answers = ["Better pay", "Pay us more", "Better coffee", "Weak coffee", "Better parking", "Free parking"]
    assert sorted(labelled(answers).values()) == [[0, 1], [2, 3], [4, 5]]


def test_greetings_and_mail_prefixes_make_no_group():
    tickets = [
        ("RE: Monday", "Hello IT, the printer is jammed"),
        ("FW: toner", "Dear Anna, our printer is out"),
        ("RE: expired", "Hello IT, my password is old"),
        ("FW: again", "Dear Anna, reset my password"),
    ]
    documents = [{"title": title, "snippet": text} for title, text in tickets]
    assert labelled(documents) == {"printer": [0, 1], "password": [2, 3]}


@pytest.mark.parametrize("count", [2, 3])
def test_unrelated_themes_still_make_as_many_groups_as_are_asked_for(count):
    texts = [f"{theme} {n}" for theme in ("Violins", "Volcanoes", "Marathons", "Taxes") for n in (1, 2, 3)]
    assert len(labelled(texts, groups=count)) == count
