"""Average-link merging, kept as a spanning tree so that any subset of its links gives a partition."""

from typing import NamedTuple

import numpy as np

from carrotpy.features.lists import Lists
from carrotpy.kernels import Bools, Floats, Ints, kernel, subkernel


class Tree(NamedTuple):
    """One link for each merge, strongest first."""

    ends: Ints
    """The most alike two items, one from each side."""
    strengths: Floats
    """The mean likeness between the sides."""
    smaller: Ints
    """The size of the smaller side."""


def average_link(likeness: Floats, sizes: Ints) -> Tree:
    """Merge items of the given sizes until one cluster is left."""
    return Tree(*merge(likeness, sizes))


@kernel
def merge(likeness: Floats, item_sizes: Ints) -> tuple[Ints, Floats, Ints]:
    """The fields of `Tree`."""
    count, means, sizes = len(likeness), likeness.copy(), item_sizes.copy()
    links = max(count - 1, 0)
    ends, strengths, smaller = np.empty((links, 2), np.int64), np.empty(links), np.empty(links, np.int64)
    following = np.empty(count, np.int64)  # a cluster is a chain from its first item
    partners, best = np.empty(count, np.int64), np.empty(count, np.float32)
    for item in range(count):
        means[item, item] = following[item] = partners[item] = -1
    for link in range(links):
        first = -1
        for item in range(count):
            if sizes[item] and partners[item] < 0:
                partner, highest = 0, means[item, 0]
                for other in range(count):
                    if means[item, other] > highest:
                        partner, highest = other, means[item, other]
                partners[item], best[item] = partner, highest
            if sizes[item] and (first < 0 or best[item] > best[first]):
                first = item
        second = partners[first]
        strengths[link], smaller[link] = best[first], min(sizes[first], sizes[second])

        closest, ours, last = -1.0, first, first
        while ours >= 0:
            theirs = second
            while theirs >= 0:
                if likeness[ours, theirs] > closest:
                    closest, ends[link, 0], ends[link, 1] = likeness[ours, theirs], ours, theirs
                theirs = following[theirs]
            ours, last = following[ours], ours
        following[last] = second

        share = sizes[first] / (sizes[first] + sizes[second])
        for item in range(count):
            means[first, item] = share * means[first, item] + (1 - share) * means[second, item]
            means[item, first], means[item, second] = means[first, item], -1
            # A mean is no higher than its terms, so other partners stand.
            if partners[item] == first or partners[item] == second:
                partners[item] = -1
        means[first, first] = means[first, second] = -1
        sizes[first], sizes[second] = sizes[first] + sizes[second], 0
    return ends, strengths, smaller


def single_link(is_linked: Bools) -> Lists:
    """The sets that a square matrix of links makes."""
    pairs = np.column_stack(is_linked.nonzero())
    numbers, count, _ = components(len(is_linked), pairs, np.ones(len(pairs), np.bool_))
    return Lists.by_key(numbers, count)


@kernel
def components(count: int, links: Ints, holds: Bools) -> tuple[Ints, int, Bools]:
    """Each item's component under the links that hold, numbered in order of first items; how many there are;
    and which links were needed."""
    parents, needed = np.empty(count, np.int64), np.zeros(len(links), np.bool_)
    for item in range(count):
        parents[item] = item
    for link in range(len(links)):
        if holds[link]:
            ours, theirs = _root(parents, links[link, 0]), _root(parents, links[link, 1])
            parents[max(ours, theirs)], needed[link] = min(ours, theirs), ours != theirs
    numbers, found = np.empty(count, np.int64), 0
    for item in range(count):
        root = _root(parents, item)
        numbers[item] = found if root == item else numbers[root]
        found += root == item
    return numbers, found, needed


@subkernel
def _root(parents: Ints, item: int) -> int:
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item
