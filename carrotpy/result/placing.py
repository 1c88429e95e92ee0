"""How well documents fit groups: those that are in them, and new ones."""

import numpy as np

from carrotpy.collection import Collection
from carrotpy.features.centroids import Evidence, centroids
from carrotpy.features.corpus import Corpus
from carrotpy.features.lists import Lists
from carrotpy.features.vectors import document_vectors, new_vectors
from carrotpy.grouping.space import Space, Units, build_space, centred
from carrotpy.grouping.threads import one_thread
from carrotpy.grouping.votes import count_votes, neighbours
from carrotpy.kernels import Bools, Floats, Ints
from carrotpy.parameters import Parameters

_OTHER_VOTE = (
    0.3  # what a known document in no group gives to Other, beside what one in a group gives to that
)
_MOVED_VOTE = 4  # a document that was moved by hand stands for so many


def typicality(known: Collection, parameters: Parameters, rows: Ints) -> Floats:
    """For each of a group's rows, its mean similarity to the others."""
    corpus = known.corpus(parameters)
    evidence: list[Evidence] = [corpus.kept(document_vectors)[0]]
    if corpus.embeddings is not None:
        evidence.append(corpus.embeddings)
    members, own = Lists.of([rows]), np.zeros(len(rows), np.int64)
    return np.sum([centroids(kind, members).to(kind, rows, own)[:, 0] for kind in evidence], axis=0)


def place(known: Collection, parameters: Parameters, homes: Ints, is_moved: Bools, new: Collection) -> Ints:
    """For each new document, the group that the known documents most like it vote for, or -1.

    `homes` has each known position's group, or -1. A document is placed alike whatever others come with it.
    """
    corpus, nowhere = known.corpus(parameters), np.full(len(new.documents), -1)
    ids, groups = np.unique(np.append(homes, -1), return_inverse=True)  # Other is first
    with one_thread():
        space = corpus.kept(build_space, 0.0)
        if space is None or len(ids) == 1:
            return nowhere
        # A voter is the documents of one unit that are in one group, and were moved there or were not.
        kinds = np.zeros(corpus.size + 1, np.int64)  # with one more for blank documents
        kinds[known.rows] = 2 * groups[:-1] + is_moved
        voters, of_rows = np.unique(
            np.column_stack((space.unit_of, kinds[:-1]))[space.placed], axis=0, return_inverse=True
        )
        keys = np.full(corpus.size, -1)
        keys[space.placed] = of_rows.ravel()
        units = Units.of_members(space.evidence, Lists.by_key(keys, len(voters)), space.units.walk)
        group_of, was_moved = np.divmod(voters[:, 1], 2)
        units = units._replace(sizes=np.where(was_moved, _MOVED_VOTE * units.sizes, units.sizes))
        affinity = np.eye(len(ids))[group_of]
        affinity[(group_of == 0) & (was_moved == 0), 0] = _OTHER_VOTE

        evidence = _evidence(corpus, space, new.corpus(parameters.but(max_term_share=1)))
        rows = np.arange(len(evidence[0].offsets) - 1)  # type: ignore[union-attr]
        votes = count_votes(neighbours(units, evidence, rows, np.full(len(rows), -1), 0), rows, affinity)
    return np.append(ids[votes.first.clip(0)], -1)[new.rows]


def _evidence(known: Corpus, space: Space, new: Corpus) -> list[Evidence]:
    """That of new documents, weighed as the known ones' was."""
    vocabulary = known.kept(document_vectors)[1]
    words = new_vectors(new.analysis, new.urls, vocabulary, known.weights).reweighted(space.factors)
    if known.embeddings is None or new.embeddings is None:
        return [words]
    return [words, centred(new.embeddings, known.embeddings)]
