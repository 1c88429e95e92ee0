"""A small, model-written result with overlap and subgroups, and what must hold of any result."""

from carrotpy.clusters import OTHER, Cluster, walk
from carrotpy.result import Result

TEXTS = [
    "Card declined at the shop",
    "Card declined abroad",
    "Card stolen on the train",
    "Card stolen, refund wanted",
    "Refund wanted for a double charge",
    "Refund wanted for a late fee",
    "Password reset link expired",
    "Password reset email missing",
    "Opening hours on Sunday",
]
CARDS, DECLINED, STOLEN, REFUNDS, PASSWORDS = range(5)


def tickets():
    parts = [Cluster(["declined"], [0, 1], 2), Cluster(["stolen"], [2, 3], 1)]
    groups = [
        Cluster(["card", "bank card"], [0, 1, 2, 3], 4, parts),
        Cluster(["refund"], [3, 4, 5], 3),
        Cluster(["password reset"], [6, 7], 2),
    ]
    return Result.of(TEXTS, groups)


def members(result):
    return {group.id: group.documents for group in walk(result.clusters)}


def group_of(result, word):
    return next(group for group in result.clusters if word in " ".join(group.labels).lower())


def check(result):
    groups = list(walk(result.clusters))
    assert len({group.id for group in groups}) == len(groups)
    for group in groups:
        assert group.documents == sorted(set(group.documents)) != []
        assert all(set(subgroup.documents) <= set(group.documents) for subgroup in group.clusters)
        assert set(group.typical) <= set(group.documents)
    top = {group.id: group.documents for group in result.clusters} | {OTHER: result.other}
    assert len(result.assignments) == len(result.documents)
    assert all(position in top[id] for position, id in enumerate(result.assignments))
