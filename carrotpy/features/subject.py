"""What the whole input is about. It is a query that nobody typed: it tells no document from another."""

import numpy as np

from carrotpy.features.corpus import Corpus
from carrotpy.kernels import Bools
from carrotpy.text.flags import QUERY, STOP, TITLE

_MIN_DOCUMENTS = 12  # in a smaller input, only words that all have are the subject
_MIN_SHARE = 0.4
_MIN_SHARE_IF_TITLED = 0.9  # the query is then the subject, and another common word is one of its senses
_MIN_RIVAL_SHARE = 0.1
_RIVALS = 40
_APART = 0.4  # a rival's documents have the word this much less often than all do
_SAMPLE = 2_000


def titled_share(corpus: Corpus) -> float:
    """The share of the documents that have a word of the query in their title."""
    analysis = corpus.analysis
    if not analysis.query_words:
        return 0.0
    tokens = np.flatnonzero(analysis.flags & (QUERY | TITLE | STOP) == QUERY | TITLE)
    before = tokens.searchsorted(analysis.offsets)
    return np.count_nonzero(before[1:] > before[:-1]) / max(corpus.size, 1)


def subject_stems(corpus: Corpus) -> Bools:
    """The stems that are in many documents, and go with every other common word.

    "Expensive" in 300 of 500 complaints is a theme, since those that say "slow" do not have it.
    """
    analysis, phrases = corpus.analysis, corpus.phrases
    is_subject = np.zeros(analysis.keys.size, np.bool_)
    shares = phrases.documents.lengths * (phrases.lengths == 1) / max(corpus.size, 1)
    min_share = _MIN_SHARE + (_MIN_SHARE_IF_TITLED - _MIN_SHARE) * corpus.kept(titled_share)
    if corpus.size < _MIN_DOCUMENTS or shares.max(initial=0) < min_share:
        return is_subject
    words = np.flatnonzero(shares >= _MIN_RIVAL_SHARE)
    words = words[
        np.argsort(-shares[words], kind="stable")[: np.count_nonzero(shares >= min_share) + _RIVALS]
    ]
    holders = phrases.documents.take(words)
    held = np.zeros((len(words), corpus.size), np.bool_)
    held[holders.owners, holders.items] = True
    sample = held[:, :: corpus.size // _SAMPLE + 1]
    common = shares[words] >= min_share
    together = (sample[common, None] & sample).sum(axis=2) / np.maximum(sample.sum(axis=1), 1)
    chosen = words[common][together.min(axis=1) >= _APART * shares[words[common]]]
    is_subject[analysis.stems[phrases.firsts[chosen]]] = True
    return is_subject
