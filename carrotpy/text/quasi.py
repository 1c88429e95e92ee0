"""The quasi-stemmer (Weiss and Stefanowski, definition 2).

Two words share a stem if they have a common prefix of at least n letters and what is left of each is in a
table of endings. That relation is not transitive, so words are put into classes, and a word never leaves
its class. They are taken longest first: a short representative would draw in every word that begins like it.
"""

from functools import cache

import numpy as np

from carrotpy.kernels import Ints, kernel
from carrotpy.text.wordlists import entries
from carrotpy.text.words import Table, Words, number

LONGEST_ENDING = 3


@cache
def _endings() -> Table:
    return Table(Words.of(["", *entries("endings.pl.txt")]).hashes(), True, False)


def representatives(words: Words, shortest_prefix: int) -> Ints:
    """For each of some distinct words, the word that founded its class."""
    order = np.lexsort((words.hashes(), words.starts - words.ends))
    owners = np.repeat(order, LONGEST_ENDING + 1)
    cuts = (words.ends[order, None] - np.arange(LONGEST_ENDING + 1)).ravel()
    long_enough = cuts - words.starts[owners] >= shortest_prefix
    owners, cuts = owners[long_enough], cuts[long_enough]
    listed = _endings()[Words(words.codes, cuts, words.ends[owners]).hashes()]
    owners, cuts = owners[listed], cuts[listed]
    prefixes, _ = number(Words(words.codes, words.starts[owners], cuts).hashes())
    return _assign(owners, prefixes, np.arange(words.size))


@kernel
def _assign(owners: Ints, prefixes: Ints, representative: Ints) -> Ints:
    """Each word joins the representative with which it shares the longest prefix, or else founds a class."""
    claimed = np.zeros(len(prefixes), np.int64)  # by which representative, plus one
    start = 0
    while start < len(owners):
        word, end, joined = owners[start], start, 0
        while end < len(owners) and owners[end] == word:
            joined = joined or claimed[prefixes[end]]
            end += 1
        if joined:
            representative[word] = joined - 1
        else:
            for split in range(start, end):
                claimed[prefixes[split]] = word + 1
        start = end
    return representative
