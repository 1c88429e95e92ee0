"""Rank the phrases that could name each group: those that most of it has, and little of the rest."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from carrotpy.features.corpus import Corpus
from carrotpy.features.lists import Lists
from carrotpy.features.phrase_words import phrase_words
from carrotpy.kernels import Floats, Ints, kernel

_OPTIONS = 24
_WORDS_POWER = 0.75  # how far a phrase is judged by its words, which more documents have, and not as a whole
_COMMON, _COMMON_LOSS = 7.0, 0.2  # a word loses worth with each doubling of its use in the language
_SCARCE = 0.2  # a phrase that less of a group has is not true of it, however typical its words are
_IF_BASE = 20.0  # the advantage of a phrase that made the group
_MIN_FIT_IF_BASES = 0.1  # for a group that phrases made


Ranked = tuple[int, float, float]
"""A phrase, its fit to a group, and the share of the group that has it."""


class Options:
    """The phrases that could name each group, best first."""

    def __init__(self, offsets: Ints, phrases: Ints, fits: Floats, coverage: Floats) -> None:
        # Most groups look at only their first few, and memory views make numbers only when asked.
        self._offsets, self._phrases = offsets.data, phrases.data
        self._fits: Any = fits.data
        self._coverage: Any = coverage.data

    def of(self, group: int) -> Iterator[Ranked]:
        own = slice(self._offsets[group], self._offsets[group + 1])
        return zip(self._phrases[own], self._fits[own], self._coverage[own], strict=True)


class _Phrases(NamedTuple):
    words: Lists
    holders: Ints
    rarity: Floats
    quality: Floats


def rank(corpus: Corpus, members: Lists, bases: Lists | None, quality: Floats) -> Options:
    """`bases` are the phrases that made each group, if any did. A phrase with no `quality` is left out."""
    phrases = _Phrases(
        corpus.kept(phrase_words), corpus.phrases.documents.lengths, corpus.kept(_rarity), quality
    )
    none = Lists(np.zeros(members.size + 1, np.int64), np.zeros(0, np.int64))
    return Options(*_rank(members, corpus.document_phrases, none if bases is None else bases, phrases))


def _rarity(corpus: Corpus) -> Floats:
    commonness = corpus.analysis.commonness[corpus.analysis.stems[corpus.phrases.firsts]]
    return np.exp2(-_COMMON_LOSS * np.maximum(commonness - _COMMON, 0))


@kernel
def _rank(
    members: Lists, document_phrases: Lists, bases: Lists, phrases: _Phrases
) -> tuple[Ints, Ints, Floats, Floats]:
    """A phrase's typicality is its coverage of the group times the share of its documents that are in it."""
    count, words = len(members.offsets) - 1, phrases.words
    offsets, best = np.zeros(count + 1, np.int64), np.empty(count * _OPTIONS, np.int64)
    fits, coverage = np.empty(count * _OPTIONS), np.empty(count * _OPTIONS)
    met, inside = np.empty(len(phrases.holders) + 1, np.int64), np.zeros(len(phrases.holders), np.int64)
    is_base = np.zeros(len(phrases.holders), np.bool_)
    for group in range(count):
        documents = members.items[members.offsets[group] : members.offsets[group + 1]]
        first = last = offsets[group]
        end, weakest = 0, _MIN_FIT_IF_BASES if len(bases.items) else 0.0
        for document in documents:
            for at in range(document_phrases.offsets[document], document_phrases.offsets[document + 1]):
                met[end] = phrase = document_phrases.items[at]
                end += inside[phrase] == 0
                inside[phrase] += 1
        for at in range(bases.offsets[group], bases.offsets[group + 1]):
            is_base[bases.items[at]] = True
        for phrase in met[:end]:
            share = inside[phrase] / len(documents)
            # Only a widespread phrase may stand in for those that made a group.
            if inside[phrase] < 2 or (len(bases.items) and not is_base[phrase] and share < 0.5):
                continue
            factor = phrases.quality[phrase] * (_IF_BASE if is_base[phrase] else min(share / _SCARCE, 1) ** 2)
            typicality, of_words = share * inside[phrase] / phrases.holders[phrase], 0.0
            for word in words.items[words.offsets[phrase] : words.offsets[phrase + 1]]:
                of_words += (
                    inside[word] ** 2 / (len(documents) * phrases.holders[word]) * phrases.rarity[word]
                )
            if factor * max(of_words, typicality) <= weakest:  # which spares most phrases the power
                continue
            fit = factor * typicality ** (1 - _WORDS_POWER) * of_words**_WORDS_POWER
            if fit > weakest:
                last = min(last + 1, first + _OPTIONS)
                place = last - 1
                while place > first and fits[place - 1] < fit:
                    best[place], fits[place] = best[place - 1], fits[place - 1]
                    coverage[place] = coverage[place - 1]
                    place -= 1
                best[place], fits[place], coverage[place] = phrase, fit, share
                weakest = fits[last - 1] if last - first == _OPTIONS else weakest
        for phrase in met[:end]:
            inside[phrase], is_base[phrase] = 0, False
        offsets[group + 1] = last
    return offsets, best, fits, coverage
