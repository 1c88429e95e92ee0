"""What there is to say about a group. It is worked out when asked for, from the documents and parameters."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from propcache.api import cached_property

from carrotpy.clusters import OTHER, BaseCluster, Cluster, Explanation, Merge, Piece, phrases_of
from carrotpy.collection import Collection
from carrotpy.features.corpus import Corpus
from carrotpy.grouping.groups import Grouping, Join
from carrotpy.kernels import Ints
from carrotpy.labelling.labels import labeller
from carrotpy.parameters import Parameters
from carrotpy.result.editing import checked_positions
from carrotpy.result.placing import typicality

_TYPICAL_DOCUMENTS = 5
_MAX_BASE_CLUSTERS = 12
_LABEL_CANDIDATES = 60  # phrases that are spelt, to see which of them the labels hold


class Sliders(NamedTuple):
    """The values used: the caller's, or else those chosen from the input."""

    merge_threshold: float
    min_base_score: float


class Explainer:
    """The evidence for any group of one collection's documents, whether it was found, edited or loaded."""

    def __init__(
        self,
        collection: Collection,
        parameters: Parameters,
        sliders: Sliders,
        grouping: Grouping | None = None,
    ) -> None:
        """`grouping` is what the parameters give, if that is at hand."""
        self.collection = collection
        self.parameters = parameters
        self.sliders = sliders
        self._grouping = grouping
        self._marked: dict[tuple[Any, ...], Ints] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Explainer, (self.collection, self.parameters, self.sliders)

    def typical(self, group: Cluster) -> list[int]:
        """Of documents with the same text, only the first is listed."""
        positions = np.array(group.documents, np.int64)
        originals = np.append(self._corpus.originals, -1)
        rows, firsts = np.unique(originals[self.collection.rows[positions]], return_index=True)
        rows, firsts = rows[rows >= 0], firsts[rows >= 0]
        order = np.argsort(-typicality(self.collection, self.parameters, rows), kind="stable")
        return positions[firsts[order[:_TYPICAL_DOCUMENTS]]].tolist()

    def main_groups(self, groups: Sequence[Cluster]) -> Ints:
        """For each document, the id of the group that it is most typical of, among those that hold it."""
        size = len(self.collection.documents)
        members = [np.array(group.documents, np.int64) for group in groups]
        memberships = np.bincount(np.concatenate([np.zeros(0, np.int64), *members]), minlength=size)
        main, best = np.full(size, OTHER), np.full(size, -np.inf)
        for group, positions in zip(groups, members, strict=True):
            fit = np.zeros(len(positions))
            if (memberships[positions] > 1).any():
                rows = self.collection.rows_of(positions)
                by_row = np.append(typicality(self.collection, self.parameters, rows), 0)
                fit = by_row[rows.searchsorted(self.collection.rows[positions])]
            better = fit > best[positions]
            main[positions[better]], best[positions[better]] = group.id, fit[better]
        return main

    def explain(self, group: Cluster) -> Explanation:
        corpus = self._corpus
        spell = labeller(corpus, self.parameters).speller.quote
        bases, joins = self._bases(group), self._joins(group)
        named = np.array([phrase for join in joins for phrase in (join.left, join.right)], np.int64)
        if self._found[0].bases is None:  # where phrases make no group, its labels are part of the account
            named = np.union1d(named, self._label_phrases(group))
        bases = np.union1d(bases, named)
        bases = bases[np.argsort(-corpus.phrases.scores[bases], kind="stable")]
        holders, members = (
            self.collection.positions(corpus.phrases.documents.take(bases)),
            set(group.documents),
        )
        return Explanation(
            [
                BaseCluster(spell(base), score, [position for position in own if position in members])
                for base, score, own in zip(
                    bases.tolist(), corpus.phrases.scores[bases].tolist(), holders, strict=True
                )
            ],
            [Merge(spell(left), spell(right), similarity) for left, right, similarity in joins],
        )

    def mark(self, group: Cluster, position: int) -> tuple[list[Piece], list[Piece]]:
        (position,) = checked_positions([position], len(self.collection.documents))
        corpus, row = self._corpus, int(self.collection.rows[position])
        if row < 0:
            return [], []
        key = (*group.labels, *group.documents)
        marked = self._marked.get(key)
        if marked is None:
            phrases = np.union1d(self._bases(group), self._label_phrases(group))
            marked = self._marked[key] = _tokens(corpus, phrases)
        return _pieces(corpus, marked, 2 * row), _pieces(corpus, marked, 2 * row + 1)

    @property
    def _corpus(self) -> Corpus:
        return self.collection.corpus(self.parameters)

    @cached_property
    def _found(self) -> tuple[Grouping, dict[tuple[int, ...], int]]:
        """The algorithm's own groups, and their places by their documents. Edited groups are not there."""
        grouping = self._grouping or self.collection.grouping(self.parameters)
        places = enumerate(self.collection.positions(grouping.members))
        return grouping, {tuple(positions): place for place, positions in reversed(list(places))}

    def _bases(self, group: Cluster) -> Ints:
        """The phrases that made a group; or else those that lie mostly in it and cover most of it."""
        grouping, places = self._found
        place = places.get(tuple(group.documents))
        if grouping.bases is not None and place is not None:
            return grouping.bases.at(place)
        rows = self.collection.rows_of(group.documents)
        return self._corpus.typical_phrases(rows, self.sliders.min_base_score)[:_MAX_BASE_CLUSTERS]

    def _joins(self, group: Cluster) -> list[Join]:
        grouping, places = self._found
        place = places.get(tuple(group.documents))
        return grouping.joins(place) if grouping.joins and place is not None else []

    def _label_phrases(self, group: Cluster) -> Ints:
        """The group's phrases that stand in its labels, whoever wrote those."""
        corpus = self._corpus
        own = corpus.document_phrases.take(self.collection.rows_of(group.documents))
        phrases, inside = np.unique(own.items, return_counts=True)
        phrases, inside = phrases[inside > 1], inside[inside > 1]
        fit = inside**2 / corpus.phrases.documents.lengths[phrases]
        candidates = phrases[np.argsort(-fit, kind="stable")[:_LABEL_CANDIDATES]].tolist()
        labels = {part.casefold() for label in group.labels for part in (label, *phrases_of(label))}
        spelt = labeller(corpus, self.parameters).speller.labels(candidates)
        return np.array(
            [phrase for phrase, text in spelt.items() if text and text.casefold() in labels], np.int64
        )


def _tokens(corpus: Corpus, phrases: Ints) -> Ints:
    """The tokens of all occurrences of some phrases, in order."""
    occurrences = corpus.phrases.occurrences.take(phrases)
    lengths = np.repeat(corpus.phrases.lengths[phrases], occurrences.lengths)
    steps = np.arange(lengths.max(initial=0))
    return np.unique((occurrences.items[:, None] + steps)[steps < lengths[:, None]])


def _pieces(corpus: Corpus, marked: Ints, field: int) -> list[Piece]:
    """A title or a snippet, cut at the edges of the marked tokens. Neighbours are marked as one."""
    texts, fields, starts, ends = corpus.analysis.spans
    text, at = texts[field], 0
    first, last = marked.searchsorted(fields[field : field + 2])
    own = marked[first:last]
    found: list[Piece] = []
    for start, stop in zip(starts[own].tolist(), ends[own].tolist(), strict=True):
        if found and text[at:start] in (" ", "-"):
            found[-1] = Piece(found[-1].text + text[at:stop], True)
        else:
            found += Piece(text[at:start], False), Piece(text[start:stop], True)
        at = stop
    return [piece for piece in (*found, Piece(text[at:], False)) if piece.text]
