"""The nine hierarchical algorithms: three linkages, and six of Zhao and Karypis's criteria.

The linkages are SciPy's. A criterion is a function of each cluster's size n_r, ‖D_r‖² and D_r·D, where D_r is
the sum of its unit vectors and D the sum of all; every step merges the pair that leaves the best value. A
merge can make another merge cheaper, which rules out nearest-neighbour chains; so, as in Müllner's generic
algorithm, each cluster keeps a lower bound on its cheapest merge with a later one, and is looked at again
only when that is lowest.
"""

from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from carrotpy.kernels import Floats, Ints, kernel

_LINKAGES = {"upgma": "average", "slink": "single", "clink": "complete"}
_FUNCTIONS = ("e1", "i1", "i2", "g1", "g1p", "h1")
E1, I1, I2, G1, G1P, H1 = range(len(_FUNCTIONS))
CRITERIA = (*_LINKAGES, *_FUNCTIONS)


class Forest(NamedTuple):
    """The clusters so far. Each lives in the slot of its last member."""

    criterion: int
    cross: Floats
    """Above the diagonal, D_r·D_s."""
    size: Floats
    square: Floats
    """‖D_r‖²."""
    total: Floats
    """D_r·D."""
    term: Floats
    """The cluster's part of the sum that is minimised (for h1, of e1). Minus infinity in an empty slot."""
    partner: Ints
    bound: Floats
    """No merge with a later cluster costs less. If the one with `partner` costs this, it is cheapest."""
    costs: Floats
    """Scratch space."""


def agglomerate(gram: Floats, criterion: str) -> Ints:
    """The merges in order, each as the last members of the two clusters, the earlier first."""
    if criterion in _LINKAGES:
        return _linked(gram, _LINKAGES[criterion])
    count = len(gram)
    forest = Forest(
        criterion=_FUNCTIONS.index(criterion),
        cross=gram.copy(),
        size=np.ones(count),
        square=gram.diagonal().copy(),
        total=gram.sum(axis=1),
        term=np.zeros(count),
        partner=np.full(count, count - 1),
        bound=np.full(count, np.inf),
        costs=np.zeros(count),
    )
    return _merge_all(forest)


def _linked(gram: Floats, method: str) -> Ints:
    distances = np.maximum(1 - squareform(gram, checks=False), 0)
    last, merges = list(range(len(gram))), []
    for first, second in linkage(distances, method)[:, :2].astype(int).tolist():
        merges.append(sorted((last[first], last[second])))
        last.append(merges[-1][1])
    return np.array(merges, np.int64)


@kernel
def cut(merges: Ints, k: int) -> Ints:
    """Each item's cluster when k are left, named by its last member."""
    labels = np.arange(len(merges) + 1)
    for step in range(len(merges) - k, -1, -1):
        labels[merges[step, 0]] = labels[merges[step, 1]]
    return labels


@kernel
def _merge_all(forest: Forest) -> Ints:
    count = len(forest.size)
    for slot in range(count):
        forest.term[slot] = _term(forest.criterion, 1.0, forest.square[slot], forest.total[slot])
    e1, i1 = forest.term.sum(), forest.square.sum()
    price = e1 / i1
    for slot in range(count - 1):
        _find_partner(forest, slot, price)

    merges = np.empty((count - 1, 2), np.int64)
    for step in range(count - 1):
        if forest.criterion == H1:
            first, price, e1, i1 = _best_ratio(forest, price, e1, i1)
        else:
            first = _cheapest(forest, price)
        merges[step] = first, forest.partner[first]
        _merge(forest, first, forest.partner[first], price)
    return merges


@kernel
def _term(criterion: int, size: float, square: float, total: float) -> float:
    # np.divide, unlike /, has no test for zero, which would keep the callers' loops from being vectorised.
    if criterion == I1:
        return -np.divide(square, size)
    if criterion == I2:
        return -np.sqrt(square)
    if criterion == G1:
        return np.divide(total - square, square)
    if criterion == G1P:  # with D - D_r for D, as in g1, one cluster would swallow nearly everything
        return np.divide(size * size * total, square)
    return np.divide(size * total, np.sqrt(square))


@kernel
def _price_merges(forest: Forest, slot: int, start: int, cross: Floats, price: float) -> Floats:
    """What it costs to merge a cluster with each of those from `start` on, given its `cross` with them.

    For h1 that is the rise in e1, plus `price` times the fall in i1.
    """
    criterion, end = forest.criterion, start + len(cross)
    size, square, total, term = forest.size[slot], forest.square[slot], forest.total[slot], forest.term[slot]
    sizes, squares, totals = forest.size[start:end], forest.square[start:end], forest.total[start:end]
    terms, costs = forest.term[start:end], forest.costs[: len(cross)]
    for i in range(len(cross)):
        joined = square + squares[i] + 2 * cross[i]
        costs[i] = _term(criterion, size + sizes[i], joined, total + totals[i]) - (term + terms[i])
    if criterion == H1:
        for i in range(len(cross)):
            costs[i] += price * _fall_in_i1(size, square, sizes[i], squares[i], cross[i])
    return costs


@kernel
def _fall_in_i1(size: float, square: float, other_size: float, other_square: float, cross: float) -> float:
    apart = np.divide(square, size) + np.divide(other_square, other_size)
    return apart - np.divide(square + other_square + 2 * cross, size + other_size)


@kernel
def _cost(forest: Forest, first: int, price: float) -> float:
    second = forest.partner[first]
    return _price_merges(forest, first, second, forest.cross[first, second : second + 1], price)[0]


@kernel
def _lowest(values: Floats) -> int:
    """np.argmin without its test for NaN."""
    best, lowest = 0, np.inf
    for i in range(len(values)):
        if values[i] < lowest:
            best, lowest = i, values[i]
    return best


@kernel
def _find_partner(forest: Forest, slot: int, price: float) -> None:
    costs = _price_merges(forest, slot, slot + 1, forest.cross[slot, slot + 1 :], price)
    best = _lowest(costs)
    forest.partner[slot], forest.bound[slot] = slot + 1 + best, costs[best]


@kernel
def _cheapest(forest: Forest, price: float) -> int:
    """The earlier cluster of the cheapest merge."""
    while True:
        first = _lowest(forest.bound)
        if _cost(forest, first, price) <= forest.bound[first]:
            return first
        _find_partner(forest, first, price)


@kernel
def _best_ratio(forest: Forest, price: float, e1: float, i1: float) -> tuple[int, float, float, float]:
    """h1's next merge, by Dinkelbach's method: the merge that is cheapest at its own e1 / i1 is the best.

    Also returns the price, e1 and i1 after it. A merge never raises i1, so bounds survive a rise in price.
    """
    ratio = np.inf
    while True:
        first = _cheapest(forest, price)
        second, size, square = forest.partner[first], forest.size, forest.square
        fall = _fall_in_i1(
            size[first], square[first], size[second], square[second], forest.cross[first, second]
        )
        rise = _cost(forest, first, 0.0)
        previous, ratio = ratio, (e1 + rise) / (i1 - fall)
        if ratio >= previous:
            return first, price, e1 + rise, i1 - fall
        if ratio < price:
            forest.bound[:] -= (price - ratio) * 2 * size  # i1 falls by less than twice either size
        price = ratio


@kernel
def _merge(forest: Forest, first: int, second: int, price: float) -> None:
    criterion, cross, term = forest.criterion, forest.cross, forest.term
    forest.size[second] += forest.size[first]
    forest.square[second] += forest.square[first] + 2 * cross[first, second]
    forest.total[second] += forest.total[first]
    term[second] = _term(criterion, forest.size[second], forest.square[second], forest.total[second])
    term[first], forest.bound[first] = -np.inf, np.inf

    column = np.zeros(second)
    for live in np.flatnonzero(term[:second] > -np.inf):
        other = int(live)
        from_first = cross[min(first, other), max(first, other)]
        column[other] = cross[other, second] = from_first + cross[other, second]
    gone, kept = cross[first, second + 1 :], cross[second, second + 1 :]
    for i in range(len(kept)):
        kept[i] += gone[i]

    costs = _price_merges(forest, second, 0, column, price)
    for other in range(second):
        if costs[other] < forest.bound[other] or forest.partner[other] == first:
            forest.partner[other] = second
            forest.bound[other] = min(costs[other], forest.bound[other])
    if len(kept):
        _find_partner(forest, second, price)
