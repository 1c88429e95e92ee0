"""Groups as the page shows them, and how the address names one.

A group's key is its label, after those of its ancestors, so an address reads well and outlives a regrouping.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from zlib import crc32

from carrotpy.clusters import Cluster, phrases_of
from carrotpy.result import Result
from carrotpy.web.pages.i18n import gettext

OTHER = "(other)"
SEPARATOR = " > "
SIDE_B = f"(b){SEPARATOR}"


@dataclass(slots=True, eq=False)
class Group:
    key: str
    labels: Sequence[str]
    documents: Sequence[int]
    children: list["Group"] = field(default_factory=list)
    cluster: Cluster | None = None
    """None for Other."""
    chosen: bool = False
    shared: int = 0
    """How many of its documents are on show, if not all results are."""
    totals: Sequence[float] = ()
    """Its sum of each field that is summed."""

    @property
    def label(self) -> str:
        return self.labels[0]

    @property
    def phrases(self) -> list[str]:
        return phrases_of(self.label)

    @property
    def id(self) -> str:
        """The same after a regrouping, so that its element stays in the page."""
        return f"g{crc32(self.key.encode(errors='replace')):x}"

    @property
    def weight(self) -> float:
        """What sizes its bar and its tile."""
        return max(self.totals[0], 0) if self.totals else len(self.documents)

    @property
    def is_other(self) -> bool:
        return self.cluster is None

    @property
    def is_open(self) -> bool:
        return self.chosen or any(child.is_open for child in self.children)


def groups_of(result: Result, prefix: str = "") -> list[Group]:
    """A result's groups, then Other."""
    groups = _groups(result.clusters, prefix, {prefix + OTHER})
    return [*groups, Group(prefix + OTHER, [gettext("Other")], result.other)] if result.other else groups


def walk(groups: Iterable[Group]) -> Iterator[Group]:
    """Every group, each before its subgroups."""
    for group in groups:
        yield group
        yield from walk(group.children)


def holders(positions: Sequence[int], groups: Iterable[Group]) -> dict[int, list[Group]]:
    """For each of some documents, the groups that hold it."""
    found: dict[int, list[Group]] = {position: [] for position in positions}
    wanted = set(positions)
    for group in groups:
        for position in wanted.intersection(group.documents):
            found[position].append(group)
    return found


def find(groups: Sequence[Group], key: str) -> Group | None:
    """The group with this key, or else one with its label, or else one with its label's first phrase."""
    every = list(walk(groups))
    if exact := next((group for group in every if group.key == key), None):
        return exact
    label = key.rpartition(SEPARATOR)[2].casefold()
    return _best_named(every, label, attrgetter("labels")) or _best_named(
        every, phrases_of(label)[0], attrgetter("phrases")
    )


def successor(groups: Sequence[Group], key: str, documents: Iterable[int]) -> Group | None:
    """The group that took a former one's documents, if any took a third of them.

    Of those that took over half, it is the namesake, or else the one that is most like the former group.
    """
    former = set(documents)
    taken = {group: len(former.intersection(group.documents)) for group in walk(groups) if not group.is_other}

    def claim(group: Group) -> tuple[bool, bool, float]:
        has_most = 2 * taken[group] > len(former)
        jaccard = taken[group] / (len(former) + len(group.documents) - taken[group])
        return has_most, has_most and group.key == key, jaccard

    return max((group for group in taken if 3 * taken[group] >= len(former) > 0), key=claim, default=None)


def _best_named(groups: Iterable[Group], name: str, names: Callable[[Group], Sequence[str]]) -> Group | None:
    """The group that has a name earliest among its own."""
    named = [
        (rank, group) for group in groups for rank, text in enumerate(names(group)) if text.casefold() == name
    ]
    return min(named, key=lambda pair: pair[0])[1] if named else None


def _groups(clusters: Sequence[Cluster], prefix: str, taken: set[str]) -> list[Group]:
    groups = []
    for cluster in clusters:
        labels = cluster.labels if cluster.label.strip() else [f"#{cluster.id}"]
        key = prefix + " ".join(labels[0].split())
        while key in taken:  # a user may give two groups one label
            key += "'"
        taken.add(key)
        children = _groups(cluster.clusters, key + SEPARATOR, taken) if cluster.clusters else []
        groups.append(Group(key, labels, cluster.documents, children, cluster))
    return groups
