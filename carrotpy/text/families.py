"""Join the stems that derive from one root: czołg and czołgowy, Egypt and Egyptian."""

from functools import cache

import numpy as np

from carrotpy.kernels import Ints, kernel
from carrotpy.text import wordlists
from carrotpy.text.suffixes import step, suffix_trie
from carrotpy.text.words import Words

LONGEST_ROOT = 8
_SUFFIXES_CUT = 2


def roots(keys: Words, language: str) -> Words:
    """Each key without the suffixes that its language lists. Words of one family have the same root."""
    return Words(keys.codes, keys.starts, _cut(*keys, _suffixes(language)))


@cache
def _suffixes(language: str) -> Ints:
    """Each suffix's value is the shortest root that it may leave."""
    lines = map(str.split, wordlists.entries(f"suffixes.{language}.txt"))
    return suffix_trie({suffix: int(shortest) for shortest, *suffixes in lines for suffix in suffixes})


@kernel
def _cut(codes: Ints, starts: Ints, ends: Ints, trie: Ints) -> Ints:
    cuts = np.empty(len(starts), np.int64)
    for key in range(len(starts)):
        start, end = starts[key], ends[key]
        is_word = True  # and not a name with its number, or an address
        for at in range(start, end):
            is_word &= codes[at] >= ord("a")
        for _ in range(_SUFFIXES_CUT * is_word):
            node = 0
            for at in range(end - 1, start, -1):
                node = step(trie, node, codes[at])
                if not node:
                    break
                if 0 < trie[node, 0] <= at - start:
                    end = at
        cuts[key] = min(end, start + LONGEST_ROOT) if is_word else end
    return cuts
