"""Write phrases out as labels: in natural capitals and, in Polish, in the nominative."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from carrotpy.features.corpus import Corpus
from carrotpy.labelling.candidates import judge_phrases
from carrotpy.text.agreement import entries
from carrotpy.text.declension import foreign_nominative
from carrotpy.text.flags import (
    ADJECTIVE,
    BREAK,
    CAPITAL,
    FIRST,
    JOINED,
    NAME,
    NOUN,
    PARTICIPLE,
    PHRASAL,
    QUALIFIER,
    STOP,
    SYMBOL,
    TITLE,
    UNKNOWN,
    UPPER,
)
from carrotpy.text.inflection import Word, belongs_to_next, belongs_to_previous, double_name, nominative
from carrotpy.text.names import LONGEST_ACRONYM
from carrotpy.text.wordlists import OWN_LANGUAGES

_OCCURRENCES_TRIED = 8
_MOSTLY = 0.7
_DESCRIBING = ADJECTIVE, PARTICIPLE

Terms = tuple[int, ...]


class Speller:
    def __init__(self, corpus: Corpus, inflect: bool) -> None:
        """Without `inflect`, a label is always a phrase as the text has it."""
        self._analysis = analysis = corpus.analysis
        self._texts, self._fields = analysis.spans.texts, analysis.spans.fields.data
        self._polish = analysis.languages.index("pl") if "pl" in analysis.languages else -1
        self._inflects, self._languages = inflect, analysis.term_languages.data
        self._may_elide = not set(analysis.languages) <= set(OWN_LANGUAGES)
        self._lower, self._named = analysis.usage.lower.data, analysis.usage.named.data
        self._labels: dict[int, str | None] = {}
        self._words: dict[int, Word] = {}
        # Memory views give plain integers, several times faster than arrays give theirs.
        self._starts, self._ends = analysis.spans.starts.data, analysis.spans.ends.data
        self._flags, self._terms, self._parts = analysis.flags.data, analysis.terms.data, analysis.parts.data
        self._examples, self._lengths = corpus.kept(judge_phrases).examples.data, corpus.phrases.lengths.data
        self._offsets, self._occurrences = (array.data for array in corpus.phrases.occurrences)

    def label(self, phrase: int) -> str | None:
        """A phrase as a label, or None if its grammar turns out not to allow one."""
        if phrase not in self._labels:
            if self._flags[self._examples[phrase]] & QUALIFIER:  # the 10 of "Windows 10"
                self._labels[phrase] = None
            elif self._is_inflected(phrase):
                self._inflect([phrase])
            else:
                self._labels[phrase] = self._write(phrase)
        return self._labels[phrase]

    def labels(self, phrases: Iterable[int]) -> dict[int, str | None]:
        """The same for many phrases, which is quicker in Polish."""
        wanted = dict.fromkeys(phrases)
        if new := [phrase for phrase in wanted if phrase not in self._labels and self._is_inflected(phrase)]:
            self._inflect(new)
        return {phrase: self.label(phrase) for phrase in wanted}

    def quote(self, phrase: int) -> str:
        """A phrase as a label if it can be one, and else as the text has it."""
        return self.label(phrase) or self._write(phrase)

    def _is_inflected(self, phrase: int) -> bool:
        first = self._examples[phrase]
        is_polish = self._languages[self._terms[first]] == self._polish
        return self._inflects and is_polish and not self._flags[first] & QUALIFIER

    def _inflect(self, phrases: Sequence[int]) -> None:
        """Label Polish phrases, with one look in the dictionary for all their words."""
        variants, edges = list(map(self._variants, phrases)), list(map(self._edges, phrases))
        pairs = [pair for own in edges for edge in own for pair in edge]
        self._look_up({term for own in (*variants, pairs) for terms in own for term in terms})
        words = self._words
        for phrase, own, (before, after) in zip(phrases, variants, edges, strict=True):
            is_cut = _mostly(belongs_to_previous, before, words) or _mostly(belongs_to_next, after, words)
            forms = None if is_cut else self._nominative(phrase, own)
            self._labels[phrase] = self._write(phrase, forms) if forms else None

    def _look_up(self, needed: set[int]) -> None:
        if new := list(needed.difference(self._words)):
            analysis, terms = self._analysis, np.array(new, np.int64)
            texts, lemmas = (
                analysis.words.take(terms).tolist(),
                analysis.keys.take(analysis.term_stems[terms]),
            )
            words = map(Word, texts, lemmas.tolist(), analysis.parts[terms].tolist(), entries(texts))
            self._words.update(zip(new, words, strict=True))

    def _nominative(self, phrase: int, variants: dict[Terms, int]) -> list[str] | None:
        first = self._examples[phrase]
        head, *rest = self._flags[first : first + self._lengths[phrase]]
        example, is_name = (
            [self._words[term] for term in next(iter(variants))],
            any(f & CAPITAL for f in rest),
        )
        if head & (UPPER | SYMBOL) == UPPER and rest and not rest[0] & UPPER:  # an acronym does not change
            forms = _best_nominative(
                {own[1:]: opens for own, opens in variants.items()}, self._words, is_name
            )
            return forms and [example[0].text, *forms]
        is_double = len(rest) == 1 and head & rest[0] & CAPITAL and rest[0] & JOINED
        return (is_double and double_name(*example)) or _best_nominative(variants, self._words, is_name)

    def _sample(self, phrase: int) -> Sequence[int]:
        """The first tokens of some of a phrase's occurrences."""
        start = self._offsets[phrase]
        return self._occurrences[start : min(self._offsets[phrase + 1], start + _OCCURRENCES_TRIED)]

    def _edges(self, phrase: int) -> tuple[list[Terms], list[Terms]]:
        """In a sample, the two terms around each edge at which a phrase may have another word's adjective."""
        length, first = self._lengths[phrase], self._examples[phrase]
        if length == 1:
            return [], []
        last, starts = first + length - 1, self._sample(phrase)
        may_end_so = self._flags[last] & SYMBOL or self._parts[self._terms[last]] in _DESCRIBING
        return (
            [self._pair(at, at - 1) for at in starts]
            if self._parts[self._terms[first]] in _DESCRIBING
            else [],
            [self._pair(at + length, at + length) for at in starts] if may_end_so else [],
        )

    def _pair(self, second: int, outer: int) -> Terms:
        """A token's term after the one before it; nothing if they are apart, or the outer is a stop word."""
        is_apart = second == len(self._flags) or self._flags[second] & BREAK or self._flags[outer] & STOP
        return () if is_apart else (self._terms[second - 1], self._terms[second])

    def _variants(self, phrase: int) -> dict[Terms, int]:
        """A phrase's forms, the example's first, each with how much oftener than not it opens a clause."""
        length, example = self._lengths[phrase], self._examples[phrase]
        variants = {tuple(self._terms[example : example + length]): 0}
        for first in self._sample(phrase):
            terms = tuple(self._terms[first : first + length])
            variants[terms] = variants.get(terms, 0) + (1 if self._flags[first] & BREAK else -1)
        return variants

    def _write(self, phrase: int, forms: Sequence[str] = ()) -> str:
        """A phrase's best occurrence, with its words in other forms if those are given."""
        starts, ends, flags = self._starts, self._ends, self._flags
        first = self._examples[phrase]
        last = first + self._lengths[phrase] - 1
        first -= bool(flags[first] & QUALIFIER)
        text = self._texts[bisect_right(self._fields, first) - 1]
        written = text[starts[first] : ends[last]]
        may_stand_out = flags[first] & CAPITAL and (first == last or not flags[last] & CAPITAL)
        if may_stand_out or (flags[first] | flags[last]) & UPPER or (forms and " ".join(forms) != written):
            tokens, written = range(first, last + 1), ""
            for token in tokens:
                word, flag = text[starts[token] : ends[token]], flags[token]
                if forms and (form := forms[token - first]) != word.lower():
                    word = form.upper() if flag & UPPER else _cased_like(word, form)
                if flag & CAPITAL and len(word) > 1 and not flag & (SYMBOL | QUALIFIER):
                    word = self._natural(word, token, tokens)
                written += text[ends[token - 1] : starts[token]] + word if token > first else word
        if flags[last] & (PHRASAL | QUALIFIER | JOINED) == PHRASAL | QUALIFIER:  # "top up" is "top-up" too
            written = "-".join(written.rsplit(maxsplit=1))
        if self._may_elide:  # the term of "l'école" is "école"
            term, words = self._terms[first], self._analysis.words
            written = written[ends[first] - starts[first] - (words.ends[term] - words.starts[term]) :]
        return " ".join(written.split())

    def _natural(self, word: str, token: int, tokens: range) -> str:
        """A word without the capitals that only shout or open a sentence."""
        flag, term = self._flags[token], self._terms[token]
        part = self._parts[term]
        is_common = part not in (NAME, UNKNOWN) or flag & STOP
        is_polish = self._languages[term] == self._polish
        if part == ADJECTIVE and not is_polish:  # "European" keeps its capital
            is_common = self._lower[term]
        elif part == NOUN and is_polish and len(tokens) == 1:  # and so does "Polak"
            is_common = self._lower[term] or not self._named[term]
        if flag & UPPER:
            others = [self._flags[other] for other in tokens if not self._flags[other] & (SYMBOL | QUALIFIER)]
            shouts = len(others) > 1 and all(other & UPPER for other in others)
            if len(word) > LONGEST_ACRONYM or (shouts and is_common):
                return word.lower() if is_common else word.capitalize() if part == NAME else word
        elif is_common and token == tokens[0] and (flag & (FIRST | TITLE) or len(tokens) > 1):
            is_name = (
                any(self._flags[other] & (CAPITAL | SYMBOL | QUALIFIER) for other in tokens[1:])
                or not word[1:].islower()
            )
            return word if is_name else word.lower()
        return word


def _cased_like(word: str, form: str) -> str:
    """Another form of a word, with its capitals: mBanku, mBank."""
    return "".join(
        new.upper() if old.isupper() else new for new, old in zip(form, word.ljust(len(form)), strict=False)
    )


def _mostly(test: Callable[[Word, Word], bool], pairs: list[Terms], words: dict[int, Word]) -> bool:
    return sum(test(words[pair[0]], words[pair[1]]) for pair in pairs if pair) > _MOSTLY * len(pairs)


def _best_nominative(variants: dict[Terms, int], words: dict[int, Word], is_name: bool) -> list[str] | None:
    """That of the usual form, unless it has lost its diacritics or is no noun phrase."""
    phrases = [[words[term] for term in terms] for terms in variants]
    is_foreign = len(phrases) > 1 and len(phrases[0]) == 1 and phrases[0][0].part == UNKNOWN
    if is_foreign and (base := foreign_nominative([word.text for (word,) in phrases])):
        return [base]
    bare = None
    for phrase, opens in zip(phrases, variants.values(), strict=True):
        found = nominative(phrase, is_name=is_name, opens=opens >= 0)
        if found and not any(word.is_bare for word in phrase):
            return found
        bare = bare or found
    return bare
