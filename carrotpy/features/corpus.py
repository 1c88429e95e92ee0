"""What every algorithm is given."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from threading import Lock, Thread
from typing import Any, TypeVar

import numpy as np
from propcache.api import cached_property

from carrotpy.features.lists import Lists
from carrotpy.features.phrases import Phrases, find_phrases
from carrotpy.kernels import Floats, Ints
from carrotpy.text.analysis import Analysis
from carrotpy.weights import FITTED, Weights

Stage = TypeVar("Stage")

_TOKENS_FOR_THREAD = 15_000


class Corpus:
    """Analysed documents, in an order that does not depend on the input's, and what is computed from them."""

    def __init__(
        self,
        analysis: Analysis,
        urls: Sequence[str] = (),
        originals: Ints | None = None,
        embeddings: Floats | None = None,
        weights: Weights = FITTED,
        links: Callable[[], Sequence[Sequence[str]]] | None = None,
    ) -> None:
        """`originals` has, for each document, the first one with the same text.

        `links` gives, for each document that is a query, the addresses of its results.
        """
        self.analysis = analysis
        self.urls = list(urls)
        self.size = analysis.size
        self.originals = np.arange(self.size) if originals is None else originals
        self.embeddings = embeddings
        self.weights = weights
        self.links = links
        self._kept: dict[Callable[..., Any], tuple[tuple[Any, ...], Any]] = {}
        self._locks: dict[Callable[..., Any], Lock] = {}

    @cached_property
    def phrases(self) -> Phrases:
        return self.kept(_phrases)

    @cached_property
    def document_phrases(self) -> Lists:
        return self.phrases.documents.transposed(self.size)

    def kept(self, stage: Callable[..., Stage], *arguments: Any) -> Stage:
        """`stage(self, *arguments)`, computed again only when the arguments change."""
        last = self._kept.get(stage)
        if last is None or last[0] != arguments:
            # A thread waits for another that is at the same work, but not for one with other arguments.
            with self._locks.setdefault(stage, Lock()) if not arguments else nullcontext():
                last = self._kept.get(stage)
                if last is None or last[0] != arguments:
                    last = self._kept[stage] = arguments, stage(self, *arguments)
        return last[1]

    def start(self, stage: Callable[..., object]) -> None:
        """Begin a stage on a second core, if the input is large enough to repay a thread."""
        if len(self.analysis.flags) >= _TOKENS_FOR_THREAD and stage not in self._locks:
            Thread(target=self.kept, args=(stage,), daemon=True).start()

    def typical_phrases(self, documents: Ints, min_score: float) -> Ints:
        """The base clusters that lie mostly among some documents, those that cover most of them first."""
        phrases = self.phrases
        found, inside = np.unique(self.document_phrases.take(documents).items, return_counts=True)
        precision = inside / phrases.documents.lengths[found]
        is_base = phrases.is_node[found] & (phrases.scores[found] >= min_score)
        typical = is_base & (inside >= 2) & (precision >= 0.5)
        return found[typical][np.argsort(-(inside * precision)[typical], kind="stable")]


def _phrases(corpus: Corpus) -> Phrases:
    return find_phrases(corpus.analysis)
