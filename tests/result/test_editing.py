import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import carrotpy
from carrotpy.clusters import OTHER, Cluster, paths, walk
from carrotpy.errors import InputError
from tests.result.trees import CARDS, DECLINED, PASSWORDS, REFUNDS, STOLEN, TEXTS, check, members, tickets


def test_ids_count_from_the_top_level_down(jaguar):
    assert [group.id for group in jaguar.clusters] == list(range(len(jaguar.clusters)))
    check(jaguar)


def test_a_document_in_two_groups_is_assigned_to_the_one_that_it_resembles_more():
    texts = ["red apple pie", "red apple tart", "red apple pie ferry", "ferry port harbour", "port harbour"]
    groups = [Cluster(["port"], [2, 3, 4], 9), Cluster(["apple"], [0, 1, 2], 1)]
    assert carrotpy.Result.of([*texts, "violin"], groups).assignments == [1, 1, 1, 0, 0, OTHER]


def test_the_most_typical_document_comes_first_and_copies_are_listed_once():
    texts = ["solar roof", "panel cost", "solar panel roof cost", "solar panel roof cost", "violin", "tax"]
    typical = carrotpy.Result.of(texts, [Cluster(["solar"], [0, 1, 2, 3], 1)]).clusters[0].typical
    assert (typical[0], sorted(typical)) == (2, [0, 1, 2])


def test_an_edit_leaves_the_old_result_alone():
    before = tickets()
    after = before.rename(STOLEN, "  theft \n").merge([REFUNDS, PASSWORDS]).move([0, 8], REFUNDS)
    assert before == tickets() != after
    assert after.group(STOLEN).labels == ["theft"]
    assert [edit.action for edit in after.edits] == ["rename", "merge", "move"]


def test_a_merge_keeps_the_first_id_and_label_and_ranks_the_groups_again():
    result = tickets().merge(np.array([PASSWORDS, CARDS]))
    assert [group.id for group in result.clusters] == [PASSWORDS, REFUNDS]
    assert result.clusters[0].labels == ["password reset", "card"]
    assert members(result) == {
        PASSWORDS: [0, 1, 2, 3, 6, 7],
        DECLINED: [0, 1],
        STOLEN: [2, 3],
        REFUNDS: [3, 4, 5],
    }
    assert result.assignments[:3] == [PASSWORDS] * 3


@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        ([DECLINED, STOLEN], {CARDS: [0, 1, 2, 3], DECLINED: [0, 1, 2, 3], REFUNDS: [3, 4, 5]}),
        ([CARDS, STOLEN], {CARDS: [0, 1, 2, 3], DECLINED: [0, 1], REFUNDS: [3, 4, 5]}),
        ([REFUNDS, STOLEN], {CARDS: [0, 1], DECLINED: [0, 1], REFUNDS: [2, 3, 4, 5]}),
        ([STOLEN, REFUNDS], {CARDS: [0, 1, 2, 3, 4, 5], DECLINED: [0, 1], STOLEN: [2, 3, 4, 5]}),
        ([REFUNDS, STOLEN, DECLINED], {REFUNDS: [0, 1, 2, 3, 4, 5]}),
    ],
)
def test_subgroups_merge_with_any_group(ids, expected):
    assert members(tickets().merge(ids)) == expected | {PASSWORDS: [6, 7]}


def test_a_moved_document_joins_the_ancestors_and_leaves_all_else():
    result = tickets().move([3, 8], DECLINED)
    assert members(result) == {
        CARDS: [0, 1, 2, 3, 8],
        DECLINED: [0, 1, 3, 8],
        STOLEN: [2],
        REFUNDS: [4, 5],
        PASSWORDS: [6, 7],
    }
    assert (result.other, result.assignments[8]) == ([], CARDS)
    assert members(tickets().move(3, CARDS))[STOLEN] == [2, 3]


def test_an_emptied_group_goes_and_its_id_is_not_used_again():
    result = tickets().move([6, 7], OTHER)
    assert (PASSWORDS in members(result), result.other) == (False, [6, 7, 8])
    new = result.new_group([8], "hours").clusters[-1]
    assert (new.id, new.labels, new.documents) == (PASSWORDS + 1, ["hours"], [8])


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("rename", (99, "x"), "No group has the id 99"),
        ("rename", (OTHER, "x"), "Other is not a group"),
        ("rename", ("card", "x"), "whole number, not str"),
        ("rename", (CARDS, " "), "not blank"),
        ("merge", ([CARDS, CARDS],), "at least two"),
        ("merge", ([STOLEN, CARDS],), "name 0 first"),
        ("move", ([9], CARDS), "no document at position 9"),
        ("move", ([-1], CARDS), "no document at position -1"),
        ("move", ([True, False], CARDS), "whole number, not bool"),
        ("new_group", ([], "x"), "at least one document"),
    ],
)
def test_a_bad_edit_is_refused(method, arguments, message):
    with pytest.raises(InputError, match=message):
        getattr(tickets(), method)(*arguments)


@given(st.data())
def test_any_edits_leave_a_sound_result_that_saves_whole(data):
    result = tickets()
    for _ in range(5):
        ids = st.sampled_from([*members(result), OTHER])
        positions = data.draw(st.sets(st.integers(0, len(TEXTS) - 1), min_size=1, max_size=4))
        first, second = data.draw(ids), data.draw(ids)
        below = {(above.id, path[-1].id) for path in paths(result.clusters) for above in path}
        if data.draw(st.booleans()) and OTHER not in (first, second) and (second, first) not in below:
            merged = result.merge([first, second])
            assert merged.other == result.other
            assert set(members(merged)[first]) == {*members(result)[first], *members(result)[second]}
            result = merged
        elif data.draw(st.booleans()):
            result = result.move(positions, first)
            assert positions <= set(members(result).get(first, result.other))
        else:
            result = result.new_group(positions, "new")
        check(result)
    loaded = carrotpy.load(result.to_bytes())
    assert (loaded, loaded.assignments, loaded.edits) == (result, result.assignments, result.edits)


def test_a_callers_function_names_the_groups_from_their_phrases_and_typical_documents(jaguar):
    asked = []

    def namer(phrases, documents):
        asked.append((phrases, documents))
        return None if len(asked) == 2 else phrases[0].upper()

    named = carrotpy.cluster(jaguar.documents, "jaguar", namer=namer)
    ours, theirs = list(walk(jaguar.clusters)), list(walk(named.clusters))
    assert members(named) == members(jaguar)
    assert (theirs[0].labels[:2], theirs[1].labels) == (
        [ours[0].label.upper(), ours[0].label],
        ours[1].labels,
    )
    assert len(asked[0][0]) > len(ours[0].labels)
    assert asked[0][1] == [jaguar.documents[position] for position in ours[0].typical]
