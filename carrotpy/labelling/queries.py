"""Names for groups of search queries, in the words that most of the queries have.

Keywords are not prose: "socks womens" and "welly socks" have no grammar to judge them by, and a result page's
phrases say little of what was asked.
"""

import numpy as np
from scipy.sparse import csr_array

from carrotpy.features.corpus import Corpus
from carrotpy.features.lists import Lists
from carrotpy.features.queries import count_matrix, query_words
from carrotpy.features.subject import subject_stems
from carrotpy.kernels import Floats
from carrotpy.text.flags import FREQUENT, QUERY, STOP

_OPTIONS = 6
_MIN_COVERAGE = 1 / 3  # of the queries, for a word to name them
_WORTH_A_WORD = 0.33  # a word lengthens a name if more than this share of the queries has it
_OF_SUBJECT = 0.7  # the share that a word of the whole list's subject counts as
_OF_RESULTS = 0.05  # what is left of the quality of a phrase that no two queries have
_AS_WRITTEN = 0.1  # what counts the share that has the very phrase, beside the shares that have its words


def query_quality(corpus: Corpus) -> Floats:
    """For each phrase, a factor: the queries' own go before their results', if most queries share one."""
    held = corpus.kept(_phrases_of_queries)
    is_shared = held.sum(axis=0) >= 2
    return np.where(is_shared | (2 * np.count_nonzero(held @ is_shared) < corpus.size), 1, _OF_RESULTS)


def leading_phrases(corpus: Corpus, members: Lists, quality: Floats) -> list[list[int]]:
    """For each group, its queries' best phrases; none if no word of theirs is in enough of them."""
    analysis, phrases, words = corpus.analysis, corpus.phrases, corpus.kept(query_words)
    in_group = count_matrix(*members, corpus.size)
    found = (in_group @ corpus.kept(_phrases_of_queries)).tocoo()
    is_shared = found.data >= 2
    groups, candidates, counts = found.row[is_shared], found.col[is_shared], found.data[is_shared]
    if not len(groups):
        return [[] for _ in range(members.size)]

    has_word = words.own.sign()
    inside, holders = in_group @ has_word, has_word.sum(axis=0)
    inside.sort_indices()
    is_subject, sizes, lengths = (
        corpus.kept(subject_stems),
        members.lengths[groups],
        phrases.lengths[candidates],
    )
    telling, fits = np.zeros(len(groups)), _AS_WRITTEN * counts / sizes * (1 + (quality[candidates] > 0))
    for step in range(lengths.max()):
        at = np.flatnonzero(lengths > step)
        tokens = phrases.firsts[candidates[at]] + step
        stems, is_stop = analysis.stems[tokens], analysis.flags[tokens] & STOP != 0
        is_common = is_subject[stems] | (analysis.flags[tokens] & (FREQUENT | QUERY) != 0)
        families = words.families[stems]
        held = inside[groups[at], families]
        coverage = np.where(is_common, _OF_SUBJECT, np.maximum(held, counts[at]) / sizes[at])
        fits[at] += np.where(is_stop, -0.1, coverage - _WORTH_A_WORD) / 2
        tells = (coverage >= _MIN_COVERAGE) & ~is_common
        telling[at] = np.maximum(telling[at], tells * coverage * np.sqrt(held / holders[families].clip(1)))

    order = np.lexsort((candidates, -(fits + telling)))
    order = order[telling[order] > 0]
    by_group = Lists.by_key(groups[order].astype(np.int64), members.size)
    return [candidates[order[by_group.at(group)[:_OPTIONS]]].tolist() for group in range(members.size)]


def _phrases_of_queries(corpus: Corpus) -> csr_array:
    """A row for each query, with ones at the phrases in its own words."""
    occurrences, offsets = corpus.phrases.occurrences, corpus.analysis.offsets
    is_own = corpus.kept(query_words).is_own[occurrences.items]
    rows = offsets.searchsorted(occurrences.items[is_own], "right") - 1
    shape = corpus.size, occurrences.size
    return csr_array((np.ones(len(rows), np.float32), (rows, occurrences.owners[is_own])), shape).sign()
