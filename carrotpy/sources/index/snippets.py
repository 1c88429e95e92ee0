"""Cut each text down to the passage where most of the query's words are."""

from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np

from carrotpy.kernels import Ints
from carrotpy.text.flags import FIRST
from carrotpy.text.tokens import Tokens, normalise, tokenise
from carrotpy.text.words import Table, Words

WORDS = 36
WORDS_BEFORE = 14
MOST_CHARACTERS = 1_000  # a word can be any length
MATCHES_WEIGHED = 200


def cut_snippets(texts: Sequence[str], forms: Sequence[Collection[str]]) -> list[str]:
    """`forms` has, for each word of the query, the lower-case words that match it."""
    tokens = tokenise(texts)
    owners = [owner for owner, words in enumerate(forms, 1) for _ in words]
    known = Words.of(word for words in forms for word in words).hashes()
    matches = Table(known, np.array(owners, np.int64))[tokens.hashes][tokens.numbers]
    bounds = zip(tokens.spans.texts, pairwise(tokens.spans.fields.tolist()), strict=True)
    return [_snippet(tokens, matches, text, first, last) for text, (first, last) in bounds]


def is_cut_from(snippet: str, text: str) -> bool:
    return snippet.removeprefix("… ").removesuffix(" …") in normalise(text)


def _snippet(tokens: Tokens, matches: Ints, text: str, first: int, last: int) -> str:
    """The text has the tokens from `first` up to `last`."""
    before = after = ""
    begin, end = 0, len(text)
    if last - first > WORDS:
        match = first + _best_match(matches[first:last])
        start = max(first, min(match - WORDS_BEFORE, last - WORDS))
        sentences = np.flatnonzero(tokens.flags[start : match + 1] & FIRST)
        if len(sentences):
            start += int(sentences[0])
        else:
            before = "… "
        if start > first:
            begin = tokens.spans.starts[start]
        if start + WORDS < last:
            end, after = tokens.spans.ends[start + WORDS - 1], " …"
    return before + text[begin : min(end, begin + MOST_CHARACTERS)].strip() + after


def _best_match(matches: Ints) -> int:
    """The earliest match that most different words of the query closely follow; else the opening."""
    places = np.flatnonzero(matches)[:MATCHES_WEIGHED].tolist()
    reach = WORDS - WORDS_BEFORE
    return max(places, key=lambda place: len({0, *matches[place : place + reach].tolist()}), default=0)
