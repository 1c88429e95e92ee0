"""From Carrot2's scales to ours."""

import math

import numpy as np

from carrotpy.features.phrases import Phrases


def min_base_score(theirs: float, phrases: Phrases) -> float:
    """Our minimum that lets as many base clusters pass as Carrot2's would.

    Its score has no tf-idf, so no factor converts one into the other. It is the number of documents times a
    bell curve over the phrase's length, which peaks at three words; one word counts as a half.
    """
    words, sizes = phrases.words[phrases.is_node], phrases.documents.lengths[phrases.is_node]
    passing = np.count_nonzero(sizes * np.where(words == 1, 0.5, np.exp(-((words - 3) ** 2) / 8)) >= theirs)
    ours = np.sort(phrases.scores[phrases.is_node])
    return float(ours[-passing] if passing else ours.max(initial=0) + 1)


def lingo_groups(desired_count: int, documents: int) -> int:
    """Carrot2's desired count is the number of groups for 100 documents."""
    return int(desired_count / 10 * math.sqrt(documents))
