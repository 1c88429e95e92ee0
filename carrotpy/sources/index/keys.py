"""The keys under which a word is indexed and looked up. They depend on the word alone."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import TypeVar

import numpy as np
import Stemmer

from carrotpy.text import ANALYSIS_VERSION, english, polish
from carrotpy.text.automaton import AS_TYPED, CAPITALISED
from carrotpy.text.declension import foreign_bases
from carrotpy.text.stemmers import candidate_stems
from carrotpy.text.tokens import tokenise
from carrotpy.text.wordlists import RARE, commonness, entries
from carrotpy.text.words import Words

Item = TypeVar("Item")

DERIVED = "#"
"""Marks a key that is not the word as it stands in the text. No word starts with it."""
BATCH_CHARACTERS = 2_000_000
MUCH_RARER = 2  # four times, as frequencies are logarithms
REMEMBERED_WORDS = 1_000_000


@cache
def analysis_version() -> str:
    """Changes with anything that could give a word other keys."""
    common = "\n".join(entries("frequencies.en.txt") + entries("frequencies.pl.txt"))
    return f"{ANALYSIS_VERSION}/{Stemmer.version()}/{zlib.crc32(common.encode()):08x}"


def spellings(keys: Iterable[str]) -> set[str]:
    """All that a rewritten text may have for any of some keys."""
    return {mark + key for key in keys for mark in ("", DERIVED)}


def keys_of(words: Sequence[str], language: str) -> list[set[str]]:
    """With `auto`, a word has its Polish lemmas and its English stem."""
    keys = candidate_stems(words, "pl" if language == "auto" else language)
    if language in ("auto", "pl"):
        _add_bases_of_names(words, keys)
    if language != "auto":
        return keys
    latin = [place for place, word in enumerate(words) if word.isascii()]
    stems = [stem for (stem,) in candidate_stems([words[place] for place in latin], "en")]
    common = {place: f for place, f in zip(latin, _frequencies(stems, "en"), strict=True) if f > RARE}
    _drop_far_fetched([words[place] for place in common], [keys[place] for place in common], common.values())
    for place, stem in zip(latin, stems, strict=True):
        keys[place].add(stem)
    return keys


def _add_bases_of_names(words: Sequence[str], keys: list[set[str]]) -> None:
    """A word that neither language knows may be a name in some case: mBanku is a form of mBank."""
    strange = [place for place, word in enumerate(words) if keys[place] == {word}]
    spelt = Words.of(words[place] for place in strange)
    known = set(polish.readings(spelt, np.full(len(strange), AS_TYPED | CAPITALISED)).words.tolist())
    for at, (place, is_english) in enumerate(zip(strange, english.knows(spelt).tolist(), strict=True)):
        if at not in known and not is_english:
            keys[place] |= foreign_bases(words[place])


def _drop_far_fetched(words: list[str], lemmas: list[set[str]], in_english: Iterable[float]) -> None:
    """Common English words lose their unlikely Polish readings, or `date` (datę) would find `data`."""
    spelt_so = set(polish.automaton().look_up(Words.of(words), np.full(len(words), AS_TYPED)).words.tolist())
    every = list(set().union(*lemmas))
    in_polish = dict(zip(every, _frequencies(every, "pl"), strict=True))
    for place, (word, own, frequency) in enumerate(zip(words, lemmas, in_english, strict=True)):
        min_frequency = frequency - MUCH_RARER if place in spelt_so else np.inf
        own -= {lemma for lemma in own if lemma != word and in_polish[lemma] < min_frequency}


def _frequencies(stems: list[str], language: str) -> list[float]:
    """Their binary logarithms; RARE for a stem that is not common."""
    return commonness(language)[Words.of(stems).hashes()].tolist()


class Vocabulary:
    """Rewrites texts as their words and those words' other keys, stemming each distinct word once."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._keys: dict[str, str] = {}

    def rewrite(self, texts: Sequence[str]) -> tuple[list[str], list[tuple[str, str]]]:
        """The keys of each text, and a (key, word) pair for each new word that is not its own key."""
        if len(self._keys) > REMEMBERED_WORDS:
            self._keys.clear()
        tokens = tokenise(texts)
        words = tokens.words.tolist()
        new = [word for word in words if word not in self._keys]
        forms = []
        for word, keys in zip(new, keys_of(new, self._language), strict=True):
            self._keys[word] = " ".join([word, *(DERIVED + key for key in sorted(keys - {word}))])
            forms += [(key, word) for key in keys if key != word]
        stream = np.array([self._keys[word] for word in words], object)[tokens.numbers].tolist()
        return [" ".join(stream[start:end]) for start, end in pairwise(tokens.spans.fields.tolist())], forms


def batches(sized: Iterable[tuple[Item, int]]) -> Iterator[list[Item]]:
    """Gather items, given with their lengths, so that analysing a batch is quick and takes little memory."""
    batch: list[Item] = []
    total = 0
    for item, length in sized:
        batch.append(item)
        total += length + 50
        if total >= BATCH_CHARACTERS:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
