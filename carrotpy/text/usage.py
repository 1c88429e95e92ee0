"""Number the terms of an input, and note how it uses each."""

from typing import NamedTuple

import numpy as np

from carrotpy.kernels import Bools, Ints, kernel
from carrotpy.text.flags import BREAK, CAPITAL, DOTTED, FIRST, JOINED, SHOUTED, UPPER
from carrotpy.text.words import Words

_LOWER, _NAMED, _UPPER, _UPPER_AGAIN, _ACCENTED, _GOES_ON, _DOUBLE = (1 << bit for bit in range(7))
_FIRST_ACCENTED, _LAST_ACCENTED = ord("ó"), ord("ž")


class Usage(NamedTuple):
    """What the input shows of each term, beyond its letters."""

    counts: Ints
    marks: Ints

    @classmethod
    def of(cls, words: Words, terms: Ints, flags: Ints, offsets: Ints, has_polish: bool) -> "Usage":
        return cls(*_tally(*words, terms, flags, offsets, has_polish))

    @property
    def lower(self) -> Bools:
        """It occurs without a capital."""
        return self.marks & _LOWER != 0

    @property
    def named(self) -> Bools:
        """It occurs with a capital inside a sentence."""
        return self.marks & _NAMED != 0

    @property
    def plain(self) -> Bools:
        """It occurs without a capital, and with none inside a sentence: it is no name."""
        return self.marks & (_LOWER | _NAMED) == _LOWER

    @property
    def double_name(self) -> Bools:
        """It always has a capital, and a hyphen may tie it to another word that has one."""
        return self.marks & (_LOWER | _DOUBLE) == _DOUBLE

    @property
    def upper(self) -> Bools:
        """It occurs in capitals, between words that are not."""
        return self.marks & _UPPER != 0

    @property
    def upper_again(self) -> Bools:
        """It does so more than once."""
        return self.marks & _UPPER_AGAIN != 0

    @property
    def bare(self) -> Bools:
        """It occurs only in documents that have no Polish letter, so it may have lost its own."""
        return self.marks & _ACCENTED == 0

    @property
    def dotted(self) -> Bools:
        """A full stop mostly follows it, and the sentence may go on: it is written as an abbreviation."""
        return self.marks & _GOES_ON != 0

    def take(self, chosen: Ints) -> "Usage":
        return Usage(self.counts[chosen], self.marks[chosen])

    def with_unused(self, count: int) -> "Usage":
        """With some more terms, of which the input shows nothing."""
        return Usage(*[np.concatenate((array, np.zeros(count, array.dtype))) for array in self])


def split_by_language(numbers: Ints, word_count: int, languages: Ints, offsets: Ints) -> tuple[Ints, Ints]:
    """Turn each token's word into its term, in place. Returns each term's word and language."""
    term_of = np.zeros((languages.max() + 1, word_count), np.int32)
    words, term_languages = np.empty((2, min(term_of.size, len(numbers))), np.int64)
    count = _split(numbers, languages, offsets, term_of, words, term_languages)
    return words[:count].copy(), term_languages[:count].copy()


@kernel
def _split(
    numbers: Ints, languages: Ints, offsets: Ints, term_of: Ints, words: Ints, term_languages: Ints
) -> int:
    count = 0
    for document in range(len(languages)):
        language = languages[document]
        for token in range(offsets[document], offsets[document + 1]):
            word = numbers[token]
            if not term_of[language, word]:
                words[count], term_languages[count] = word, language
                count += 1
                term_of[language, word] = count
            numbers[token] = term_of[language, word] - 1
    return count


@kernel
def _tally(
    codes: Ints, starts: Ints, ends: Ints, terms: Ints, flags: Ints, offsets: Ints, has_polish: bool
) -> tuple[Ints, Ints]:
    counts, dots = np.zeros(len(starts), np.int64), np.zeros(len(starts), np.int64)
    marks, accents = np.zeros(len(starts), np.uint8), np.zeros(len(starts), np.uint8)
    for term in range(len(starts) * has_polish):
        for at in range(starts[term], ends[term]):
            accents[term] |= _ACCENTED * ((codes[at] >= _FIRST_ACCENTED) & (codes[at] <= _LAST_ACCENTED))
    for document in range(len(offsets) - 1):
        first, end = offsets[document], offsets[document + 1]
        accented = 0
        for token in range(first, end * has_polish):
            accented |= accents[terms[token]]
        for token in range(first, end):
            term, flag = terms[token], flags[token]
            counts[term] += 1
            marks[term] |= (
                accented | _LOWER * (flag & CAPITAL == 0) | _NAMED * (flag & (CAPITAL | FIRST) == CAPITAL)
            )
            if flag & (JOINED | CAPITAL) == JOINED | CAPITAL:
                marks[terms[token - 1]] |= _DOUBLE
            if flag & (UPPER | SHOUTED) == UPPER:
                marks[term] |= _UPPER_AGAIN if marks[term] & _UPPER else _UPPER
            if flag & DOTTED:
                dots[term] += 1
                is_aside = flag & (BREAK | FIRST) == BREAK  # "(ros. Москва)"
                marks[term] |= _GOES_ON * (token + 1 < end and (is_aside or not flags[token + 1] & CAPITAL))
    for term in range(len(starts)):
        if 3 * dots[term] < 2 * counts[term]:
            marks[term] &= ~_GOES_ON
    return counts, marks
