"""Labelled groups, and the evidence that a user is shown for them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

OTHER = -1
"""The id of the documents in no group."""


class BaseCluster(NamedTuple):
    """A phrase, and the documents of one group that have it."""

    phrase: str
    score: float
    documents: list[int]


class Merge(NamedTuple):
    """Two parts of a group, each named by a phrase, and how alike they were when they joined."""

    left: str
    right: str
    similarity: float


class Explanation(NamedTuple):
    """Why a group exists. Every phrase that a merge names is among the base clusters."""

    base_clusters: list[BaseCluster]
    merges: list[Merge]


class Piece(NamedTuple):
    """A stretch of a document's text, marked if it is one of a group's phrases."""

    text: str
    marked: bool


class Evidence(Protocol):
    """Answers questions about the groups of one result, from its documents and parameters."""

    def typical(self, group: "Cluster") -> list[int]: ...

    def explain(self, group: "Cluster") -> Explanation: ...

    def mark(self, group: "Cluster", position: int) -> tuple[list[Piece], list[Piece]]: ...


@dataclass(slots=True)
class Cluster:
    """A labelled group of documents."""

    labels: list[str]
    """Best first."""
    documents: list[int]
    """Positions in the input, from 0, in rank order."""
    score: float
    clusters: list["Cluster"] = field(default_factory=list)
    """Subgroups, best first."""
    id: int = OTHER
    """Unique within a result, subgroups included. Edits keep it."""
    evidence: Evidence | None = field(default=None, repr=False, compare=False)
    """Set by the result that holds the group."""

    @property
    def label(self) -> str:
        return self.labels[0] if self.labels else ""

    @property
    def typical(self) -> list[int]:
        """The positions of its few most typical documents, the most typical first."""
        return self.evidence.typical(self) if self.evidence else []

    def as_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "labels": list(self.labels),
            "documents": list(self.documents),
            "typical": self.typical,
            "score": self.score,
            "clusters": [subgroup.as_dict() for subgroup in self.clusters],
        }


def phrases_of(label: str) -> list[str]:
    """Commas join a label's phrases, best first. A document's opening words, cut short, are one phrase."""
    return [label] if label.endswith("…") else label.split(", ")


def walk(groups: Iterable[Cluster]) -> Iterator[Cluster]:
    """Every group, each before its subgroups."""
    for group in groups:
        yield group
        yield from walk(group.clusters)


def paths(groups: Iterable[Cluster], above: tuple[Cluster, ...] = ()) -> Iterator[tuple[Cluster, ...]]:
    """For every group, in the order of `walk`: its ancestors from the top down, and then itself."""
    for group in groups:
        yield (*above, group)
        yield from paths(group.clusters, (*above, group))
