"""The mean vectors of sets of documents, from which their mean similarities follow.

Each kind of evidence has its own class, with the methods of `Centroids`. No document is compared with itself.
"""

from typing import NamedTuple, Protocol, Self

import numpy as np

from carrotpy.features.lists import Lists
from carrotpy.features.vectors import Vectors
from carrotpy.kernels import Floats, Ints, kernel

Evidence = Vectors | Floats
"""A row for each document, of about unit length: sparse, as words are, or dense, as embeddings are."""

_MIN_WEIGHT = 0.02
"""Weights below this share of a centroid's length are dropped, which bounds the work for each document."""


class Centroids(Protocol):
    def between(self) -> Floats:
        """For each two sets, the mean similarity of their documents."""

    def to(self, evidence: Evidence, rows: Ints, own: Ints) -> Floats:
        """Some documents' mean similarities to each set. `own` has the set that each is in, or -1."""


def centroids(evidence: Evidence, members: Lists) -> Centroids:
    return (SparseCentroids if isinstance(evidence, Vectors) else DenseCentroids).of(evidence, members)


class DenseCentroids(NamedTuple):
    means: Floats
    sizes: Floats

    @classmethod
    def of(cls, evidence: Evidence, members: Lists) -> Self:
        assert not isinstance(evidence, Vectors)
        sums = np.array(
            [evidence[members.at(place)].sum(axis=0) for place in range(members.size)], np.float32
        )
        sizes = members.lengths.astype(np.float32)
        return cls(sums.reshape(members.size, evidence.shape[1]) / np.maximum(sizes, 1)[:, None], sizes)

    def between(self) -> Floats:
        products = self.means @ self.means.T
        np.fill_diagonal(products, self._without_self(products.diagonal(), self.sizes))
        return products

    def to(self, evidence: Evidence, rows: Ints, own: Ints) -> Floats:
        assert not isinstance(evidence, Vectors)
        products, inside = evidence[rows] @ self.means.T, np.flatnonzero(own >= 0)
        products[inside, own[inside]] = self._without_self(
            products[inside, own[inside]], self.sizes[own[inside]]
        )
        return products

    @staticmethod
    def _without_self(products: Floats, sizes: Floats) -> Floats:
        return (products * sizes - 1) / np.maximum(sizes - 1, 1) * (sizes > 1)


class SparseCentroids(NamedTuple):
    """Stored by column: between its offsets are the centroids that have it, and how much of it."""

    offsets: Ints
    owners: Ints
    weights: Floats
    sizes: Ints
    inner: Floats
    """The mean similarity within each set."""

    @classmethod
    def of(cls, evidence: Evidence, members: Lists) -> Self:
        offsets, owners, weights, inner = _centroids(evidence, members)  # type: ignore[arg-type]
        return cls(offsets, owners, weights, members.lengths, inner)

    def between(self) -> Floats:
        return _between(self)

    def to(self, evidence: Evidence, rows: Ints, own: Ints) -> Floats:
        return _to(self, evidence, rows, own)  # type: ignore[arg-type]

    def sums_over_pairs(self, values: Floats) -> Floats:
        """For each column, the sum of a symmetric matrix's values over each two sets that have it."""
        return _sums_over_pairs(self, values)


@kernel
def _centroids(vectors: Vectors, members: Lists) -> tuple[Ints, Ints, Floats, Floats]:
    count, most = len(members.offsets) - 1, 1
    for document in members.items:
        most += vectors.offsets[document + 1] - vectors.offsets[document]
    columns, owners, means = np.empty(most, np.int32), np.empty(most, np.uint32), np.empty(most, np.float32)
    sums, squares = np.zeros(vectors.width, np.float32), np.zeros(vectors.width, np.float32)
    offsets, inner = np.zeros(vectors.width + 2, np.uint32), np.zeros(count, np.float32)
    size = 0
    for owner in range(count):
        own = members.items[members.offsets[owner] : members.offsets[owner + 1]]
        start = end = size
        for document in own:
            for at in range(vectors.offsets[document], vectors.offsets[document + 1]):
                column = columns[end] = vectors.columns[at]
                end += sums[column] == 0
                sums[column] += vectors.weights[at]
                squares[column] += vectors.weights[at] ** 2
        square = 0.0
        for column in columns[start:end]:
            square += sums[column] ** 2
        for column in columns[start:end]:
            if sums[column] ** 2 >= _MIN_WEIGHT**2 * square:
                columns[size], owners[size], means[size] = column, owner, sums[column] / len(own)
                inner[owner] += max(sums[column] ** 2 - squares[column], 0) / max(
                    len(own) * (len(own) - 1), 1
                )
                offsets[column + 2] += 1
                size += 1
            sums[column] = squares[column] = 0

    # A counting sort by column. The offsets are shifted by one while they serve as its cursors.
    for column in range(vectors.width):
        offsets[column + 2] += offsets[column + 1]
    sorted_owners, sorted_means = np.empty(size, np.uint32), np.empty(size, np.float32)
    for at in range(size):
        place = offsets[columns[at] + 1]
        sorted_owners[place], sorted_means[place] = owners[at], means[at]
        offsets[columns[at] + 1] += 1
    return offsets[:-1], sorted_owners, sorted_means, inner


@kernel
def _between(sets: SparseCentroids) -> Floats:
    offsets, owners, weights, count = sets.offsets, sets.owners, sets.weights, len(sets.sizes)
    products = np.zeros((count, count), np.float32)
    for column in range(len(offsets) - 1):
        for first in range(offsets[column], offsets[column + 1]):
            owner, weight = owners[first], weights[first]
            for second in range(offsets[column], first):
                products[owner, owners[second]] += weight * weights[second]
    for row in range(count):
        products[row, row] = sets.inner[row]
        for column in range(row):
            products[column, row] = products[row, column]
    return products


@kernel
def _sums_over_pairs(sets: SparseCentroids, values: Floats) -> Floats:
    offsets, owners = sets.offsets, sets.owners
    sums = np.zeros(len(offsets) - 1, np.float32)
    for column in range(len(sums)):
        for first in range(offsets[column], offsets[column + 1]):
            total = np.float32(0)
            for second in range(offsets[column], first):
                total += values[owners[first], owners[second]]
            sums[column] += total
    return sums


@kernel
def _to(sets: SparseCentroids, vectors: Vectors, rows: Ints, own: Ints) -> Floats:
    offsets, owners, means = sets.offsets, sets.owners, sets.weights
    products = np.zeros((len(rows), len(sets.sizes)), np.float32)
    for row in range(len(rows)):
        home, with_itself = own[row], 0.0
        for at in range(vectors.offsets[rows[row]], vectors.offsets[rows[row] + 1]):
            column, weight = vectors.columns[at], vectors.weights[at]
            before = products[row, max(home, 0)]
            for place in range(offsets[column], offsets[column + 1]):
                products[row, owners[place]] += weight * means[place]
            is_in_centroid = products[row, max(home, 0)] > before
            with_itself += weight**2 * is_in_centroid
        if home >= 0:
            size = sets.sizes[home]
            products[row, home] = (
                max(products[row, home] * size - with_itself, 0) / (size - 1) if size > 1 else 0
            )
    return products
