"""Merge units into a tree that any threshold cuts into parts."""

from typing import NamedTuple, Self

import numpy as np

from carrotpy.grouping.linkage import Tree, components, merge
from carrotpy.kernels import Bools, Floats, Ints, kernel, subkernel

USUAL_THRESHOLD = 0.5
USUAL_CHANCE = 0.3
"""Units that are this likely to share a theme are best merged. The slider has it in its middle."""

LARGE_GROUP = 25
"""One with more documents than this has subgroups."""

_SMALL_PART = 0.01  # one with less of the input than this joins another more easily, to be its subgroup
_MIN_SMALL_PART = 5
_SETTLING_ROUNDS = 10
_SAME_PART = 2  # added to the chances within a part, which puts them above any others


class Hierarchy(NamedTuple):
    tree: Tree
    """Its strengths are on the scale of the merge threshold."""
    sizes: Ints
    """Each unit's number of documents."""

    @classmethod
    def of(cls, chances: Floats, sizes: Ints) -> Self:
        """Average link cannot undo an early mistake. So its parts at the usual threshold are settled, and the
        tree is built again around them.
        """
        return cls(Tree(*_settled_tree(chances, sizes)), sizes)

    def links(self, threshold: float) -> Bools:
        """Which links hold."""
        return _links(self.tree.strengths, self.tree.smaller, threshold)

    def cut(self, threshold: float) -> tuple[Ints, Ints]:
        """Each unit's part, and the number of documents in each part."""
        return _cut(*self.tree, self.sizes, threshold)

    def threshold_for(self, count: int) -> float:
        """The threshold, up to the usual one, that leaves `count` parts, as full and even as can be."""
        if np.count_nonzero(self.cut(USUAL_THRESHOLD)[1] > 1) <= count:
            return USUAL_THRESHOLD

        def merit(threshold: float) -> tuple[int, float, float]:
            sizes = np.sort(self.cut(threshold)[1])[-count:]
            sizes = sizes[sizes > 1]
            return len(sizes), round(float(np.sqrt(sizes).sum()), 6), -abs(threshold - USUAL_THRESHOLD)

        return max((step / 100 for step in range(int(100 * USUAL_THRESHOLD) + 1)), key=merit)

    def sides(self, link: int) -> list[Bools]:
        """The units on each side of a link, at the time that it was made."""
        parts, _, _ = components(len(self.sizes), self.tree.ends, np.arange(len(self.tree.ends)) < link)
        return [parts == side for side in parts[self.tree.ends[link]]]


@kernel
def _links(strengths: Floats, smaller: Ints, threshold: float) -> Bools:
    """The threshold is for groups: raising it does not strip off single documents."""
    holds = np.empty(len(strengths), np.bool_)
    for link in range(len(holds)):
        holds[link] = strengths[link] > (min(threshold, USUAL_THRESHOLD) if smaller[link] == 1 else threshold)
    return holds


@kernel
def _cut(ends: Ints, strengths: Floats, smaller: Ints, sizes: Ints, threshold: float) -> tuple[Ints, Ints]:
    parts, count, _ = components(len(sizes), ends, _links(strengths, smaller, threshold))
    totals = np.zeros(count, np.int64)
    for unit in range(len(sizes)):
        totals[parts[unit]] += sizes[unit]
    return parts, totals


@kernel
def _settled_tree(chances: Floats, sizes: Ints) -> tuple[Ints, Floats, Ints]:
    """The fields of `Tree`, with strengths on the scale of the merge threshold."""
    count, total = len(sizes), 0
    ends, strengths, smaller = merge(chances, sizes)
    holds = np.empty(len(strengths), np.bool_)
    for link in range(len(holds)):
        holds[link] = strengths[link] > USUAL_CHANCE
    parts, _, _ = components(count, ends, holds)
    _settle(chances, sizes, parts)

    raised = np.empty((count, count), np.float32)  # so that each part is whole before it joins another
    for unit in range(count):
        total += sizes[unit]
        for other in range(count):
            raised[unit, other] = chances[unit, other] + np.float32(_SAME_PART) * (
                parts[unit] == parts[other]
            )
    ends, strengths, smaller = merge(raised, sizes)
    for link in range(len(strengths)):
        ease = max(_SMALL_PART * total / max(smaller[link], _MIN_SMALL_PART), 1.0)
        strengths[link] = _as_threshold(strengths[link], ease)
    return ends, strengths, smaller


@subkernel
def _as_threshold(raised: float, ease: float) -> float:
    """A link within a settled part holds at the usual threshold, and another only if it is eased."""
    is_inner = raised > _SAME_PART - 0.5
    chance = min(max(raised - _SAME_PART * is_inner, 1e-6), 1 - 1e-6)
    odds = chance / (1 - chance) * (1 - USUAL_CHANCE) / USUAL_CHANCE  # 1 at the usual chance
    odds = max(odds, 1.01) if is_inner else min(odds, 1.0) * ease
    return odds / (1 + odds)


@subkernel
def _settle(chances: Floats, sizes: Ints, parts: Ints) -> None:
    """Move each unit to the part with which it has most pairs above the usual chance, until none gains."""
    count = len(sizes)
    gains = np.zeros((count + 1, count), np.float32)  # for each part, of each unit; some part is always empty
    for unit in range(count):
        for other in range(count):
            gains[parts[unit], other] += (chances[unit, other] - USUAL_CHANCE) * sizes[unit] * (other != unit)
    used = 1
    for part in parts:
        used = max(used, part + 2)
    for _ in range(_SETTLING_ROUNDS):
        has_moved = False
        for unit in range(count):
            home = best = parts[unit]
            for part in range(used):
                if gains[part, unit] > gains[best, unit] + 1e-4:
                    best = part
            if best != home:
                for other in range(count):
                    gain = (chances[unit, other] - USUAL_CHANCE) * sizes[unit] * (other != unit)
                    gains[home, other] -= gain
                    gains[best, other] += gain
                parts[unit], used, has_moved = best, min(max(used, best + 2), count + 1), True
        if not has_moved:
            break
