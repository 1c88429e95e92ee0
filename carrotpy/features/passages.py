"""Learn boilerplate from the input: sentences that unrelated documents repeat.

Copyright lines, section headings, greetings, signatures and the names of sites are all of this kind. A
repeated sentence still counts where it is about all that a document says, or if its documents have more in
common.
"""

from typing import NamedTuple

import numpy as np

from carrotpy.features.lists import Lists
from carrotpy.kernels import Bools, Ints, kernel
from carrotpy.text.analysis import Analysis
from carrotpy.text.flags import BOILERPLATE, DATE, FIRST, SILENT, SYMBOL, TITLE, TRAILER
from carrotpy.text.words import EMPTY_HASH, finished_hash, longer_hash, number

_MIN_DOCUMENTS = 3
_MIN_OWN_WORDS = 5  # that a document has outside repeated sentences
_MIN_SHARE_OF_USES = 0.4
_SAMPLE = 10  # of a sentence's documents, to see if they are related
_RELATED = 0.7  # the share of those that have some other word in common


class _Text(NamedTuple):
    offsets: Ints
    flags: Ints
    stems: Ints


class _Sentences(NamedTuple):
    starts: Ints
    ends: Ints
    documents: Ints


def flag_repeated_passages(analysis: Analysis) -> None:
    """Add BOILERPLATE to the analysis's flags."""
    text = _Text(analysis.offsets, analysis.flags, analysis.stems)
    *bounds, hashes = _sentences(text)
    passages, firsts = number(hashes)
    if len(hashes) - len(firsts) >= _MIN_DOCUMENTS - 1:
        _flag(text, _Sentences(*bounds), Lists.by_key(passages, len(firsts)), analysis.stem_documents)


@kernel
def _sentences(text: _Text) -> tuple[Ints, Ints, Ints, Ints]:
    """The fields of `_Sentences`, and hashes that ignore numbers. Of a title, only the trailer is one."""
    flags, most = text.flags, len(text.flags)
    starts, ends, documents = np.empty(most, np.int64), np.empty(most, np.int64), np.empty(most, np.int64)
    hashes, count = np.empty(most, np.uint64), 0
    for document in range(len(text.offsets) - 1):
        start, last = text.offsets[document], text.offsets[document + 1]
        while start < last:
            end, value, has_words = start, EMPTY_HASH, False
            while end == start or (end < last and not flags[end] & FIRST):
                if not flags[end] & (SYMBOL | DATE):
                    value = longer_hash(value, text.stems[end] + 1)
                has_words |= not flags[end] & SILENT
                end += 1
            starts[count], ends[count], documents[count] = start, end, document
            hashes[count] = finished_hash(value)
            count += has_words and flags[start] & (TITLE | TRAILER) != TITLE
            start = end
    return starts[:count], ends[:count], documents[:count], hashes[:count]


@kernel
def _flag(text: _Text, sentences: _Sentences, passages: Lists, stem_documents: Ints) -> None:
    """`passages` lists the sentences that are equal."""
    flags, size = text.flags, len(text.offsets) - 1
    is_repeated = np.zeros(len(passages.offsets) - 1, np.bool_)
    is_own: Bools = np.empty(len(flags), np.bool_)
    for token in range(len(flags)):
        is_own[token] = not flags[token] & SILENT
    for passage in range(len(is_repeated)):
        own = passages.items[passages.offsets[passage] : passages.offsets[passage + 1]]
        holders = 1
        for at in range(1, len(own)):
            holders += sentences.documents[own[at]] != sentences.documents[own[at - 1]]
        if holders < _MIN_DOCUMENTS:
            continue
        rarest = size  # words that are mostly used elsewhere, as a heading or not, are no formula
        for token in range(sentences.starts[own[0]], sentences.ends[own[0]]):
            rarest = min(rarest, stem_documents[text.stems[token]])
        is_repeated[passage] = holders >= _MIN_SHARE_OF_USES * rarest
        if is_repeated[passage]:
            for sentence in own:
                for token in range(sentences.starts[sentence], sentences.ends[sentence]):
                    is_own[token] = False
    own_words = np.zeros(size, np.int64)
    for document in range(size):
        for token in range(text.offsets[document], text.offsets[document + 1]):
            own_words[document] += is_own[token]

    # For each stem: the passage last counted for, how many sampled documents have it, and the last of them.
    counted_for, seen = np.zeros(len(stem_documents), np.int64), np.zeros(len(stem_documents), np.int64)
    last_in = np.zeros(len(stem_documents), np.int64)
    for passage in range(len(is_repeated)):
        if not is_repeated[passage]:
            continue
        own = passages.items[passages.offsets[passage] : passages.offsets[passage + 1]]
        is_trailer = flags[sentences.starts[own[0]]] & TRAILER != 0
        sampled, is_related = 0 if is_trailer else min(len(own), _SAMPLE), False
        for at in range(sampled):
            document = sentences.documents[own[at * len(own) // sampled]]
            first = text.offsets[document]
            for token in range(first, min(text.offsets[document + 1], first + 300)):
                stem = text.stems[token]
                if is_own[token] and stem_documents[stem] <= min(size // 2, 4 * len(own)):
                    if counted_for[stem] != passage + 1:
                        counted_for[stem], seen[stem], last_in[stem] = passage + 1, 0, -1
                    seen[stem] += last_in[stem] != document
                    last_in[stem] = document
                    is_related |= seen[stem] >= _RELATED * sampled
        if is_related:
            continue
        for sentence in own:
            if own_words[sentences.documents[sentence]] >= (1 if is_trailer else _MIN_OWN_WORDS):
                for token in range(sentences.starts[sentence], sentences.ends[sentence]):
                    flags[token] |= BOILERPLATE
