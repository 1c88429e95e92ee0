"""The terms of an input: its distinct words in each language, with their keys, parts of speech and flags."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from carrotpy.kernels import Floats, Ints
from carrotpy.parameters import TextParameters
from carrotpy.text import wordlists
from carrotpy.text.flags import ACRONYM, CONNECTOR, PARTICLE, QUERY, STOP, UNKNOWN, UNWANTED
from carrotpy.text.stemmers import stem, without_elisions
from carrotpy.text.tokens import Tokens, tokenise
from carrotpy.text.usage import Usage, split_by_language
from carrotpy.text.words import Table, Words

_SHORT_ABBREVIATION, _LONGEST_ABBREVIATION = 4, 6  # letters


class Terms(NamedTuple):
    codes: tuple[str, ...]
    """The languages present. All else has an item for each term."""
    languages: Ints
    words: Words
    hashes: Ints
    usage: Usage
    keys: Words
    key_hashes: Ints
    parts: Ints
    flags: Ints

    def commonness(self, key_hashes: Ints) -> Floats:
        """Of some keys, in the language that uses each most."""
        return reduce(np.maximum, (wordlists.commonness(code)[key_hashes] for code in self.codes))

    def extended(self, sources: Ints, keys: list[str], part: int) -> "Terms":
        """With other readings of some terms, as new terms at the end."""
        added = Words.of(keys)

        def extend(array: Ints) -> Ints:
            return np.concatenate((array, array[sources]))

        flags, parts = extend(self.flags), extend(self.parts)
        flags[-len(keys) :] &= QUERY
        parts[-len(keys) :] = part
        return Terms(
            self.codes,
            extend(self.languages),
            Words(self.words.codes, extend(self.words.starts), extend(self.words.ends)),
            extend(self.hashes),
            Usage(*map(extend, self.usage)),
            Words.concatenate((self.keys, added)),
            np.concatenate((self.key_hashes, added.hashes())),
            parts,
            flags,
        )


class Cues(NamedTuple):
    """The words of the query and the extra stop words. Every form of one takes its flag."""

    words: Words
    hashes: Ints
    flags: Ints
    query: Ints
    """The query's words in order, as places in `words`."""

    @classmethod
    def of(cls, query: str, stop_words: tuple[str, ...]) -> "Cues":
        if not (query or stop_words):
            return cls(Words.of([]), np.zeros(0, np.uint64), np.zeros(0, np.uint32), np.zeros(0, np.int32))
        tokens = tokenise([query, "\n".join(stop_words)])
        asked = tokens.spans.fields[1]
        flags = np.zeros(tokens.words.size, np.uint32)
        flags[tokens.numbers[:asked]] = QUERY
        flags[tokens.numbers[asked:]] |= STOP | UNWANTED
        return cls(tokens.words, tokens.hashes, flags, tokens.numbers[:asked])


def find_terms(
    tokens: Tokens,
    offsets: Ints,
    codes: tuple[str, ...],
    spoken: Ints,
    cues: Cues,
    parameters: TextParameters,
) -> Terms:
    """`spoken` has each document's language, as a place in `codes`. Turns `tokens.numbers` into terms."""
    words, hashes = tokens.words, tokens.hashes
    languages: Ints = np.zeros(words.size, np.int64)
    if len(codes) > 1:
        sources, languages = split_by_language(tokens.numbers, words.size, spoken, offsets)
        words, hashes = words.take(sources), hashes[sources]
    usage = Usage.of(words, tokens.numbers, tokens.flags, offsets, "pl" in codes)
    if len(codes) == 1:
        words, hashes = without_elisions(words, hashes, codes[0])
        stemmed = _stem(words, hashes, usage, codes[0], False, cues, parameters)
        return Terms(codes, languages, words, hashes, usage, *stemmed)

    members = [(languages == place).nonzero()[0] for place in range(len(codes))]
    by_language = []
    for code, own in zip(codes, members, strict=True):
        own_words, hashes[own] = without_elisions(words.take(own), hashes[own], code)
        words.starts[own] = own_words.starts
        by_language.append(
            _stem(own_words, hashes[own], usage.take(own), code, "en" in codes, cues, parameters)
        )
    keys, *others = zip(*by_language, strict=True)
    places = np.empty(words.size, np.int64)
    places[np.concatenate(members)] = np.arange(words.size)
    key_hashes, parts, flags = (np.concatenate(own)[places] for own in others)
    terms = Terms(
        codes, languages, words, hashes, usage, Words.concatenate(keys).take(places), key_hashes, parts, flags
    )
    return _share_keys(terms, members) if parameters.stemmer == "dictionary" else terms


def _share_keys(terms: Terms, members: list[Ints]) -> Terms:
    """Give one key to a word that two languages' documents have, unless both languages know it.

    The first language, English or else Polish, keeps its key, but for a name that only the other knows.
    """
    first, others = members[0], np.concatenate(members[1:])
    twins = Table(terms.hashes[first], first, -1)[terms.hashes[others]]
    others, twins = others[twins >= 0], twins[twins >= 0]
    is_borrowed = terms.parts[others] == UNKNOWN
    is_name = ~is_borrowed & (terms.parts[twins] == UNKNOWN) & ~terms.usage.lower[twins]
    lenders = np.arange(len(terms.parts))
    lenders[others[is_borrowed]] = twins[is_borrowed]
    lenders[twins[is_name]] = others[is_name]
    terms.flags[:] |= terms.flags[lenders] & QUERY
    return terms._replace(keys=terms.keys.take(lenders), key_hashes=terms.key_hashes[lenders])


def _stem(
    words: Words,
    hashes: Ints,
    usage: Usage,
    language: str,
    beside_english: bool,
    cues: Cues,
    parameters: TextParameters,
) -> tuple[Words, Ints, Ints, Ints]:
    """The keys, their hashes, the parts and the flags of one language's terms.

    A Polish word's key depends on the other words, so the cues are stemmed among them.
    """
    size = words.size
    every, every_hash, every_usage = words, hashes, usage
    if cues.words.size:
        cue_words, cue_hashes = without_elisions(cues.words, cues.hashes, language)
        every, every_hash = Words.concatenate((words, cue_words)), np.concatenate((hashes, cue_hashes))
        every_usage = usage.with_unused(cue_words.size)
    keys, parts, flags = stem(every, every_hash, language, every_usage, parameters)
    key_hashes = keys.hashes()
    if cues.words.size:
        _flag_cues(every_hash, key_hashes, cues.flags, flags)
        keys, key_hashes, parts, flags = keys.take(slice(size)), key_hashes[:size], parts[:size], flags[:size]
    if parameters.stop_words:
        english = wordlists.ignored_words("en")
        flags |= wordlists.ignored_words(language)[hashes]
        if language == "pl":  # a listed lemma covers its forms, and English titles bring their own stop words
            listed = np.where(parts == UNKNOWN, english[hashes], wordlists.ignored_words("pl")[key_hashes])
            flags |= listed & (STOP | CONNECTOR | ACRONYM)
            flags[_abbreviations(words, keys, parts, usage)] |= STOP
        elif beside_english and language != "en":
            flags |= english[hashes] & (STOP | ACRONYM)
    return keys, key_hashes, parts, flags


def _abbreviations(words: Words, keys: Words, parts: Ints, usage: Usage) -> list[int]:
    """Of the Polish words that are written as abbreviations, those that can be: "woj.", "ust.", "egip."."""
    found = []
    dotted = (usage.dotted & usage.lower).nonzero()[0]
    described = words.take(dotted).tolist(), keys.take(dotted).tolist(), parts[dotted].tolist()
    for term, word, key, part in zip(dotted.tolist(), *described, strict=True):
        is_cut = len(word) <= _LONGEST_ABBREVIATION and word.isalpha() and word[-1] not in "aąeęioóuy"
        is_odd = part == UNKNOWN or (len(word) <= _SHORT_ABBREVIATION and key != word)
        if part == PARTICLE or (is_cut and is_odd):
            found.append(term)
    return found


def _flag_cues(hashes: Ints, key_hashes: Ints, cue_flags: Ints, flags: Ints) -> None:
    """Flag each word that has a cue's key, or the key that its word has in the text. Cues come last."""
    words = Table(hashes[-len(cue_flags) :], cue_flags)[hashes]
    met = (words != 0).nonzero()[0]
    by_key: dict[int, int] = {}
    for key, flag in zip(key_hashes[met].tolist(), words[met].tolist(), strict=True):
        by_key[key] = by_key.get(key, 0) | flag
    flags |= Table.of(by_key, np.uint32)[key_hashes]
