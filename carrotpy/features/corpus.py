"""What every algorithm is given, and what it gives back."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from carrotpy.features.lists import Lists
from carrotpy.features.phrases import find_phrases
from carrotpy.kernels import Floats, Ints
from carrotpy.text.analysis import Analysis

Stage = TypeVar("Stage")


class Corpus:
    """Distinct, non-blank documents in an order that does not depend on the input's, with their phrases."""

    def __init__(self, analysis: Analysis, urls: Sequence[str]) -> None:
        self.analysis = analysis
        self.urls = urls
        self.size = analysis.size
        self.phrases = find_phrases(analysis)
        self.document_phrases = self.phrases.documents.transposed(self.size)
        self._kept: dict[Callable[..., Any], tuple[tuple[Any, ...], Any]] = {}

    def kept(self, stage: Callable[..., Stage], *arguments: Any) -> Stage:
        """`stage(self, *arguments)`, computed again only when the arguments change."""
        last = self._kept.get(stage)
        if last is None or last[0] != arguments:
            last = self._kept[stage] = arguments, stage(self, *arguments)
        return last[1]

    def typical_phrases(self, documents: Ints, least: float) -> Ints:
        """The base clusters that lie mostly among some documents, those that cover most of them first."""
        phrases = self.phrases
        found, inside = np.unique(self.document_phrases.take(documents).items, return_counts=True)
        precision = inside / phrases.documents.lengths[found]
        typical = (
            phrases.is_node[found] & (phrases.scores[found] >= least) & (inside >= 2) & (precision >= 0.5)
        )
        return found[typical][np.argsort(-(inside * precision)[typical], kind="stable")]


class Join(NamedTuple):
    """Two parts of a group, as phrases, and their likeness when they merged."""

    left: int
    right: int
    similarity: float


class Grouping(NamedTuple):
    """Unlabelled groups. Siblings stand best first, and a subgroup after its parent."""

    members: Lists
    scores: Floats
    merge_threshold: float
    min_base_score: float
    bases: Lists | None = None
    """The phrases that make each group and are to name it, if the algorithm has such."""
    parents: Ints | None = None
    """Each group's parent, or -1."""
    is_coarse: bool = False
    """The caller asked for broader groups than the input has, so vague labels will do."""
    joins: Callable[[int], list[Join]] | None = None
    """How a group was merged. Called only when someone asks why."""
