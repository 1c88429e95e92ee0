"""Compare documents by their contexts: where short random walks over similar documents take them.

Two results on one topic often share no word, but they have the same neighbours.
"""

import numpy as np

from carrotpy.kernels import Floats, Ints, kernel

_FULL_TIE = 0.25  # more similarity than this adds nothing, or near copies would keep the walk to themselves
_OF_CLOSEST = 0.9  # unless most nearest neighbours are closer still, as in very short texts
_INNER_SHARE = 0.3  # of the ties within a set: it was picked to be tight, so they overstate its isolation
_REST = 0.1  # the pull to stay put, as a share of an average document's ties: a stray word leads nowhere


def context_likeness(similarity: Floats, sizes: Ints) -> Floats:
    """How alike the contexts of each two sets of documents are, from 0 to 1, given mean similarities."""
    step = _steps(similarity, sizes)
    two_steps = _product(step, step)
    ends = np.sqrt((two_steps + _product(step, two_steps)) * 0.5)
    return _product(ends, ends.T.copy())  # Bhattacharyya's coefficient


@kernel
def beyond_shared(similarity: Floats, chosen: Ints, blocks: Ints) -> Floats:
    """The similarities of some sets within each block, less what any two of that block have in common."""
    count = len(chosen)
    excess, means = np.zeros((count, count), np.float32), np.zeros(count)
    start = 0
    while start < count:  # a block's sets stand together
        end, overall = start, 1e-9
        while end < count and blocks[end] == blocks[start]:
            end += 1
        for row in range(start, end):
            for column in range(start, end):
                means[row] += (
                    similarity[chosen[row], chosen[column]] * (row != column) / max(end - start - 1, 1)
                )
            overall += means[row] / (end - start)
        for row in range(start, end):
            for column in range(start, end):
                expected = means[row] * means[column] / overall
                excess[row, column] = max(similarity[chosen[row], chosen[column]] - expected, 0)
        start = end
    return excess


@kernel
def _steps(similarity: Floats, sizes: Ints) -> Floats:
    """The chance of stepping from each set to each."""
    count = len(sizes)
    steps, ties = np.empty((count, count), np.float32), np.zeros(count)
    total = closest = 0.0
    for row in range(count):
        nearest = np.float32(0)
        for column in range(count):
            nearest = max(nearest, similarity[row, column] * np.float32(row != column))
        closest += float(nearest) / count
    full_tie = max(_FULL_TIE, _OF_CLOSEST * closest)
    for row in range(count):
        for column in range(count):
            steps[row, column] = min(similarity[row, column], full_tie) ** 2 * sizes[column]
        steps[row, row] *= _INNER_SHARE * (sizes[row] - 1) / sizes[row]
        for column in range(count):
            ties[row] += steps[row, column]
        total += ties[row]
    for row in range(count):
        rest = _REST * total / count + 1e-12
        steps[row, row] += rest
        scale = np.float32(1 / (ties[row] + rest))
        for column in range(count):
            steps[row, column] *= scale
    return steps


@kernel
def _product(left: Floats, right: Floats) -> Floats:
    """Square matrices this small gain nothing from BLAS, whose threads would fight the server's."""
    size = len(left)
    product = np.zeros((size, size), np.float32)
    for row in range(size):
        for quarter in range(size // 4):
            at = 4 * quarter
            a, b, c, d = left[row, at], left[row, at + 1], left[row, at + 2], left[row, at + 3]
            if a + b + c + d:
                for column in range(size):
                    near = a * right[at, column] + b * right[at + 1, column]
                    product[row, column] += near + (c * right[at + 2, column] + d * right[at + 3, column])
        for at in range(size - size % 4, size):
            for column in range(size):
                product[row, column] += left[row, at] * right[at, column]
    return product
