"""How well documents fit groups: those that are in them, and new ones."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from carrotpy.clusters import OTHER
from carrotpy.collection import Collection
from carrotpy.features.centroids import Evidence, centroids
from carrotpy.features.corpus import Corpus
from carrotpy.features.embeddings import Embeddings
from carrotpy.features.lists import Lists
from carrotpy.features.vectors import Vectoriser, document_vectors
from carrotpy.fields.records import Records
from carrotpy.grouping.space import Space, Units, build_space, centred
from carrotpy.grouping.threads import one_thread
from carrotpy.grouping.votes import count_votes, neighbours
from carrotpy.kernels import Bools, Floats, Ints
from carrotpy.parameters import Parameters

_OTHER_VOTE = 0.3  # what a known document in no group gives to Other, where one in a group gives 1
_MOVED_VOTE = 4  # a document that was moved by hand stands for so many
_WEAK = 0.1  # ties this strong, as a share of a known document's, halve the sureness of a vote
_MIN_SURENESS = 0.3
_SAMPLE = 500
_TOKENS_BESIDE = 20_000


def typicality(known: Collection, parameters: Parameters, rows: Ints) -> Floats:
    """For each of a group's rows, its mean similarity to the others."""
    corpus = known.corpus(parameters)
    evidence: list[Evidence] = [corpus.kept(document_vectors)[0]]
    if corpus.embeddings is not None:
        evidence.append(corpus.embeddings)
    members, own = Lists.of([rows]), np.zeros(len(rows), np.int64)
    return np.sum([centroids(kind, members).to(kind, rows, own)[:, 0] for kind in evidence], axis=0)


class Placer:
    """Puts each new document in the group that the known documents most like it vote for, or in none.

    How a word is read depends on the texts around it: "top up" is one word where others write "top-up". So
    new documents are analysed beside a sample of the known ones, and one alone is read as in a batch.
    """

    def __init__(self, known: Collection, parameters: Parameters, homes: Ints, is_moved: Bools) -> None:
        """For each known position: its main group or -1, and whether it was moved there by hand."""
        self._known, self._parameters = known, parameters.but(max_term_share=1)
        corpus = known.corpus(parameters)
        self._beside = np.flatnonzero(known.rows % (len(corpus.analysis.flags) // _TOKENS_BESIDE + 1) == 0)
        self._beside = self._beside[np.unique(known.rows[self._beside], return_index=True)[1]]
        self._ids, places = np.unique(np.append(homes, OTHER), return_inverse=True)  # Other is first
        groups, was_moved = np.zeros((2, corpus.size + 1), np.int64)  # with one more for blank documents
        order = np.argsort(is_moved, kind="stable")  # of copies, a moved one has the last word
        groups[known.rows[order]], was_moved[known.rows[order]] = places[order], is_moved[order]
        with one_thread():
            space = corpus.kept(build_space, 0.0)
            self._voters = space and _voters(corpus, space, groups[:-1], was_moved[:-1], len(self._ids))

    def __call__(self, new: Collection) -> Ints:
        if not self._voters:
            return np.full(len(new.documents), OTHER)
        known, (units, affinity, weak_ties, evidence_of) = self._known, self._voters
        documents = [*map(known.documents.__getitem__, self._beside.tolist()), *new.documents]
        embeddings = None
        if known.embeddings and new.embeddings:
            vectors = known.embeddings.vectors[self._beside], new.embeddings.vectors
            embeddings = Embeddings(np.concatenate(vectors))
        both = Collection(Records(documents), known.query, embeddings)
        corpus, new_rows = both.corpus(self._parameters), both.rows[len(self._beside) :]
        rows = np.unique(new_rows[new_rows >= 0])
        with one_thread():
            voters = neighbours(units, evidence_of(corpus), rows, np.full(corpus.size, -1), 0)
        votes, ties = count_votes(voters, rows, affinity), voters.strengths[rows]
        is_sure = votes.first_votes * ties / (ties + weak_ties) > _MIN_SURENESS
        found = np.full(corpus.size + 1, OTHER)
        found[rows[is_sure]] = self._ids[votes.first[is_sure]]
        return found[new_rows]


class _Voters(NamedTuple):
    """A voter is the documents of one unit that are in one group, and were moved there or were not."""

    units: Units
    affinity: Floats
    """What each gives to each group."""
    weak_ties: float
    evidence_of: Callable[[Corpus], list[Evidence]]
    """Any documents, weighed as the known ones were."""


def _voters(known: Corpus, space: Space, groups: Ints, was_moved: Ints, group_count: int) -> _Voters:
    """`groups` has each row's, where 0 is Other."""
    vectorise = Vectoriser(known.kept(document_vectors)[1], space.factors, known.weights)

    def evidence_of(corpus: Corpus) -> list[Evidence]:
        if known.embeddings is None or corpus.embeddings is None:
            return [vectorise(corpus)]
        return [vectorise(corpus), centred(corpus.embeddings, known.embeddings)]

    rows = np.flatnonzero((space.unit_of >= 0) | (groups > 0) | (was_moved > 0))
    kinds = np.column_stack((space.unit_of, groups, was_moved))[rows]
    voters, numbers = np.unique(kinds, axis=0, return_inverse=True)
    _, voter_groups, voter_moved = voters.T
    voter_of = np.full(known.size, -1)
    voter_of[rows] = numbers.ravel()
    evidence = evidence_of(known)
    units = Units.of_members(evidence, Lists.by_key(voter_of, len(voters)), space.units.walk)

    affinity = np.eye(group_count)[voter_groups]
    affinity[(voter_groups == 0) & (voter_moved == 0), 0] = _OTHER_VOTE
    sample = rows[:: len(rows) // _SAMPLE + 1]
    usual_ties = float(np.median(neighbours(units, evidence, sample, voter_of, 0).strengths[sample]))
    units = units._replace(sizes=np.where(voter_moved, _MOVED_VOTE * units.sizes, units.sizes))
    return _Voters(units, affinity, _WEAK * usual_ties, evidence_of)
