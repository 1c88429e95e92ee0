"""What the whole input is about. It is a query that nobody typed: it tells no document from another."""

import numpy as np

from carrotpy.features.corpus import Corpus
from carrotpy.kernels import Bools

_MIN_DOCUMENTS = 12  # in a smaller input, only words that all have are the subject
_MIN_SHARE = 0.4
_MIN_RIVAL_SHARE = 0.1
_RIVALS = 40
_APART = 0.4  # a rival's documents have the word this much less often than all do
_SAMPLE = 2_000


def subject_stems(corpus: Corpus) -> Bools:
    """The stems that are in many documents, and go with every other common word.

    "Expensive" in 300 of 500 complaints is a theme, since those that say "slow" do not have it.
    """
    analysis, phrases = corpus.analysis, corpus.phrases
    is_subject = np.zeros(analysis.keys.size, np.bool_)
    shares = phrases.documents.lengths * (phrases.lengths == 1) / max(corpus.size, 1)
    if corpus.size < _MIN_DOCUMENTS or shares.max(initial=0) < _MIN_SHARE:
        return is_subject
    words = np.flatnonzero(shares >= _MIN_RIVAL_SHARE)
    words = words[
        np.argsort(-shares[words], kind="stable")[: np.count_nonzero(shares >= _MIN_SHARE) + _RIVALS]
    ]
    holders = phrases.documents.take(words)
    held = np.zeros((len(words), corpus.size), np.bool_)
    held[holders.owners, holders.items] = True
    sample = held[:, :: corpus.size // _SAMPLE + 1]
    common = shares[words] >= _MIN_SHARE
    together = (sample[common, None] & sample).sum(axis=2) / np.maximum(sample.sum(axis=1), 1)
    chosen = words[common][together.min(axis=1) >= _APART * shares[words[common]]]
    is_subject[analysis.stems[phrases.firsts[chosen]]] = True
    return is_subject
