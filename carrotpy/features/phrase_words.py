"""The words that each phrase is made of."""

import numpy as np

from carrotpy.features.corpus import Corpus
from carrotpy.features.lists import Lists
from carrotpy.kernels import Ints, kernel
from carrotpy.text.flags import SILENT


def phrase_words(corpus: Corpus) -> Lists:
    """For each phrase, the one-word phrases of the words in it that count."""
    analysis, phrases = corpus.analysis, corpus.phrases
    return Lists(*_words(phrases.firsts, phrases.lengths, analysis.stems, analysis.flags, analysis.keys.size))


@kernel
def _words(firsts: Ints, lengths: Ints, stems: Ints, flags: Ints, stem_count: int) -> tuple[Ints, Ints]:
    by_stem, most = np.zeros(stem_count, np.int64), 0
    for phrase in range(len(lengths)):
        most += lengths[phrase]
        if lengths[phrase] == 1:
            by_stem[stems[firsts[phrase]]] = phrase
    offsets, words = np.zeros(len(lengths) + 1, np.int64), np.empty(most + 1, np.int64)
    size = 0
    for phrase in range(len(lengths)):
        for token in range(firsts[phrase], firsts[phrase] + lengths[phrase]):
            words[size] = by_stem[stems[token]]
            size += not flags[token] & SILENT
        offsets[phrase + 1] = size
    return offsets, words[:size]
