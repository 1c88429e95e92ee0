"""Groups that are mostly one answer, word for word. No phrase names those as well as the answer does.

"Too expensive" says more than "expensive", and "No comment" is the opposite of "comment".
"""

import numpy as np

from carrotpy.features.corpus import Corpus
from carrotpy.features.lists import Lists

_MIN_SHARE = 0.5
_MAX_CHARACTERS = 60


def repeated_answers(corpus: Corpus, members: Lists) -> dict[int, str]:
    """By group, the short text that at least half of it consists of."""
    if (corpus.originals == np.arange(corpus.size)).all():
        return {}
    pairs, counts = np.unique(
        members.owners * corpus.size + corpus.originals[members.items], return_counts=True
    )
    groups, rows = np.divmod(pairs, corpus.size)
    is_usual = counts >= np.maximum(_MIN_SHARE * members.lengths[groups], 2)
    texts, found = corpus.analysis.spans.texts, {}
    for group, row in zip(groups[is_usual].tolist(), rows[is_usual].tolist(), strict=True):
        title, snippet = texts[2 * row : 2 * row + 2]
        if not (title and snippet) and len(title + snippet) <= _MAX_CHARACTERS:
            found[group] = " ".join((title + snippet).split()).rstrip(".!")
    return found
