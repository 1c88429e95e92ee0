"""The keys under which a word is indexed and looked up. They depend on the word alone."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import TypeVar

import numpy as np
import Stemmer

from carrotpy.text import ANALYSIS_VERSION, polish
from carrotpy.text.automaton import AS_TYPED
from carrotpy.text.stemmers import candidate_stems
from carrotpy.text.tokens import tokenise
from carrotpy.text.wordlists import RARE, commonness, entries
from carrotpy.text.words import Words

Item = TypeVar("Item")

BATCH_CHARACTERS = 2_000_000
MUCH_RARER = 2  # four times, as frequencies are logarithms
REMEMBERED_WORDS = 1_000_000


@cache
def analysis_version() -> str:
    """Changes with anything that could give a word other keys."""
    common = "\n".join(entries("frequencies.en.txt") + entries("frequencies.pl.txt"))
    return f"{ANALYSIS_VERSION}/{Stemmer.version()}/{zlib.crc32(common.encode()):08x}"


def keys_of(words: Sequence[str], language: str) -> list[set[str]]:
    """With `auto`, a word has its Polish lemmas and its English stem."""
    if language != "auto":
        return candidate_stems(words, language)
    keys = candidate_stems(words, "pl")
    latin = [place for place, word in enumerate(words) if word.isascii()]
    stems = [stem for (stem,) in candidate_stems([words[place] for place in latin], "en")]
    common = {place: f for place, f in zip(latin, _frequencies(stems, "en"), strict=True) if f > RARE}
    _drop_far_fetched([words[place] for place in common], [keys[place] for place in common], common.values())
    for place, stem in zip(latin, stems, strict=True):
        keys[place].add(stem)
    return keys


def _drop_far_fetched(words: list[str], lemmas: list[set[str]], in_english: Iterable[float]) -> None:
    """Common English words lose their unlikely Polish readings, or `date` (datę) would find `data`."""
    spelt_so = set(polish.automaton().look_up(Words.of(words), np.full(len(words), AS_TYPED)).words.tolist())
    every = list(set().union(*lemmas))
    in_polish = dict(zip(every, _frequencies(every, "pl"), strict=True))
    for place, (word, own, frequency) in enumerate(zip(words, lemmas, in_english, strict=True)):
        least = frequency - MUCH_RARER if place in spelt_so else np.inf
        own -= {lemma for lemma in own if lemma != word and in_polish[lemma] < least}


def _frequencies(stems: list[str], language: str) -> list[float]:
    """Their binary logarithms; RARE for a stem that is not common."""
    return commonness(language)[Words.of(stems).hashes()].tolist()


class Vocabulary:
    """Rewrites texts as the keys of their words, stemming each distinct word once."""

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
            self._keys[word] = " ".join(sorted(keys))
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
