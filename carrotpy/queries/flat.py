"""The two algorithms without a hierarchy: k-means and normalised-cut spectral clustering."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, eigsh

from carrotpy.kernels import Floats, Ints, kernel

RESTARTS = 20
MAX_ROUNDS = 1_000  # Lloyd's method converges long before; rounding alone could make it cycle


def kmeans(gram: Floats, k: int, seed: int) -> Ints:
    """The best of 20 runs of Lloyd's method on points known by their dot products, to convergence.

    The grid has those products already, and with them this is some forty times as fast as scikit-learn's.
    """
    squares = gram.diagonal().copy()
    starts = np.random.default_rng(seed).random((RESTARTS, k, 2 + int(np.log(k))))
    runs = [_lloyd(gram, _spread(gram, squares, draws), k) for draws in starts]
    return max(runs, key=lambda run: run[0])[1]


def spectral(vectors: csr_array, k: int, seed: int) -> Ints:
    """Shi and Malik's k-way cut of the graph of cosines: k-means on its leading generalised eigenvectors."""
    count, transposed, random = vectors.shape[0], vectors.T, np.random.default_rng(seed)
    scale = np.maximum(vectors @ vectors.sum(axis=0), 1) ** -0.5
    # Parts of the graph that share no word have equal eigenvalues, of which Lanczos's method would find only
    # one. A faint noise on the diagonal tells them apart.
    noise = random.uniform(0, 1e-4, count)

    def product(x: Floats) -> Floats:
        return scale * (vectors @ (transposed @ (scale * x))) + noise * x

    affinity = LinearOperator((count, count), product, dtype=float)
    points = eigsh(affinity, k, which="LA", v0=random.uniform(-1, 1, count), tol=1e-8)[1] * scale[:, None]
    return kmeans(points @ points.T, k, seed)


@kernel
def _spread(gram: Floats, squares: Floats, draws: Floats) -> Ints:
    """Each point's nearest of k random centres, drawn by greedy k-means++ with a row of `draws` each."""
    centre = int(draws[0, 0] * len(gram))
    nearest = np.maximum(squares + squares[centre] - 2 * gram[centre], 0)
    labels = np.zeros(len(gram), np.int64)
    for label in range(1, len(draws)):
        odds, best = np.cumsum(nearest), nearest
        for centre in np.searchsorted(odds, draws[label] * odds[-1]):
            distances = np.minimum(nearest, np.maximum(squares + squares[centre] - 2 * gram[centre], 0))
            if distances.sum() < best.sum():
                best = distances
        labels[best < nearest - 1e-12] = label
        nearest = best
    return labels


@kernel
def _lloyd(gram: Floats, labels: Ints, k: int) -> tuple[float, Ints]:
    """Returns Σ ‖D_r‖² / n_r, which rises as the squared error falls, and the labels."""
    count = len(gram)
    products = np.zeros((k, count))  # of each cluster's sum D_r with each point; only moves change it
    for point in range(count):
        _add_row(products[labels[point]], gram[point], 1.0)
    for _ in range(MAX_ROUNDS):
        sizes, squares = np.zeros(k), np.zeros(k)
        for point in range(count):
            sizes[labels[point]] += 1
            squares[labels[point]] += products[labels[point], point]
        nearest, chosen = np.full(count, np.inf), labels.copy()
        for cluster in np.flatnonzero(sizes):
            offset, scale = squares[cluster] / sizes[cluster] ** 2, 2 / sizes[cluster]
            for point in range(count):
                distance = offset - scale * products[cluster, point]
                if distance < nearest[point]:
                    nearest[point], chosen[point] = distance, cluster
        moved = np.flatnonzero(chosen != labels)
        if not len(moved):
            break
        for mover in moved:
            _add_row(products[labels[mover]], gram[mover], -1.0)
            _add_row(products[chosen[mover]], gram[mover], 1.0)
        labels = chosen
    return (squares / np.maximum(sizes, 1)).sum(), labels


@kernel
def _add_row(sums: Floats, row: Floats, sign: float) -> None:
    for i in range(len(row)):
        sums[i] += sign * row[i]
