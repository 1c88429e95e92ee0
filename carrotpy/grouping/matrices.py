"""Documents as SciPy's sparse matrices, for the algorithms that rest on scikit-learn."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from carrotpy.features.corpus import Corpus
from carrotpy.features.lists import Lists
from carrotpy.features.vectors import document_vectors

_MAX_COLUMNS = 3_000
_MAX_ROWS = 5_000


def document_matrix(corpus: Corpus, min_score: float) -> csr_array:
    """The documents' vectors over the weightiest columns that score enough. Each is unit or empty."""
    (offsets, columns, weights, width), vocabulary = corpus.kept(document_vectors)
    totals = np.bincount(columns, weights, width) * (vocabulary.scores >= min_score)
    kept = np.argsort(-totals, kind="stable")[: min(np.count_nonzero(totals), _MAX_COLUMNS)]
    # scikit-learn takes only 32-bit indices.
    matrix = csr_array((weights, columns, offsets.astype(np.int32)), (corpus.size, width))
    return normalize(matrix[:, kept].sorted_indices()) if len(kept) else matrix[:, kept]


def sample_of(count: int) -> slice:
    """Models are fitted to an even sample of a large input, which bounds their cost."""
    return slice(None, None, count // _MAX_ROWS + 1)


def indicator(lists: Lists, width: int) -> csr_array:
    """A row for each list, with ones at its items."""
    return csr_array((np.ones(len(lists.items), np.float32), lists.items, lists.offsets), (lists.size, width))
