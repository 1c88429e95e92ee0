"""One tree of groups, ready to draw. A comparison has two."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from carrotpy.web.pages.columns import Column
from carrotpy.web.pages.groups import Group
from carrotpy.web.pages.treemap import MOST_TILES, Tile, tiles


class Side(NamedTuple):
    groups: list[Group]
    unique: frozenset[str] = frozenset()
    """The labels that the other side lacks."""

    @classmethod
    def of(cls, groups: list[Group], summed: Sequence[Column], rivals: list[Group] | None = None) -> "Side":
        """With fields to sum, groups get their totals and stand in the order of the first."""
        known = {group.label.casefold() for group in (groups if rivals is None else rivals)}
        unique = frozenset(group.label for group in groups if group.label.casefold() not in known)
        return cls(_by_total(groups, summed) if summed else groups, unique)

    @property
    def size(self) -> int:
        """The number of groups, without Other."""
        return sum(not group.is_other for group in self.groups)

    @property
    def ungrouped(self) -> int:
        return sum(len(group.documents) for group in self.groups if group.is_other)

    @property
    def heaviest(self) -> float:
        return max((group.weight for group in self.groups), default=0) or 1

    @property
    def fits_treemap(self) -> bool:
        return len(self.groups) <= MOST_TILES and all(group.weight for group in self.groups)

    def tiles(self, wide: bool) -> Iterator[Tile]:
        return tiles(self.groups, wide=wide)


def totals(summed: Sequence[Column], documents: Sequence[int]) -> list[float]:
    positions = np.asarray(documents, np.int64)
    return [float(column.numbers[positions].sum()) for column in summed]


def _by_total(groups: list[Group], summed: Sequence[Column]) -> list[Group]:
    for group in groups:
        group.totals = totals(summed, group.documents)
        group.children = _by_total(group.children, summed)
    return sorted(groups, key=lambda group: (group.is_other, -group.totals[0]))
