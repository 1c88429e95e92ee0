"""Give each word a key that its other forms share."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from carrotpy.kernels import Ints
from carrotpy.parameters import TextParameters
from carrotpy.text import english, polish, quasi
from carrotpy.text.automaton import AS_TYPED, CAPITALISED
from carrotpy.text.english import snowball
from carrotpy.text.flags import MAY_BE_NOUN, UNKNOWN
from carrotpy.text.usage import Usage
from carrotpy.text.words import Words

# The articles and pronouns that lose their vowel and join the next word.
_ELISIONS = {
    "ca": re.compile(r"[dlmnst]'(?=.)"),
    "fr": re.compile(r"(?:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu)'(?=.)"),
    "it": re.compile(r"(?:[cdlmnstv]|(?:a|co|da|de|ne|que|su)ll|gl|quest|tutt|un)'(?=.)"),
}


class Stemmed(NamedTuple):
    keys: Words
    parts: Ints
    """The part of speech, where the stemmer knows it."""
    flags: Ints
    """The other parts of speech that it may have."""

    @classmethod
    def without_parts(cls, keys: Words) -> "Stemmed":
        return cls(keys, np.full(keys.size, UNKNOWN, np.int64), np.zeros(keys.size, np.uint32))


def stem(words: Words, hashes: Ints, language: str, usage: Usage, parameters: TextParameters) -> Stemmed:
    """Stem distinct, lower-case words of one language."""
    if parameters.stemmer == "none":
        return Stemmed.without_parts(words)
    if language == "en":
        return Stemmed(*english.stem(words, hashes, usage.plain))
    if language != "pl":
        return Stemmed.without_parts(snowball(words, language))
    if parameters.stemmer == "quasi":
        return Stemmed.without_parts(words.take(quasi.representatives(words, parameters.quasi_prefix)))
    return _by_dictionary(words, hashes, usage, parameters.quasi_prefix)


def without_elisions(words: Words, hashes: Ints, language: str) -> tuple[Words, Ints]:
    """The words and their hashes, with "l'école" cut to "école"."""
    if language not in _ELISIONS:
        return words, hashes
    cuts = [found.end() if found else 0 for found in map(_ELISIONS[language].match, words.tolist())]
    words = words._replace(starts=words.starts + np.array(cuts, np.int64))
    return words, words.hashes()


def _by_dictionary(words: Words, hashes: Ints, usage: Usage, quasi_prefix: int) -> Stemmed:
    """The quasi-stemmer takes the words that the dictionary lacks."""
    known, lemmas, known_parts, may_be_noun = polish.lemmatise(words, hashes, usage)
    _, parts, flags = Stemmed.without_parts(words)
    parts[known], flags[known[may_be_noun]] = known_parts, MAY_BE_NOUN
    is_known = parts != UNKNOWN
    strangers = words.take(~is_known)
    representatives = strangers.take(quasi.representatives(strangers, quasi_prefix))
    places = lemmas.size - 1 + (~is_known).cumsum()
    places[known] = np.arange(lemmas.size)
    return Stemmed(Words.concatenate((lemmas, representatives)).take(places), parts, flags)


def candidate_stems(words: Sequence[str], language: str) -> list[set[str]]:
    """Every key that each word may have, whatever words stand around it. For indexes and their queries."""
    lower = [word.lower().replace("\n", " ") for word in words]
    if language != "pl":
        every = Words.of(lower)
        return [
            {key} for key in snowball(without_elisions(every, every.hashes(), language)[0], language).tolist()
        ]
    candidates: list[set[str]] = [set() for _ in lower]
    found = polish.readings(Words.of(lower), np.full(len(lower), AS_TYPED | CAPITALISED))
    for word, lemma in zip(found.words.tolist(), found.lemmas.tolist(), strict=True):
        candidates[word].add(lemma)
    return [keys or {word} for keys, word in zip(candidates, lower, strict=True)]
