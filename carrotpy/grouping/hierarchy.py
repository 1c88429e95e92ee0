"""Merge units of documents into a tree, cut it into groups, and part large groups into subgroups."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from carrotpy.features.lists import Lists, positions
from carrotpy.grouping.linkage import Tree, average_link, components
from carrotpy.grouping.walks import beyond_shared, context_likeness
from carrotpy.kernels import Bools, Floats, Ints

LARGE_GROUP = 25
_COVERED = 0.8  # the share of documents that the N groups asked for should hold
_SPREAD = 4  # a power that spreads the useful range of likeness over the whole slider
_SUBGROUP_THRESHOLDS = (0.2, 0.35, 0.5, 0.65)
_LARGEST_PART = 0.6  # each group takes the first threshold that leaves no part with more of it than this
_DEEPEST = 3
_NO_PART = 0.85  # a subgroup with more of its parent than this is the parent over again


def merge(similarity: Floats, sizes: Ints) -> Tree:
    """Merge units by average link on the likeness of their contexts."""
    tree = average_link(context_likeness(similarity, sizes), sizes)
    return Tree(tree.ends, np.minimum(tree.strengths, 1) ** _SPREAD, tree.smaller)


def _part_evenly(tree: Tree, sizes: Ints, blocks: Ints) -> tuple[Ints, Ints]:
    """Each unit's part, and the number of documents in each part."""
    thresholds, block_sizes = np.zeros(blocks[-1] + 1), np.bincount(blocks, sizes)[blocks]
    uneven = blocks
    for threshold in _SUBGROUP_THRESHOLDS:
        thresholds[uneven] = threshold
        parts, _, _ = components(len(sizes), tree.ends, tree.strengths > thresholds[blocks[tree.ends[:, 0]]])
        part_sizes = np.bincount(parts, sizes)
        uneven = blocks[part_sizes[parts] > _LARGEST_PART * block_sizes]
        if not len(uneven):
            break
    return parts, part_sizes


class Level(NamedTuple):
    members: Lists
    scores: Floats
    parents: Ints

    @classmethod
    def joined(cls, levels: Sequence[Self]) -> Self:
        if len(levels) == 1:
            return levels[0]
        members, scores, parents = zip(*levels, strict=True)
        return cls(Lists.joined(members), np.concatenate(scores), np.concatenate(parents))


class Hierarchy(NamedTuple):
    units: Ints
    """Each document's unit, or -1."""
    sizes: Ints
    """Each unit's number of documents."""
    similarity: Floats
    """The mean between the documents of each two units."""
    tree: Tree
    usual_threshold: float

    def links(self, threshold: float) -> Bools:
        """Which links hold. The threshold is for groups: raising it does not strip off single documents."""
        strengths = self.tree.strengths
        return (strengths > threshold) | ((self.tree.smaller == 1) & (strengths > self.usual_threshold))

    def parts(self, holds: Bools) -> tuple[Ints, Ints]:
        """Each unit's part, and the number of documents in each part."""
        parts, _, _ = components(len(self.sizes), self.tree.ends, holds)
        return parts, np.bincount(parts, self.sizes)

    def by_document(self, of_units: Ints) -> Ints:
        return np.concatenate((of_units, [-1]))[self.units]

    def threshold_for(self, count: int) -> float:
        """The highest threshold at which so many groups hold most of the documents that are in any."""
        low, high = 0, 100
        while low < high:
            middle = (low + high + 1) // 2
            sizes = np.sort(self.parts(self.links(middle / 100))[1])[::-1]
            enough = sizes[:count].sum() >= _COVERED * sizes[sizes > 1].sum()
            low, high = (middle, high) if enough else (low, middle - 1)
        return low / 100

    def subgroups(self, owners: Ints, top: Level, present: Bools) -> Iterator[Level]:
        """Level by level, the parts of large groups. `owners` is each unit's group, or -1.

        Units merge anew, on what sets them apart within their group. A level's groups share one matrix.
        """
        owner_sizes = top.members.lengths
        if not (owner_sizes > LARGE_GROUP).any():
            return
        per_document = top.scores / owner_sizes  # a subgroup scores its share of the group
        chosen = ((owners >= 0) & (owner_sizes[owners] > LARGE_GROUP)).nonzero()[0]
        blocks, owners = owners[chosen], owners.copy()
        for _ in range(_DEEPEST):
            order = np.argsort(blocks, kind="stable")
            chosen, blocks = chosen[order], blocks[order]
            tree = merge(beyond_shared(self.similarity, chosen, blocks), self.sizes[chosen])
            parts, sizes = _part_evenly(tree, self.sizes[chosen], blocks)
            parents = np.empty(len(sizes), np.int64)
            parents[parts] = owners[chosen]

            is_new = (sizes > 1) & (sizes <= _NO_PART * owner_sizes[parents])
            new = np.argsort(-sizes * is_new, kind="stable")[: np.count_nonzero(is_new)]
            places = np.full(len(self.sizes), -1)
            places[chosen] = positions(new, len(sizes))[parts]
            members = Lists.by_key(np.where(present, self.by_document(places), -1), len(new))
            yield Level(members, sizes[new] * per_document[parents[new]], parents[new])

            goes_on = (sizes[parts] > LARGE_GROUP) & (np.bincount(parts)[parts] < np.bincount(blocks)[blocks])
            if not goes_on.any():
                return
            owners = np.where(places >= 0, places + len(owner_sizes), owners)
            owner_sizes = np.concatenate((owner_sizes, members.lengths))
            per_document = np.concatenate((per_document, per_document[parents[new]]))
            chosen, blocks = chosen[goes_on], parts[goes_on]

    def links_among(self, documents: Ints, threshold: float) -> Ints:
        """The links that merged two groups of these documents, strongest first."""
        inside = 2 * np.bincount(self.units[documents] + 1, minlength=len(self.sizes) + 1)[1:] > self.sizes
        return (
            inside[self.tree.ends].all(axis=1) & (self.tree.smaller > 1) & self.links(threshold)
        ).nonzero()[0]

    def sides(self, link: int) -> list[Ints]:
        """The documents on each side of a link, at the time that it was made."""
        parts, _ = self.parts(np.arange(len(self.tree.ends)) < link)
        return [(self.by_document(parts) == side).nonzero()[0] for side in parts[self.tree.ends[link]]]
