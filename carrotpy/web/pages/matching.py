"""Finding a user's words in texts, in any of their forms, as a local index does."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from carrotpy.documents import Document
from carrotpy.fields.paths import as_text
from carrotpy.kernels import Ints
from carrotpy.sources.index.keys import keys_of

WORD = re.compile(r"\w+")

Span = tuple[int, int]


def words_of(text: str) -> list[str]:
    return [word.lower() for word in WORD.findall(text)]


def _keys(words: Iterable[str]) -> dict[str, set[str]]:
    """Two words match if they share a key."""
    distinct = list(set(words))
    return dict(zip(distinct, keys_of(distinct, "auto"), strict=True)) if distinct else {}


class Concordance:
    """Which documents have each word, in their title, their text or another field."""

    def __init__(self, documents: Sequence[Document]) -> None:
        holders: defaultdict[str, list[int]] = defaultdict(list)
        for position, (title, snippet, _, fields) in enumerate(documents):
            for word in set(words_of(" ".join([title, snippet, *map(as_text, fields.values())]))):
                holders[word].append(position)
        by_key: defaultdict[str, list[int]] = defaultdict(list)
        for word, keys in _keys(holders).items():
            for key in keys:
                by_key[key] += holders[word]
        self._holders: dict[str, Ints] = {key: np.array(own, np.int32) for key, own in by_key.items()}
        self.nbytes = sum(own.nbytes + 250 for own in self._holders.values())

    def having(self, query: str) -> set[int]:
        """The documents that have every word."""
        found = [
            {position for key in keys if key in self._holders for position in self._holders[key].tolist()}
            for keys in _keys(words_of(query)).values()
        ]
        return set.intersection(*found) if found else set()


def spans(text: str, phrases: Iterable[str]) -> list[Span]:
    """Where some phrases stand in a text. Spans may overlap."""
    wanted = [words for phrase in phrases if (words := words_of(phrase))]
    if not wanted:
        return []
    tokens = list(WORD.finditer(text))
    words = [token[0].lower() for token in tokens]
    keys = _keys([*words, *(word for phrase in wanted for word in phrase)])
    places: defaultdict[str, list[int]] = defaultdict(list)
    for place, word in enumerate(words):
        for key in keys[word]:
            places[key].append(place)
    found = []
    for phrase in wanted:
        starts = [{at - step for key in keys[word] for at in places[key]} for step, word in enumerate(phrase)]
        found += [
            (tokens[at].start(), tokens[at + len(phrase) - 1].end()) for at in set.intersection(*starts)
        ]
    return found
