"""A list of lists of integers, in two flat arrays."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from carrotpy.kernels import Ints, kernel
from carrotpy.text.words import Words


class Lists(NamedTuple):
    """List i is `items[offsets[i]:offsets[i + 1]]`."""

    offsets: Ints
    items: Ints

    @classmethod
    def of(cls, lists: Iterable[Sequence[int] | Ints]) -> Self:
        arrays = [np.zeros(0, np.int64), *(np.asarray(items, np.int64) for items in lists)]
        return cls(np.cumsum([len(items) for items in arrays]), np.concatenate(arrays))

    @classmethod
    def by_key(cls, keys: Ints, count: int) -> Self:
        """List k holds the places at which `keys` is k. Negative keys are left out."""
        return cls(*_transpose(np.arange(len(keys) + 1), keys, count))

    @classmethod
    def joined(cls, parts: Sequence["Lists"]) -> Self:
        lengths = np.concatenate([[0], *(part.lengths for part in parts)])
        return cls(lengths.cumsum(), np.concatenate([part.items for part in parts]))

    @property
    def size(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Ints:
        return self.offsets[1:] - self.offsets[:-1]

    @property
    def owners(self) -> Ints:
        """For each item, the list that it is in."""
        return np.repeat(np.arange(self.size), self.lengths)

    def at(self, place: int) -> Ints:
        return self.items[self.offsets[place] : self.offsets[place + 1]]

    def take(self, places: Ints) -> "Lists":
        return Lists(*_take(*self, places))

    def transposed(self, count: int) -> "Lists":
        """For each item below `count`, the lists that hold it, in order."""
        return Lists(*_transpose(*self, count))

    def unions(self, other: "Lists", count: int) -> "Lists":
        """For each list, the union of the lists of `other` that it names. Their items are below `count`."""
        return Lists(*_unions(*self, *other, count))

    def hashes(self) -> Ints:
        """Equal for equal lists."""
        return Words(self.items.astype(np.uint32), self.offsets[:-1], self.offsets[1:]).hashes()

    def tolist(self) -> list[list[int]]:
        items = self.items.tolist()
        return [items[start:end] for start, end in pairwise(self.offsets.tolist())]


def positions(order: Ints, count: int) -> Ints:
    """Where each number below `count` stands in `order`, or -1."""
    found = np.full(count, -1)
    found[order] = np.arange(len(order))
    return found


@kernel
def _take(offsets: Ints, items: Ints, places: Ints) -> tuple[Ints, Ints]:
    bounds = np.zeros(len(places) + 1, np.int64)
    for new in range(len(places)):
        bounds[new + 1] = bounds[new] + offsets[places[new] + 1] - offsets[places[new]]
    taken = np.empty(bounds[-1], np.int64)
    for new in range(len(places)):
        for at in range(bounds[new + 1] - bounds[new]):
            taken[bounds[new] + at] = items[offsets[places[new]] + at]
    return bounds, taken


@kernel
def _transpose(offsets: Ints, items: Ints, count: int) -> tuple[Ints, Ints]:
    bounds = np.zeros(count + 2, np.int64)  # shifted by one while it serves as the cursors
    for item in items:
        if item >= 0:
            bounds[item + 2] += 1
    for item in range(count):
        bounds[item + 2] += bounds[item + 1]
    holders = np.empty(bounds[-1], np.int64)
    for holder in range(len(offsets) - 1):
        for at in range(offsets[holder], offsets[holder + 1]):
            if items[at] >= 0:
                holders[bounds[items[at] + 1]] = holder
                bounds[items[at] + 1] += 1
    return bounds[:-1], holders


@kernel
def _unions(offsets: Ints, names: Ints, other_offsets: Ints, items: Ints, count: int) -> tuple[Ints, Ints]:
    most = 0
    for name in names:
        most += other_offsets[name + 1] - other_offsets[name]
    bounds, united = np.zeros(len(offsets), np.int64), np.empty(most, np.int64)
    last_in = np.zeros(count, np.int64)
    size = 0
    for union in range(1, len(offsets)):
        for name in names[offsets[union - 1] : offsets[union]]:
            for item in items[other_offsets[name] : other_offsets[name + 1]]:
                if last_in[item] != union:
                    last_in[item], united[size] = union, item
                    size += 1
        bounds[union] = size
    return bounds, united[:size]
