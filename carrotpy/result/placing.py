"""How well documents fit groups: those that are in them, and new ones."""

import numpy as np

from carrotpy.collection import Collection
from carrotpy.features.centroids import Centroids
from carrotpy.features.lists import Lists
from carrotpy.features.vectors import document_vectors
from carrotpy.fields.records import Records
from carrotpy.kernels import Floats, Ints
from carrotpy.parameters import Parameters

_MIN_SIMILARITY = 0.15  # of a new document to a part, as a share of what is usual within parts


def typicality(known: Collection, parameters: Parameters, rows: Ints) -> Floats:
    """For each of a group's rows, its mean similarity to the others."""
    vectors, _ = known.corpus(parameters).kept(document_vectors)
    starts, lengths = vectors.offsets[rows], vectors.offsets[rows + 1] - vectors.offsets[rows]
    owners = np.repeat(np.arange(len(rows)), lengths)
    entries = np.arange(len(owners)) + (starts - lengths.cumsum() + lengths)[owners]
    columns, weights = np.unique(vectors.columns[entries], return_inverse=True)[1], vectors.weights[entries]
    others = np.bincount(columns, weights)[columns] - weights
    return np.bincount(owners, weights * others, len(rows)) / max(len(rows) - 1, 1)


def place(known: Collection, parameters: Parameters, parts: Ints, new: Collection) -> Ints:
    """For each new document, the part that it is nearest to, or -1 if it is near none.

    `parts` has a number from 0 for each known position, or -1. A part is a group as it was found, or the
    documents that were moved from one group to another.
    """
    both = Collection(Records([*known.documents, *new.documents]), known.query)
    corpus, count = both.corpus(parameters), int(parts.max(initial=-1)) + 1
    vectors, _ = corpus.kept(document_vectors)
    known_rows, new_rows = np.split(both.rows, [len(parts)])
    homes = np.full(corpus.size + 1, -1)  # with one more for blank documents
    homes[known_rows] = parts
    homes = homes[:-1]
    if not (homes >= 0).any():
        return np.full(len(new_rows), -1)
    centroids = Centroids.of(vectors, Lists.by_key(homes, count))
    to_own, nearest, similarity = centroids.nearest(vectors, homes)
    placed = np.where(similarity >= _MIN_SIMILARITY * to_own[homes >= 0].mean(), nearest, -1)
    return np.append(np.where(homes >= 0, homes, placed), -1)[new_rows]
