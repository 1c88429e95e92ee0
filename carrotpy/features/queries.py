"""Search queries as vectors. A query's title is its own words, and its text and links are its results'."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from carrotpy.features.corpus import Corpus
from carrotpy.kernels import Bools, Floats, Ints
from carrotpy.text.analysis import Analysis
from carrotpy.text.flags import SILENT, TITLE
from carrotpy.text.wordlists import entries
from carrotpy.text.words import Words


class Kind(NamedTuple):
    """A kind of evidence."""

    weight: float
    """Of its cosine, in the sum over all kinds."""
    usual_cosine: float
    """How far above the input's mean two groups of one topic are."""


OWN_WORDS = Kind(0.4, 0.16)
RESULT_TEXT = Kind(1.0, 0.005)
RESULT_ADDRESSES = Kind(0.6, 0.005)
MEANING = Kind(0.4, 0.3)

_NEUTRAL_COMMONNESS, _QUERY_WORD_LOSS = (
    4.0,
    0.08,
)  # a query's word loses weight with each doubling of its use in the language
_MIN_WEIGHT = 0.03  # in a unit vector; lighter words cost most of the time, and tell little


class QueryVectors(NamedTuple):
    """The product of two rows is the weighted sum of their cosines in each kind of evidence."""

    sparse: csr_array
    dense: Floats
    usual_similarity: float
    """That at which two groups are best merged."""


class QueryWords(NamedTuple):
    families: Ints
    """For each stem. Synonyms have the same."""
    is_own: Bools
    """For each token, whether it is a query's and not a result's."""
    own: csr_array
    """How often each query has each family."""
    results: csr_array


def query_words(corpus: Corpus) -> QueryWords:
    analysis = corpus.analysis
    families, is_own = _with_synonyms(analysis), _is_of_query(analysis)
    return QueryWords(
        families, is_own, _words(analysis, families, is_own), _words(analysis, families, ~is_own)
    )


def query_vectors(corpus: Corpus, min_score: float) -> QueryVectors:
    words = corpus.kept(query_words)
    is_kept = _scores(corpus, words.families) >= min_score
    blocks = {
        OWN_WORDS: _tf_idf(words.own, is_kept, _rarity(corpus.analysis, words.families)),
        RESULT_TEXT: _tf_idf(words.results, is_kept),
        RESULT_ADDRESSES: _addresses(corpus),
    }
    usual = sum(kind.weight * _usual_cosine(kind, block) for kind, block in blocks.items())
    sparse = hstack([block * np.float32(kind.weight**0.5) for kind, block in blocks.items()], "csr")
    if corpus.embeddings is None or not corpus.size:
        return QueryVectors(sparse, np.zeros((corpus.size, 0), np.float32), usual)
    dense = corpus.embeddings - corpus.embeddings.mean(axis=0)
    dense *= MEANING.weight**0.5 / np.linalg.norm(dense, axis=1, keepdims=True).clip(1e-9)
    return QueryVectors(sparse, dense, usual + MEANING.weight * MEANING.usual_cosine)


def _usual_cosine(kind: Kind, block: csr_array) -> float:
    """Evidence counts towards the usual similarity as far as the queries have it."""
    size = max(block.shape[0], 2)
    mean = (np.square(block.sum(axis=0)).sum() - np.square(block.data).sum()) / (size * (size - 1))
    return float(mean + kind.usual_cosine * (np.count_nonzero(np.diff(block.indptr)) / size) ** 2)


def _is_of_query(analysis: Analysis) -> Bools:
    """For each token. A text without a title is a query itself, and not a query's results."""
    in_title, lengths = analysis.flags & TITLE != 0, np.diff(analysis.offsets)
    has_title = np.diff(np.flatnonzero(in_title).searchsorted(analysis.offsets)) > 0
    return in_title | ~np.repeat(has_title, lengths)


def _with_synonyms(analysis: Analysis) -> Ints:
    """Each stem's family, where those of synonyms are one."""
    families, words, stems = analysis.families, analysis.words.hashes(), analysis.keys.hashes()
    joined = np.arange(len(families))
    for line in entries("query-synonyms.txt"):
        listed = Words.of(line.lower().split()).hashes()
        found = np.union1d(
            families[analysis.term_stems[np.isin(words, listed)]], families[np.isin(stems, listed)]
        )
        joined[found] = found[:1]
    return joined[families]


def _scores(corpus: Corpus, families: Ints) -> Floats:
    """For each family, the best score that one of its words has as a base cluster."""
    phrases, scores = corpus.phrases, np.zeros(len(families))
    words = np.flatnonzero(phrases.lengths == 1)
    np.maximum.at(scores, families[corpus.analysis.stems[phrases.firsts[words]]], phrases.scores[words])
    return scores


def _rarity(analysis: Analysis, families: Ints) -> Floats:
    """For each family. In "white nike socks" the topic is the brand, and in "white socks" the colour."""
    rarity = np.ones(len(families))
    np.minimum.at(rarity, families, 1 - _QUERY_WORD_LOSS * (analysis.commonness - _NEUTRAL_COMMONNESS))
    return rarity.clip(0.1)


def _words(analysis: Analysis, families: Ints, tokens: Bools) -> csr_array:
    places = np.flatnonzero(tokens & (analysis.flags & SILENT == 0))
    return count_matrix(
        places.searchsorted(analysis.offsets), families[analysis.stems[places]], len(families)
    )


def _addresses(corpus: Corpus) -> csr_array:
    links = corpus.links() if corpus.links else [()] * corpus.size
    numbers: dict[str, int] = {}
    columns = [numbers.setdefault(_page(address), len(numbers)) for own in links for address in own]
    offsets = np.cumsum([0, *map(len, links)])
    return _tf_idf(count_matrix(offsets, np.array(columns, np.int64), len(numbers)), True)


def _page(address: str) -> str:
    """Without the parts of an address that leave it the same page."""
    place, _, arguments = address.partition("#")[0].rpartition("://")[2].removeprefix("www.").partition("?")
    kept = [own for own in arguments.split("&") if not own.startswith(("utm_", "srsltid=", "gclid="))]
    return "?".join([place.lower().rstrip("/"), *filter(None, kept)])


def count_matrix(offsets: Ints, columns: Ints, width: int) -> csr_array:
    counts = csr_array(
        (np.ones(len(columns), np.float32), columns, offsets), (len(offsets) - 1, width), copy=True
    )
    counts.sum_duplicates()
    return counts


def _tf_idf(counts: csr_array, is_kept: Bools | bool, worth: Floats | float = 1.0) -> csr_array:
    """Unit vectors, less the columns that only one row has, and those that are not kept."""
    size, width = counts.shape
    holders, rows = (
        np.bincount(counts.indices, minlength=width),
        np.repeat(np.arange(size), np.diff(counts.indptr)),
    )
    idf = np.log((size + 1) / np.maximum(holders, 1))
    weights = (1 + np.log(counts.data)) * (idf * worth)[counts.indices]
    weights /= np.sqrt(np.bincount(rows, weights**2, size))[rows]
    weights *= (is_kept & (holders > 1))[counts.indices] & (weights >= _MIN_WEIGHT)
    vectors = csr_array((weights.astype(np.float32), counts.indices, counts.indptr), counts.shape, copy=True)
    vectors.eliminate_zeros()
    return vectors
