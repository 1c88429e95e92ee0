"""The centres of sets of documents, and how near documents are to them."""

from typing import NamedTuple, Self

import numpy as np

from carrotpy.features.lists import Lists
from carrotpy.features.vectors import Vectors
from carrotpy.kernels import Floats, Ints, kernel

_FAINT = 0.03
"""Weights below this share of a centroid's length are dropped, which bounds the work for each document."""


class Centroids(NamedTuple):
    """Mean vectors, stored by column: between its offsets are the centroids that have it, and how much."""

    offsets: Ints
    owners: Ints
    weights: Floats
    sizes: Ints
    lengths: Floats

    @classmethod
    def of(cls, vectors: Vectors, members: Lists) -> Self:
        offsets, owners, weights, lengths = _centroids(*vectors, *members)
        return cls(offsets, owners, weights, members.lengths, lengths)

    def products(self) -> Floats:
        """For each two sets, the mean similarity of their documents."""
        return _products(self.offsets, self.owners, self.weights, len(self.sizes))

    def nearest(self, vectors: Vectors, own: Ints) -> "Nearest":
        """Compare each document with the set that it is in (or -1), and with the nearest other by cosine."""
        return Nearest(*_nearest(vectors.offsets, vectors.columns, vectors.weights, own, *self))


class Nearest(NamedTuple):
    """Similarities are a document's mean with the other documents of a set."""

    own_similarity: Floats
    other: Ints
    """-1 if the document shares nothing with any."""
    other_similarity: Floats


@kernel
def _centroids(
    offsets: Ints, columns: Ints, weights: Floats, width: int, member_offsets: Ints, members: Ints
) -> tuple[Ints, Ints, Floats, Floats]:
    count, most = len(member_offsets) - 1, 1
    for document in members:
        most += offsets[document + 1] - offsets[document]
    kept_columns, kept_owners, kept = (
        np.empty(most, np.int64),
        np.empty(most, np.int32),
        np.empty(most, np.float32),
    )
    sums, lengths, bounds = (
        np.zeros(width, np.float32),
        np.empty(count, np.float32),
        np.zeros(width + 2, np.uint32),
    )
    size = 0
    for owner in range(count):
        own = members[member_offsets[owner] : member_offsets[owner + 1]]
        start = end = size
        for document in own:
            for at in range(offsets[document], offsets[document + 1]):
                kept_columns[end] = columns[at]
                end += sums[columns[at]] == 0
                sums[columns[at]] += weights[at] / len(own)
        square = 0.0
        for column in kept_columns[start:end]:
            square += sums[column] ** 2
        lengths[owner] = np.sqrt(square)
        for column in kept_columns[start:end]:
            if sums[column] >= _FAINT * lengths[owner]:
                kept_columns[size], kept_owners[size], kept[size] = column, owner, sums[column]
                bounds[column + 2] += 1
                size += 1
            sums[column] = 0
    for column in range(width):
        bounds[column + 2] += bounds[column + 1]
    owners, means = np.empty(size, np.uint32), np.empty(size, np.float32)
    for at in range(size):
        place = bounds[kept_columns[at] + 1]
        owners[place], means[place] = kept_owners[at], kept[at]
        bounds[kept_columns[at] + 1] += 1
    return bounds[:-1], owners, means, lengths


@kernel
def _products(offsets: Ints, owners: Ints, weights: Floats, count: int) -> Floats:
    products = np.zeros((count, count), np.float32)
    for column in range(len(offsets) - 1):
        for first in range(offsets[column], offsets[column + 1]):
            for second in range(offsets[column], offsets[column + 1]):
                products[owners[first], owners[second]] += weights[first] * weights[second]
    return products


@kernel
def _nearest(
    offsets: Ints,
    columns: Ints,
    weights: Floats,
    own: Ints,
    column_offsets: Ints,
    owners: Ints,
    means: Floats,
    sizes: Ints,
    lengths: Floats,
) -> tuple[Floats, Ints, Floats]:
    count = len(own)
    own_similarity, other, other_similarity = np.zeros(count), np.empty(count, np.int64), np.zeros(count)
    products, scales = np.empty(len(sizes), np.float32), np.empty(len(sizes), np.float32)
    ranks = products.view(np.int32)  # floats from 0 up compare as their bits do, and that loop vectorises
    for owner in range(len(sizes)):
        scales[owner] = 1 / lengths[owner] if lengths[owner] else 0
    for document in range(count):
        home, with_itself = own[document], 0.0
        for owner in range(len(sizes)):
            products[owner] = 0
        for at in range(offsets[document], offsets[document + 1]):
            weight, start, end = weights[at], column_offsets[columns[at]], column_offsets[columns[at] + 1]
            at_home = products[home] if home >= 0 else 0
            for place in range(start, end):
                products[owners[place]] += weight * means[place]
            if home >= 0 and products[home] > at_home:
                with_itself += weight * weight
        if home >= 0:
            if sizes[home] > 1:  # take the document's own part out of the mean
                own_similarity[document] = (products[home] * sizes[home] - with_itself) / (sizes[home] - 1)
            products[home] = 0
        best = np.int32(0)
        for owner in range(len(sizes)):
            products[owner] *= scales[owner]
        for owner in range(len(sizes)):
            best = max(best, ranks[owner])
        nearest = 0 if best else -1
        while best and ranks[nearest] != best:
            nearest += 1
        other[document], other_similarity[document] = (
            nearest,
            products[nearest] * lengths[nearest] if best else 0,
        )
    return own_similarity, other, other_similarity
