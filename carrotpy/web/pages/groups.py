"""Groups as the page shows them, and how the address names one.

A group's key is its label, after those of its ancestors, so an address reads well and outlives a regrouping.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import urlsplit
from zlib import crc32

from carrotpy.clusters import Cluster, Explanation, Piece
from carrotpy.documents import Document
from carrotpy.parameters import Parameters
from carrotpy.pipeline import Pipeline
from carrotpy.result import Result
from carrotpy.web.pages.i18n import gettext
from carrotpy.web.store import store

OTHER = "(other)"
SEPARATOR = " > "
MOST_SITES = 300


class Origin(NamedTuple):
    """What made some groups, and so can explain them."""

    pipeline: Pipeline
    parameters: Parameters
    positions: Sequence[int]
    """Where each of the pipeline's documents stands among the page's results."""


@dataclass(slots=True, eq=False)
class Group:
    key: str
    labels: Sequence[str]
    documents: Sequence[int]
    children: list["Group"] = field(default_factory=list)
    made: tuple[Origin, Cluster] | None = None
    """None for Other and for a site."""
    chosen: bool = False
    shared: int = 0
    """How many of its documents are in the chosen groups."""

    @property
    def label(self) -> str:
        return self.labels[0]

    @property
    def id(self) -> str:
        """The same after a regrouping, so that htmx can give the focus back."""
        return f"g{crc32(self.key.encode(errors='replace')):x}"

    @property
    def is_other(self) -> bool:
        return self.key.endswith(OTHER)

    @property
    def is_open(self) -> bool:
        return self.chosen or any(child.is_open for child in self.children)

    def explain(self) -> Explanation | None:
        if self.made is None:
            return None
        origin, cluster = self.made
        return origin.pipeline.explain(cluster, origin.parameters)

    def mark(self, position: int) -> tuple[list[Piece], list[Piece]] | None:
        if self.made is None:
            return None
        origin, cluster = self.made
        return origin.pipeline.mark(cluster, origin.positions.index(position), origin.parameters)


def by_topic(origin: Origin, clustering: Result, prefix: str = "", regroup: bool = False) -> list[Group]:
    """A clustering's groups, then Other. With `regroup`, Other's documents are grouped on their own."""
    groups = _groups(origin, clustering.clusters, prefix)
    if clustering.other:
        other = Group(prefix + OTHER, [gettext("Other")], clustering.other)
        if regroup:
            other.children = _regrouped(origin, other)
        groups.append(other)
    return groups


def by_site(documents: Sequence[Document]) -> list[Group]:
    """The sites with several results, largest first, then Other."""
    sites = defaultdict(list)
    for position, document in enumerate(documents):
        sites[site_of(document.url)].append(position)
    ranked = sorted(sites.items(), key=lambda item: -len(item[1]))
    groups = [Group(site, [site], own) for site, own in ranked if site and len(own) > 1][:MOST_SITES]
    rest = set(range(len(documents))).difference(*(group.documents for group in groups))
    return [*groups, Group(OTHER, [gettext("Other")], sorted(rest))] if rest else groups


def site_of(url: str) -> str:
    """The host of a web address. Anything else, `javascript:` included, has none and is never a link."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return (parts.hostname or "").removeprefix("www.") if parts.scheme in ("http", "https") else ""


def walk(groups: Iterable[Group]) -> Iterator[Group]:
    """Every group, each before its subgroups."""
    for group in groups:
        yield group
        yield from walk(group.children)


def find(groups: Sequence[Group], key: str) -> Group | None:
    """The group with this key, or else one with its label."""
    every = list(walk(groups))
    if exact := next((group for group in every if group.key == key), None):
        return exact
    label = key.rpartition(SEPARATOR)[2].casefold()
    named = [
        (rank, group) for group in every for rank, text in enumerate(group.labels) if text.casefold() == label
    ]
    return min(named, key=lambda pair: pair[0])[1] if named else None


def heir(groups: Sequence[Group], key: str, documents: Iterable[int]) -> Group | None:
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


def _groups(origin: Origin, clusters: Sequence[Cluster], prefix: str) -> list[Group]:
    groups: dict[str, Group] = {}
    whole = isinstance(origin.positions, range)
    for cluster in clusters:
        key = prefix + " ".join(cluster.labels[0].split())
        while key in groups:  # stc may give two groups one label
            key += "'"
        documents = cluster.documents if whole else [origin.positions[at] for at in cluster.documents]
        children = _groups(origin, cluster.clusters, key + SEPARATOR) if cluster.clusters else []
        groups[key] = Group(key, cluster.labels, documents, children, (origin, cluster))
    return list(groups.values())


def _regrouped(origin: Origin, other: Group) -> list[Group]:
    """The sliders' values left these documents out, so here they are chosen afresh."""
    documents = [origin.pipeline.documents[at] for at in other.documents]
    pipeline = Pipeline(documents, origin.pipeline.query, limits=store().limits)
    parameters = origin.parameters.but(merge_threshold=None, min_base_score=None, groups=None)
    clusters = pipeline.cluster(parameters).clusters
    return _groups(Origin(pipeline, parameters, other.documents), clusters, other.key + SEPARATOR)
