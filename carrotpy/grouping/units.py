"""Gather documents into a few hundred *units*, so that no matrix grows with the input."""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from carrotpy.features.centroids import Evidence, centroids
from carrotpy.features.corpus import Corpus
from carrotpy.features.lists import Lists
from carrotpy.features.vectors import Vectors
from carrotpy.kernels import Bools, Ints
from carrotpy.text.analysis import Analysis

MIN_UNITS, _MAX_UNITS = 256, 512
_WIDESPREAD, _RARE_POWER = 20, 0.5  # a word that fewer seeds would have counts for less
_BATCH = 1_024


def gather(corpus: Corpus, evidence: Sequence[Evidence], has_evidence: Bools) -> Ints:
    """Each document's unit, or -1. In a small input, each text is a unit of its own.

    In a larger one, each document joins the nearest of some seeds. Those are picked by a hash of their text,
    so that adding or removing a few documents changes few units.
    """
    texts = np.flatnonzero(has_evidence & (corpus.originals == np.arange(corpus.size)))
    count = max(MIN_UNITS, min(int(3 * len(texts) ** 0.5), _MAX_UNITS))
    units = np.full(corpus.size, -1)
    if len(texts) <= count:
        units[texts] = np.arange(len(texts))
        return units[corpus.originals]

    seeds = texts[np.argsort(_hashes(corpus.analysis)[texts], kind="stable")[:count]]
    # A rare word would tie a document to whichever seed happens to have it.
    words, *others = evidence
    assert isinstance(words, Vectors)
    holders = np.bincount(words.columns, minlength=words.width) * (count / len(texts))
    evidence = [
        words.reweighted(np.minimum(holders / _WIDESPREAD, 1).astype(np.float32) ** _RARE_POWER),
        *others,
    ]
    centres = [centroids(kind, Lists(np.arange(count + 1), seeds)) for kind in evidence]
    for rows in batches(texts):
        outside = np.full(len(rows), -1)
        similarity = reduce(
            np.add, (own.to(kind, rows, outside) for own, kind in zip(centres, evidence, strict=True))
        )
        nearest = similarity.argmax(axis=1)
        units[rows] = np.where(similarity[np.arange(len(rows)), nearest] > 0, nearest, -1)
    units[seeds] = np.arange(count)
    return units[corpus.originals]


def _hashes(analysis: Analysis) -> Ints:
    """Of each document's words, and the same in any input."""
    return Lists(analysis.offsets, analysis.words.hashes().astype(np.uint32)[analysis.terms]).hashes()


def batches(rows: Ints) -> Iterator[Ints]:
    """Few enough rows at a time for their similarities to all units to stay in the processor's cache."""
    return (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH))
