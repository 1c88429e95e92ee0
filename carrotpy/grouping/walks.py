"""The chance that two units share a theme, judged by their contexts: where short random walks take them.

Two documents on one theme often share no word, but they have the same neighbours. Everything here is relative
to the input, so long texts of one field, which all share words, are treated as short ones are.

The functions use only what NumPy's arrays and PyTorch's tensors have in common, since the weights are fitted
by differentiating this very code. `xp` is the library.
"""

from typing import Any

import numpy as np

from carrotpy.kernels import Floats
from carrotpy.weights import Walk

_TINY = 1e-6


def log_odds(similarity: Floats, sizes: Floats, shares: Floats, walk: Walk, xp: Any = np) -> Floats:
    """From the mean similarity of each two units' documents, and each unit's size and share of the input."""
    ties, identity = _ties(similarity, shares, walk), xp.eye(len(sizes), dtype=sizes.dtype)
    # A step may go to any document of another unit, to another of its own unit, or nowhere.
    within = (sizes - 1) * 2**walk.inner
    steps = ties * (sizes + identity * (within - sizes))
    steps = steps + identity * (2**walk.rest * (steps.sum(1) @ shares) + 100 * _TINY * sizes.sum())
    steps = steps / steps.sum(1)[:, None]
    roots = xp.sqrt(steps @ steps @ ((steps + identity) / 2))  # where two or three steps end
    overlap = (roots @ roots.T).clip(1e-3, 1) ** (2**walk.contrast)  # Bhattacharyya's coefficient

    centrality = 2 * walk.centrality * (overlap @ shares) + walk.bias
    return 2 * walk.context * overlap + walk.tie * ties + (centrality[:, None] + centrality)


def _ties(similarity: Floats, shares: Floats, walk: Walk) -> Floats:
    """What is left of each similarity beyond what its two units have with any other, on a common scale."""
    means = similarity @ shares + _TINY
    spreads = ((similarity * similarity) @ shares + _TINY**2) ** 0.5
    usual_spread = spreads @ shares
    expected = _outer(means, walk.expected / (means @ shares)) + _outer(spreads**0.5, walk.margin)
    scale = _outer((spreads / usual_spread) ** (-walk.locality / 2), 0.25 / usual_spread)
    ties = ((similarity - expected).clip(0) * scale + _TINY) ** (2**walk.sharpness) + _TINY / 100
    return ties / (1 + ties * 2**-walk.saturation)


def _outer(values: Floats, factor: Any) -> Floats:
    return values[:, None] * (values * factor)


def root_mean_square(values: Floats, shares: Floats) -> Any:
    """Over all pairs of documents, from a matrix of pairs of units."""
    return (shares @ (values * values) @ shares + _TINY**2) ** 0.5


def excess(similarity: Floats, mean: Any, deviation: Any, walk: Walk) -> Floats:
    """What evidence other than words adds to their similarity, on the scale of its root mean square."""
    above = ((similarity - mean) / deviation + walk.evidence_offset).clip(0) + _TINY
    return 2**walk.evidence * above ** (2**walk.evidence_sharpness)


def word_factors(together: Floats, holders: Floats, usual: float, walk: Walk, xp: Any = np) -> Floats:
    """How to reweight each word, given the sum of the chances over each two units that hold it.

    `usual` is the mean chance. A word whose documents share a theme no oftener than that tells nothing.
    """
    pairs = holders * (holders - 1) / 2
    lift = xp.log((together / usual + 2) / (pairs + 2))
    coherence = walk.coherence + walk.coherence_if_spread * xp.log(holders.clip(2) / 2) / 2
    return 2 ** (lift * coherence + walk.certainty * (together + usual / 2) / (pairs + 0.5))
