"""Splits as people read them: keywords, the hierarchy, likeness to labellings, and families."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property
from scipy.sparse import csr_array

from carrotpy.documents import Document
from carrotpy.kernels import Ints
from carrotpy.parameters import Parameters
from carrotpy.pipeline import Pipeline
from carrotpy.queries.flat import kmeans
from carrotpy.queries.grid import Grid, Split
from carrotpy.queries.log import Query, clickthrough, clickthrough_basis
from carrotpy.queries.measures import keywords, nmi
from carrotpy.queries.parameters import QueryParameters
from carrotpy.queries.results import Cell, Family, Group, Labelling, Node
from carrotpy.queries.topics import results_text
from carrotpy.text.flags import ADDRESS, SYMBOL
from carrotpy.text.tokens import tokenise


@dataclass(frozen=True)
class Describer:
    queries: Sequence[Query]
    counts: csr_array
    words: Sequence[str]
    classes: Mapping[str, Sequence[str]]
    """The names of each labelling's classes."""
    parameters: QueryParameters

    def groups(self, split: Split) -> list[Group]:
        known = np.flatnonzero(split.labels >= 0)
        counts, labels, basis = self.counts[known], split.labels[known], clickthrough_basis(self.queries)
        names = self.classes.get(split.name) or [str(label + 1) for label in range(labels.max() + 1)]
        groups = []
        for label, name in enumerate(names):
            members = np.flatnonzero(labels == label)
            groups.append(
                Group(
                    name=name,
                    keywords=self._keywords(counts, members),
                    size=len(members),
                    share=len(members) / len(labels),
                    clickthrough=clickthrough([self.queries[place] for place in known[members]], basis),
                )
            )
        return groups

    def phrases(self, split: Split) -> list[str]:
        """A name for each of a split's groups, from the phrases of its queries and their pages."""
        documents = [Document(query.text, results_text(query)) for query in self.queries]
        groups = [np.flatnonzero(split.labels == label).tolist() for label in range(split.labels.max() + 1)]
        parameters = Parameters(algorithm="topics", language=self.parameters.language, max_labels=1)
        return [labels[0] for labels in Pipeline(documents).label(groups, parameters)]

    def hierarchy(self, split: Split, clusters: Sequence[Group]) -> list[Node]:
        """The merges above the cut, the larger side of each first."""
        if split.merges is None:
            return []
        top = split.labels[split.merges[len(split.merges) + 1 - len(clusters) :]]
        trees = {
            label: (
                [label],
                [Node(depth=0, share=cluster.share, keywords=cluster.keywords, cluster=cluster.name)],
            )
            for label, cluster in enumerate(clusters)
        }
        for first, second in top.tolist():
            sides = sorted((trees.pop(first), trees[second]), key=lambda side: -side[1][0].share)
            labels, below = sides[0][0] + sides[1][0], sides[0][1] + sides[1][1]
            for node in below:
                node.depth += 1
            words = self._keywords(self.counts, np.flatnonzero(np.isin(split.labels, labels)))
            share = sum(clusters[label].share for label in labels)
            trees[second] = labels, [Node(depth=0, share=share, keywords=words, cluster=None), *below]
        ((_, nodes),) = trees.values()
        return nodes

    def cells(self, grid: Grid) -> list[Cell]:
        return [Cell(algorithm=split.algorithm, **_score(split, grid)) for split in grid.clusterings]

    def labellings(self, grid: Grid) -> list[Labelling]:
        return [Labelling(classes=self.groups(split), **_score(split, grid)) for split in grid.labellings]

    def families(self, splits: Sequence[Split]) -> list[Family]:
        """Meta-clustering (section 5): k-means on splits, each described by its NMI with all the others."""
        splits = sorted(splits, key=lambda split: (not split.algorithm, -split.normalized_accuracy))
        likeness = np.eye(len(splits))
        for i, j in combinations(range(len(splits)), 2):
            likeness[i, j] = likeness[j, i] = nmi(splits[i].labels, splits[j].labels)
        families: dict[int, list[Split]] = {}
        labels = kmeans(likeness @ likeness.T, self.parameters.families, self.parameters.seed)
        for label, split in zip(labels.tolist(), splits, strict=True):
            families.setdefault(label, []).append(split)
        return [
            Family(
                members=[split.name for split in members],
                mean_normalized_accuracy=float(np.mean([split.normalized_accuracy for split in members])),
                clusters=self.groups(members[0]),
            )
            for members in families.values()
        ]

    def _keywords(self, counts: csr_array, members: Ints) -> list[str]:
        ranked = np.array(keywords(counts, members, len(self.words)), int)
        return [self.words[word] for word in ranked[self._is_word[ranked]][: self.parameters.keywords]]

    @cached_property
    def _is_word(self) -> NDArray[np.bool_]:
        """Numbers and addresses help to tell pages apart, but tell a reader nothing."""
        tokens = tokenise(self.words)
        columns = np.repeat(np.arange(len(self.words)), np.diff(tokens.spans.fields))
        return np.isin(np.arange(len(self.words)), columns[tokens.flags & (SYMBOL | ADDRESS) == 0])


def _score(split: Split, grid: Grid) -> dict[str, Any]:
    measures = ("name", "weighting", "accuracy", "normalized_accuracy", "isim_cos")
    likeness = {other.name: nmi(split.labels, other.labels) for other in grid.labellings}
    return {name: getattr(split, name) for name in measures} | {"nmi": likeness}
