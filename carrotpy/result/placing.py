"""How well documents fit groups: those that are in them, and new ones."""

import numpy as np

from carrotpy.clusters import OTHER
from carrotpy.collection import Collection
from carrotpy.features.centroids import Evidence, centroids
from carrotpy.features.corpus import Corpus
from carrotpy.features.lists import Lists
from carrotpy.features.vectors import Vectoriser, document_vectors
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

    A document is placed alike whatever others come with it.
    """

    def __init__(self, known: Collection, parameters: Parameters, homes: Ints, is_moved: Bools) -> None:
        """For each known position: its main group or -1, and whether it was moved there by hand."""
        self._corpus = corpus = known.corpus(parameters)
        self._parameters = parameters.but(max_term_share=1)
        self._ids, groups = np.unique(np.append(homes, OTHER), return_inverse=True)  # Other is first
        kinds = np.zeros(corpus.size + 1, np.int64)  # with one more for blank documents
        kinds[known.rows] = 2 * groups[:-1] + is_moved
        with one_thread():
            space = corpus.kept(build_space, 0.0)
            self._units = space and self._voters(space, kinds[:-1])

    def __call__(self, new: Collection) -> Ints:
        if not self._units:
            return np.full(len(new.documents), OTHER)
        corpus = new.corpus(self._parameters)
        rows = np.arange(corpus.size)
        with one_thread():
            voters = neighbours(self._units, self._evidence(corpus), rows, np.full(len(rows), -1), 0)
        votes = count_votes(voters, rows, self._affinity)
        sureness = votes.first_votes * voters.strengths / (voters.strengths + self._weak)
        return np.append(self._ids[votes.first * (sureness > _MIN_SURENESS)], OTHER)[new.rows]

    def _voters(self, space: Space, kinds: Ints) -> Units:
        """A voter is the documents of one unit that are in one group, and were moved there or were not."""
        corpus, rows = self._corpus, np.flatnonzero((space.unit_of >= 0) | (kinds > 0))
        self._vectorise = Vectoriser(corpus.kept(document_vectors)[1], space.factors, corpus.weights)
        _, firsts, numbers = np.unique(
            space.unit_of[rows] * (kinds.max() + 1) + kinds[rows], return_index=True, return_inverse=True
        )
        voter_of = np.full(corpus.size, -1)
        voter_of[rows] = numbers
        evidence = self._evidence(corpus)
        units = Units.of_members(evidence, Lists.by_key(voter_of, len(firsts)), space.units.walk)
        group_of, was_moved = np.divmod(kinds[rows[firsts]], 2)
        self._affinity = np.eye(len(self._ids))[group_of]
        self._affinity[(group_of == 0) & (was_moved == 0), 0] = _OTHER_VOTE

        sample = rows[:: len(rows) // _SAMPLE + 1]
        self._weak = _WEAK * float(
            np.median(neighbours(units, evidence, sample, voter_of, 0).strengths[sample])
        )
        return units._replace(sizes=np.where(was_moved, _MOVED_VOTE * units.sizes, units.sizes))

    def _evidence(self, corpus: Corpus) -> list[Evidence]:
        known, own = self._corpus.embeddings, corpus.embeddings
        return [self._vectorise(corpus), *([] if known is None or own is None else [centred(own, known)])]
