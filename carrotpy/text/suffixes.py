"""Tries of suffixes, read from a word's end. Row 0 is the root, and column 0 holds a node's value."""

from collections.abc import Mapping

import numpy as np

from carrotpy.kernels import Ints, subkernel

_LETTERS = 0x180  # the Latin ones


def suffix_trie(values: Mapping[str, int]) -> Ints:
    """The values are above zero."""
    nodes = [np.zeros(_LETTERS, np.int16)]
    for suffix, value in values.items():
        node = 0
        for code in map(ord, reversed(suffix)):
            if code >= _LETTERS:
                break
            if not nodes[node][code]:
                nodes[node][code] = len(nodes)
                nodes.append(np.zeros(_LETTERS, np.int16))
            node = nodes[node][code]
        else:
            nodes[node][0] = value
    return np.array(nodes)


@subkernel
def step(trie: Ints, node: int, code: int) -> int:
    """The node for one more letter, or 0."""
    return trie[node, min(code, _LETTERS - 1)] * (code < _LETTERS)


@subkernel
def longest_suffix(trie: Ints, codes: Ints, start: int, end: int) -> int:
    """The value of the longest suffix within some codes, or 0."""
    node, value, goes_on = 0, 0, end > start
    while goes_on:
        end -= 1
        node = step(trie, node, codes[end])
        value = trie[node, 0] or value
        goes_on = (node != 0) & (end > start)
    return value
