"""Merge units into a tree that any threshold cuts into parts."""

from typing import NamedTuple, Self

import numpy as np

from carrotpy.grouping.linkage import Tree, average_link, components
from carrotpy.kernels import Bools, Floats, Ints, kernel

USUAL_THRESHOLD = 0.5
USUAL_CHANCE = 0.3
"""Units that are this likely to share a theme are best merged. The slider has it in its middle."""

_SMALL_PART = 0.01  # one with less of the input than this joins another more easily, to be its subgroup
_MIN_SMALL_PART, _EASE = 5, 1.0
_SETTLING_ROUNDS = 10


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
        draft = average_link(chances, sizes)
        parts, _, _ = components(len(sizes), draft.ends, draft.strengths > USUAL_CHANCE)
        _settle(chances, sizes, parts)
        ends, strengths, smaller = average_link(chances + np.float32(2) * (parts[:, None] == parts), sizes)
        is_inner = strengths > 1.5
        found = (strengths - 2 * is_inner).clip(1e-6, 1 - 1e-6)
        odds = found / (1 - found) * (1 - USUAL_CHANCE) / USUAL_CHANCE
        ease = np.maximum(_SMALL_PART * sizes.sum() / np.maximum(smaller, _MIN_SMALL_PART), 1) ** _EASE
        odds = np.where(is_inner, np.maximum(odds, 1.01), np.minimum(odds, 1) * ease)
        scaled = odds / (1 + odds)
        return cls(Tree(ends, scaled, smaller), sizes)

    def links(self, threshold: float) -> Bools:
        """Which links hold. The threshold is for groups: raising it does not strip off single documents."""
        strengths = self.tree.strengths
        return (strengths > threshold) | ((self.tree.smaller == 1) & (strengths > USUAL_THRESHOLD))

    def parts(self, holds: Bools) -> tuple[Ints, Ints]:
        """Each unit's part, and the number of documents in each part."""
        parts, _, _ = components(len(self.sizes), self.tree.ends, holds)
        return parts, np.bincount(parts, self.sizes).astype(np.int64)

    def cut(self, threshold: float) -> tuple[Ints, Ints]:
        return self.parts(self.links(threshold))

    def threshold_for(self, count: int) -> float:
        """The threshold, up to the usual one, at which the largest `count` parts are fullest and evenest."""
        if np.count_nonzero(self.cut(USUAL_THRESHOLD)[1] > 1) <= count:
            return USUAL_THRESHOLD

        def merit(threshold: float) -> tuple[float, float]:
            sizes = np.sort(self.cut(threshold)[1])[-count:]
            return round(float(np.sqrt(sizes[sizes > 1]).sum()), 6), -abs(threshold - USUAL_THRESHOLD)

        return max((step / 100 for step in range(int(100 * USUAL_THRESHOLD) + 1)), key=merit)

    def sides(self, link: int) -> list[Bools]:
        """The units on each side of a link, at the time that it was made."""
        parts, _ = self.parts(np.arange(len(self.tree.ends)) < link)
        return [parts == side for side in parts[self.tree.ends[link]]]


@kernel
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
